// SPDX-License-Identifier: GPL-2.0-only

#include "critics.h"

#include "cognitive-learn-runtime.h"

#include <cmath>

namespace ns3::cognitive::learn
{

Critics::Critics(const ActorCriticConfig& config,
                 size_t count,
                 std::mt19937_64& random,
                 const Policy* saved)
    : m_config(config)
{
    for (size_t c = 0; c < count; ++c)
    {
        m_online.push_back(std::make_unique<Mlp>(config.name + ".critic" + std::to_string(c),
                                                 config.features + config.actions,
                                                 config.hidden,
                                                 1,
                                                 random,
                                                 saved,
                                                 /*onHost=*/true));
        m_targets.push_back(m_online.back()->Clone());
    }
}

void
Critics::SetInputs(const Networks& critics,
                   size_t criticCount,
                   const ReplayBuffer& batch,
                   ReplayBuffer::Field states,
                   const Matrix* actions) const
{
    const Matrix input = critics[0]->PrepareInput(m_config.batch);
    batch.CopyField(states, input);
    for (int64_t i = 0; i < input.rows; ++i)
    {
        std::copy_n(actions != nullptr ? actions->Row(i)
                                       : batch.Get(ReplayBuffer::ACTION, i).data(),
                    m_config.actions,
                    input.Row(i) + m_config.features);
    }
    for (size_t c = 1; c < criticCount; ++c)
    {
        std::ranges::copy(input.AsSpan(), critics[c]->PrepareInput(input.rows).data);
    }
}

double
Critics::Fit(const ReplayBuffer& batch, const Matrix& nextActions, std::span<const float> bonus)
{
    const int64_t rows = nextActions.rows;
    m_values.assign(rows, INFINITY);
    SetInputs(m_targets, m_targets.size(), batch, ReplayBuffer::NEXT_STATE, &nextActions);
    for (const auto& target : m_targets)
    {
        const Matrix q = target->Forward(/*storeActivations=*/false);
        for (int64_t i = 0; i < rows; ++i)
        {
            m_values[i] = std::min(q.data[i], m_values[i]);
        }
    }
    for (int64_t i = 0; i < rows; ++i)
    {
        m_values[i] = batch.Get(ReplayBuffer::REWARD, i)[0] +
                      batch.Get(ReplayBuffer::DISCOUNT, i)[0] *
                          (m_values[i] + (bonus.empty() ? 0 : bonus[i]));
    }

    double loss = 0;
    SetInputs(m_online, m_online.size(), batch, ReplayBuffer::STATE, nullptr);
    for (const auto& critic : m_online)
    {
        const Matrix q = critic->Forward();
        const Matrix gradient = critic->ResetOutputGradient();
        for (int64_t i = 0; i < rows; ++i)
        {
            const float error = q.data[i] - m_values[i];
            gradient.data[i] = 2 * error / static_cast<float>(rows);
            loss += error * error;
        }
        critic->ApplyAdamStep(m_config.learningRate);
    }
    return RequireFiniteLoss(loss / static_cast<double>(rows * m_online.size()));
}

Matrix
Critics::ComputeActionGradient(const ReplayBuffer& batch, const Matrix& actions, size_t criticCount)
{
    SetInputs(m_online, criticCount, batch, ReplayBuffer::STATE, &actions);
    const Matrix first = m_online[0]->Forward();
    const Matrix second = criticCount > 1 ? m_online[1]->Forward() : first;
    m_actionGradient.resize(actions.rows * actions.columns);
    const Matrix result{m_actionGradient.data(), actions.rows, actions.columns};
    // The gradient of a row flows only through the critic with the minimum Q, so each critic
    // backpropagates only those rows.
    m_minRows[0].clear();
    m_minRows[1].clear();
    for (int64_t i = 0; i < actions.rows; ++i)
    {
        m_minRows[second.data[i] < first.data[i] ? 1 : 0].push_back(i);
    }
    for (size_t c = 0; c < criticCount; ++c)
    {
        if (m_minRows[c].empty())
        {
            continue;
        }
        const Matrix inputGradient =
            m_online[c]->ComputeInputGradient(m_minRows[c], -1 / static_cast<float>(actions.rows));
        for (int64_t i = 0; i < inputGradient.rows; ++i)
        {
            std::copy_n(inputGradient.Row(i) + m_config.features,
                        actions.columns,
                        result.Row(m_minRows[c][i]));
        }
    }
    return result;
}

void
Critics::UpdateTargets()
{
    for (size_t c = 0; c < m_online.size(); ++c)
    {
        m_targets[c]->ApplySoftUpdate(*m_online[c], m_config.polyak);
    }
}

void
Critics::ListNetworks(DeviceUpdate::Networks& networks) const
{
    for (size_t c = 0; c < m_online.size(); ++c)
    {
        networks[UpdateSpec::CRITICS].push_back(m_online[c].get());
        networks[UpdateSpec::TARGET_CRITICS].push_back(m_targets[c].get());
    }
}

void
Critics::SerializeState(const StateArchive& archive)
{
    for (size_t c = 0; c < m_online.size(); ++c)
    {
        m_online[c]->SerializeState(archive.GetScope("critic" + std::to_string(c)));
        m_targets[c]->SerializeState(archive.GetScope("target" + std::to_string(c)));
    }
}

void
Critics::Save(Policy& policy) const
{
    for (const auto& critic : m_online)
    {
        critic->Save(policy);
    }
}

} // namespace ns3::cognitive::learn
