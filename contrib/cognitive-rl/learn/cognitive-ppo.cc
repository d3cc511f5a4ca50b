// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-ppo.h"

#include "cognitive-learn-runtime.h"

#include <cmath>
#include <numeric>
#include <ranges>
#include <stdexcept>

namespace ns3::cognitive::learn
{

namespace
{

template <typename Values>
auto
GetRolloutRow(Values& values, size_t row, size_t width)
{
    return std::span(values).subspan(row * width, width);
}

} // namespace

Ppo::Ppo(const PpoSettings& settings,
         const std::vector<uint32_t>& choiceCounts,
         std::unique_ptr<PpoNetwork> network,
         const Policy* saved)
    : m_settings(settings),
      m_distribution(choiceCounts, static_cast<float>(settings.initialLogStd)),
      m_network(std::move(network))
{
    if (saved == nullptr)
    {
        return;
    }
    if (!m_distribution.GetLogStds().empty())
    {
        m_distribution.SetLogStds(saved->GetWeights("log_std").values);
    }
    const std::vector<float>& sums = saved->GetWeights("return_sums").values;
    std::ranges::copy(sums | std::views::take(m_returnSums.size()), m_returnSums.begin());
}

void
Ppo::StartEpisodes(size_t environmentCount)
{
    if (GetStepCount() > 0 && environmentCount != m_environmentCount)
    {
        throw std::runtime_error("the number of environments changed within a rollout");
    }
    m_environmentCount = environmentCount;
    m_states.assign(environmentCount * m_network->GetStateSize(), 0);
    m_outputs.resize(environmentCount * m_distribution.GetOutputCount());
}

std::span<const float>
Ppo::Infer(std::span<const float> observations)
{
    m_network->Infer(observations, m_states, m_outputs, {});
    return m_outputs;
}

void
Ppo::StartStep(std::span<const float> observations, std::span<const uint8_t> masks)
{
    if (GetStepCount() == 0)
    {
        m_initialStates = m_states;
        m_observations.clear();
        m_masks.clear();
        m_rewards.clear();
    }
    m_isEnd.push_back(0);
    m_observations.append_range(observations);
    m_masks.append_range(masks);
    const size_t rowCount = GetStepCount() * m_environmentCount;
    m_actions.resize(rowCount * m_distribution.GetActionCount());
    m_logProbabilities.resize(rowCount);
    m_values.resize(rowCount);
    m_finalValues.resize(rowCount);
    m_network->Infer(
        observations,
        m_states,
        m_outputs,
        std::span(m_values).last(m_network->HasSeparateCritic() ? 0 : m_environmentCount));
}

std::span<const float>
Ppo::SampleActions(size_t environment, std::mt19937_64& random)
{
    // The actions do not depend on the values, so the other environments step meanwhile.
    if (environment == 0 && m_network->HasSeparateCritic())
    {
        m_network->Infer(std::span(m_observations).last(m_observations.size() / GetStepCount()),
                         {},
                         {},
                         std::span(m_values).last(m_environmentCount));
    }
    const size_t row = (GetStepCount() - 1) * m_environmentCount + environment;
    const std::span<float> actions = GetRolloutRow(m_actions, row, m_distribution.GetActionCount());
    m_logProbabilities[row] = m_distribution.Sample(
        {GetRolloutRow(m_outputs, environment, m_distribution.GetOutputCount()),
         GetRolloutRow(m_masks, row, m_distribution.GetMaskSize())},
        random,
        actions);
    return actions;
}

void
Ppo::FinishStep(std::span<const double> rewards)
{
    m_rewards.append_range(rewards);
}

void
Ppo::Bootstrap(std::span<const float> observations)
{
    const std::span<float> values = std::span(m_finalValues).last(m_environmentCount);
    std::ranges::fill(values, 0);
    if (!observations.empty())
    {
        // A copy, since the next step sees the same observations.
        std::vector<float> states = m_states;
        m_network->Infer(observations, states, m_outputs, values);
    }
}

void
Ppo::FinishEpisodes(std::span<const float> observations)
{
    m_isEnd.back() = 1;
    Bootstrap(observations);
}

double
Ppo::UpdateRewardScale()
{
    std::vector<double> returns(m_environmentCount);
    for (size_t row = m_rewards.size(); row-- > 0;)
    {
        double& value = returns[row % m_environmentCount];
        value = m_rewards[row] +
                (m_isEnd[row / m_environmentCount] != 0 ? 0 : m_settings.gamma * value);
        m_returnSums[0] += value * value;
    }
    m_returnSums[1] += static_cast<double>(m_rewards.size());
    return m_returnSums[0] > 0 ? std::sqrt(m_returnSums[1] / m_returnSums[0]) : 1;
}

void
Ppo::ComputeAdvantages()
{
    const double rewardScale = UpdateRewardScale();
    const double gamma = m_settings.gamma;
    const size_t rowCount = m_rewards.size();
    m_advantages.resize(rowCount);
    m_returns.resize(rowCount);
    double sum = 0;
    double squareSum = 0;
    for (size_t row = rowCount; row-- > 0;)
    {
        const size_t next = row + m_environmentCount;
        const bool isLast = next >= rowCount || m_isEnd[row / m_environmentCount] != 0;
        const double delta = rewardScale * m_rewards[row] +
                             gamma * (isLast ? m_finalValues[row] : m_values[next]) - m_values[row];
        const double advantage =
            delta + (isLast ? 0 : gamma * m_settings.lambda * m_advantages[next]);
        m_advantages[row] = static_cast<float>(advantage);
        m_returns[row] = m_advantages[row] + m_values[row];
        sum += advantage;
        squareSum += advantage * advantage;
    }
    const double mean = sum / static_cast<double>(rowCount);
    const double deviation =
        std::sqrt(std::max(0.0, squareSum / static_cast<double>(rowCount) - mean * mean));
    for (float& advantage : m_advantages)
    {
        advantage = static_cast<float>((advantage - mean) / (deviation + 1e-8));
    }
}

std::vector<std::span<const uint32_t>>
Ppo::DrawMinibatches(uint64_t seed)
{
    // A recurrent network needs each environment's steps together, and others take any rows.
    const size_t rowCount = m_rewards.size();
    const size_t unitCount = m_network->GetStateSize() > 0 ? m_environmentCount : rowCount;
    const size_t minibatchCount =
        std::min(unitCount, (rowCount + m_settings.minibatchSize - 1) / m_settings.minibatchSize);
    std::mt19937_64 random(seed);
    std::vector<uint32_t> units(unitCount);
    std::ranges::iota(units, 0);
    m_shuffledRows.resize(rowCount * m_settings.epochCount);
    uint32_t* next = m_shuffledRows.data();
    std::vector<std::span<const uint32_t>> minibatches;
    for (uint32_t epoch = 0; epoch < m_settings.epochCount; ++epoch)
    {
        std::ranges::shuffle(units, random);
        for (size_t index = 0; index < minibatchCount; ++index)
        {
            const uint32_t* first = next;
            for (size_t offset = 0; offset < rowCount; offset += unitCount)
            {
                next = std::transform(
                    units.data() + unitCount * index / minibatchCount,
                    units.data() + unitCount * (index + 1) / minibatchCount,
                    next,
                    [&](uint32_t unit) { return static_cast<uint32_t>(offset + unit); });
            }
            minibatches.emplace_back(first, next - first);
        }
    }
    return minibatches;
}

void
Ppo::ApplyPolicyLoss(std::span<const uint32_t> rows,
                     std::span<const float> outputs,
                     std::span<float> gradient,
                     double learningRate,
                     Statistics& sums)
{
    const auto epsilon = static_cast<float>(m_settings.clipRange);
    const auto beta = static_cast<float>(m_settings.entropyCoefficient);
    const float weight = 1 / static_cast<float>(rows.size());
    const size_t outputCount = m_distribution.GetOutputCount();
    std::vector<float> logStds = m_distribution.GetLogStds();
    std::vector<float> logStdGradient(logStds.size());
    for (size_t i = 0; i < rows.size(); ++i)
    {
        const ActionDistribution::Row row{
            GetRolloutRow(outputs, i, outputCount),
            GetRolloutRow(m_masks, rows[i], m_distribution.GetMaskSize())};
        const auto actions = GetRolloutRow(m_actions, rows[i], m_distribution.GetActionCount());
        const auto buffer = GetRolloutRow(gradient, i, outputCount);
        const auto [logProbability, entropy] = m_distribution.Evaluate(row, actions, buffer);
        const float ratio = std::exp(logProbability - m_logProbabilities[rows[i]]);
        const float advantage = m_advantages[rows[i]];
        const float unclipped = ratio * advantage;
        const float clipped = std::clamp(ratio, 1 - epsilon, 1 + epsilon) * advantage;
        sums.loss -= std::min(unclipped, clipped) + beta * entropy;
        sums.entropy += entropy;
        m_distribution.Differentiate(
            row,
            actions,
            {clipped < unclipped ? 0 : -weight * unclipped, -weight * beta},
            buffer,
            logStdGradient);
    }
    m_logStdAdam.ApplyStep(logStds, logStdGradient, learningRate);
    m_distribution.SetLogStds(logStds);
}

Ppo::Statistics
Ppo::Update(std::span<const float> observations, double progress, uint64_t seed)
{
    if (m_isEnd.back() == 0)
    {
        Bootstrap(observations);
    }
    ComputeAdvantages();
    const double learningRate = m_settings.learningRate * (1 - progress);
    Statistics sums;
    double valueLossSum = 0;
    m_network->Train({.environmentCount = m_environmentCount,
                      .observations = m_observations,
                      .initialStates = m_initialStates,
                      .isEnd = m_isEnd,
                      .minibatches = DrawMinibatches(seed),
                      .policyLoss =
                          [&](auto rows, auto outputs, auto gradient) {
                              ApplyPolicyLoss(rows, outputs, gradient, learningRate, sums);
                          },
                      .valueLoss =
                          [&](auto rows, auto values, auto gradient) {
                              double loss = 0;
                              for (size_t i = 0; i < rows.size(); ++i)
                              {
                                  const float error = values[i] - m_returns[rows[i]];
                                  loss += error * error / 2;
                                  gradient[i] = error / static_cast<float>(rows.size());
                              }
                              valueLossSum += loss;
                          },
                      .learningRate = learningRate});
    m_isEnd.clear();
    const auto sampleCount = static_cast<double>(m_shuffledRows.size());
    return {RequireFiniteLoss((sums.loss + valueLossSum) / sampleCount),
            sums.entropy / sampleCount};
}

void
Ppo::Save(Policy& policy) const
{
    m_network->Save(policy);
    if (const std::vector<float>& logStds = m_distribution.GetLogStds(); !logStds.empty())
    {
        policy.weights["log_std"] = {{std::ssize(logStds)}, logStds};
    }
    policy.weights["return_sums"] = {{2}, {m_returnSums.begin(), m_returnSums.end()}};
}

void
Ppo::SerializeState(const StateArchive& archive)
{
    m_network->SerializeState(archive.GetScope("network"));
    m_logStdAdam.SerializeState(archive.GetScope("log_std"));
    archive.Serialize("return_sums", std::span<double>(m_returnSums));
}

} // namespace ns3::cognitive::learn
