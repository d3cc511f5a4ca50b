// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-swipt-link.h"

#include "ns3/cognitive-guard.h"
#include "ns3/cognitive-log.h"
#include "ns3/cognitive-swipt-rates.h"

#include <algorithm>
#include <numeric>

namespace ns3::cognitive
{

COGNITIVE_LOG_DEFINE(SwiptLink);

SwiptLink::SwiptLink(const SwiptSetup& setup)
    : m_ownPopularity(setup.node.ownFiles, setup.ownSkew),
      m_primaryPopularity(setup.node.primaryFiles, setup.primarySkew),
      m_byPopularity(setup.node.Files()),
      m_activity(setup.CreateActivity())
{
    const auto seeded = std::make_shared<SwiptSetup>(setup);
    seeded->seed = setup.GetSeed();
    m_setup = seeded;
    m_observation.cell = setup.cell;
    m_observation.capW = {UNLIMITED};
    m_observation.iot.emplace_back().node = setup.node;
    std::vector<double> popularity = m_ownPopularity.GetProbabilities();
    popularity.append_range(m_primaryPopularity.GetProbabilities());
    std::ranges::iota(m_byPopularity, 0);
    std::ranges::stable_sort(m_byPopularity,
                             [&](FileId a, FileId b) { return popularity[a] > popularity[b]; });
}

void
SwiptLink::ClearCache(const Episode& episode)
{
    const auto policy = m_setup->placement == CachePlacement::LFU ? ContentCache::Policy::LFU
                                                                  : ContentCache::Policy::PLACED;
    m_cache.emplace(m_setup->node.Files(),
                    m_setup->node.cacheSize,
                    m_setup->placement == CachePlacement::LRU ? ContentCache::Policy::LRU : policy,
                    m_setup->replacementsPerSlot);
    m_learnedCache.reset();
    m_ranks = m_setup->RankFiles(episode);
    if (const auto& trace = m_setup->traces.requests)
    {
        const TracePart& part = trace->split.GetPart(episode);
        const uint64_t skipped = episode.Number() % m_setup->CountEpisodesPerPass(episode) *
                                 m_setup->node.episodeSlots * m_setup->node.requests;
        m_requestsLeft = {part.first + skipped, part.count - skipped};
        Sense().earlierRequests.assign_range(m_setup->GetEarlierRequests(episode));
    }
}

void
SwiptLink::StartEpisode(const Episode& episode)
{
    Sense().startsEmpty = m_setup->StartsEmpty(episode) || !m_cache;
    if (Sense().startsEmpty)
    {
        ClearCache(episode);
    }
    if (const auto& trace = m_setup->traces.harvest)
    {
        m_harvest = trace->split.Start(episode,
                                       m_setup->GetRandom(Purpose::HARVEST, episode.index),
                                       episode.Number() * m_setup->node.episodeSlots,
                                       trace->slotsPerRow);
    }
    COGNITIVE_LOG(SwiptLink,
                  INFO,
                  "episode {}, cache cleared: {}",
                  episode.index,
                  Sense().startsEmpty);
    m_isTraining = episode.IsTraining();
    m_activity.Start(episode);
    m_requests = m_setup->GetRandom(Purpose::TRAFFIC, episode.index);
    m_nextSlot = 0;
    Sense().lastHarvestW = 0;
}

const Observation&
SwiptLink::Observe()
{
    if (m_nextSlot > 0)
    {
        Sense().lastHarvestW = m_outcome.iot[0].harvestW;
        Sense().startsEmpty = false;
        Sense().earlierRequests.clear();
    }
    m_observation.slot = m_nextSlot++;
    m_observation.busy = m_activity.Next();
    ++m_observation.gainVersion;
    return m_observation;
}

double
SwiptLink::GetReplayedHarvestW() const
{
    return m_setup->traces.harvest
               ? m_setup->traces.harvest->watts[m_harvest.GetRow(m_observation.slot)]
               : 0;
}

std::vector<FileId>
SwiptLink::GetCachedFiles() const
{
    if (!m_learnedCache)
    {
        return m_cache->GetContents();
    }
    std::vector<FileId> files;
    m_learnedCache->AppendRankedFiles(files);
    return files;
}

uint64_t
SwiptLink::GetReplacements() const
{
    return m_learnedCache ? m_learnedCache->GetReplacements() : m_cache->GetReplacements();
}

void
SwiptLink::CreateLearnedCache()
{
    // A scheduler's training restarts the cache often, and would spend most of its time here.
    m_learnedCache.emplace(CacheConfig{.fileCount = m_setup->node.Files(),
                                       .capacity = m_setup->node.cacheSize,
                                       .replacementsPerBatch = m_setup->replacementsPerSlot},
                           m_isTraining ? ReuseModel::MIN_STEP_RATE : ReuseModel::MAX_STEP_RATE);
    for (const FileId file : Sense().earlierRequests)
    {
        m_learnedCache->RecordRequest(file);
    }
    m_learnedCache->EndBatch();
}

bool
SwiptLink::RequestFile(FileId file)
{
    if (!m_learnedCache)
    {
        return m_cache->Request(file);
    }
    const bool hit = m_learnedCache->Contains(file);
    m_learnedCache->RecordRequest(file);
    return hit;
}

uint64_t
SwiptLink::PlaceCache(const Decision& decision, bool cooperate)
{
    if (Sense().startsEmpty && m_setup->node.replaysRequests &&
        (m_setup->placement == CachePlacement::LEARNED ||
         (m_setup->placement == CachePlacement::SCHEDULER && !decision.iot.empty() &&
          decision.iot[0].usesLearnedCache)))
    {
        CreateLearnedCache();
    }
    if (m_learnedCache)
    {
        return GetReplacements();
    }
    m_requestedFiles.clear();
    const auto requestFile = [&](FileId file) {
        if (cooperate || file < m_setup->node.ownFiles)
        {
            m_requestedFiles.push_back(file);
        }
    };
    if (m_setup->placement == CachePlacement::MOST_POPULAR)
    {
        for (auto rank = m_byPopularity.begin();
             rank != m_byPopularity.end() && m_requestedFiles.size() < m_setup->node.cacheSize;
             ++rank)
        {
            requestFile(m_ranks[*rank]);
        }
    }
    else if (!decision.iot.empty())
    {
        std::ranges::for_each(decision.iot[0].cache, requestFile);
    }
    // Warm start: the earlier requests determine the initial cache contents.
    for (const FileId file : Sense().earlierRequests)
    {
        m_cache->LiftCap();
        m_cache->Request(file);
    }
    if (!Sense().earlierRequests.empty())
    {
        m_cache->Place(m_requestedFiles);
    }
    const uint64_t replacedBefore = m_cache->GetReplacements();
    m_cache->StartSlot();
    m_cache->Place(m_requestedFiles);
    return replacedBefore;
}

double
SwiptLink::DrawRequests(bool primary, bool lookUp, std::vector<ContentRequest>& requests)
{
    uint32_t hits = 0;
    const RequestTrace* trace = m_setup->traces.requests.get();
    // A pass ends with the trace, and the rest of that episode has no requests.
    requests.resize(std::min<uint64_t>(m_setup->node.requests,
                                       trace != nullptr ? m_requestsLeft.count : UINT64_MAX));
    for (ContentRequest& request : requests)
    {
        if (trace != nullptr)
        {
            request.file = trace->requests[m_requestsLeft.first++];
            --m_requestsLeft.count;
        }
        else
        {
            request.file =
                m_ranks[primary ? m_setup->node.ownFiles + m_primaryPopularity.Draw(m_requests)
                                : m_ownPopularity.Draw(m_requests)];
        }
        request.hit = lookUp && RequestFile(request.file);
        hits += request.hit ? 1 : 0;
    }
    return Share(hits, m_setup->node.requests);
}

const IotOutcome&
SwiptLink::Act(const Decision& decision)
{
    EnforceConstraints(m_observation, decision, m_outcome);
    IotOutcome& outcome = m_outcome.iot[0];
    const bool busy = m_observation.busy[0] != 0;
    const uint64_t replacedBefore = PlaceCache(decision, outcome.cooperate);
    outcome.ownHitRatio = DrawRequests(false, true, outcome.ownRequests);
    outcome.primaryRequests.clear();
    outcome.primaryHitRatio = busy && m_setup->node.primaryFiles > 0
                                  ? DrawRequests(true, outcome.cooperate, outcome.primaryRequests)
                                  : 0;
    if (m_learnedCache)
    {
        m_learnedCache->EndBatch();
    }
    outcome.replacements = static_cast<uint32_t>(GetReplacements() - replacedBefore);

    const double sendingS = (1 - outcome.rho) * m_setup->cell.slotS;
    const double efficiency =
        AccessRates(m_setup->cell, Sense(), outcome.powerW).Mix(busy, outcome.primaryHitRatio);
    outcome.rate = outcome.ownHitRatio * m_setup->node.requests * sendingS * efficiency;
    outcome.spentJ = sendingS * outcome.powerW *
                     (1 + (m_setup->node.chargeForServing ? outcome.primaryHitRatio : 0));
    outcome.reward =
        outcome.refused
            ? -m_setup->weights.refusalPenalty
            : m_setup->weights.Reward(outcome.rate, outcome.ownHitRatio + outcome.primaryHitRatio);
    return outcome;
}

const Outcome&
SwiptLink::Finish(double harvestW, double harvestedJ, double batteryJ)
{
    IotOutcome& outcome = m_outcome.iot[0];
    outcome.harvestW = harvestW;
    outcome.harvestedJ = harvestedJ;
    outcome.batteryJ = batteryJ;
    return m_outcome;
}

} // namespace ns3::cognitive
