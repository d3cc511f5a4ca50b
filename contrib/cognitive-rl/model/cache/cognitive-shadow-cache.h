// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-cache-policy.h"

namespace ns3::cognitive
{

/// A cache's dimensions and objective. Utility is measured in hits on a file of the mean size.
struct CacheConfig
{
    uint32_t fileCount = 0;
    uint32_t capacity = 0; ///< In files of the mean size.
    FileSizes sizes{};
    /// Cap on admissions per batch. The first batch is a warm-up, which has no cap.
    uint32_t replacementsPerBatch = UINT32_MAX;
    double fetchCost = 0; ///< Utility lost by admitting a file of the mean size, from 0 to 1.
    uint32_t ownFileCount = UINT32_MAX; ///< Files from this ID on are the PU's.
    double primaryWeight = 1;           ///< Factor on the utility of a hit on a PU's file.

    double GetFetchCost(FileId file) const
    {
        return fetchCost * sizes.GetRelativeSize(file);
    }

    /// A hit saves a fetch, whose cost grows with the size, and serves one request.
    double GetHitUtility(FileId file) const
    {
        return (file < ownFileCount ? 1 : primaryWeight) * (1 - fetchCost + GetFetchCost(file));
    }
};

/// A simulated cache that evicts the lowest scores, and logs its changes. A subclass adds
/// `void RecordRequest(FileId)`, which sets the scores.
class ShadowCache
{
  public:
    /// The admissions and evictions since the last ClearChanges.
    struct Changes
    {
        std::vector<FileId> admitted;
        std::vector<FileId> evicted;
    };

    explicit ShadowCache(const CacheConfig& config);

    const CacheConfig& GetConfig() const
    {
        return m_config;
    }

    const TopKFiles<double>& GetFiles() const
    {
        return m_files;
    }

    const Changes& GetChanges() const
    {
        return m_changes;
    }

    void ClearChanges()
    {
        m_changes.admitted.clear();
        m_changes.evicted.clear();
    }

    bool IsCapReached() const
    {
        return m_replacementsLeft == 0;
    }

    /// Resets the number of admissions allowed.
    void StartBatch()
    {
        m_replacementsLeft = m_config.replacementsPerBatch;
    }

    /// Sets a file's score, and admits the file if `mayAdmit`, the cap and the other scores allow.
    /// @return Whether the file was admitted.
    bool Update(FileId file, double score, bool mayAdmit);

  private:
    CacheConfig m_config;
    TopKFiles<double> m_files;
    Changes m_changes;
    uint32_t m_replacementsLeft = UINT32_MAX;
};

/// A replacement rule without learned parameters.
struct CacheRule
{
    enum class Kind
    {
        LRU,
        DECAYING_LFU, ///< Exponentially decayed request count, times the hit utility per byte.
        GDSF,         ///< Greedy-Dual-Size-Frequency with a cost of 1 per miss.
    };

    Kind kind = Kind::LRU;
    double halfLife = 1; ///< Of DECAYING_LFU's counts, in requests.
    /// DECAYING_LFU admits a file only if its count leads by this many standard deviations.
    double marginSigmas = 0;
};

/// A ShadowCache under a CacheRule.
class RuleCache : public ShadowCache
{
  public:
    explicit RuleCache(const CacheConfig& config, const CacheRule& rule = {});

    void RecordRequest(FileId file);

    void EndBatch()
    {
    }

  private:
    void UpdateDecayingLfu(FileId file);
    void UpdateGdsf(FileId file);

    CacheRule m_rule;
    double m_requestCount = 0;
    double m_inflation = 0;                 ///< GDSF's clock: the score of the last evicted file.
    std::vector<uint32_t> m_residentCounts; ///< GDSF's requests per file since its admission.
};

} // namespace ns3::cognitive
