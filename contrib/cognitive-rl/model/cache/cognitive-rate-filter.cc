// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-rate-filter.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace ns3::cognitive
{

namespace
{

float
SumLevels(const RateFilter::PerLevel& values)
{
    // Pairwise, for a shorter chain of dependent additions.
    return (values[0] + values[4]) + (values[2] + values[6]) +
           ((values[1] + values[5]) + (values[3] + values[7]));
}

RateFilter::PerLevel
NormalizeLevels(const RateFilter::PerLevel& values)
{
    RateFilter::PerLevel distribution{};
    AddScaledArray(distribution, 1 / SumLevels(values), values);
    return distribution;
}

RateFilter::PerLevel
ApplyTransition(const RateFilter::PerLevel& distribution,
                const std::array<RateFilter::PerLevel, RateFilter::LEVEL_COUNT>& transition)
{
    // The floor prevents slow subnormal products, and turns an underflow into the lowest rate.
    RateFilter::PerLevel next{1e-18F, 1e-18F, 1e-18F, 1e-18F, 1e-18F, 1e-18F, 1e-18F, 1e-12F};
    for (size_t i = 0; i < RateFilter::LEVEL_COUNT; ++i)
    {
        AddScaledArray(next, distribution[i], transition[i]);
    }
    return next;
}

} // namespace

RateFilter::RateFilter(float timeUnit, const Parameters& parameters)
    : m_stepLength(timeUnit / 16),
      m_lifetime(parameters.lifetime * timeUnit),
      m_intervalLengths(ReuseForecast::ComputeIntervalLengths(timeUnit))
{
    for (size_t k = 0; k < LEVEL_COUNT; ++k)
    {
        m_rates[k] =
            parameters.maxRate / timeUnit * std::pow(parameters.levelRatio, -static_cast<float>(k));
    }
    // Equal ratios on a geometric scale are a Zipf law with the exponent 1.
    m_requestRatios.fill(1.F / LEVEL_COUNT);
    UpdateTransitions();
    UpdateLevelForecasts();
}

void
RateFilter::RecordRequest(PerLevel& posterior, int64_t gap)
{
    posterior = Propagate(posterior, static_cast<float>(gap));
    for (size_t k = 0; k < LEVEL_COUNT; ++k)
    {
        posterior[k] *= m_rates[k];
    }
    posterior = NormalizeLevels(posterior);
    const float step = std::max(0.001F, 3 / static_cast<float>(++m_requestCount + 100));
    AddScaledArray(m_requestRatios, -step, m_requestRatios);
    AddScaledArray(m_requestRatios, step, posterior);
    if (m_requestCount >= m_nextUpdate)
    {
        m_nextUpdate = m_requestCount + std::clamp<int64_t>(m_requestCount / 4, 32, 2048);
        UpdateTransitions();
        UpdateLevelForecasts();
    }
}

RateFilter::PerLevel
RateFilter::Propagate(PerLevel distribution, float duration) const
{
    const auto maxSteps = static_cast<float>((1U << m_transitions.size()) - 1);
    for (auto steps = static_cast<uint32_t>(std::min(duration / m_stepLength + 0.5F, maxSteps));
         steps != 0;
         steps &= steps - 1)
    {
        distribution = ApplyTransition(distribution, m_transitions[std::countr_zero(steps)]);
    }
    return distribution;
}

void
RateFilter::UpdateTransitions()
{
    for (size_t k = 0; k < LEVEL_COUNT; ++k)
    {
        // The floor lets an unused level return.
        m_prior[k] = (m_requestRatios[k] + 1e-4F) / m_rates[k];
    }
    m_prior = NormalizeLevels(m_prior);
    const float redrawProbability = m_stepLength / m_lifetime;
    for (size_t i = 0; i < LEVEL_COUNT; ++i)
    {
        const float survival = std::exp(-m_rates[i] * m_stepLength);
        m_transitions[0][i] = {};
        m_transitions[0][i][i] = survival * (1 - redrawProbability);
        AddScaledArray(m_transitions[0][i], survival * redrawProbability, m_prior);
    }
    for (size_t n = 1; n < m_transitions.size(); ++n)
    {
        for (size_t i = 0; i < LEVEL_COUNT; ++i)
        {
            m_transitions[n][i] = ApplyTransition(m_transitions[n - 1][i], m_transitions[n - 1]);
        }
    }
}

void
RateFilter::UpdateLevelForecasts()
{
    for (size_t k = 0; k < LEVEL_COUNT; ++k)
    {
        PerLevel distribution{};
        distribution[k] = 1;
        ReuseForecast::PerInterval rates{};
        for (size_t b = 0; b < rates.size(); ++b)
        {
            distribution = Propagate(distribution, m_intervalLengths[b]);
            rates[b] = -std::log(SumLevels(distribution)) / m_intervalLengths[b];
            distribution = NormalizeLevels(distribution);
        }
        m_levelForecasts[k] = ReuseForecast::FromHazardRates(rates, m_intervalLengths);
    }
}

ReuseForecast
RateFilter::Predict(const PerLevel& posterior, int64_t age) const
{
    const PerLevel distribution =
        age > 0 ? NormalizeLevels(Propagate(posterior, static_cast<float>(age))) : posterior;
    ReuseForecast forecast{};
    for (size_t k = 0; k < LEVEL_COUNT; ++k)
    {
        AddScaledArray(forecast.hitProbability,
                       distribution[k],
                       m_levelForecasts[k].hitProbability);
        AddScaledArray(forecast.residenceTime, distribution[k], m_levelForecasts[k].residenceTime);
    }
    return forecast;
}

} // namespace ns3::cognitive
