// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "cognitive-policy-file.h"
#include "cognitive-state-archive.h"

#include <cstdint>
#include <memory>
#include <random>
#include <span>
#include <vector>

namespace ns3::cognitive::learn
{

class Mlp;

/**
 * The policy gradient of a one-step decision whose advantage is known for every action, so that the
 * expectation over actions is exact instead of sampled. There is no critic.
 *
 * An agent has one row of features per candidate, and one network maps each row to that candidate's
 * logits. Action a of candidate c has index c * actions + a. The agent may also abstain; the logit
 * and the advantage of that are 0. An agent's action depends only on its own rows.
 */
class ExpectedPolicyGradient
{
  public:
    static constexpr int32_t ABSTAIN = -1;

    struct Config
    {
        int64_t features = 0; ///< Per candidate.
        int64_t actions = 0;  ///< Per candidate.
        std::vector<int64_t> hidden{64, 64};
    };

    /// Means over the agents of one update.
    struct Statistics
    {
        double regret = 0;  ///< The best action's advantage less the policy's expected one.
        double entropy = 0; ///< In nats.
    };

    /// If `saved` is not null, it supplies the weights and the hidden sizes.
    ExpectedPolicyGradient(const Config& config, uint64_t seed, const Policy* saved = nullptr);
    ~ExpectedPolicyGradient();

    /// Returns the features to fill, by agent and candidate.
    std::span<float> PrepareInput(size_t agentCount, size_t candidateCount);

    /// Computes the action probabilities of all agents.
    void Forward();

    /// Returns the most probable action of the most probable candidate, or ABSTAIN.
    int32_t SelectGreedyAction(size_t agent) const;

    /// @param uniform A sample from [0, 1).
    int32_t SampleAction(size_t agent, double uniform) const;

    /// Takes one Adam step up the mean of expected advantage + entropyWeight * entropy.
    /// @param advantages By agent and action, for the inputs of the last Forward.
    Statistics Update(std::span<const float> advantages, double learningRate, double entropyWeight);

    /// Sets both learners' weights to their mean.
    void AverageWeights(ExpectedPolicyGradient& other);

    /// Adds the weights to `policy`.
    void Save(Policy& policy) const;

    /// Saves or restores the weights and the optimizer.
    void SerializeState(const StateArchive& archive);

  private:
    std::span<const float> GetProbabilities(size_t agent) const;

    Config m_config;
    std::unique_ptr<Mlp> m_network;
    size_t m_actionCount = 0; ///< Per agent, without ABSTAIN.
    std::span<const float> m_logits;
    std::vector<float> m_probabilities;
    std::vector<float> m_logNormalizers; ///< Per agent; its negative is ABSTAIN's log probability.
};

} // namespace ns3::cognitive::learn
