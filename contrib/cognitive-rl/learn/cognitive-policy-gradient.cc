// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-policy-gradient.h"

#include "mlp.h"

#include <cmath>
#include <numeric>

namespace ns3::cognitive::learn
{

PolicyGradient::PolicyGradient(const PolicyGradientConfig& config,
                               uint64_t seed,
                               const Policy* saved)
    : m_config(config),
      m_random(seed),
      m_network(std::make_unique<Mlp>(config.name,
                                      config.features,
                                      config.hidden,
                                      config.actions,
                                      m_random,
                                      saved))
{
}

PolicyGradient::~PolicyGradient() = default;

uint32_t
PolicyGradient::SelectGreedyAction(const PolicyInput& input)
{
    return FindMaskedArgmax(m_network->Forward(input.features).AsSpan(), input.actionMask);
}

uint32_t
PolicyGradient::Sample(const PolicyInput& input, uint32_t attempt)
{
    // Lower probabilities are set to 0, which keeps denormals out of the gradient.
    constexpr float MIN_LOG_PROBABILITY = -20;
    const size_t count = input.actionMask.size();
    const std::span<const float> logits = m_network->Forward(input.features).AsSpan();
    const uint32_t best = FindMaskedArgmax(logits, input.actionMask);
    const size_t first = m_probabilities.size();
    m_probabilities.resize(first + count);
    m_logProbabilities.resize(first + count);
    float total = 0;
    for (size_t a = 0; a < count; ++a)
    {
        m_logProbabilities[first + a] = logits[a] - logits[best];
        total += m_probabilities[first + a] =
            input.actionMask[a] != 0 && m_logProbabilities[first + a] > MIN_LOG_PROBABILITY
                ? std::exp(m_logProbabilities[first + a])
                : 0;
    }
    const auto logTotal = static_cast<float>(RequireFiniteLoss(std::log(total)));
    float uniform = std::uniform_real_distribution<float>()(m_random);
    uint32_t selected = best;
    for (uint32_t a = 0; a < count; ++a)
    {
        m_logProbabilities[first + a] -= logTotal;
        const float probability = m_probabilities[first + a] /= total;
        selected = uniform >= 0 && uniform < probability ? a : selected;
        uniform -= probability;
    }
    m_rows.insert(m_rows.end(), input.features.begin(), input.features.end());
    m_steps.push_back({first, count, selected, attempt, 0});
    return selected;
}

void
PolicyGradient::Learn(const std::vector<double>& returns, double learningRate, double entropyWeight)
{
    // Advantage = (return - group mean) / running standard deviation. Normalizing by each group's
    // own deviation would amplify groups whose returns barely differ.
    const auto attempts = static_cast<double>(returns.size());
    const double mean = std::accumulate(returns.begin(), returns.end(), 0.0) / attempts;
    double squares = 0;
    for (const double value : returns)
    {
        squares += (value - mean) * (value - mean);
    }
    const double stdDev = std::sqrt(RequireFiniteLoss(squares) / attempts);
    m_returnStdDev +=
        (stdDev - m_returnStdDev) / static_cast<double>(std::min<uint64_t>(++m_groupCount, 1000));
    for (; m_scoredStepCount < m_steps.size(); ++m_scoredStepCount)
    {
        m_steps[m_scoredStepCount].advantage = static_cast<float>(
            (returns[m_steps[m_scoredStepCount].attempt] - mean) / (2 * m_returnStdDev + 1e-300));
    }
    if (m_steps.size() >= m_config.stepsPerUpdate)
    {
        Update(learningRate, static_cast<float>(entropyWeight));
    }
}

void
PolicyGradient::Update(double learningRate, float entropyWeight)
{
    // loss = -mean (advantage * log pi(a) + weight * entropy)
    m_network->Forward(m_rows);
    float* gradient = m_network->ResetOutputGradient().data;
    const auto steps = static_cast<float>(m_steps.size());
    m_entropy = 0;
    for (const Step& step : m_steps)
    {
        const float* probability = &m_probabilities[step.firstAction];
        const float* logProbability = &m_logProbabilities[step.firstAction];
        const float entropy =
            -std::inner_product(probability, probability + step.actions, logProbability, 0.0F);
        for (size_t a = 0; a < step.actions; ++a)
        {
            gradient[step.firstAction + a] =
                probability[a] * (step.advantage + entropyWeight * (logProbability[a] + entropy)) /
                steps;
        }
        gradient[step.firstAction + step.selected] -= step.advantage / steps;
        m_entropy += entropy / steps;
    }
    m_network->ApplyAdamStep(learningRate);
    m_steps.clear();
    m_scoredStepCount = 0;
    for (std::vector<float>* values : {&m_rows, &m_probabilities, &m_logProbabilities})
    {
        values->clear();
    }
}

void
PolicyGradient::SerializeState(const StateArchive& archive)
{
    archive.Serialize("random", m_random);
    m_network->SerializeState(archive.GetScope("network"));
    archive.Serialize("first_actions", m_steps, &Step::firstAction);
    archive.Serialize("actions", m_steps, &Step::actions);
    archive.Serialize("taken", m_steps, &Step::selected);
    archive.Serialize("advantages", m_steps, &Step::advantage);
    archive.Serialize("judged", m_scoredStepCount);
    archive.Serialize("rows", m_rows);
    archive.Serialize("odds", m_probabilities);
    archive.Serialize("log_odds", m_logProbabilities);
    archive.Serialize("spread", m_returnStdDev);
    archive.Serialize("problems", m_groupCount);
    archive.Serialize("entropy", m_entropy);
}

void
PolicyGradient::Save(Policy& policy) const
{
    m_network->Save(policy);
}

} // namespace ns3::cognitive::learn
