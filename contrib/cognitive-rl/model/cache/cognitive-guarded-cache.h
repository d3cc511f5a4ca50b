// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-lru-floor.h"
#include "ns3/cognitive-network-cache.h"
#include "ns3/cognitive-shadow-cache.h"

#include <optional>
#include <span>
#include <vector>

namespace ns3::cognitive
{

/// A cache that converges to the contents of a ShadowCache, within its own cap on admissions.
class FollowerCache
{
  public:
    explicit FollowerCache(const CacheConfig& config);

    const TopKFiles<double>& GetFiles() const
    {
        return m_cache.GetFiles();
    }

    uint64_t GetReplacements() const
    {
        return m_replacements;
    }

    /// Starts to follow another cache.
    void SetLeader(const ShadowCache& leader);

    /// Applies the leader's logged changes.
    /// @param mayAdmit False to keep the contents.
    void ApplyChanges(const ShadowCache& leader, bool mayAdmit);

    /// Admits `file` if the leader holds it.
    void CopyFile(const ShadowCache& leader, FileId file);

    /// Admits the leader's other files, as far as the cap allows.
    void CopyMissingFiles(const ShadowCache& leader);

    void StartBatch()
    {
        m_cache.StartBatch();
    }

  private:
    ShadowCache m_cache;           ///< The leader's files score 1, and the others 0.
    std::vector<FileId> m_missing; ///< Leader's files that may be absent, highest score last.
    uint64_t m_replacements = 0;
};

/// Selects the shadow cache with the highest recent utility. Index 0 is LRU, the initial leader.
class LeaderSelector
{
  public:
    /// @param preferredIndex The cache that wins unless another leads significantly; none if out of
    /// range.
    LeaderSelector(size_t cacheCount, size_t preferredIndex, const CacheConfig& config);

    /// @param utilities Per cache, the utility since the last call.
    void Update(std::span<const double> utilities);

    /// Returns the leader's recent lead over LRU, in standard deviations.
    double GetLeadSigmas() const;

    size_t GetLeader() const
    {
        return m_leader;
    }

    /// Whether the leader's recent hits are worth its recent fetches, within one hit.
    bool IsLeaderProfitable() const
    {
        return m_sums[m_leader].shortTermUtility > -1;
    }

  private:
    /// Exponentially discounted sums.
    struct Sums
    {
        double utility = 0;
        double shortTermUtility = 0;
        double squaredDifference = 0; ///< From the leader's utility.
    };

    /// Returns the lead that cache `index` needs to replace the leader, in standard deviations.
    double GetMarginSigmas(size_t index) const;

    size_t m_preferredIndex;
    double m_discount;
    double m_switchCost; ///< The lead that a candidate needs in addition to significance.
    std::vector<Sums> m_sums;
    size_t m_leader = 0;
};

/// A cache that simulates LRU and other candidates on every request, and follows the best of them.
/// It admits nothing while that one's fetches cost more than its hits earn.
class GuardedCache : public CachePolicy
{
  public:
    /// @param hasLfuRules Whether decaying LFUs at five half-lives are candidates.
    /// @param network The preferred candidate, if any. Without a fetch cost, an LruFloor then
    /// applies.
    GuardedCache(const CacheConfig& config, bool hasLfuRules, std::optional<NetworkCache> network);

    bool Contains(FileId file) const
    {
        return m_follower.GetFiles().Contains(file);
    }

    /// Returns the number of admissions since construction.
    uint64_t GetReplacements() const
    {
        return m_follower.GetReplacements();
    }

    bool IsFollowingLru() const
    {
        return m_followedIndex == 0;
    }

    bool RecordRequest(FileId file) override;
    void EndBatch() override;

    void AppendRankedFiles(std::vector<FileId>& files) const override
    {
        m_follower.GetFiles().AppendTo(files);
    }

  private:
    const CacheConfig& GetConfig() const
    {
        return m_rules[0].GetConfig();
    }

    const ShadowCache& GetFollowedCache() const;
    void SelectFollowedCache();
    /// Calls `update` on each candidate, which returns the utility of a hit, and follows the
    /// changes.
    void UpdateShadows(const auto& update);

    std::vector<RuleCache> m_rules;        ///< LRU is the first.
    std::optional<NetworkCache> m_network; ///< Its index follows the rules'.
    FollowerCache m_follower;
    std::vector<double> m_utilities; ///< Per candidate, since the selector's last update.
    LeaderSelector m_selector;
    std::optional<LruFloor> m_floor;
    size_t m_followedIndex = 0; ///< The selector's leader, or 0 while the floor requires LRU.
    bool m_hasRequests = false; ///< In the current batch.
    bool m_isWarmUp = true;
};

/// Creates the best of the hand-written rules: LRU, or decaying LFU at one of five half-lives.
GuardedCache CreateRuleSelectingCache(const CacheConfig& config);

} // namespace ns3::cognitive
