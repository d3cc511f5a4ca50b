// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-shadow-cache.h"

#include <string>

namespace ns3::cognitive
{

/// The requests that one cache received, in batches. The first batch is the warm-up.
struct RequestLog
{
    std::vector<FileId> requests;
    std::vector<size_t> batchEnds; ///< Per batch, the index after its last request.

    /// Ends a batch, unless it is empty and follows the warm-up.
    void EndBatch()
    {
        if (batchEnds.empty() || batchEnds.back() < requests.size())
        {
            batchEnds.push_back(requests.size());
        }
    }

    /// Returns the number of requests after the warm-up.
    size_t CountScoredRequests() const
    {
        return batchEnds.empty() ? 0 : batchEnds.back() - batchEnds.front();
    }
};

/// Returns the hits after the warm-up of a cache that is updated after each request.
uint64_t CountRuleHits(const CacheConfig& config, const CacheRule& rule, const RequestLog& log);

/**
 * Returns an upper bound on the hits after the warm-up, for any cache that does not prefetch.
 *
 * With equal sizes it is Belady's optimum, with the option not to admit a file. With unequal sizes
 * it is the relaxation that limits only the mean occupancy. Both ignore the cap on admissions.
 */
uint64_t ComputeBeladyBound(const CacheConfig& config, const RequestLog& log);

/// The hit ratios of the reference caches, pooled over request logs.
class CacheReferences
{
  public:
    /// Replays `log` through LRU, LFU, GDSF and Belady's bound.
    void AddLog(const CacheConfig& config, const RequestLog& log);

    /// Returns each reference's summary key and hit ratio, which is NaN without requests.
    std::vector<std::pair<std::string, double>> GetHitRatios() const;

    /// Returns a sentence that compares them with a run's hit ratio.
    std::string Describe(double hitRatio) const;

  private:
    uint64_t m_requestCount = 0;
    uint64_t m_lruHits = 0;
    uint64_t m_lfuHits = 0;
    uint64_t m_gdsfHits = 0;
    uint64_t m_beladyHits = 0;
};

} // namespace ns3::cognitive
