// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "cognitive-value-learner.h"

#include <memory>

namespace ns3::cognitive::learn
{

class Mlp;

/// Dimensions and hyperparameters of PolicyGradient.
struct PolicyGradientConfig
{
    int64_t features = 0; ///< Per candidate.
    int64_t actions = 0;  ///< Per candidate.
    std::vector<int64_t> hidden{64, 64};
    uint32_t stepsPerUpdate = 160;
    std::string name = "policy"; ///< Prefix of the entries in a policy file.
};

/**
 * REINFORCE with a group baseline, over a variable number of candidates that share one network.
 *
 * The input has a row of features per candidate, and action a of candidate c has index c * actions
 * + a. A group is several attempts from the same state, and its mean return is the baseline. So
 * there is no critic, and learning is invariant to the reward's scale and offset.
 */
class PolicyGradient
{
  public:
    /// If `saved` is not null, it supplies the weights and the hidden sizes.
    PolicyGradient(const PolicyGradientConfig& config,
                   uint64_t seed,
                   const Policy* saved = nullptr);
    ~PolicyGradient();

    /// Returns the most probable valid action, without recording a step.
    uint32_t SelectGreedyAction(const PolicyInput& input);

    /// Samples an action, and records it as a step of `attempt`, counted from 0.
    uint32_t Sample(const PolicyInput& input, uint32_t attempt);

    /// Ends the group, and updates the network once stepsPerUpdate steps are recorded.
    /// @param returns The return of each attempt.
    void Learn(const std::vector<double>& returns, double learningRate, double entropyWeight);

    /// The mean entropy of the last update's steps, in nats.
    double GetEntropy() const
    {
        return m_entropy;
    }

    /// Adds the weights to `policy`.
    void Save(Policy& policy) const;
    /// Saves or restores the optimizer, the pending steps and the random generator.
    void SerializeState(const StateArchive& archive);

  private:
    struct Step
    {
        size_t firstAction; ///< Index into m_probabilities.
        size_t actions;
        size_t selected;
        uint32_t attempt;
        float advantage;
    };

    void Update(double learningRate, float entropyWeight);

    PolicyGradientConfig m_config;
    std::mt19937_64 m_random;
    std::unique_ptr<Mlp> m_network;
    std::vector<Step> m_steps; ///< Since the last update, so all are on-policy.
    size_t m_scoredStepCount = 0;
    std::vector<float> m_rows;
    std::vector<float> m_probabilities;
    std::vector<float> m_logProbabilities;
    double m_returnStdDev = 0; ///< Running mean of the standard deviation within a group.
    uint64_t m_groupCount = 0;
    double m_entropy = 0;
};

} // namespace ns3::cognitive::learn
