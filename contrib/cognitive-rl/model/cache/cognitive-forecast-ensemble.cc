// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-forecast-ensemble.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

namespace ns3::cognitive
{

ForecastEnsemble::ForecastEnsemble(const CacheConfig& config, double initialStepRate)
    : m_network(config, initialStepRate)
{
    const float timeUnit = ReuseForecast::GetTimeUnit(config.capacity);
    // Fast drift, slow drift and fixed popularity. A nearly uniform popularity needs finer levels.
    constexpr std::array<RateFilter::Parameters, FILTER_COUNT> FILTERS{
        {{24}, {144}, {25000}, {800, 0.4F, 1.8F}}};
    for (const RateFilter::Parameters& parameters : FILTERS)
    {
        m_filters.emplace_back(timeUnit, parameters);
    }
    const ReuseForecast::PerInterval lengths = ReuseForecast::ComputeIntervalLengths(timeUnit);
    float end = 0;
    for (size_t b = 0; b < lengths.size(); ++b)
    {
        m_intervalEnds[b] = std::lround(end += lengths[b]);
    }
}

ReuseForecast
ForecastEnsemble::RecordRequest(FileId file)
{
    ++m_time;
    // Only the network prefetches, which the forecasts at a request do not show.
    constexpr double PREDICTED_SUCCESSOR_SCORE = 20;
    if (m_network.RecordRequest(file) > 0.9F)
    {
        m_scores[NETWORK_INDEX] += PREDICTED_SUCCESSOR_SCORE;
    }
    const uint32_t index = m_network.GetFileIndex(file);
    const bool isNew = index == m_files.size();
    FileState& state = isNew ? m_files.emplace_back() : m_files[index];
    const int64_t gap = m_time - std::exchange(state.lastTime, m_time);

    std::array<ReuseForecast, MODEL_COUNT> forecasts{};
    for (size_t i = 0; i < FILTER_COUNT; ++i)
    {
        if (isNew)
        {
            state.posteriors[i] = m_filters[i].GetPrior();
        }
        m_filters[i].RecordRequest(state.posteriors[i], gap);
        forecasts[i] = m_filters[i].Predict(state.posteriors[i], 0);
    }
    forecasts[NETWORK_INDEX] = m_network.Predict(file);

    std::ranges::transform(forecasts,
                           m_predictions.emplace_front().hitProbabilities.begin(),
                           &ReuseForecast::hitProbability);
    if (std::cmp_less(gap, m_predictions.size()))
    {
        m_predictions[gap].nextGap = gap;
    }
    SelectModel();
    if (std::ssize(m_predictions) > m_intervalEnds[SCORED_INTERVAL_COUNT - 1])
    {
        m_predictions.pop_back();
    }
    return forecasts[m_selectedIndex];
}

std::array<double, ForecastEnsemble::MODEL_COUNT>
ForecastEnsemble::ComputeLikelihoods() const
{
    // An interval is scored at its end, not at its request, or short gaps would count earlier.
    std::array<double, MODEL_COUNT> likelihoods{};
    likelihoods.fill(1);
    for (size_t b = 0; b < SCORED_INTERVAL_COUNT && m_intervalEnds[b] < m_time; ++b)
    {
        const Prediction& prediction = m_predictions[m_intervalEnds[b]];
        if (b > 0 && prediction.nextGap <= m_intervalEnds[b - 1])
        {
            continue;
        }
        const bool isRequested = prediction.nextGap <= m_intervalEnds[b];
        for (size_t i = 0; i < MODEL_COUNT; ++i)
        {
            constexpr float MIN_PROBABILITY = 1e-4F;
            const ReuseForecast::PerInterval& probabilities = prediction.hitProbabilities[i];
            const float before = b > 0 ? probabilities[b - 1] : 0;
            likelihoods[i] *= ((isRequested ? probabilities[b] - before : 1 - probabilities[b]) +
                               MIN_PROBABILITY) /
                              (1 - before + 2 * MIN_PROBABILITY);
        }
    }
    return likelihoods;
}

void
ForecastEnsemble::SelectModel()
{
    const double discount =
        1 - 1 / static_cast<double>(2000 + 3 * m_intervalEnds[SCORED_INTERVAL_COUNT - 1]);
    const std::array<double, MODEL_COUNT> likelihoods = ComputeLikelihoods();
    for (size_t i = 0; i < MODEL_COUNT; ++i)
    {
        m_scores[i] = discount * m_scores[i] + std::log(likelihoods[i]);
    }
    m_scoreWeight = discount * m_scoreWeight + 1;
    // At a similar likelihood, a filter's ranking is less noisy.
    constexpr double NETWORK_PENALTY = 0.005;
    m_scores[NETWORK_INDEX] -= NETWORK_PENALTY;
    m_selectedIndex = std::ranges::max_element(m_scores) - m_scores.begin();
}

bool
ForecastEnsemble::AreRequestsIndependent() const
{
    constexpr int64_t MIN_REQUEST_COUNT = 1000;
    // The network also gains a little from rates between the filters' levels.
    constexpr double MAX_LEAD_PER_REQUEST = 0.04;
    const double lead =
        m_scores[NETWORK_INDEX] - std::ranges::max(m_scores | std::views::take(FILTER_COUNT));
    return m_time > MIN_REQUEST_COUNT && lead < MAX_LEAD_PER_REQUEST * m_scoreWeight;
}

ReuseForecast
ForecastEnsemble::Predict(FileId file)
{
    if (m_selectedIndex == NETWORK_INDEX || m_network.IsSuccessor(file))
    {
        return m_network.Predict(file);
    }
    const FileState& state = m_files[m_network.GetFileIndex(file)];
    return m_filters[m_selectedIndex].Predict(state.posteriors[m_selectedIndex],
                                              m_time - state.lastTime);
}

double
ForecastEnsemble::PredictRate(FileId file)
{
    if (!m_network.HasRequest(file))
    {
        return 0;
    }
    constexpr size_t INTERVAL_INDEX = 3;
    const ReuseForecast forecast = Predict(file);
    return forecast.hitProbability[INTERVAL_INDEX] / forecast.residenceTime[INTERVAL_INDEX];
}

} // namespace ns3::cognitive
