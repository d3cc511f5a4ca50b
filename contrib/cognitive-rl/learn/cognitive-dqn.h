// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "cognitive-value-learner.h"

#include <memory>

namespace ns3::cognitive::learn
{

class DeviceUpdate;
class Mlp;
class ReplayBuffer;

/// Dimensions and hyperparameters of Dqn.
struct DqnConfig
{
    int64_t features = 0;
    int64_t actions = 0;
    std::vector<int64_t> hidden{256};
    bool doubleQ = true;
    double discount = 0.995;
    uint32_t batch = 32;
    uint32_t replayCapacity = 20000;
    uint32_t updatesPerEpisode = 4;
    uint32_t updatesPerTargetStep = 100;
    double targetStep = 1; ///< Polyak coefficient of a target update; 1 is a hard copy.
    double rewardScale = 1;
    std::string name = "q"; ///< Prefix of the entries in a policy file.
};

/// Deep Q-learning with uniform replay and a target network, plain or double.
class Dqn : public ValueLearner
{
  public:
    /// If `saved` is not null, it supplies the weights and the hidden sizes.
    Dqn(const DqnConfig& config, uint64_t seed, const Policy* saved = nullptr);
    ~Dqn() override;

    uint32_t SelectGreedyAction(const PolicyInput& input) override;
    uint32_t SelectAction(const PolicyInput& input, double exploration) override;
    double Learn(const std::vector<float>& rewards, double learningRate) override;
    void Save(Policy& policy) const override;
    void SerializeState(const StateArchive& archive) override;

    // A continuing task calls these three instead of SelectAction and Learn.
    uint32_t SelectEpsilonGreedy(const PolicyInput& input, double exploration);
    /// Adds a transition to the replay buffer. A null `next` marks a terminal state.
    void StoreTransition(const PolicyInput& input,
                         uint32_t action,
                         float reward,
                         const PolicyInput* next);
    /// See ContinuousLearner::StartUpdate.
    void StartUpdate(double learningRate);
    /// Takes one gradient step on a replay batch, and returns the loss.
    double Update(double learningRate);

  private:
    void ComputeTargets();

    DqnConfig m_config;
    std::unique_ptr<Mlp> m_online;
    std::unique_ptr<Mlp> m_target;
    std::unique_ptr<ReplayBuffer> m_replay;
    std::unique_ptr<DeviceUpdate> m_device; ///< Null if this object computes its updates.
    std::vector<std::pair<PolicyInput, uint32_t>> m_episode;
    std::vector<float> m_targets;
    uint64_t m_updates = 0;
    double m_loss = 0;
};

} // namespace ns3::cognitive::learn
