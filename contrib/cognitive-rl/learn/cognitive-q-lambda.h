// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "cognitive-value-learner.h"

#include <cmath>
#include <memory>

namespace ns3::cognitive::learn
{

class Mlp;

/// Dimensions and hyperparameters of QLambda.
struct QLambdaConfig
{
    int64_t features = 0; ///< Per candidate.
    int64_t actions = 0;  ///< Per candidate.
    std::vector<int64_t> hidden{64, 64};
    double lambda = 0.7;
    uint32_t batch = 128;
    uint32_t replayCapacity = 16384;
    uint32_t stepsPerUpdate = 32;
};

/// Returns the epsilon schedule of QLambda.
/// @param progress Completed fraction of the training, in [0, 1].
inline double
ComputeEpsilon(double progress)
{
    return 0.03 + 0.5 * std::pow(1 - progress, 4);
}

/**
 * Undiscounted Q(lambda) over a variable number of candidates that share one dueling network.
 *
 * The input has a row of features per candidate, and action a of candidate c has index c * actions
 * + a. Targets use the Q-values recorded while acting, so there is no target network, and an
 * update evaluates only the selected rows.
 */
class QLambda : public ValueLearner
{
  public:
    /// If `saved` is not null, it supplies the weights and the hidden sizes.
    QLambda(const QLambdaConfig& config, uint64_t seed, const Policy* saved = nullptr);
    ~QLambda() override;

    uint32_t SelectGreedyAction(const PolicyInput& input) override;
    uint32_t SelectAction(const PolicyInput& input, double exploration) override;
    double Learn(const std::vector<float>& rewards, double learningRate) override;
    void Save(Policy& policy) const override;
    void SerializeState(const StateArchive& archive) override;

  private:
    struct Step
    {
        uint32_t action; ///< Within its candidate.
        float value;
        float bestValue;
    };

    void StoreEpisode(const std::vector<float>& rewards);
    void CalibrateRewardScale();
    double Update(double learningRate);

    QLambdaConfig m_config;
    std::unique_ptr<Mlp> m_network;
    std::vector<float> m_values;
    std::vector<Step> m_episode;
    std::vector<float> m_episodeRows;
    std::vector<float> m_rows; ///< With the next two, a ring buffer of recent steps.
    std::vector<uint32_t> m_actions;
    std::vector<float> m_targets;
    uint64_t m_stored = 0;
    uint64_t m_stepsSinceUpdate = 0;
    float m_rewardScale = 0; ///< 0 until calibrated.
    double m_loss = 0;
};

} // namespace ns3::cognitive::learn
