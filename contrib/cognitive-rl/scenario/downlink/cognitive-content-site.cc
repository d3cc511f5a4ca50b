// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-content-site.h"

#include <algorithm>
#include <numeric>

namespace ns3::cognitive
{

ContentSite::Library::Library(FileId first,
                              uint32_t files,
                              double skew,
                              double lifetime,
                              double perSecond,
                              Random stream)
    : popularity(files, skew),
      byRank(files),
      requestsPerSecond(perSecond),
      random(stream),
      drift(lifetime, stream.For(0)),
      untilNextS(random.Exponential() / perSecond)
{
    std::ranges::iota(byRank, first);
    random.Shuffle(std::span(byRank), files);
}

template <typename OnRequest>
void
ContentSite::Library::Advance(double seconds, OnRequest onRequest)
{
    for (untilNextS -= seconds; untilNextS < 0;
         untilNextS += random.Exponential() / requestsPerSecond)
    {
        drift.Advance(byRank);
        onRequest(trace ? trace->requests[cursor.GetRow(replayed++)]
                        : byRank[popularity.Draw(random)]);
    }
}

ContentSite::ContentSite(const PairSetup& setup,
                         bool hasPartner,
                         const Random& random,
                         const TraceCursor& trace)
    : m_historyS(setup.historyS),
      m_own(0,
            setup.traces.requests ? 0 : setup.node.ownFiles,
            setup.ownSkew,
            setup.popularityLifetime,
            setup.node.requestsPerSecond,
            random.For(0)),
      m_primary(setup.node.ownFiles,
                setup.node.primaryFiles,
                setup.primarySkew,
                setup.popularityLifetime,
                hasPartner ? setup.primaryRequestsPerSecond : 0,
                random.For(1)),
      m_cache(setup.node.Files(),
              setup.node.cacheSize,
              ContentCache::Policy::PLACED,
              setup.node.replacementsPerSlot,
              setup.node.GetFileSizes())
{
    m_own.trace = setup.traces.requests;
    m_own.cursor = trace;
}

std::vector<FileId>
ContentSite::DrawHistory()
{
    std::vector<FileId> history;
    for (Library* library : {&m_own, &m_primary})
    {
        library->Advance(m_historyS, [&](FileId file) { history.push_back(file); });
    }
    return history;
}

void
ContentSite::RunSlot(const std::vector<FileId>& requestedFiles,
                     double slotS,
                     bool partnerIsActive,
                     IotOutcome& outcome)
{
    m_fetched.clear();
    if (!requestedFiles.empty())
    {
        m_requestedFiles = requestedFiles;
    }
    if (!m_requestedFiles.empty())
    {
        const std::vector<FileId> before = m_cache.GetContents();
        m_started ? m_cache.StartSlot() : m_cache.LiftCap();
        m_cache.Place(m_requestedFiles);
        if (m_started)
        {
            const std::vector<FileId> after = m_cache.GetContents();
            std::ranges::set_difference(after, before, std::back_inserter(m_fetched));
        }
        if (!m_cache.IsCapReached() || m_fetched.empty())
        {
            m_requestedFiles.clear();
        }
    }
    m_started = true;
    outcome.replacements = static_cast<uint32_t>(m_fetched.size());
    outcome.ownRequests.clear();
    outcome.primaryRequests.clear();
    m_own.Advance(slotS, [&](FileId file) {
        outcome.ownRequests.push_back({file, m_cache.Contains(file)});
    });
    m_primary.Advance(partnerIsActive ? slotS : 0, [&](FileId file) {
        outcome.primaryRequests.push_back({file, m_cache.Contains(file)});
    });
}

} // namespace ns3::cognitive
