// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-cache-policy.h"

#include <algorithm>
#include <cmath>

namespace ns3::cognitive
{

/// LRU, or LFU with counts for uncached files too and recency as the tie-break.
class LruLfuPolicy final : public CachePolicy
{
  public:
    LruLfuPolicy(uint32_t fileCount, uint32_t capacity, bool isLfu, const FileSizes& sizes = {})
        : m_isLfu(isLfu),
          m_top(fileCount, capacity, {}, sizes)
    {
    }

    /// Records a request, under a cap on replacements.
    /// @param mayAdmit Whether the file may be admitted on a miss.
    /// @return Whether it was admitted.
    bool Update(FileId file, bool mayAdmit)
    {
        return m_top.Update(file,
                            {m_isLfu ? m_top.GetScore(file).first + 1 : 0, ++m_clock},
                            mayAdmit);
    }

    bool Contains(FileId file) const
    {
        return m_top.Contains(file);
    }

    /// @return Whether it was a miss.
    bool RecordRequest(FileId file) override
    {
        const bool hit = Contains(file);
        Update(file, true);
        return !hit;
    }

    /// Cached files have equal priority, and are listed by ascending ID.
    void AppendRankedFiles(std::vector<FileId>& files) const override
    {
        const auto first = std::ssize(files);
        m_top.AppendTo(files);
        std::ranges::sort(files.begin() + first, files.end());
    }

  private:
    bool m_isLfu;
    uint64_t m_clock = 0;
    TopKFiles<std::pair<uint64_t, uint64_t>> m_top; ///< Request count, time of the last request.
};

/// Weighted LFU with hysteresis, since a replacement costs backhaul. A file replaces another only
/// if its count is higher by one standard deviation of the difference of two Poisson counts.
class HysteresisLfuPolicy final : public CachePolicy
{
  public:
    /// @param ownFileCount Files with lower IDs have weight 1. The others are the PU's.
    /// @param primaryWeight Weight of a request for one of the PU's files.
    HysteresisLfuPolicy(uint32_t fileCount,
                        uint32_t capacity,
                        uint32_t ownFileCount,
                        double primaryWeight)
        : m_ownFileCount(ownFileCount),
          m_primaryWeight(primaryWeight),
          m_top(fileCount, capacity)
    {
    }

    bool RecordRequest(FileId file) override
    {
        const double count = m_top.GetScore(file) + (file < m_ownFileCount ? 1 : m_primaryWeight);
        const double* lowest = m_top.GetEvictionScore(file);
        const double threshold =
            lowest != nullptr ? *lowest + m_marginSigmas * std::sqrt(count + *lowest) : 0;
        return m_top.Update(file, count, count > threshold);
    }

    void EndBatch() override
    {
        m_marginSigmas = 1;
    }

    void AppendRankedFiles(std::vector<FileId>& files) const override
    {
        m_top.AppendTo(files);
    }

  private:
    uint32_t m_ownFileCount;
    double m_primaryWeight;
    double m_marginSigmas = 0; ///< 0 in the first batch, whose placement is free.
    TopKFiles<double> m_top;
};

} // namespace ns3::cognitive
