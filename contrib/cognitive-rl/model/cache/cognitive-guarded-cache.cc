// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-guarded-cache.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ns3::cognitive
{

FollowerCache::FollowerCache(const CacheConfig& config)
    : m_cache(config)
{
}

void
FollowerCache::SetLeader(const ShadowCache& leader)
{
    m_missing.clear();
    GetFiles().AppendTo(m_missing);
    for (const FileId file : m_missing)
    {
        m_cache.Update(file, leader.GetFiles().Contains(file) ? 1 : 0, false);
    }
    m_missing.clear();
    leader.GetFiles().AppendTo(m_missing);
    std::ranges::reverse(m_missing);
}

void
FollowerCache::ApplyChanges(const ShadowCache& leader, bool mayAdmit)
{
    for (const FileId file : leader.GetChanges().evicted)
    {
        m_cache.Update(file, 0, false);
    }
    for (const FileId file : leader.GetChanges().admitted)
    {
        if (mayAdmit || GetFiles().Contains(file))
        {
            CopyFile(leader, file);
        }
        if (!GetFiles().Contains(file))
        {
            m_missing.push_back(file);
        }
    }
    if (m_missing.size() > 16 * (size_t{leader.GetConfig().capacity} + 1) &&
        !leader.GetChanges().admitted.empty())
    {
        // Discards the entries that the leader has evicted since.
        SetLeader(leader);
    }
}

void
FollowerCache::CopyFile(const ShadowCache& leader, FileId file)
{
    if (leader.GetFiles().Contains(file) &&
        (!GetFiles().Contains(file) || GetFiles().GetScore(file) == 0))
    {
        m_cache.ClearChanges();
        m_replacements += m_cache.Update(file, 1, true) ? 1 : 0;
    }
}

void
FollowerCache::CopyMissingFiles(const ShadowCache& leader)
{
    for (; !m_missing.empty() && !m_cache.IsCapReached(); m_missing.pop_back())
    {
        CopyFile(leader, m_missing.back());
    }
}

LeaderSelector::LeaderSelector(size_t cacheCount, size_t preferredIndex, const CacheConfig& config)
    : m_preferredIndex(preferredIndex),
      m_discount(1 - 1 / (1000 + 4.0 * config.capacity)),
      // Under a cap, a return to LRU's contents takes long, and the longer the larger the cache.
      m_switchCost(config.replacementsPerBatch == UINT32_MAX ? 0 : 0.03 * config.capacity),
      m_sums(cacheCount)
{
}

double
LeaderSelector::GetLeadSigmas() const
{
    return (m_sums[m_leader].utility - m_sums[0].utility) /
           std::sqrt(1 + m_sums[0].squaredDifference);
}

double
LeaderSelector::GetMarginSigmas(size_t index) const
{
    if (m_leader == 0)
    {
        return 2;
    }
    if (m_leader == m_preferredIndex)
    {
        return 1.5;
    }
    return index == m_preferredIndex ? -0.5 : 0.5;
}

void
LeaderSelector::Update(std::span<const double> utilities)
{
    for (size_t i = 0; i < m_sums.size(); ++i)
    {
        // The offset keeps the sums from decaying into slow subnormal numbers.
        constexpr double OFFSET = 1e-30;
        constexpr double SHORT_TERM_DISCOUNT = 0.996;
        const double difference = utilities[i] - utilities[m_leader];
        m_sums[i] = {m_discount * m_sums[i].utility + utilities[i] + OFFSET,
                     SHORT_TERM_DISCOUNT * m_sums[i].shortTermUtility + utilities[i] + OFFSET,
                     m_discount * m_discount * m_sums[i].squaredDifference +
                         difference * difference + OFFSET};
    }
    // LRU takes the lead with any advantage, and a candidate only with a significant one.
    size_t best = m_leader;
    for (size_t i = 0; i < m_sums.size(); ++i)
    {
        const double lead = m_sums[i].utility - m_sums[m_leader].utility;
        if ((m_sums[i].utility > m_sums[best].utility || (i == m_preferredIndex && best != 0)) &&
            (i == 0 ||
             lead > m_switchCost + GetMarginSigmas(i) * std::sqrt(m_sums[i].squaredDifference)))
        {
            best = i;
        }
    }
    m_sums[m_leader].squaredDifference = m_sums[best].squaredDifference;
    m_leader = best;
}

namespace
{

std::vector<RuleCache>
CreateRuleCaches(const CacheConfig& config, bool hasLfuRules)
{
    std::vector<RuleCache> rules{RuleCache(config)};
    if (!hasLfuRules)
    {
        return rules;
    }
    for (const double halfLifePerFile : {1, 4, 16, 64, 1024})
    {
        // With a fetch cost, a margin keeps files of similar popularity from replacing each other.
        const double marginSigmas = halfLifePerFile < 2 ? 1 : 0.5;
        rules.emplace_back(config,
                           CacheRule{CacheRule::Kind::DECAYING_LFU,
                                     halfLifePerFile * std::max(config.capacity, 1U),
                                     config.fetchCost > 0 ? marginSigmas : 0});
    }
    return rules;
}

} // namespace

GuardedCache::GuardedCache(const CacheConfig& config,
                           bool hasLfuRules,
                           std::optional<NetworkCache> network)
    : m_rules(CreateRuleCaches(config, hasLfuRules)),
      m_network(std::move(network)),
      m_follower(config),
      m_utilities(m_rules.size() + (m_network ? 1 : 0)),
      m_selector(m_utilities.size(), m_rules.size(), config)
{
    // With a fetch cost LRU's utility is far below the leader's, and may be negative.
    if (m_network && config.fetchCost == 0)
    {
        m_floor.emplace(config.replacementsPerBatch != UINT32_MAX);
    }
}

const ShadowCache&
GuardedCache::GetFollowedCache() const
{
    if (m_network && m_followedIndex == m_rules.size())
    {
        return *m_network;
    }
    return m_rules[m_followedIndex];
}

void
GuardedCache::SelectFollowedCache()
{
    const bool mayDeviate =
        !m_floor || m_floor->AllowsDeviation(m_selector.GetLeadSigmas(),
                                             m_network && m_network->AreRequestsIndependent(),
                                             !IsFollowingLru());
    const size_t index = mayDeviate ? m_selector.GetLeader() : 0;
    if (std::exchange(m_followedIndex, index) != index)
    {
        m_follower.SetLeader(GetFollowedCache());
    }
}

void
GuardedCache::UpdateShadows(const auto& update)
{
    const auto updateShadow = [&](auto& shadow, double& utility) {
        shadow.ClearChanges();
        utility += update(shadow);
        for (const FileId file : shadow.GetChanges().admitted)
        {
            utility -= GetConfig().GetFetchCost(file);
        }
    };
    for (size_t i = 0; i < m_rules.size(); ++i)
    {
        updateShadow(m_rules[i], m_utilities[i]);
    }
    if (m_network)
    {
        updateShadow(*m_network, m_utilities.back());
    }
    m_follower.ApplyChanges(GetFollowedCache(), m_selector.IsLeaderProfitable());
}

bool
GuardedCache::RecordRequest(FileId file)
{
    const CacheConfig& config = GetConfig();
    const double hitUtility = config.GetHitUtility(file);
    if (hitUtility == 0)
    {
        return false;
    }
    const uint64_t replacementsBefore = GetReplacements();
    const double followerUtility = Contains(file) ? hitUtility : 0;
    m_hasRequests = true;
    UpdateShadows([&](auto& shadow) {
        const bool hit = shadow.GetFiles().Contains(file);
        shadow.RecordRequest(file);
        return hit ? hitUtility : 0;
    });
    if (m_floor && !m_isWarmUp)
    {
        m_floor->RecordRequest(followerUtility,
                               m_utilities[0],
                               m_utilities[m_selector.GetLeader()]);
    }
    m_selector.Update(m_utilities);
    std::ranges::fill(m_utilities, 0);
    SelectFollowedCache();
    if (m_selector.IsLeaderProfitable())
    {
        m_follower.CopyFile(GetFollowedCache(), file);
    }
    if (config.fetchCost == 0 && config.replacementsPerBatch == UINT32_MAX)
    {
        m_follower.CopyMissingFiles(GetFollowedCache());
    }
    // Under a cap and in the warm-up, EndBatch admits files too.
    return GetReplacements() > replacementsBefore || m_isWarmUp ||
           config.replacementsPerBatch != UINT32_MAX;
}

void
GuardedCache::EndBatch()
{
    if (!std::exchange(m_hasRequests, false) && !m_isWarmUp)
    {
        return;
    }
    UpdateShadows([](auto& shadow) {
        shadow.EndBatch();
        shadow.StartBatch();
        return 0.0;
    });
    if (std::exchange(m_isWarmUp, false) || GetConfig().fetchCost == 0)
    {
        m_follower.CopyMissingFiles(GetFollowedCache());
    }
    m_follower.StartBatch();
}

GuardedCache
CreateRuleSelectingCache(const CacheConfig& config)
{
    return {config, true, std::nullopt};
}

} // namespace ns3::cognitive
