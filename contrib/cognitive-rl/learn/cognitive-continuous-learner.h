// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "cognitive-policy-file.h"

#include <memory>

namespace ns3::cognitive::learn
{

/// Dimensions and hyperparameters of a ContinuousLearner.
struct ActorCriticConfig
{
    int64_t features = 0;
    int64_t actions = 0;
    std::vector<int64_t> hidden{256, 256};
    double discount = 0.99;
    double learningRate = 3e-4;
    double polyak = 0.005;
    uint32_t batch = 256;
    uint32_t replayCapacity = 10000;
    double entropyWeight = 0.2;    ///< Entropy coefficient (alpha) of SAC.
    double explorationNoise = 0.1; ///< Standard deviation of the action noise of TD3 and DDPG.
    double targetNoise = 0.2;      ///< Standard deviation of TD3's target smoothing noise.
    std::string name = "agent";    ///< Prefix of the entries in a policy file.
};

/// An off-policy learner of continuous actions in [-1, 1]. An invalid saved policy and divergence
/// throw std::runtime_error.
class ContinuousLearner
{
  public:
    enum class Algorithm
    {
        SAC,
        TD3,
        DDPG
    };

    /// Creates a learner. If `saved` is not null, it supplies the weights and the hidden sizes.
    static std::unique_ptr<ContinuousLearner> Create(Algorithm algorithm,
                                                     const ActorCriticConfig& config,
                                                     uint64_t seed,
                                                     const Policy* saved = nullptr);

    virtual ~ContinuousLearner() = default;

    /// Returns the deterministic action or, if `explore` is set, a noisy one.
    virtual std::vector<float> SelectAction(const std::vector<float>& state, bool explore) = 0;

    /// Adds a transition to the replay buffer. A null `next` marks a terminal state.
    virtual void StoreTransition(const std::vector<float>& state,
                                 const std::vector<float>& action,
                                 float reward,
                                 const std::vector<float>* next) = 0;

    /// On a GPU, starts the next Update without waiting, so that several learners overlap. The next
    /// call must be Update. On the CPU it does nothing.
    virtual void StartUpdate()
    {
    }

    /// Takes one gradient step on a replay batch, and returns the critic loss.
    virtual double Update() = 0;

    /// Adds the weights to `policy`.
    virtual void Save(Policy& policy) const = 0;
    /// Saves or restores the optimizers, the replay buffer and the random generators.
    virtual void SerializeState(const StateArchive& archive) = 0;
};

} // namespace ns3::cognitive::learn
