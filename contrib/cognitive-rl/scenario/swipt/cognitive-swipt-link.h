// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-learned-cache.h"
#include "ns3/cognitive-outcome.h"
#include "ns3/cognitive-swipt-setup.h"
#include "ns3/cognitive-zipf.h"

#include <optional>

namespace ns3::cognitive
{

/// The steps of one slot, which both levels call in the same order: Observe, Act, update the
/// battery, Finish.
class SwiptLink
{
  public:
    explicit SwiptLink(const SwiptSetup& setup);

    /// Selects the episode's streams, and clears the cache if SwiptSetup::StartsEmpty.
    void StartEpisode(const Episode& episode);

    /// The node's part of the next observation: fill in the battery and the gains, then Observe.
    IotObservation& Sense()
    {
        return m_observation.iot[0];
    }

    const Observation& Observe();

    /// Enforces the constraints, updates the cache, draws the requests and computes the reward.
    const IotOutcome& Act(const Decision& decision);

    /// Ends the slot with the available harvest power, the harvested energy and the final battery
    /// level.
    const Outcome& Finish(double harvestW, double harvestedJ, double batteryJ);

    /// The setup, with its seed set.
    const SwiptSetup& GetSetup() const
    {
        return *m_setup;
    }

    const Observation& GetObservation() const
    {
        return m_observation;
    }

    /// The harvest trace's power in W for the current slot; 0 without a trace.
    double GetReplayedHarvestW() const;

    std::vector<FileId> GetCachedFiles() const;

  private:
    void ClearCache(const Episode& episode);
    void CreateLearnedCache();
    /// Returns whether the request hits, and updates a cache that follows a rule.
    bool RequestFile(FileId file);
    uint64_t GetReplacements() const;
    /// Returns the replacement count before this slot's placement.
    uint64_t PlaceCache(const Decision& decision, bool cooperate);
    double DrawRequests(bool primary, bool lookUp, std::vector<ContentRequest>& requests);

    std::shared_ptr<const SwiptSetup> m_setup;
    ZipfPopularity m_ownPopularity;
    ZipfPopularity m_primaryPopularity;
    std::vector<uint32_t> m_byPopularity; ///< Indices into m_ranks.
    std::vector<FileId> m_ranks;
    ActivityProcess m_activity;
    std::optional<ContentCache> m_cache;
    std::optional<LearnedCache> m_learnedCache; ///< If set, it replaces m_cache.
    std::vector<FileId> m_requestedFiles;
    Random m_requests{0};
    TracePart m_requestsLeft; ///< Of the trace, in this pass.
    TraceCursor m_harvest;
    bool m_isTraining = false;
    uint64_t m_nextSlot = 0;
    Observation m_observation;
    Outcome m_outcome;
};

} // namespace ns3::cognitive
