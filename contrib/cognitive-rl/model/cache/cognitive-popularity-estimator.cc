// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-popularity-estimator.h"

#include "ns3/cognitive-random.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

namespace ns3::cognitive
{

PopularityEstimator::PopularityEstimator(FileId first, std::vector<float> counts)
    : m_first(first),
      m_counts(std::move(counts)),
      m_recent(m_counts.size()),
      m_ranking(m_counts.size()),
      m_cumulativeProbabilities(m_counts.size() + 1)
{
    std::ranges::iota(m_ranking, 0);
    UpdateRanking();
}

bool
PopularityEstimator::HasPopularityChanged() const
{
    // One-sided two-sample z-test on the request ratio of the most popular third of the files.
    const double recent = std::accumulate(m_recent.begin(), m_recent.end(), 0.0);
    const double past = std::accumulate(m_counts.begin(), m_counts.end(), 0.0);
    if (recent == 0 || past < 3 * recent)
    {
        return false;
    }
    double inTop = 0;
    for (uint32_t rank = 0; rank < GetFileCount() / 3; ++rank)
    {
        inTop += m_recent[m_ranking[rank]];
    }
    const double expected = GetTopProbability(GetFileCount() / 3);
    return expected - inTop / recent >
           4.5 * std::sqrt(expected * (1 - expected) * (1 / recent + 1 / past));
}

void
PopularityEstimator::EndBatch()
{
    // Old counts decay, which keeps them within float precision and tracks a slow drift.
    constexpr double MAX_MEAN_COUNT = 300;
    const double past = std::accumulate(m_counts.begin(), m_counts.end(), 0.0);
    const auto decay =
        HasPopularityChanged()
            ? 0
            : static_cast<float>(std::min(1.0, MAX_MEAN_COUNT * GetFileCount() / (past + 1)));
    for (uint32_t file = 0; file < GetFileCount(); ++file)
    {
        m_counts[file] = decay * m_counts[file] + std::exchange(m_recent[file], 0);
    }
    if (m_forecast && decay == 0)
    {
        m_forecast.reset();
        StartForecast(m_capacity);
        return;
    }
    UpdateRanking();
}

void
PopularityEstimator::StartForecast(uint32_t capacity)
{
    if (m_forecast)
    {
        return;
    }
    m_capacity = capacity;
    constexpr double MAX_HISTORY_LENGTH = 1 << 18;
    const double scale =
        std::min(1.0, MAX_HISTORY_LENGTH / std::accumulate(m_counts.begin(), m_counts.end(), 1.0));
    std::vector<FileId> history;
    for (FileId file = 0; file < GetFileCount(); ++file)
    {
        history.insert(history.end(), std::lround(scale * m_counts[file]), file);
    }
    Random(0).Shuffle(std::span(history), history.size());
    m_forecast.emplace(CacheConfig{.fileCount = GetFileCount(), .capacity = capacity},
                       ReuseModel::MIN_STEP_RATE);
    for (const FileId file : history)
    {
        m_forecast->RecordRequest(file);
    }
    UpdateRanking();
}

void
PopularityEstimator::StopForecast()
{
    if (m_forecast)
    {
        m_forecast.reset();
        UpdateRanking();
    }
}

std::vector<float>
PopularityEstimator::EstimateCounts()
{
    if (!m_forecast)
    {
        return m_counts;
    }
    std::vector<float> counts(GetFileCount());
    for (FileId file = 0; file < GetFileCount(); ++file)
    {
        counts[file] = static_cast<float>(m_forecast->PredictRate(file) *
                                          static_cast<double>(m_forecast->GetTime()));
    }
    return counts;
}

void
PopularityEstimator::UpdateRanking()
{
    const std::vector<float> counts = EstimateCounts();
    std::ranges::sort(m_ranking, [&](FileId a, FileId b) {
        return std::tie(counts[b], a) < std::tie(counts[a], b);
    });
    // Additive smoothing with 0.5 gives a uniform estimate before any request.
    const double total = std::accumulate(counts.begin(), counts.end(), 0.5 * GetFileCount());
    for (uint32_t rank = 0; rank < GetFileCount(); ++rank)
    {
        m_cumulativeProbabilities[rank + 1] =
            m_cumulativeProbabilities[rank] + (counts[m_ranking[rank]] + 0.5) / total;
    }
}

void
PopularityEstimator::AppendTop(uint32_t files, std::vector<FileId>& list) const
{
    for (uint32_t rank = 0; rank < files; ++rank)
    {
        list.push_back(m_first + m_ranking[rank]);
    }
}

} // namespace ns3::cognitive
