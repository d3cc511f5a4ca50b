// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-shadow-cache.h"

#include <cmath>

namespace ns3::cognitive
{

ShadowCache::ShadowCache(const CacheConfig& config)
    : m_config(config),
      m_files(config.fileCount, config.capacity, -HUGE_VAL, config.sizes)
{
}

bool
ShadowCache::Update(FileId file, double score, bool mayAdmit)
{
    if (!m_files.Update(file, score, mayAdmit && !IsCapReached(), &m_changes.evicted))
    {
        return false;
    }
    --m_replacementsLeft;
    m_changes.admitted.push_back(file);
    return true;
}

RuleCache::RuleCache(const CacheConfig& config, const CacheRule& rule)
    : ShadowCache(config),
      m_rule(rule),
      m_residentCounts(rule.kind == CacheRule::Kind::GDSF ? config.fileCount : 0)
{
}

void
RuleCache::RecordRequest(FileId file)
{
    ++m_requestCount;
    switch (m_rule.kind)
    {
    case CacheRule::Kind::LRU:
        Update(file, m_requestCount, true);
        break;
    case CacheRule::Kind::DECAYING_LFU:
        UpdateDecayingLfu(file);
        break;
    case CacheRule::Kind::GDSF:
        UpdateGdsf(file);
        break;
    }
}

void
RuleCache::UpdateDecayingLfu(FileId file)
{
    // A score is the log2 of a count in which later requests weigh more, so no decay pass is
    // needed.
    const double now = m_requestCount / m_rule.halfLife;
    const double weight = GetConfig().GetHitUtility(file) / GetConfig().sizes.GetRelativeSize(file);
    const double count = std::exp2(GetFiles().GetScore(file) - now) / weight + 1;
    const double* victim = GetFiles().GetEvictionScore(file);
    const double victimCount = victim != nullptr ? std::exp2(*victim - now) / weight : 0;
    Update(file,
           now + std::log2(count * weight),
           victim == nullptr ||
               count - victimCount > m_rule.marginSigmas * std::sqrt(count + victimCount));
}

void
RuleCache::UpdateGdsf(FileId file)
{
    const bool hit = GetFiles().Contains(file);
    m_residentCounts[file] = hit ? m_residentCounts[file] + 1 : 1;
    if (const double* victim = GetFiles().GetEvictionScore(file);
        !hit && !IsCapReached() && victim != nullptr)
    {
        m_inflation = *victim;
    }
    Update(file,
           m_inflation + m_residentCounts[file] / GetConfig().sizes.GetRelativeSize(file),
           true);
}

} // namespace ns3::cognitive
