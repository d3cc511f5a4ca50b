// SPDX-License-Identifier: GPL-2.0-only

// The reference schedulers of `access`.

#include "cognitive-access-observation.h"
#include "cognitive-access-setup.h"

#include "ns3/cognitive-agent-policy.h"

#include <algorithm>
#include <numeric>

namespace ns3::cognitive
{

namespace
{

class RandomAccessPolicy : public AgentPolicy
{
  public:
    void Act(std::span<const float> /*row*/, std::span<float> action, AgentContext& agent) override
    {
        action[0] = static_cast<float>(agent.random.UniformInteger(agent.channelCount));
    }
};

/// Applies Bayes' rule to one result.
/// @param isAlone If set, no other pair can have caused a missing acknowledgement.
void
UpdateBelief(std::span<double> beliefs,
             const AccessResult& result,
             const AccessModel& model,
             bool isAlone)
{
    if (result.channel == NO_CHANNEL)
    {
        return;
    }
    double& belief = beliefs[result.channel];
    if (model.missProbability == 0)
    {
        belief = static_cast<double>(result.sensedIdle);
    }
    else if (result.acknowledged || (result.sensedIdle && isAlone))
    {
        belief = result.acknowledged ? 1 : 0;
    }
    else
    {
        const double idle = belief * (result.sensedIdle ? 1 - model.falseAlarmProbability
                                                        : model.falseAlarmProbability);
        const double busy =
            (1 - belief) * (result.sensedIdle ? model.missProbability : 1 - model.missProbability);
        belief = Share(idle, idle + busy);
    }
}

enum class IndexRule
{
    MYOPIC,
    WHITTLE,
    PARTITION
};

/// Each pair keeps its own beliefs, and selects the channel with the highest index.
template <IndexRule RULE>
class IndexAccessScheduler : public CellScheduler
{
  public:
    static TypeId GetTypeId()
    {
        constexpr std::array NAMES{"MyopicAccessScheduler",
                                   "WhittleAccessScheduler",
                                   "PartitionAccessScheduler"};
        static TypeId tid =
            MakeTypeId<IndexAccessScheduler, CellScheduler>(NAMES.at(std::to_underlying(RULE)));
        return tid;
    }

    void StartEpisode() override
    {
        m_pairs.clear();
    }

    Decision Decide(const Observation& observation) override
    {
        const AgentRows rows(observation);
        const uint32_t pairCount = rows.GetShape().agentCount;
        if (m_pairs.empty())
        {
            m_model = AccessModel::Decode(rows.GetState());
            m_pairs.resize(pairCount);
        }
        Decision decision(observation);
        decision.actions.assign(pairCount, NO_CHANNEL);
        for (uint32_t index = 0; index < pairCount; ++index)
        {
            PairState& pair = m_pairs[index];
            if (!rows.IsPresent(index))
            {
                pair = {};
                continue;
            }
            if (pair.beliefs.empty())
            {
                pair = CreatePairState();
            }
            UpdateBelief(pair.beliefs,
                         AccessRow(rows.GetRow(index)).GetResult(),
                         m_model,
                         pairCount == 1);
            decision.actions[index] = static_cast<float>(RULE == IndexRule::PARTITION
                                                             ? SelectChannel(pair, index, pairCount)
                                                             : SelectChannel(pair, 0, 1));
        }
        return decision;
    }

  private:
    struct PairState
    {
        std::vector<double> beliefs;
        std::vector<double> tieBreaks; ///< Random, so that pairs with equal beliefs differ.
    };

    PairState CreatePairState()
    {
        PairState pair;
        for (const ChannelChain& chain : m_model.chains)
        {
            pair.beliefs.push_back(chain.GetStationaryBelief());
            pair.tieBreaks.push_back(1e-13 * GetRandom().Uniform());
        }
        return pair;
    }

    /// Advances the beliefs of the channels first, first + stride, ..., and selects one of them.
    int32_t SelectChannel(PairState& pair, uint32_t first, uint32_t stride) const
    {
        int32_t best = NO_CHANNEL;
        double bestIndex = -1;
        for (uint32_t channel = first; channel < pair.beliefs.size(); channel += stride)
        {
            const ChannelChain& chain = m_model.chains[channel];
            const double belief = pair.beliefs[channel] =
                chain.PredictBelief(pair.beliefs[channel]);
            // The Whittle index is constant on an interval, where the belief breaks the tie.
            const double index =
                pair.tieBreaks[channel] + (RULE == IndexRule::WHITTLE
                                               ? chain.ComputeWhittleIndex(belief) + 1e-6 * belief
                                               : belief);
            best = index > bestIndex ? static_cast<int32_t>(channel) : best;
            bestIndex = std::max(index, bestIndex);
        }
        return best;
    }

