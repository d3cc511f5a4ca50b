// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "critics.h"

#include <ATen/core/Generator.h>

namespace ns3::cognitive::learn
{

/// The base of SAC, TD3 and DDPG: replay buffer, actor, critics and noise generator.
class ActorCritic : public ContinuousLearner
{
  public:
    void StoreTransition(const std::vector<float>& state,
                         const std::vector<float>& action,
                         float reward,
                         const std::vector<float>* next) override;
    void Save(Policy& policy) const override;
    void SerializeState(const StateArchive& archive) override;

  protected:
    ActorCritic(const ActorCriticConfig& config,
                int64_t actorOutputs,
                size_t critics,
                uint64_t seed,
                const Policy* saved);

    Matrix RunOnBatch(Mlp& actor, ReplayBuffer::Field states) const;

    /// One value per action dimension, for a single row or for a batch.
    class ActionBuffer
    {
      public:
        explicit ActionBuffer(const ActorCriticConfig& config);

        at::Tensor& Get(int64_t rows)
        {
            return rows == 1 ? m_one : m_batch;
        }

      private:
        at::Tensor m_one;
        at::Tensor m_batch;
    };

    /// Standard normal values, valid until the next call.
    Matrix SampleNoise(int64_t rows);

    /// Creates m_device if the runtime asks for it. `targetActor` may be null.
    void ConnectDevice(UpdateSpec::Algorithm algorithm, int64_t noiseMatrixCount, Mlp* targetActor);
    void StartOnDevice(bool isFull);

    ActorCriticConfig m_config;
    std::mt19937_64 m_random;
    ReplayBuffer m_replay;
    Mlp m_actor;
    Critics m_critics;
    std::unique_ptr<DeviceUpdate> m_device; ///< Null if this object computes its updates.

  private:
    at::Generator m_generator;
    ActionBuffer m_noise;
};

/// The learners of sac.cc and td3.cc. TD3 is DDPG unless `isTd3` is set.
std::unique_ptr<ContinuousLearner> CreateSac(const ActorCriticConfig& config,
                                             uint64_t seed,
                                             const Policy* saved);
std::unique_ptr<ContinuousLearner> CreateTd3(const ActorCriticConfig& config,
                                             bool isTd3,
                                             uint64_t seed,
                                             const Policy* saved);

} // namespace ns3::cognitive::learn
