// SPDX-License-Identifier: GPL-2.0-only

#include "actor-critic.h"
#include "kernels.h"

#include <cmath>

namespace ns3::cognitive::learn
{

namespace
{

/// TD3, or DDPG if twin critics, target policy smoothing and delayed actor updates are disabled.
class Td3 : public ActorCritic
{
  public:
    Td3(const ActorCriticConfig& config, bool isTd3, uint64_t seed, const Policy* saved)
        : ActorCritic(config, config.actions, isTd3 ? 2 : 1, seed, saved),
          m_isTd3(isTd3),
          m_targetActor(m_actor.Clone()),
          m_actions(config)
    {
        ConnectDevice(isTd3 ? UpdateSpec::Algorithm::TD3 : UpdateSpec::Algorithm::DDPG,
                      isTd3 && config.targetNoise > 0 ? 1 : 0,
                      m_targetActor.get());
    }

    std::vector<float> SelectAction(const std::vector<float>& state, bool explore) override
    {
        const Matrix action = ComputeActions(m_actor.Forward(state),
                                             explore ? m_config.explorationNoise : 0,
                                             INFINITY);
        return {action.data, action.data + action.columns};
    }

    void StartUpdate() override
    {
        if (m_device && !m_device->IsPending())
        {
            StartOnDevice(CountUpdate());
        }
    }

    double Update() override
    {
        if (m_device)
        {
            StartUpdate();
            return m_device->Finish();
        }
        constexpr float TARGET_NOISE_LIMIT = 0.5;
        m_replay.Sample(m_config.batch, m_random);
        // y = r + discount * min Q_target(s', actor_target(s') + noise)
        const Matrix next = ComputeActions(RunOnBatch(*m_targetActor, ReplayBuffer::NEXT_STATE),
                                           m_isTd3 ? m_config.targetNoise : 0,
                                           TARGET_NOISE_LIMIT);
        const double loss = m_critics.Fit(m_replay, next, {});
        if (CountUpdate())
        {
            UpdateActor();
            m_critics.UpdateTargets();
            m_targetActor->ApplySoftUpdate(m_actor, m_config.polyak);
        }
        return loss;
    }

    void SerializeState(const StateArchive& archive) override
    {
        ActorCritic::SerializeState(archive);
        m_targetActor->SerializeState(archive.GetScope("target_actor"));
        archive.Serialize("updates", m_updates);
    }

  private:
    /// @return Whether this update includes the actor and the targets.
    bool CountUpdate()
    {
        return ++m_updates % (m_isTd3 ? 2 : 1) == 0;
    }

    /// a = tanh(output) + noise, clamped to [-1, 1].
    Matrix ComputeActions(const Matrix& output, double noise, float noiseLimit)
    {
        const Matrix actions = Matrix::FromTensor(m_actions.Get(output.rows));
        const int64_t count = output.rows * output.columns;
        std::copy_n(output.data, count, actions.data);
        ApplyTanh(m_actions.Get(output.rows));
        if (noise > 0)
        {
            const Matrix normal = SampleNoise(output.rows);
            for (int64_t i = 0; i < count; ++i)
            {
                actions.data[i] = std::clamp(
                    actions.data[i] + std::clamp(static_cast<float>(noise) * normal.data[i],
                                                 -noiseLimit,
                                                 noiseLimit),
                    -1.0F,
                    1.0F);
            }
        }
        return actions;
    }

    void UpdateActor()
    {
        // loss = -mean Q_1(s, tanh(actor(s)))
        const Matrix actions = ComputeActions(RunOnBatch(m_actor, ReplayBuffer::STATE), 0, 0);
        const Matrix dAction = m_critics.ComputeActionGradient(m_replay, actions, 1);
        const Matrix gradient = m_actor.ResetOutputGradient();
        for (int64_t i = 0; i < actions.rows * actions.columns; ++i)
        {
            gradient.data[i] = dAction.data[i] * (1 - actions.data[i] * actions.data[i]);
        }
        m_actor.ApplyAdamStep(m_config.learningRate);
    }

    bool m_isTd3;
    std::unique_ptr<Mlp> m_targetActor;
    ActionBuffer m_actions;
    uint64_t m_updates = 0;
};

} // namespace

std::unique_ptr<ContinuousLearner>
CreateTd3(const ActorCriticConfig& config, bool isTd3, uint64_t seed, const Policy* saved)
{
    return std::make_unique<Td3>(config, isTd3, seed, saved);
}

} // namespace ns3::cognitive::learn
