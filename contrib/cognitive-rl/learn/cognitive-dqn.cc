// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-dqn.h"

#include "device-update.h"

namespace ns3::cognitive::learn
{

Dqn::Dqn(const DqnConfig& config, uint64_t seed, const Policy* saved)
    : ValueLearner(seed),
      m_config(config),
      m_replay(std::make_unique<ReplayBuffer>(config.replayCapacity,
                                              config.features,
                                              1,
                                              config.actions)),
      m_targets(config.batch)
{
    m_online = std::make_unique<Mlp>(config.name,
                                     config.features,
                                     config.hidden,
                                     config.actions,
                                     m_random,
                                     saved,
                                     /*onHost=*/true);
    m_target = m_online->Clone();
    if (DeviceUpdate::IsEnabled())
    {
        using enum UpdateSpec::Algorithm;
        const UpdateSpec spec{.algorithm = config.doubleQ ? DOUBLE_DQN : DQN,
                              .features = config.features,
                              .actions = config.actions,
                              .batch = config.batch,
                              .polyak = config.targetStep};
        const DeviceUpdate::Networks networks{{{m_online.get()}, {m_target.get()}, {}, {}}};
        m_device = std::make_unique<DeviceUpdate>(config.name, spec, networks, *m_replay);
    }
}

Dqn::~Dqn() = default;

uint32_t
Dqn::SelectGreedyAction(const PolicyInput& input)
{
    return FindMaskedArgmax(m_online->Forward(input.features).AsSpan(), input.actionMask);
}

uint32_t
Dqn::SelectEpsilonGreedy(const PolicyInput& input, double exploration)
{
    return ApplyEpsilonGreedy(SelectGreedyAction(input), input.actionMask, exploration);
}

uint32_t
Dqn::SelectAction(const PolicyInput& input, double exploration)
{
    return m_episode.emplace_back(input, SelectEpsilonGreedy(input, exploration)).second;
}

void
Dqn::StoreTransition(const PolicyInput& input,
                     uint32_t action,
                     float reward,
                     const PolicyInput* next)
{
    const PolicyInput& nextInput = next != nullptr ? *next : input;
    m_replay->Add(input.features,
                  std::array{static_cast<float>(action)},
                  static_cast<float>(m_config.rewardScale) * reward,
                  next != nullptr ? static_cast<float>(m_config.discount) : 0,
                  nextInput.features,
                  nextInput.actionMask);
}

double
Dqn::Learn(const std::vector<float>& rewards, double learningRate)
{
    for (size_t t = 0; t < m_episode.size(); ++t)
    {
        StoreTransition(m_episode[t].first,
                        m_episode[t].second,
                        rewards[t],
                        t + 1 < m_episode.size() ? &m_episode[t + 1].first : nullptr);
    }
    m_episode.clear();
    for (uint32_t i = 0; i < m_config.updatesPerEpisode &&
                         m_replay->GetSize() >= std::min(m_config.batch, m_config.replayCapacity);
         ++i)
    {
        m_loss = Update(learningRate);
    }
    return m_loss;
}

void
Dqn::ComputeTargets()
{
    // y = r + discount * Q_target(s', a'). Double DQN selects a' with the online network.
    const auto evaluateNextStates = [&](Mlp& network) {
        m_replay->CopyField(ReplayBuffer::NEXT_STATE, network.PrepareInput(m_config.batch));
        return network.Forward(/*storeActivations=*/false);
    };
    const Matrix targetValues = evaluateNextStates(*m_target);
    const Matrix selectionValues = m_config.doubleQ ? evaluateNextStates(*m_online) : targetValues;
    for (int64_t i = 0; i < targetValues.rows; ++i)
    {
        const uint32_t next = FindMaskedArgmax(selectionValues.Slice(i, 1).AsSpan(),
                                               m_replay->Get(ReplayBuffer::NEXT_ACTION_MASK, i));
        m_targets[i] = m_replay->Get(ReplayBuffer::REWARD, i)[0] +
                       m_replay->Get(ReplayBuffer::DISCOUNT, i)[0] * targetValues.Row(i)[next];
    }
}

void
Dqn::StartUpdate(double learningRate)
{
    if (m_device && !m_device->IsPending())
    {
        m_device->Start(m_random, learningRate, ++m_updates % m_config.updatesPerTargetStep == 0);
    }
}

double
Dqn::Update(double learningRate)
{
    if (m_device)
    {
        StartUpdate(learningRate);
        return m_device->Finish();
    }
    m_replay->Sample(m_config.batch, m_random);
    ComputeTargets();

    // loss = mean (Q(s, a) - y)^2
    m_replay->CopyField(ReplayBuffer::STATE, m_online->PrepareInput(m_config.batch));
    const Matrix values = m_online->Forward();
    const Matrix gradient = m_online->ResetOutputGradient();
    const auto count = static_cast<float>(values.rows);
    double loss = 0;
    for (int64_t i = 0; i < values.rows; ++i)
    {
        const auto action = static_cast<int64_t>(m_replay->Get(ReplayBuffer::ACTION, i)[0]);
        const float error = values.Row(i)[action] - m_targets[i];
        gradient.Row(i)[action] = 2 * error / count;
        loss += error * error / count;
    }
    m_online->ApplyAdamStep(learningRate);
    if (++m_updates % m_config.updatesPerTargetStep == 0)
    {
        m_target->ApplySoftUpdate(*m_online, m_config.targetStep);
    }
    return RequireFiniteLoss(loss);
}

void
Dqn::SerializeState(const StateArchive& archive)
{
    if (m_device)
    {
        m_device->Download(archive.IsRestoring());
    }
    ValueLearner::SerializeState(archive);
    m_online->SerializeState(archive.GetScope("online"));
    m_target->SerializeState(archive.GetScope("target"));
    m_replay->SerializeState(archive.GetScope("replay"));
    archive.Serialize("updates", m_updates);
    archive.Serialize("loss", m_loss);
}

void
Dqn::Save(Policy& policy) const
{
    m_online->Save(policy);
}

} // namespace ns3::cognitive::learn
