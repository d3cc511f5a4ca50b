// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/cognitive-attempt-scheduler.h"
#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-cache-policy.h"
#include "ns3/cognitive-cell-features.h"
#include "ns3/cognitive-cell-reward.h"
#include "ns3/cognitive-lfu-placement.h"
#include "ns3/cognitive-pair-link.h"
#include "ns3/cognitive-registry.h"

#include <utility>

namespace ns3::cognitive
{

namespace
{

/// Candidate powers as fractions of the maximum, and candidate transmit fractions of the slot.
/// Saved policies depend on both.
constexpr std::array PAIR_POWER_FRACTIONS{1.0, 0.4, 0.16, 0.064, 0.025, 0.01};
constexpr std::array TRANSMIT_FRACTIONS{0.0, 0.25, 0.5, 0.75, 1.0};

/// Returns the interference in W at `pair`'s receiver from pairs already assigned to `channel`.
double
ComputePairInterferenceW(const Turn& turn, uint32_t pair, uint32_t channel)
{
    double powerW = 0;
    for (uint32_t other = 0; other < turn.observation.pairs.size(); ++other)
    {
        if (const IotDecision& earlier = turn.decision.iot[other];
            std::cmp_equal(earlier.channel, channel))
        {
            powerW += earlier.powerW * turn.observation.pairs[other].gainToReceivers[pair][channel];
        }
    }
    return powerW;
}

/**
 * `cell-policy-gradient`, the online learner of `cell`. In each attempt the IoT pairs decide
 * first, with a separate network that scores each candidate (channel, mode, power, rho). The URLLC
 * users and then the eMBB users follow, as in `slicing`.
 *
 * Caches follow a rule: HysteresisLfuPolicy, with the PU's requests weighted by the rate at which
 * overlay was selected in training, or RequestPredictor on a request trace.
 */
class CellPolicyScheduler : public AttemptScheduler
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid =
            AddAttributes(MakeTypeId<CellPolicyScheduler, PolicyScheduler>("CellPolicyScheduler"),
                          CellReward::GetTypeId(),
                          CellFeatures::GetTypeId())
                .AddAttribute(
                    "PairFeatures",
                    "TypeId of the PairFeatures that compute the IoT pair network's inputs",
                    TypeIdValue(PairFeatures::GetTypeId()),
                    MakeTypeIdAccessor(&CellPolicyScheduler::m_pairFeaturesType),
                    MakeTypeIdChecker());
        return tid;
    }

    CellPolicyScheduler()
        : AttemptScheduler(CELL)
    {
    }

    TrainingPlan GetTrainingPlan(bool /*hasQueues*/) const override
    {
        return {150000, 500, m_otherCellShare};
    }

    void StartEpisode() override
    {
        AttemptScheduler::StartEpisode();
        m_cachePolicies.clear();
    }

    Decision Decide(const Observation& observation) override
    {
        Decision decision = AttemptScheduler::Decide(observation);
        PlacePairCaches(observation, decision, m_cachePolicies, [&](const PairObservation& pair) {
            return CreateCachePolicy(observation, pair);
        });
        return decision;
    }

  private:
    std::vector<std::string> GetFeatureNames(const Observation& observation) override
    {
        if (!m_pairFeatures)
        {
            m_pairFeatures = CreateSubclass<PairFeatures>(m_pairFeaturesType);
        }
        std::vector<std::string> names = AttemptScheduler::GetFeatureNames(observation);
        const std::vector<std::string> pairNames = m_pairFeatures->GetNames();
        m_pairFeatureCount = pairNames.size();
        names.append_range(pairNames);
        return names;
    }

    void Build(const Observation& observation, const Policy* saved) override
    {
        AttemptScheduler::Build(observation, saved);
        learn::PolicyGradientConfig config{static_cast<int64_t>(m_pairFeatureCount),
                                           TRANSMIT_FRACTIONS.size(),
                                           GetHiddenSizes()};
        config.name = "pair_policy";
        config.stepsPerUpdate = 64;
        m_pairLearner = std::make_unique<learn::PolicyGradient>(config, GetRandom().Bits(), saved);
        m_overlayRate = saved != nullptr ? saved->GetWeights("overlay_uptake").values.at(0) : 1;
    }

