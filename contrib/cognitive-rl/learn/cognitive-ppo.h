// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "cognitive-action-distribution.h"
#include "cognitive-ppo-network.h"

#include <array>

namespace ns3::cognitive::learn
{

struct PpoSettings
{
    double learningRate = 1e-3; ///< It decays linearly to 0.
    double gamma = 0.99;
    double lambda = 0.95; ///< Of generalized advantage estimation (GAE).
    double clipRange = 0.2;
    double entropyCoefficient = 0;
    double initialLogStd = 0;
    uint32_t epochCount = 4;
    uint32_t minibatchSize = 256;
};

/**
 * Proximal policy optimization (Schulman et al., 2017), on environments whose episodes start and
 * end together.
 *
 * The loss is the clipped surrogate, plus half the squared error of the values, minus the entropy
 * bonus. Advantages are standardized per rollout. Rewards are divided by the running root mean
 * square of the discounted returns.
 */
class Ppo
{
  public:
    /// Means per sample over an update.
    struct Statistics
    {
        double loss = 0;
        double entropy = 0;
    };

    /// @param choiceCounts As for ActionDistribution.
    /// @param saved If not null, it supplies the log standard deviations and the reward scale.
    Ppo(const PpoSettings& settings,
        const std::vector<uint32_t>& choiceCounts,
        std::unique_ptr<PpoNetwork> network,
        const Policy* saved);

    /// Clears the recurrent states. The count may change only while the rollout is empty.
    void StartEpisodes(size_t environmentCount);

    /// Runs the policy without recording a step. @return A row of outputs per environment.
    std::span<const float> Infer(std::span<const float> observations);

    /// Runs the networks on a row per environment, and adds a step to the rollout.
    void StartStep(std::span<const float> observations, std::span<const uint8_t> masks);

    /// Call it once per step and environment. Different environments may call it concurrently,
    /// with environment 0 on the thread that called StartStep.
    std::span<const float> SampleActions(size_t environment, std::mt19937_64& random);

    void FinishStep(std::span<const double> rewards);

    /// Ends the episodes with the last step.
    /// @param observations Those that follow a truncation; empty after a termination.
    void FinishEpisodes(std::span<const float> observations);

    size_t GetStepCount() const
    {
        return m_isEnd.size();
    }

    /// Trains on the rollout, and clears it.
    /// @param observations Those that follow the last step, unless it ended the episodes.
    /// @param progress The completed fraction of the training.
    Statistics Update(std::span<const float> observations, double progress, uint64_t seed);

    void Save(Policy& policy) const;

    /// Requires an empty rollout, between episodes.
    void SerializeState(const StateArchive& archive);

  private:
    void Bootstrap(std::span<const float> observations);
    double UpdateRewardScale();
    void ComputeAdvantages();
    std::vector<std::span<const uint32_t>> DrawMinibatches(uint64_t seed);
    void ApplyPolicyLoss(std::span<const uint32_t> rows,
                         std::span<const float> outputs,
                         std::span<float> gradient,
                         double learningRate,
                         Statistics& sums);

    PpoSettings m_settings;
    ActionDistribution m_distribution;
    std::unique_ptr<PpoNetwork> m_network;
    ArrayAdam m_logStdAdam;
    std::array<double, 2> m_returnSums{}; ///< The squared returns' sum, and their count.

    size_t m_environmentCount = 0;
    std::vector<float> m_states;
    std::vector<float> m_outputs;

    // The rollout, with rows as in PpoUpdate.
    std::vector<float> m_initialStates;
    std::vector<uint8_t> m_isEnd;
    std::vector<float> m_observations;
    std::vector<uint8_t> m_masks;
    std::vector<float> m_actions;
    std::vector<float> m_logProbabilities;
    std::vector<float> m_values;
    std::vector<float> m_finalValues; ///< After a step that ends the episodes or the rollout.
    std::vector<double> m_rewards;
    std::vector<float> m_advantages;
    std::vector<float> m_returns;
    std::vector<uint32_t> m_shuffledRows;
};

} // namespace ns3::cognitive::learn
