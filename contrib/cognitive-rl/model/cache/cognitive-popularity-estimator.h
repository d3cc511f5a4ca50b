// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-cache-policy.h"
#include "ns3/cognitive-forecast-ensemble.h"

#include <optional>
#include <span>

namespace ns3::cognitive
{

/// Estimates a library's request probabilities from counts with change detection, or from the
/// learned cache's forecast.
class PopularityEstimator final : public CachePolicy
{
  public:
    PopularityEstimator() = default;

    /// @param first ID of the library's first file.
    /// @param counts Initial request count of each file.
    PopularityEstimator(FileId first, std::vector<float> counts);

    /// @return False: the ranking changes only in EndBatch.
    bool RecordRequest(FileId file) override
    {
        ++m_recent[file - m_first];
        if (m_forecast)
        {
            m_forecast->RecordRequest(file - m_first);
        }
        return false;
    }

    /// Adds the batch to the counts and ranks all files, with the lower ID first in a tie. Discards
    /// the earlier counts and the forecast's history if the batch indicates a change in popularity.
    void EndBatch() override;

    /// Ranks by a ForecastEnsemble from now on, unless it does already. Its history is the counted
    /// requests in a fixed random order, so the counts are all the state there is to save.
    /// @param capacity Of the cache, in files.
    void StartForecast(uint32_t capacity);

    /// Ranks by the counts again.
    void StopForecast();

    void AppendRankedFiles(std::vector<FileId>& list) const override
    {
        AppendTop(GetFileCount(), list);
    }

    /// Returns the total request probability of the `files` most popular files.
    double GetTopProbability(uint32_t files) const
    {
        return m_cumulativeProbabilities[files];
    }

    /// Appends the `files` most popular files.
    void AppendTop(uint32_t files, std::vector<FileId>& list) const;

    uint32_t GetFileCount() const
    {
        return static_cast<uint32_t>(m_counts.size());
    }

    const std::vector<float>& GetCounts() const
    {
        return m_counts;
    }

    /// Saves or restores the estimate with a learn::StateArchive. Call it between batches.
    void SerializeState(const auto& archive)
    {
        archive.Serialize("counts", std::span(m_counts));
        archive.Serialize("ranking", std::span(m_ranking));
        archive.Serialize("top_shares", std::span(m_cumulativeProbabilities));
    }

  private:
    bool HasPopularityChanged() const;
    /// Returns the counts, or the forecast rates times the number of requests.
    std::vector<float> EstimateCounts();
    void UpdateRanking();

    FileId m_first = 0;
    uint32_t m_capacity = 0; ///< StartForecast's argument.
    std::vector<float> m_counts;
    std::vector<float> m_recent; ///< Counts in the current batch.
    std::vector<FileId> m_ranking;
    std::vector<double> m_cumulativeProbabilities;
    std::optional<ForecastEnsemble> m_forecast;
};

} // namespace ns3::cognitive