    void SaveLearners(Policy& policy) const override
    {
        AttemptScheduler::SaveLearners(policy);
        m_pairLearner->Save(policy);
        policy.weights["overlay_uptake"] = {{1}, {static_cast<float>(m_overlayRate)}};
    }

    void SerializeState(const StateArchive& archive) override
    {
        AttemptScheduler::SerializeState(archive);
        m_pairLearner->SerializeState(archive.GetScope("pair_policy"));
        archive.Serialize("overlay_uptake", m_overlayRate);
    }

    std::vector<uint32_t> OrderUsers(const Observation& observation) const override
    {
        std::vector<uint32_t> order = AttemptScheduler::OrderUsers(observation);
        std::ranges::stable_partition(order, [&](uint32_t su) {
            return observation.sus[su].profile.role == Role::URLLC;
        });
        // If an SU may hold several channels, a long queue gets additional turns.
        const double nominalSlotBits = 2 * observation.cell.band.channelHz * observation.cell.slotS;
        const std::vector<uint32_t> backlogged = order;
        for (uint32_t held = 1;
             held < std::min(observation.cell.channelsPerSu, observation.Channels());
             ++held)
        {
            std::ranges::copy_if(backlogged, std::back_inserter(order), [&](uint32_t su) {
                return observation.sus[su].queue.bits > held * nominalSlotBits;
            });
        }
        return order;
    }

    void StartAttempt(Turn& turn, std::optional<uint32_t> attempt) override
    {
        constexpr double SMOOTHING_FACTOR = 0.002;
        const Observation& observation = turn.observation;
        for (uint32_t pair = 0; pair < observation.pairs.size(); ++pair)
        {
            if (observation.pairs[pair].queue.packets == 0)
            {
                continue;
            }
            BuildPairInput(turn, pair);
            if (m_pairCandidates.empty())
            {
                continue;
            }
            const uint32_t action = attempt ? m_pairLearner->Sample(m_pairInput, *attempt)
                                            : m_pairLearner->SelectGreedyAction(m_pairInput);
            const PairOffer& offer = m_pairCandidates[action / TRANSMIT_FRACTIONS.size()];
            const double transmitFraction =
                TRANSMIT_FRACTIONS.at(action % TRANSMIT_FRACTIONS.size());
            if (transmitFraction > 0)
            {
                const double minRho = PairLink(observation, pair, offer.channel, offer.overlay)
                                          .ComputeRhoToEmptyQueue(offer.powerW, offer.sinr);
                turn.decision.iot[pair] = {std::max(1 - transmitFraction, minRho),
                                           offer.overlay,
                                           offer.powerW,
                                           {},
                                           static_cast<int32_t>(offer.channel)};
                turn.AssignChannel(offer.channel);
            }
            if (attempt && m_pairCandidates.back().overlay)
            {
                m_overlayRate += SMOOTHING_FACTOR *
                                 ((transmitFraction > 0 && offer.overlay ? 1 : 0) - m_overlayRate);
            }
        }
    }

    void Learn(const std::vector<double>& returns,
               double learningRate,
               double entropyWeight) override
    {
        AttemptScheduler::Learn(returns, learningRate, entropyWeight);
        m_pairLearner->Learn(returns, learningRate, entropyWeight);
    }

