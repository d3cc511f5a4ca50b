// SPDX-License-Identifier: GPL-2.0-only

#include "actor-critic.h"
#include "kernels.h"

#include <cmath>
#include <numbers>

namespace ns3::cognitive::learn
{

namespace
{

constexpr float MIN_LOG_SIGMA = -20;
constexpr float MAX_LOG_SIGMA = 2;

/// Keeps log(1 - tanh^2) finite.
constexpr float SQUASH_EPSILON = 1e-6F;

/// Soft actor-critic with a fixed entropy coefficient. The actor outputs the means, then the log
/// standard deviations, of a tanh-squashed Gaussian policy.
class Sac : public ActorCritic
{
  public:
    Sac(const ActorCriticConfig& config, uint64_t seed, const Policy* saved)
        : ActorCritic(config, 2 * config.actions, 2, seed, saved),
          m_sigma(config),
          m_actions(config),
          m_entropyBonus(config.batch)
    {
        ConnectDevice(UpdateSpec::Algorithm::SAC, 2, nullptr);
    }

    std::vector<float> SelectAction(const std::vector<float>& state, bool explore) override
    {
        const Matrix output = m_actor.Forward(state);
        const float* first = explore ? SampleActions(output).actions.data : output.data;
        std::vector<float> action(first, first + m_config.actions);
        if (!explore)
        {
            std::ranges::transform(action, action.begin(), [](float mean) {
                return std::tanh(mean);
            });
        }
        return action;
    }

    void StartUpdate() override
    {
        if (m_device && !m_device->IsPending())
        {
            StartOnDevice(true);
        }
    }

    double Update() override
    {
        if (m_device)
        {
            StartUpdate();
            return m_device->Finish();
        }
        m_replay.Sample(m_config.batch, m_random);
        const double loss = UpdateCritics();
        UpdateActor();
        m_critics.UpdateTargets();
        return loss;
    }

  private:
    struct Sample
    {
        Matrix noise;
        Matrix sigma;
        Matrix actions;
    };

    Sample SampleActions(const Matrix& actorOutput)
    {
        // a = tanh(mean + sigma * noise)
        const int64_t rows = actorOutput.rows;
        const int64_t size = m_config.actions;
        const Sample sample{SampleNoise(rows),
                            Matrix::FromTensor(m_sigma.Get(rows)),
                            Matrix::FromTensor(m_actions.Get(rows))};
        for (int64_t i = 0; i < rows; ++i)
        {
            for (int64_t j = 0; j < size; ++j)
            {
                sample.sigma.Row(i)[j] =
                    std::min(std::max(actorOutput.Row(i)[size + j], MIN_LOG_SIGMA), MAX_LOG_SIGMA);
            }
        }
        m_sigma.Get(rows).exp_();
        for (int64_t i = 0; i < rows; ++i)
        {
            for (int64_t j = 0; j < size; ++j)
            {
                sample.actions.Row(i)[j] =
                    actorOutput.Row(i)[j] + sample.sigma.Row(i)[j] * sample.noise.Row(i)[j];
            }
        }
        ApplyTanh(m_actions.Get(rows));
        return sample;
    }

    double UpdateCritics()
    {
        // y = r + discount * (min Q_target(s', a') - alpha * log pi(a' | s')), where
        // -log pi = sum of noise^2 / 2 + log(sqrt(2 pi) * sigma * (1 - a^2)).
        const Sample next = SampleActions(RunOnBatch(m_actor, ReplayBuffer::NEXT_STATE));
        const auto rootTwoPi = static_cast<float>(std::sqrt(2 * std::numbers::pi));
        const Matrix scale = next.sigma;
        for (int64_t i = 0; i < scale.rows * scale.columns; ++i)
        {
            scale.data[i] *=
                rootTwoPi * (1 - next.actions.data[i] * next.actions.data[i] + SQUASH_EPSILON);
        }
        m_sigma.Get(scale.rows).log_();
        for (int64_t i = 0; i < scale.rows; ++i)
        {
            float negativeLogProbability = 0;
            for (int64_t j = 0; j < scale.columns; ++j)
            {
                negativeLogProbability +=
                    next.noise.Row(i)[j] * next.noise.Row(i)[j] / 2 + scale.Row(i)[j];
            }
            m_entropyBonus[i] = static_cast<float>(m_config.entropyWeight) * negativeLogProbability;
        }
        return m_critics.Fit(m_replay, next.actions, m_entropyBonus);
    }

    void UpdateActor()
    {
        // loss = mean (alpha * log pi(a | s) - min Q(s, a)), through a = tanh(u), u = mean + sigma
        // * noise.
        const Matrix output = RunOnBatch(m_actor, ReplayBuffer::STATE);
        const Sample current = SampleActions(output);
        const Matrix dAction = m_critics.ComputeActionGradient(m_replay, current.actions, 2);
        const Matrix gradient = m_actor.ResetOutputGradient();
        const int64_t size = m_config.actions;
        const auto alpha =
            static_cast<float>(m_config.entropyWeight / static_cast<double>(output.rows));
        for (int64_t i = 0; i < output.rows; ++i)
        {
            for (int64_t j = 0; j < size; ++j)
            {
                const float a = current.actions.Row(i)[j];
                const float slope = 1 - a * a;
                const float dU =
                    slope * (dAction.Row(i)[j] + alpha * 2 * a / (slope + SQUASH_EPSILON));
                const float logSigma = output.Row(i)[size + j];
                const float dLogSigma =
                    dU * current.sigma.Row(i)[j] * current.noise.Row(i)[j] - alpha;
                gradient.Row(i)[j] = dU;
                gradient.Row(i)[size + j] =
                    logSigma >= MIN_LOG_SIGMA && logSigma <= MAX_LOG_SIGMA ? dLogSigma : 0;
            }
        }
        m_actor.ApplyAdamStep(m_config.learningRate);
    }

    ActionBuffer m_sigma;
    ActionBuffer m_actions;
    std::vector<float> m_entropyBonus;
};

} // namespace

std::unique_ptr<ContinuousLearner>
CreateSac(const ActorCriticConfig& config, uint64_t seed, const Policy* saved)
{
    return std::make_unique<Sac>(config, seed, saved);
}

} // namespace ns3::cognitive::learn
