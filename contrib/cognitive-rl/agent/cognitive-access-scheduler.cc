// SPDX-License-Identifier: GPL-2.0-only

// `learned` of the scenario `access`.

#include "cognitive-channel-history.h"
#include "cognitive-policy-scheduler.h"

#include "ns3/cognitive-access-observation.h"
#include "ns3/cognitive-access-setup.h"
#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-registry.h"
#include "ns3/cognitive-success-predictor.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace ns3::cognitive
{

namespace
{

/**
 * A contextual bandit. From its own history, each pair predicts for each channel whether it is idle
 * and whether a transmission is then acknowledged, and selects the best. The pairs share the
 * networks and pool their samples in training, but no pair's input depends on another's state or on
 * its own index.
 */
class LearnedAccessScheduler : public PolicyScheduler
{
  public:
    static TypeId GetTypeId()
    {
        using Self = LearnedAccessScheduler;
        static TypeId tid =
            AttributeBuilder<Self>(MakeTypeId<Self, PolicyScheduler>("LearnedAccessScheduler"))
                .AddInteger("HiddenUnits",
                            "Width of each network's hidden layer",
                            {32, 1, 1024},
                            &Self::m_hiddenUnits)
                .AddDouble("LearningRate",
                           "Initial Adam learning rate, which decays linearly to 0",
                           {1e-2, 1e-9, 1},
                           &Self::m_learningRate);
        return tid;
    }

    LearnedAccessScheduler()
        : PolicyScheduler(ACCESS)
    {
    }

    TrainingPlan GetTrainingPlan(bool /*hasQueues*/) const override
    {
        return {400'000, 10'000};
    }

    void StartEpisode() override
    {
        PolicyScheduler::StartEpisode();
        m_histories.clear();
    }

    Decision Decide(const Observation& observation) override
    {
        Prepare(observation);
        const AgentRows rows(observation);
        const uint32_t pairCount = rows.GetShape().agentCount;
        const uint32_t channelCount = observation.Channels();
        m_histories.resize(pairCount);
        m_contexts.resize(pairCount);
        for (uint32_t pair = 0; pair < pairCount; ++pair)
        {
            // An absent pair's history is discarded in each slot.
            if (!m_histories[pair] || !rows.IsPresent(pair))
            {
                m_histories[pair].emplace(channelCount);
            }
            Observe(*m_histories[pair], AccessRow(rows.GetRow(pair)).GetResult());
        }
        auto features = m_predictor->PrepareFeatures(pairCount).begin();
        for (uint32_t pair = 0; pair < pairCount; ++pair)
        {
            features = std::ranges::copy(m_histories[pair]->GetFeatures(), features).out;
            m_contexts[pair] = m_histories[pair]->GetContext();
        }
        const std::span<const Prediction> predictions = m_predictor->Predict(m_contexts);
        Decision decision(observation);
        decision.actions.resize(pairCount);
        for (size_t pair = 0; pair < pairCount; ++pair)
        {
            decision.actions[pair] = static_cast<float>(
                SelectChannel(predictions.subspan(pair * channelCount, channelCount),
                              *m_histories[pair]));
        }
        return decision;
    }

    void Feedback(const Observation& /*observation*/, const Outcome& outcome) override
    {
        if (IsTraining())
        {
            FinishTrainingSlot({outcome.reward, m_predictor->GetLoss(), GetExploration()});
        }
    }

  private:
    using Prediction = learn::SuccessPredictor::Prediction;

    /// The probability that SampleChannel selects the channel.
    double GetExploration() const
    {
        constexpr double FINAL_EXPLORATION = 0.005;
        const double remaining = 1 - GetProgress();
        return IsTraining() ? std::lerp(FINAL_EXPLORATION, 1, remaining * remaining * remaining)
                            : 0;
    }

    /// Learns from the previous slot's result, whose inputs `history` still holds, and adds it.
    void Observe(ChannelHistory& history, const AccessResult& result)
    {
        if (IsTraining() && result.channel != NO_CHANNEL)
        {
            constexpr size_t SIZE = ChannelHistory::FEATURE_COUNT;
            m_predictor->Learn(history.GetFeatures().subspan(result.channel * SIZE, SIZE),
                               history.GetContext(),
                               result.channel,
                               result.sensedIdle,
                               result.acknowledged,
                               m_learningRate * (1 - GetProgress()));
        }
        history.Update(result);
    }

    /// Draws a channel in proportion to its predicted idle probability, so that a rarely idle
    /// channel's first successes lead to more samples of it.
    uint32_t SampleChannel(std::span<const Prediction> predictions)
    {
        constexpr double MIN_WEIGHT = 0.02;
        uint32_t selected = 0;
        double total = 0;
        for (uint32_t channel = 0; channel < predictions.size(); ++channel)
        {
            const double weight = MIN_WEIGHT + predictions[channel].available;
            total += weight;
            selected = GetRandom().Uniform() * total < weight ? channel : selected;
        }
        return selected;
    }

    uint32_t SelectChannel(std::span<const Prediction> predictions, const ChannelHistory& history)
    {
        Random& random = GetRandom();
        if (IsTraining() && random.Uniform() < GetExploration())
        {
            return SampleChannel(predictions);
        }
        // A collision also costs another pair its slot. The penalty is a factor, since a negative
        // value would make busy channels attractive.
        constexpr double COLLISION_PENALTY = 0.8;
        // Pairs with equal histories would collide forever without noise. A pair that never
        // collides has none.
        const double noiseAmplitude = 0.2 * history.GetCollisionRate();
        uint32_t best = 0;
        double bestValue = -UNLIMITED;
        for (uint32_t channel = 0; channel < predictions.size(); ++channel)
        {
            const auto [idle, acknowledged] = predictions[channel];
            // Without optimism, a channel that two colliding pairs both left would stay unused.
            const double collision = (1 - acknowledged) * history.GetCollisionEvidence()[channel];
            const double value = idle * (1 - collision) * (1 - COLLISION_PENALTY * collision) *
                                 (1 + noiseAmplitude * random.Uniform());
            best = value > bestValue ? channel : best;
            bestValue = std::max(value, bestValue);
        }
        return best;
    }

    std::vector<std::string> GetFeatureNames(const Observation& observation) override
    {
        std::vector<std::string> names = ChannelHistory::GetFeatureNames();
        names.push_back(std::format("channels={}", observation.Channels()));
        return names;
    }

    void Build(const Observation& observation, const Policy* saved) override
    {
        const int64_t channelCount = observation.Channels();
        // An update every 16 slots, or more often with over 4 pairs.
        const uint64_t samplesPerUpdate =
            uint64_t{16} * std::min(AgentShape::Read(observation).agentCount, 4U);
        // A derived stream, so that a loaded policy draws the same numbers as a trained one.
        const uint64_t seed = GetRandom().For(0).Bits();
        m_predictor = std::make_unique<learn::SuccessPredictor>(
            learn::SuccessPredictorConfig{.featureCount = ChannelHistory::FEATURE_COUNT,
                                          .candidateCount = channelCount,
                                          .contextSize = 2 * channelCount,
                                          .hiddenUnits = m_hiddenUnits,
                                          .samplesPerUpdate = samplesPerUpdate},
            seed,
            saved);
    }

    void SaveLearners(Policy& policy) const override
    {
        m_predictor->Save(policy);
    }

    void SerializeState(const StateArchive& archive) override
    {
        m_predictor->SerializeState(archive.GetScope("predictor"));
    }

    uint32_t m_hiddenUnits = 0;
    double m_learningRate = 0;
    std::unique_ptr<learn::SuccessPredictor> m_predictor;
    std::vector<std::optional<ChannelHistory>> m_histories;
    std::vector<learn::SuccessPredictor::Context> m_contexts;
};

const SchedulerName LEARNED_ACCESS_NAME(ACCESS, "learned", LearnedAccessScheduler::GetTypeId());

} // namespace

} // namespace ns3::cognitive
