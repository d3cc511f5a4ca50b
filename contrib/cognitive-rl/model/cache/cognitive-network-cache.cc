// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-network-cache.h"

#include <algorithm>
#include <functional>

namespace ns3::cognitive
{

NetworkCache::NetworkCache(const CacheConfig& config, double initialStepRate)
    : ShadowCache(config),
      m_model(config, initialStepRate),
      m_isQueued(config.fileCount)
{
}

void
NetworkCache::RecordRequest(FileId file)
{
    const ReuseForecast forecast = m_model.RecordRequest(file);
    RefreshScores();
    OfferFile(file, forecast);
    // An uncapped warm-up must not come to rely on prefetches that the cap then prevents.
    const bool mayPrefetch = !m_isWarmUp || GetConfig().replacementsPerBatch == UINT32_MAX;
    for (const FileId successor : m_model.GetSuccessors())
    {
        // Even a forecast that is not used trains the network.
        const ReuseForecast successorForecast = m_model.Predict(successor);
        if (mayPrefetch || GetFiles().Contains(successor))
        {
            OfferFile(successor, successorForecast);
        }
    }
}

void
NetworkCache::RefreshScores()
{
    // Scores change with time, so each request updates a few cached files in turn.
    constexpr int REFRESH_COUNT = 2;
    for (int refreshed = 0; refreshed < REFRESH_COUNT && !m_refreshQueue.empty();)
    {
        const FileId file = m_refreshQueue.front();
        m_refreshQueue.pop_front();
        m_isQueued[file] = GetFiles().Contains(file);
        if (m_isQueued[file])
        {
            OfferFile(file, m_model.Predict(file));
            m_refreshQueue.push_back(file);
            ++refreshed;
        }
    }
}

double
NetworkCache::ComputeScore(FileId file, const ReuseForecast& forecast) const
{
    float hitRate = 0;
    for (size_t b = 0; b < ReuseForecast::INTERVAL_COUNT; ++b)
    {
        hitRate = std::max(hitRate, forecast.hitProbability[b] / forecast.residenceTime[b]);
    }
    return hitRate * GetConfig().GetHitUtility(file) / GetConfig().sizes.GetRelativeSize(file);
}

NetworkCache::Candidate
NetworkCache::CreateCandidate(FileId file, const ReuseForecast& forecast) const
{
    // Further hits share the cost of the fetch, unless the file only continues a sequence.
    const double amortization = m_model.IsSuccessor(file) ? 0 : 0.9;
    const double* victimScore = GetFiles().GetEvictionScore(file);
    const double opportunityCost =
        victimScore != nullptr ? *victimScore * GetConfig().sizes.GetRelativeSize(file) : 0;
    Candidate candidate{0, ComputeScore(file, forecast), file};
    // Under a cap, early hits come first: a forecast is reliable only for a small part of the time
    // on which it was trained.
    const double horizon = static_cast<double>(m_model.GetTime()) / 20;
    for (size_t b = 0; b < ReuseForecast::INTERVAL_COUNT; ++b)
    {
        const double hitProbability = forecast.hitProbability[b];
        const double benefit = hitProbability * GetConfig().GetHitUtility(file) -
                               opportunityCost * forecast.residenceTime[b] -
                               GetConfig().GetFetchCost(file) * (1 - amortization * hitProbability);
        candidate.benefit =
            std::max(candidate.benefit, benefit / (1 + forecast.residenceTime[b] / horizon));
    }
    return candidate;
}

void
NetworkCache::OfferFile(FileId file, const ReuseForecast& forecast)
{
    if (GetFiles().Contains(file))
    {
        Update(file, ComputeScore(file, forecast), false);
        return;
    }
    const Candidate candidate = CreateCandidate(file, forecast);
    const bool exceedsPrice = candidate.benefit > m_admissionPrice;
    m_admissionDemand += exceedsPrice ? 1 : 0;
    if (exceedsPrice && !IsCapReached())
    {
        Admit(candidate);
    }
    else if (candidate.benefit > 0 && !IsCapReached())
    {
        m_deferred.push_back(candidate);
    }
}

void
NetworkCache::Admit(const Candidate& candidate)
{
    if (candidate.benefit > 0 && !GetFiles().Contains(candidate.file) &&
        Update(candidate.file, candidate.score, true) && !m_isQueued[candidate.file])
    {
        m_isQueued[candidate.file] = true;
        m_refreshQueue.push_back(candidate.file);
    }
}

void
NetworkCache::EndBatch()
{
    if (!IsCapReached())
    {
        // A prefetch candidate's request may have passed since.
        for (Candidate& candidate : m_deferred)
        {
            candidate = CreateCandidate(candidate.file, m_model.Predict(candidate.file));
        }
        std::ranges::stable_sort(m_deferred, std::greater(), &Candidate::benefit);
        for (const Candidate& candidate : m_deferred)
        {
            Admit(candidate);
        }
    }
    m_deferred.clear();
    // Dual ascent: the price rises until the immediate admissions leave part of the cap unused.
    constexpr double TARGET_LOAD = 0.9;
    constexpr double PRICE_STEP = 0.02;
    const double load = m_admissionDemand / std::max(1.0, 1.0 * GetConfig().replacementsPerBatch);
    if (!m_isWarmUp)
    {
        m_admissionPrice =
            std::max(0.0, m_admissionPrice + PRICE_STEP * (std::min(load, 3.0) - TARGET_LOAD));
    }
    m_admissionDemand = 0;
    m_isWarmUp = false;
}

} // namespace ns3::cognitive
