// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-energy-store.h"
#include "ns3/cognitive-gain-table.h"
#include "ns3/cognitive-lfu-placement.h"
#include "ns3/cognitive-max-weight.h"
#include "ns3/cognitive-slicing-cell.h"
#include "ns3/cognitive-slicing-metrics.h"
#include "ns3/cognitive-traffic-source.h"

#include <optional>

namespace ns3::cognitive
{

enum class Scoring
{
    FORMULAS, ///< Every user is always backlogged.
    QUEUES,   ///< The packet level's queues and arrivals, without the packets.
};

/// The slicing cell as a reset, observe and step environment that never uses the simulator.
///
/// It is a value: a copy continues identically and independently, on any thread. The exception is a
/// loss chain that is not static (see GainTable). It is shared and evaluated in each slot under the
/// Ns3Lock, and its own random variables follow ns-3's global seed.
class SlotLevelCell
{
  public:
    SlotLevelCell(SlicingSetup setup, Scoring scoring, const Episode& first = {});

    /// Starts an episode. The constructor starts `first`.
    void Reset(const Episode& episode);

    /// Starts the next slot, and returns the first cell's observation. Call Step before the next
    /// Observe.
    const Observation& Observe();

    /// Applies a decision and ends the slot. The result is valid until the next Step or Reset.
    const Outcome& Step(const Decision& decision);

    uint32_t GetCellCount() const
    {
        return m_setup->cellCount;
    }

    const SlicingCell& GetCell(uint32_t index = 0) const
    {
        return m_sites[index].cell;
    }

    /// Applies the decision of a further cell, between Observe and Step. A cell without one runs
    /// max-weight.
    void Admit(uint32_t index, const Decision& decision);

    /// Copies the queues' statistics to `metrics`. There are none when scoring by the formulas.
    void CopyFlows(SlicingMetrics& metrics, uint32_t index = 0) const;

  private:
    struct Flow
    {
        ProfileTraffic source;
        LinkQueue queue;
        Nanos nextArrival;
    };

    /// One cell with its queues and batteries.
    struct Site
    {
        SlicingCell cell;
        MaxWeight defaultScheduler;
        LfuPlacement defaultCaches{};
        bool isAdmitted = false;
        SlicingCell::Phase phase{};
        std::vector<Flow> flows{};           ///< The downlinks, and then the uplinks.
        std::vector<LinkQueue> pairQueues{}; ///< Two per pair: to its receiver, and to its partner.
        std::vector<EnergyStore> batteries{};
        std::vector<EnergyAccount> energy{};
        std::vector<QueueState> queueStates{};
        std::vector<Grant> uplinkGrants{}; ///< Those on the air.
    };

    struct Nodes;

    void PlaceNodes(const Episode& episode);
    void AddSite(const SlicingSetup& setup, const Episode& episode);
    void EnterPhase(Site& site);
    void ServeQueues(Site& site, Nanos start, Nanos end) const;
    void RunPairs(Site& site, Nanos start, Nanos end) const;

    std::shared_ptr<const SlicingSetup> m_setup;
    Scoring m_scoring;
    Nanos m_slotLength;
    RadioMedium m_medium;
    std::vector<CellRadios> m_radios;
    std::shared_ptr<const Nodes> m_nodes;
    GainTable m_gains;
    Random m_fading{0};
    std::vector<Site> m_sites;
    Episode m_episode;
    uint64_t m_slot = 0;
};

} // namespace ns3::cognitive
