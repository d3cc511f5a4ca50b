// SPDX-License-Identifier: GPL-2.0-only

#include "actor-critic.h"

#include <ATen/Context.h>
#include <ATen/ops/empty.h>

namespace ns3::cognitive::learn
{

std::unique_ptr<ContinuousLearner>
ContinuousLearner::Create(Algorithm algorithm,
                          const ActorCriticConfig& config,
                          uint64_t seed,
                          const Policy* saved)
{
    return algorithm == Algorithm::SAC
               ? CreateSac(config, seed, saved)
               : CreateTd3(config, algorithm == Algorithm::TD3, seed, saved);
}

ActorCritic::ActionBuffer::ActionBuffer(const ActorCriticConfig& config)
    : m_one(at::empty({1, config.actions})),
      m_batch(at::empty({config.batch, config.actions}))
{
}

ActorCritic::ActorCritic(const ActorCriticConfig& config,
                         int64_t actorOutputs,
                         size_t critics,
                         uint64_t seed,
                         const Policy* saved)
    : m_config(config),
      m_random(seed),
      m_replay(config.replayCapacity, config.features, config.actions),
      m_actor(config.name + ".actor",
              config.features,
              config.hidden,
              actorOutputs,
              m_random,
              saved,
              /*onHost=*/true),
      m_critics(config, critics, m_random, saved),
      m_generator(at::globalContext().defaultGenerator(at::kCPU).clone()),
      m_noise(config)
{
    m_generator.set_current_seed(seed);
}

void
ActorCritic::ConnectDevice(UpdateSpec::Algorithm algorithm,
                           int64_t noiseMatrixCount,
                           Mlp* targetActor)
{
    if (!DeviceUpdate::IsEnabled())
    {
        return;
    }
    DeviceUpdate::Networks networks;
    networks[UpdateSpec::ACTOR] = {&m_actor};
    networks[UpdateSpec::TARGET_ACTOR].assign(targetActor != nullptr ? 1 : 0, targetActor);
    m_critics.ListNetworks(networks);
    const UpdateSpec spec{.algorithm = algorithm,
                          .features = m_config.features,
                          .actions = m_config.actions,
                          .batch = m_config.batch,
                          .polyak = m_config.polyak,
                          .entropyWeight = m_config.entropyWeight,
                          .targetNoise = m_config.targetNoise,
                          .noiseMatrixCount = noiseMatrixCount};
    m_device = std::make_unique<DeviceUpdate>(m_config.name, spec, networks, m_replay);
}

void
ActorCritic::StartOnDevice(bool isFull)
{
    m_device->Start(m_random, m_config.learningRate, isFull, [&] {
        return SampleNoise(m_config.batch);
    });
}

void
ActorCritic::StoreTransition(const std::vector<float>& state,
                             const std::vector<float>& action,
                             float reward,
                             const std::vector<float>* next)
{
    m_replay.Add(state,
                 action,
                 reward,
                 next != nullptr ? static_cast<float>(m_config.discount) : 0,
                 next != nullptr ? *next : state);
}

Matrix
ActorCritic::RunOnBatch(Mlp& actor, ReplayBuffer::Field states) const
{
    m_replay.CopyField(states, actor.PrepareInput(m_config.batch));
    // Next states are used only for targets, which need no gradient.
    return actor.Forward(states != ReplayBuffer::NEXT_STATE);
}

Matrix
ActorCritic::SampleNoise(int64_t rows)
{
    return Matrix::FromTensor(m_noise.Get(rows).normal_(0, 1, m_generator));
}

void
ActorCritic::SerializeState(const StateArchive& archive)
{
    if (m_device)
    {
        m_device->Download(archive.IsRestoring());
    }
    archive.Serialize("random", m_random);
    m_replay.SerializeState(archive.GetScope("replay"));
    m_actor.SerializeState(archive.GetScope("actor"));
    m_critics.SerializeState(archive);
    const at::Tensor noise = m_generator.get_state();
    archive.Serialize("noise", std::span(noise.data_ptr<uint8_t>(), noise.numel()));
    m_generator.set_state(noise);
}

void
ActorCritic::Save(Policy& policy) const
{
    if (m_device)
    {
        m_device->Download();
    }
    m_actor.Save(policy);
    m_critics.Save(policy);
}

} // namespace ns3::cognitive::learn