    AccessModel m_model;
    std::vector<PairState> m_pairs;
};

/// Pools all pairs' results, and assigns the channels with the highest beliefs, one per pair.
class CentralizedAccessScheduler : public CellScheduler
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid =
            MakeTypeId<CentralizedAccessScheduler, CellScheduler>("CentralizedAccessScheduler");
        return tid;
    }

    void StartEpisode() override
    {
        m_beliefs.clear();
    }

    Decision Decide(const Observation& observation) override
    {
        const AgentRows rows(observation);
        const uint32_t pairCount = rows.GetShape().agentCount;
        UpdateBeliefs(rows);
        // The first pair rotates, so that none is favored.
        std::vector<uint32_t> pairs;
        for (uint32_t offset = 0; offset < pairCount && pairs.size() < m_beliefs.size(); ++offset)
        {
            if (const auto pair = static_cast<uint32_t>((observation.slot + offset) % pairCount);
                AccessRow(rows.GetRow(pair)).IsBacklogged())
            {
                pairs.push_back(pair);
            }
        }
        std::vector<int32_t> channels(m_beliefs.size());
        std::ranges::iota(channels, 0);
        std::ranges::partial_sort(
            channels,
            channels.begin() + std::ssize(pairs),
            {},
            [&](int32_t channel) { return std::pair(-m_beliefs[channel], channel); });
        channels.resize(pairs.size());

        // A pair keeps a channel that is selected again, which saves its switching delay.
        Decision decision(observation);
        decision.actions.assign(pairCount, NO_CHANNEL);
        std::vector<uint32_t> unassigned;
        for (const uint32_t pair : pairs)
        {
            const int32_t previous = AccessRow(rows.GetRow(pair)).GetResult().channel;
            if (std::erase(channels, previous) > 0)
            {
                decision.actions[pair] = static_cast<float>(previous);
            }
            else
            {
                unassigned.push_back(pair);
            }
        }
        for (size_t index = 0; index < unassigned.size(); ++index)
        {
            decision.actions[unassigned[index]] = static_cast<float>(channels[index]);
        }
        return decision;
    }

  private:
    void UpdateBeliefs(const AgentRows& rows)
    {
        if (m_beliefs.empty())
        {
            m_model = AccessModel::Decode(rows.GetState());
            for (const ChannelChain& chain : m_model.chains)
            {
                m_beliefs.push_back(chain.GetStationaryBelief());
            }
        }
        for (uint32_t pair = 0; pair < rows.GetShape().agentCount; ++pair)
        {
            UpdateBelief(m_beliefs, AccessRow(rows.GetRow(pair)).GetResult(), m_model, true);
        }
        for (size_t channel = 0; channel < m_beliefs.size(); ++channel)
        {
            m_beliefs[channel] = m_model.chains[channel].PredictBelief(m_beliefs[channel]);
        }
    }

    AccessModel m_model;
    std::vector<double> m_beliefs;
};

const AgentPolicyName<RandomAccessPolicy> ACCESS_RANDOM_NAME(ACCESS, "random");
const SchedulerName ACCESS_MYOPIC_NAME(ACCESS,
                                       "myopic",
                                       IndexAccessScheduler<IndexRule::MYOPIC>::GetTypeId());
const SchedulerName ACCESS_WHITTLE_NAME(ACCESS,
                                        "whittle",
                                        IndexAccessScheduler<IndexRule::WHITTLE>::GetTypeId());
const SchedulerName ACCESS_PARTITION_NAME(ACCESS,
                                          "partition",
                                          IndexAccessScheduler<IndexRule::PARTITION>::GetTypeId());
const SchedulerName ACCESS_CENTRALIZED_NAME(ACCESS,
                                            "centralized",
                                            CentralizedAccessScheduler::GetTypeId());

} // namespace

} // namespace ns3::cognitive
