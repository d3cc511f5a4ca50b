// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-cache-references.h"

#include "ns3/cognitive-content-cache.h"

#include <algorithm>
#include <cmath>
#include <format>

namespace ns3::cognitive
{

namespace
{

/// @param request Returns whether a request hits.
/// @param startBatch Called before each batch after the warm-up.
uint64_t
ReplayRequestLog(const RequestLog& log, const auto& request, const auto& startBatch)
{
    uint64_t hits = 0;
    size_t index = 0;
    for (const size_t end : log.batchEnds)
    {
        for (; index < end; ++index)
        {
            hits += request(log.requests[index]) && index >= log.batchEnds.front() ? 1 : 0;
        }
        startBatch();
    }
    return hits;
}

uint64_t
CountLfuHits(const CacheConfig& config, const RequestLog& log)
{
    ContentCache cache(config.fileCount,
                       config.capacity,
                       ContentCache::Policy::LFU,
                       config.replacementsPerBatch,
                       config.sizes);
    cache.LiftCap();
    return ReplayRequestLog(
        log,
        [&](FileId file) { return cache.Request(file); },
        [&] { cache.StartSlot(); });
}

/// Takes the reuse intervals with the least bytes times length, until they fill the cache's.
uint64_t
ComputeOccupancyBound(const CacheConfig& config,
                      const RequestLog& log,
                      const std::vector<size_t>& nextIndices)
{
    std::vector<double> costs;
    for (size_t i = 0; i < nextIndices.size(); ++i)
    {
        const double size = config.sizes.GetRelativeSize(log.requests[i]);
        if (nextIndices[i] != SIZE_MAX && size <= config.capacity)
        {
            costs.push_back(size * static_cast<double>(nextIndices[i] + 1 -
                                                       std::max(i + 1, log.batchEnds.front())));
        }
    }
    std::ranges::sort(costs);
    double budget = config.capacity * static_cast<double>(log.CountScoredRequests());
    return std::ranges::count_if(costs, [&](double cost) { return (budget -= cost) >= 0; });
}

} // namespace

uint64_t
CountRuleHits(const CacheConfig& config, const CacheRule& rule, const RequestLog& log)
{
    RuleCache cache(config, rule);
    return ReplayRequestLog(
        log,
        [&](FileId file) {
            const bool hit = cache.GetFiles().Contains(file);
            cache.ClearChanges();
            cache.RecordRequest(file);
            return hit;
        },
        [&] { cache.StartBatch(); });
}

uint64_t
ComputeBeladyBound(const CacheConfig& config, const RequestLog& log)
{
    if (log.CountScoredRequests() == 0)
    {
        return 0;
    }
    // Per request, the index of the file's next request, unless that is in the warm-up.
    std::vector<size_t> nextIndices(log.batchEnds.back());
    std::vector<size_t> upcoming(config.fileCount, SIZE_MAX);
    for (size_t i = nextIndices.size(); i-- > 0;)
    {
        nextIndices[i] =
            std::exchange(upcoming[log.requests[i]], i >= log.batchEnds.front() ? i : SIZE_MAX);
    }
    if (config.sizes.bytes)
    {
        return ComputeOccupancyBound(config, log, nextIndices);
    }
    TopKFiles<size_t> cache(config.fileCount, config.capacity);
    size_t index = 0;
    return ReplayRequestLog(
        log,
        [&](FileId file) {
            const bool hit = cache.Contains(file);
            cache.Update(file, SIZE_MAX - nextIndices[index++]);
            return hit;
        },
        [] {});
}

void
CacheReferences::AddLog(const CacheConfig& config, const RequestLog& log)
{
    m_requestCount += log.CountScoredRequests();
    m_lruHits += CountRuleHits(config, {CacheRule::Kind::LRU}, log);
    m_lfuHits += CountLfuHits(config, log);
    m_gdsfHits += CountRuleHits(config, {CacheRule::Kind::GDSF}, log);
    m_beladyHits += ComputeBeladyBound(config, log);
}

std::vector<std::pair<std::string, double>>
CacheReferences::GetHitRatios() const
{
    const auto getRatio = [&](uint64_t hits) {
        return m_requestCount > 0 ? Share(hits, m_requestCount) : NAN;
    };
    return {{"hit_ratio_lru", getRatio(m_lruHits)},
            {"hit_ratio_lfu", getRatio(m_lfuHits)},
            {"hit_ratio_gdsf", getRatio(m_gdsfHits)},
            {"hit_ratio_belady", getRatio(m_beladyHits)}};
}

std::string
CacheReferences::Describe(double hitRatio) const
{
    return std::format("The cache hit ratio is {:.1f}%. On the same requests LRU has {:.1f}%, LFU "
                       "{:.1f}% and GDSF {:.1f}%; Belady's bound for caches that do not prefetch "
                       "is {:.1f}%.",
                       100 * hitRatio,
                       100 * Share(m_lruHits, m_requestCount),
                       100 * Share(m_lfuHits, m_requestCount),
                       100 * Share(m_gdsfHits, m_requestCount),
                       100 * Share(m_beladyHits, m_requestCount));
}

} // namespace ns3::cognitive
