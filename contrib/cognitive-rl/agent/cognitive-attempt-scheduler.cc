// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-attempt-scheduler.h"

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-slicing-score.h"

#include <algorithm>
#include <array>

namespace ns3::cognitive
{

namespace
{

/// Candidate powers, as multiples of an equal split of the remaining budget. Saved policies depend
/// on them.
constexpr std::array<double, 10> POWER_MULTIPLES{0.25, 0.5, 0.75, 1, 1.4, 2, 2.8, 4, 6, UNLIMITED};

/// The power actions are: no grant, the minimum power that meets the QoS requirement, the minimum
/// that empties the queue, the multiples, and three that reserve power for the remaining users.
/// Older policies lack the last three.
constexpr size_t POWER_ACTION_COUNT = 3 + POWER_MULTIPLES.size() + 3;

constexpr size_t BUSY_CANDIDATES = 4;

} // namespace

std::vector<uint32_t>
AttemptScheduler::OrderUsers(const Observation& observation) const
{
    std::vector<uint32_t> order;
    std::vector<double> sinrPerWatt(observation.Users());
    for (uint32_t n = 0; n < observation.Users(); ++n)
    {
        if (observation.IsBacklogged(n))
        {
            const SuObservation& su = observation.sus[n];
            order.push_back(n);
            for (uint32_t k = 0; k < observation.Channels(); ++k)
            {
                sinrPerWatt[n] =
                    std::max(sinrPerWatt[n],
                             su.gain[k] / (observation.cell.primaryPowerW * su.primaryGain[k] +
                                           observation.cell.band.noiseW));
            }
        }
    }
    std::ranges::stable_sort(order, [&](uint32_t a, uint32_t b) {
        return sinrPerWatt[a] > sinrPerWatt[b];
    });
    return order;
}

TypeId
AttemptScheduler::AddAttributes(TypeId type, TypeId reward, TypeId features)
{
    using Self = AttemptScheduler;
    return AttributeBuilder<Self>(type)
        .Add("Reward",
             "TypeId of the Reward that training maximizes",
             TypeIdValue(reward),
             MakeTypeIdAccessor(&Self::m_rewardType),
             MakeTypeIdChecker())
        .Add("Features",
             "TypeId of the Features that compute the policy network's inputs",
             TypeIdValue(features),
             MakeTypeIdAccessor(&Self::m_featuresType),
             MakeTypeIdChecker())
        .AddInteger("HiddenUnits",
                    "Units in each of the two hidden layers",
                    {64, 1, 4096},
                    &Self::m_hiddenUnits)
        .AddDouble("LearningRate",
                   "Initial Adam learning rate; decays linearly to 0",
                   {0.003, 0, 1},
                   &Self::m_learningRate)
        .AddInteger("Attempts",
                    "Decisions sampled per training slot; their mean reward is the baseline",
                    {4, 2, 1000},
                    &Self::m_attempts)
        .AddDouble("EntropyWeight",
                   "Initial entropy coefficient; decays linearly to 0",
                   {0.1, 0, 100},
                   &Self::m_entropyWeight)
        .AddDouble("OtherCellShare",
                   "Fraction of slot-level training episodes with a random layout and cell size",
                   {0.75, 0, 1},
                   &Self::m_otherCellShare);
}

AttemptScheduler::AttemptScheduler(std::string scenario)
    : PolicyScheduler(std::move(scenario))
{
}

void
AttemptScheduler::CheckFeatures(TypeId type,
                                const std::vector<float>& values,
                                size_t candidateCount,
                                size_t nameCount)
{
    if (values.size() != candidateCount * nameCount ||
        !std::ranges::all_of(values, [](float value) { return std::isfinite(value); }))
    {
        throw Error("{}::Extract must append {} finite values, one per name",
                    type.GetName(),
                    nameCount);
    }
}

void
AttemptScheduler::Learn(const std::vector<double>& returns,
                        double learningRate,
                        double entropyWeight)
{
    m_learner->Learn(returns, learningRate, entropyWeight);
}

std::vector<std::string>
AttemptScheduler::GetFeatureNames(const Observation& /*observation*/)
{
    if (!m_features)
    {
        m_features = CreateSubclass<Features>(m_featuresType);
    }
    std::vector<std::string> names = m_features->GetNames();
    if (names.empty())
    {
        throw Error("{}::GetNames returned no names", m_featuresType.GetName());
    }
    m_featureCount = names.size();
    return names;
}

void
AttemptScheduler::Build(const Observation& /*observation*/, const Policy* saved)
{
    m_powerActionCount =
        saved != nullptr
            ? std::clamp(saved->CountOutputs("policy"), POWER_ACTION_COUNT - 3, POWER_ACTION_COUNT)
            : POWER_ACTION_COUNT;
    const learn::PolicyGradientConfig config{static_cast<int64_t>(m_featureCount),
                                             static_cast<int64_t>(m_powerActionCount),
                                             GetHiddenSizes()};
    m_learner = std::make_unique<learn::PolicyGradient>(config, GetRandom().Bits(), saved);
    m_reward = CreateSubclass<Reward>(m_rewardType);
}

void
AttemptScheduler::SaveLearners(Policy& policy) const
{
    m_learner->Save(policy);
}

void
AttemptScheduler::SerializeState(const StateArchive& archive)
{
    m_learner->SerializeState(archive.GetScope("policy"));
}

void
AttemptScheduler::SelectCandidateChannels(const Turn& turn)
{
    // The best idle channel, and busy channels at evenly spaced SINR ranks: a weak one may suffice,
    // and leaves the stronger ones to other users.
    m_candidateChannels.clear();
    m_busyCandidates.clear();
    ChannelCandidate idle{0, 0};
    for (uint32_t k = 0; k < turn.observation.Channels(); ++k)
    {
        const ChannelCandidate candidate{
            k,
            turn.taken[k] != 0 ? 0
                               : turn.MostPowerW(k) * turn.observation.SinrPerWatt(turn.Su(), k)};
        if (turn.observation.busy[k] == 0)
        {
            idle = candidate.maxSinr > idle.maxSinr ? candidate : idle;
        }
        else if (candidate.maxSinr > 0)
        {
            m_busyCandidates.push_back(candidate);
        }
    }
    if (idle.maxSinr > 0)
    {
        m_candidateChannels.push_back(idle.channel);
    }
    std::ranges::sort(m_busyCandidates, [](const ChannelCandidate& a, const ChannelCandidate& b) {
        return std::tie(b.maxSinr, a.channel) < std::tie(a.maxSinr, b.channel);
    });
    const size_t distinct =
        m_busyCandidates.size() -
        std::ranges::unique(m_busyCandidates, {}, &ChannelCandidate::maxSinr).size();
    const size_t count = std::min(distinct, BUSY_CANDIDATES);
    for (size_t i = 0; i < count; ++i)
    {
        m_candidateChannels.push_back(
            m_busyCandidates[count > 1 ? i * (distinct - 1) / (count - 1) : 0].channel);
    }
}

void
AttemptScheduler::ComputeRequiredPowers(const Observation& observation,
                                        const std::vector<uint32_t>& order)
{
    m_requiredPowers.clear();
    for (size_t index = 0; index < order.size(); ++index)
    {
        const double sinr = ComputeRequiredSinr(observation, order[index]);
        double minW = UNLIMITED;
        for (uint32_t k = 0; k < observation.Channels(); ++k)
        {
            const double powerW = sinr / observation.SinrPerWatt(order[index], k);
            minW = powerW <= observation.capW[k] ? std::min(minW, powerW) : minW;
        }
        m_requiredPowers.emplace_back(minW, index);
    }
    std::ranges::sort(m_requiredPowers);
}

void
AttemptScheduler::AppendPowerActions(const Turn& turn, uint32_t channel, double requiredSinr)
{
    const Observation& observation = turn.observation;
    const double perWatt = observation.SinrPerWatt(turn.Su(), channel);
    const double maxW = turn.MostPowerW(channel);
    const auto addAction = [&](double powerW, bool isValid) {
        m_powersW.push_back(powerW);
        m_input.actionMask.push_back(isValid ? 1 : 0);
    };
    addAction(0, m_input.actionMask.empty());
    const double requiredW = requiredSinr / perWatt;
    addAction(requiredW, requiredW > 0 && requiredW <= maxW);
    const double emptyingW =
        observation.hasQueues
            ? 1.001 *
                  observation.cell.band.SinrFor(observation.sus[turn.Su()].queue.bits /
                                                observation.cell.slotS) /
                  perWatt
            : UNLIMITED;
    addAction(emptyingW, emptyingW <= maxW);
    const double shareW = turn.FairShareW();
    for (const double multiple : POWER_MULTIPLES)
    {
        addAction(std::min(multiple * shareW, maxW),
                  multiple * shareW < maxW || multiple == UNLIMITED);
    }
    // The power left after reserving the requirements of as many remaining users as possible, or of
    // all those but the one with the highest requirement.
    const double ownW = requiredW <= maxW ? requiredW : 0;
    double spareW = turn.powerLeftW;
    double maxRequiredPowerW = 0;
    uint32_t channels = turn.freeChannels;
    for (auto required = m_requiredPowers.begin();
         required != m_requiredPowers.end() && channels > 1 &&
         1.001 * required->first < spareW - ownW;
         ++required)
    {
        if (required->second > turn.index)
        {
            maxRequiredPowerW = 1.001 * required->first;
            spareW -= maxRequiredPowerW;
            --channels;
        }
    }
    for (const double powerW : {spareW, (ownW + spareW) / 2, spareW + maxRequiredPowerW})
    {
        addAction(powerW, maxRequiredPowerW > 0 && powerW < maxW);
    }
    m_powersW.resize(m_powersW.size() - POWER_ACTION_COUNT + m_powerActionCount);
    m_input.actionMask.resize(m_powersW.size());
}

void
AttemptScheduler::BuildInput(const Turn& turn)
{
    m_input.features.clear();
    m_input.actionMask.clear();
    SelectCandidateChannels(turn);
    m_features->StartTurn(turn);
    m_powersW.clear();
    const double requiredSinr = ComputeRequiredSinr(turn.observation, turn.Su());
    for (const uint32_t channel : m_candidateChannels)
    {
        m_features->Extract(turn, channel, m_input.features);
        AppendPowerActions(turn, channel, requiredSinr);
    }
    CheckFeatures(m_featuresType, m_input.features, m_candidateChannels.size(), m_featureCount);
}

Decision
AttemptScheduler::SampleDecision(const Observation& observation,
                                 const std::vector<uint32_t>& order,
                                 std::optional<uint32_t> attempt)
{
    Turn turn(observation, order);
    StartAttempt(turn, attempt);
    while (turn.UsersLeft() > 0)
    {
        BuildInput(turn);
        if (m_candidateChannels.empty())
        {
            turn.Commit({});
            continue;
        }
        const uint32_t action =
            attempt ? m_learner->Sample(m_input, *attempt) : m_learner->SelectGreedyAction(m_input);
        turn.Commit({static_cast<int32_t>(m_candidateChannels[action / m_powerActionCount]),
                     m_powersW[action]});
    }
    return std::move(turn.decision);
}

double
AttemptScheduler::EvaluateReward(const Observation& observation, const Decision& decision)
{
    PredictOutcome(observation, decision, m_predicted);
    const double reward = m_reward->Evaluate(observation, m_predicted);
    if (!std::isfinite(reward))
    {
        throw Error("{} returned {:g}", m_rewardType.GetName(), reward);
    }
    return reward;
}

Decision
AttemptScheduler::Decide(const Observation& observation)
{
    Prepare(observation);
    const std::vector<uint32_t> order = OrderUsers(observation);
    ComputeRequiredPowers(observation, order);
    m_returns.clear();
    const bool hasBackloggedPair =
        std::ranges::any_of(observation.pairs,
                            [](const PairObservation& pair) { return pair.queue.packets > 0; });
    if (!IsTraining() || (order.empty() && !hasBackloggedPair))
    {
        return SampleDecision(observation, order, std::nullopt);
    }
    Decision executed = SampleDecision(observation, order, 0);
    m_returns.push_back(EvaluateReward(observation, executed));
    while (m_returns.size() < m_attempts)
    {
        m_returns.push_back(
            EvaluateReward(observation, SampleDecision(observation, order, m_returns.size())));
    }
    return executed;
}

void
AttemptScheduler::Feedback(const Observation& observation, const Outcome& outcome)
{
    if (!IsTraining())
    {
        return;
    }
    const double decay = 1 - GetProgress();
    if (!m_returns.empty())
    {
        Learn(m_returns, m_learningRate * decay, m_entropyWeight * decay);
    }
    FinishTrainingSlot({m_reward->Evaluate(observation, outcome), NAN, m_learner->GetEntropy()});
}

} // namespace ns3::cognitive
