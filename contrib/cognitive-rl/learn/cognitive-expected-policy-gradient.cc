// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-expected-policy-gradient.h"

#include "cognitive-learn-runtime.h"
#include "mlp.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ns3::cognitive::learn
{

ExpectedPolicyGradient::ExpectedPolicyGradient(const Config& config,
                                               uint64_t seed,
                                               const Policy* saved)
    : m_config(config)
{
    std::mt19937_64 random(seed);
    m_network = std::make_unique<Mlp>("policy",
                                      config.features,
                                      config.hidden,
                                      config.actions,
                                      random,
                                      saved);
}

ExpectedPolicyGradient::~ExpectedPolicyGradient() = default;

std::span<float>
ExpectedPolicyGradient::PrepareInput(size_t agentCount, size_t candidateCount)
{
    m_actionCount = candidateCount * m_config.actions;
    m_probabilities.resize(agentCount * m_actionCount);
    m_logNormalizers.resize(agentCount);
    return m_network->PrepareInput(static_cast<int64_t>(agentCount * candidateCount)).AsSpan();
}

void
ExpectedPolicyGradient::Forward()
{
    // Lower probabilities are set to 0, which saves their exp and keeps denormals out of the
    // gradient.
    constexpr float MIN_LOG_PROBABILITY = -14;
    m_logits = m_network->Forward().AsSpan();
    for (size_t agent = 0; agent < m_logNormalizers.size(); ++agent)
    {
        const std::span<const float> logits =
            m_logits.subspan(agent * m_actionCount, m_actionCount);
        float* probabilities = &m_probabilities[agent * m_actionCount];
        const float maximum = std::max(0.0F, std::ranges::max(logits));
        float total = std::exp(-maximum);
        for (size_t action = 0; action < m_actionCount; ++action)
        {
            const float shifted = logits[action] - maximum;
            probabilities[action] = 0;
            if (shifted > MIN_LOG_PROBABILITY)
            {
                total += probabilities[action] = std::exp(shifted);
            }
        }
        for (size_t action = 0; action < m_actionCount; ++action)
        {
            probabilities[action] /= total;
        }
        m_logNormalizers[agent] = maximum + std::log(total);
    }
}

std::span<const float>
ExpectedPolicyGradient::GetProbabilities(size_t agent) const
{
    return std::span(m_probabilities).subspan(agent * m_actionCount, m_actionCount);
}

int32_t
ExpectedPolicyGradient::SelectGreedyAction(size_t agent) const
{
    // Similar actions split their candidate's probability, so a plain argmax would favor ABSTAIN.
    const std::span<const float> probabilities = GetProbabilities(agent);
    float maxProbability = std::exp(-m_logNormalizers[agent]);
    int32_t best = ABSTAIN;
    for (auto first = probabilities.begin(); first != probabilities.end();
         first += m_config.actions)
    {
        const auto last = first + m_config.actions;
        if (const float probability = std::reduce(first, last); probability > maxProbability)
        {
            maxProbability = probability;
            best = static_cast<int32_t>(std::max_element(first, last) - probabilities.begin());
        }
    }
    return best;
}

int32_t
ExpectedPolicyGradient::SampleAction(size_t agent, double uniform) const
{
    const std::span<const float> probabilities = GetProbabilities(agent);
    for (size_t action = 0; action < m_actionCount; ++action)
    {
        uniform -= probabilities[action];
        if (uniform < 0)
        {
            return static_cast<int32_t>(action);
        }
    }
    return ABSTAIN;
}

ExpectedPolicyGradient::Statistics
ExpectedPolicyGradient::Update(std::span<const float> advantages,
                               double learningRate,
                               double entropyWeight)
{
    // With q = advantage - weight * log pi, d(objective)/d(logit a) = pi(a) * (q(a) - mean of q).
    const auto weight = static_cast<float>(entropyWeight);
    const float scale = 1 / static_cast<float>(m_logNormalizers.size());
    float* gradient = m_network->ResetOutputGradient().data;
    Statistics statistics;
    for (size_t agent = 0; agent < m_logNormalizers.size(); ++agent)
    {
        const size_t first = agent * m_actionCount;
        const std::span<const float> probabilities = GetProbabilities(agent);
        const auto computeExpectation = [&](std::span<const float> values) {
            return std::transform_reduce(probabilities.begin(),
                                         probabilities.end(),
                                         &values[first],
                                         0.0F);
        };
        const float meanAdvantage = computeExpectation(advantages);
        const float meanLogit = computeExpectation(m_logits);
        const float mean = meanAdvantage - weight * meanLogit;
        for (size_t index = first; index < first + m_actionCount; ++index)
        {
            gradient[index] = scale * m_probabilities[index] *
                              (mean - advantages[index] + weight * m_logits[index]);
        }
        const float maxAdvantage = std::ranges::max(advantages.subspan(first, m_actionCount));
        statistics.regret += scale * (std::max(0.0F, maxAdvantage) - meanAdvantage);
        statistics.entropy += scale * (m_logNormalizers[agent] - meanLogit);
    }
    RequireFiniteLoss(statistics.regret + statistics.entropy);
    m_network->ApplyAdamStep(learningRate);
    return statistics;
}

void
ExpectedPolicyGradient::AverageWeights(ExpectedPolicyGradient& other)
{
    m_network->ApplySoftUpdate(*other.m_network, 0.5);
    other.m_network->ApplySoftUpdate(*m_network, 1);
}

void
ExpectedPolicyGradient::Save(Policy& policy) const
{
    m_network->Save(policy);
}

void
ExpectedPolicyGradient::SerializeState(const StateArchive& archive)
{
    m_network->SerializeState(archive);
}

} // namespace ns3::cognitive::learn
