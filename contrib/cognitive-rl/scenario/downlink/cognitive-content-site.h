// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-content-cache.h"
#include "ns3/cognitive-iot-traces.h"
#include "ns3/cognitive-pair.h"
#include "ns3/cognitive-random.h"
#include "ns3/cognitive-zipf.h"

#include <optional>

namespace ns3::cognitive
{

/// The parameters of a cell's IoT pairs, including those hidden from the scheduler.
struct PairSetup
{
    PairParameters node;
    double batteryStartFraction = 0;
    double ownSkew = 0;
    double primarySkew = 0;
    double popularityLifetime = 0;       ///< In requests for the library; 0 for a fixed ranking.
    double primaryRequestsPerSecond = 0; ///< While the partner is active.
    double historyS = 0;                 ///< Length of the request history before an episode.
    double backhaulBps = 0;
    double backhaulDelayS = 0;
    IotTraces traces;
};

/**
 * One pair's cache, and the Poisson requests of its receiver and its partner.
 *
 * Idealized: a slot's requests are issued at its start, and a placed file can be served at once.
 * Each pair has its own popularity ranking, redrawn in each episode, which may drift. The pair
 * starts warm: it has a request history, and its first placement has no backhaul cost.
 */
class ContentSite
{
  public:
    /// @param trace The pair's position in the setup's request trace, if there is one.
    ContentSite(const PairSetup& setup,
                bool hasPartner,
                const Random& random,
                const TraceCursor& trace = {});

    /// Draws the requests that precede the episode.
    std::vector<FileId> DrawHistory();

    /// Updates the cache, and fills the requests and the replacements of `outcome`.
    /// @param requestedFiles The placement; empty to keep the previous one, which may take several
    /// slots under a replacement cap.
    void RunSlot(const std::vector<FileId>& requestedFiles,
                 double slotS,
                 bool partnerIsActive,
                 IotOutcome& outcome);

    /// The files that entered the cache in the last slot, over the backhaul.
    const std::vector<FileId>& GetFetchedFiles() const
    {
        return m_fetched;
    }

  private:
    struct Library
    {
        ZipfPopularity popularity;
        std::vector<FileId> byRank;
        double requestsPerSecond;
        Random random;
        PopularityDrift drift;
        double untilNextS;
        std::shared_ptr<const RequestTrace> trace; ///< If set, replaces the popularity.
        TraceCursor cursor;
        uint64_t replayed = 0;

        Library(FileId first,
                uint32_t files,
                double skew,
                double lifetime,
                double perSecond,
                Random stream);
        /// Calls `onRequest` for each request within the next `seconds`.
        template <typename OnRequest>
        void Advance(double seconds, OnRequest onRequest);
    };

    double m_historyS;
    Library m_own;
    Library m_primary;
    ContentCache m_cache;
    std::vector<FileId> m_requestedFiles; ///< Pending until all are cached.
    std::vector<FileId> m_fetched;
    bool m_started = false;
};

} // namespace ns3::cognitive