    void BuildPairInput(const Turn& turn, uint32_t pair)
    {
        // The best channel of each kind: idle, busy, idle but used by other pairs, and eligible for
        // overlay.
        enum Kind
        {
            IDLE,
            BUSY,
            SHARED,
            OVERLAY
        };

        const Observation& observation = turn.observation;
        std::array<std::pair<double, uint32_t>, 4> best{};
        for (uint32_t k = 0; k < observation.Channels(); ++k)
        {
            const bool busy = observation.busy[k] != 0;
            const bool taken = turn.taken[k] != 0;
            const auto consider = [&](Kind kind, const PairLink& link) {
                const double sinr = link.Sinr(link.MostPowerW(),
                                              taken ? ComputePairInterferenceW(turn, pair, k) : 0);
                best[kind] = sinr > best[kind].first ? std::pair(sinr, k) : best[kind];
            };
            if (!busy || !taken)
            {
                const Kind ifFree = busy ? BUSY : IDLE;
                consider(taken ? SHARED : ifFree, {observation, pair, k, false});
            }
            if (const PairLink link(observation, pair, k, true);
                !taken && link.GetMinOverlayPowerW() <= link.MostPowerW())
            {
                consider(OVERLAY, link);
            }
        }
        m_pairCandidates.clear();
        m_pairInput.features.clear();
        m_pairInput.actionMask.clear();
        for (const Kind kind : {IDLE, BUSY, SHARED, OVERLAY})
        {
            if (best[kind].first > 0)
            {
                AppendPairActions(turn, pair, best[kind].second, kind == OVERLAY);
            }
        }
        CheckFeatures(m_pairFeaturesType,
                      m_pairInput.features,
                      m_pairCandidates.size(),
                      m_pairFeatureCount);
    }

    void AppendPairActions(const Turn& turn, uint32_t pair, uint32_t channel, bool overlay)
    {
        const PairObservation& pairObservation = turn.observation.pairs[pair];
        const PairLink link(turn.observation, pair, channel, overlay);
        const double interferenceW = ComputePairInterferenceW(turn, pair, channel);
        for (const double fraction : PAIR_POWER_FRACTIONS)
        {
            const double powerW = fraction * link.MostPowerW();
            const double sinr = link.Sinr(powerW, interferenceW);
            const PairOffer offer{pair, channel, overlay, powerW, sinr, link.RateBps(sinr)};
            if (offer.rateBps <= 0 || (overlay && powerW < link.GetMinOverlayPowerW()))
            {
                return;
            }
            const double minRho = link.ComputeRhoToEmptyQueue(powerW, sinr);
            if (minRho == 1)
            {
                continue;
            }
            for (const double transmitFraction : TRANSMIT_FRACTIONS)
            {
                const double rho = pairObservation.node.rho.Round(1 - transmitFraction);
                const bool isAllowed =
                    transmitFraction == 0
                        ? m_pairCandidates.empty()
                        : rho < 1 && (rho >= minRho || transmitFraction - 0.25 < 1 - minRho - 1e-9);
                m_pairInput.actionMask.push_back(isAllowed ? 1 : 0);
            }
            m_pairCandidates.push_back(offer);
            m_pairFeatures->Extract(turn, offer, m_pairInput.features);
        }
    }

    std::unique_ptr<CachePolicy> CreateCachePolicy(const Observation& observation,
                                                   const PairObservation& pair) const
    {
        const PairParameters& node = pair.node;
        const bool reaches =
            pair.partner != PairObservation::NO_PARTNER &&
            ComputePartnerPowerW(observation.cell,
                                 pair,
                                 PuChannelMap::GetFirstChannel(pair.partner)) <= node.maxPowerW;
        // Rounded to float as in the policy file, so that a loaded policy decides identically.
        const float primaryWeight = reaches ? static_cast<float>(m_overlayRate) : 0;
        return CreatePairCachePolicy(node, primaryWeight);
    }

    TypeId m_pairFeaturesType;
    Ptr<PairFeatures> m_pairFeatures;
    size_t m_pairFeatureCount = 0;
    std::unique_ptr<learn::PolicyGradient> m_pairLearner;
    learn::PolicyInput m_pairInput;
    std::vector<PairOffer> m_pairCandidates;
    std::vector<std::unique_ptr<CachePolicy>> m_cachePolicies;
    double m_overlayRate = 1;
};

const SchedulerName CELL_POLICY_NAME(CELL,
                                     "cell-policy-gradient",
                                     CellPolicyScheduler::GetTypeId());

} // namespace

} // namespace ns3::cognitive
