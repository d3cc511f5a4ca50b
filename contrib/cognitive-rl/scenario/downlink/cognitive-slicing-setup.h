// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-activity-process.h"
#include "ns3/cognitive-channel-knowledge.h"
#include "ns3/cognitive-content-site.h"
#include "ns3/cognitive-energy-detector.h"
#include "ns3/cognitive-layout.h"
#include "ns3/cognitive-movement.h"
#include "ns3/cognitive-observation.h"
#include "ns3/cognitive-rayleigh-fading.h"
#include "ns3/cognitive-scheduler.h"
#include "ns3/cognitive-simulation.h"
#include "ns3/cognitive-uplink-setup.h"
#include "ns3/mobility-model.h"
#include "ns3/propagation-loss-model.h"

#include <optional>

namespace ns3::cognitive
{

/// The kinds of node in a cell. The order is part of their shadowing and fading streams.
enum class NodeKind
{
    PBS,
    CBS,
    PU,
    SU,
    IOT_TX,
    IOT_RX,
    SU_UPLINK
};

/// The definition of a slicing cell, for both levels. Any member may be changed before use. Copies
/// share the ns-3 models, and may be made on any thread.
struct SlicingSetup : ScenarioSetup
{
    CellParameters cell;
    Layout layout;
    ThreadSafePtr<PropagationLossModel> loss;
    ThreadSafePtr<RayleighBlockFading> fading; ///< Null for none.
    ThreadSafePtr<PrimaryActivity> activity;
    std::shared_ptr<const Movement> movement; ///< Null for none. Change it through SetMovement.
    Sensing sensing;                          ///< Change its time through SetSensingTime.
    CsiModel knowledge;
    PairSetup pairs;
    bool hasContent = true; ///< False if the pairs carry a script's traffic, and have no caches.
    UplinkSetup uplink;
    double targetBlockError = 0; ///< Of the outer-loop link adaptation; 0 for none.
    uint32_t cellCount = 1;      ///< The cells share the PBS and its PUs.
    uint32_t cellIndex = 0;
    bool isPlaced = false;                 ///< Whether `layout` is already the episode's.
    uint64_t layoutKey = 0;                ///< Seeds the positions of the further cells.
    std::optional<int64_t> activityStream; ///< Replaces `stream` for the PU activity.

    uint32_t queuePackets = 100;
    bool dropExpired = false;
    bool alignToSlots = false;
    /// Training scales the numbers of SUs and channels by a log-uniform factor from this minimum to
    /// sizeFactorRange times it.
    double minSizeFactor = 0.36;
    double sizeFactorRange = 9.3;

    PuChannelMap GetPuChannelMap() const
    {
        return {cell.band.channels, static_cast<uint32_t>(layout.pus.size())};
    }

    /// The layout of an episode: `layout`, or one with redrawn positions.
    Layout GetLayout(const Episode& episode) const;

    /// The setup of one of several cells. Their CBSs lie on a circle around the PBS, and each has
    /// users of its own in its sector.
    SlicingSetup CreateCell(uint32_t index, const Episode& episode) const;

    /// The nodes of all cells, in the order of the cells.
    Layout GetLayoutOfAllCells() const;

    /// For training: a copy with another number of SUs and, unless a trace fixes it, of channels.
    SlicingSetup CreateResized(const Episode& episode) const;

    /// Sets the trace, and the layout's positions to those at the start of the evaluation.
    void SetMovement(std::shared_ptr<const Movement> trace);

    /// Whether users move in an episode. They are stationary in redrawn layouts.
    bool Moves(const Episode& episode) const
    {
        return movement && episode.layout == 0;
    }

    /// Sets the positions at the start of a slot. `users` has the SUs and then the PUs.
    void Move(const std::vector<Ptr<MobilityModel>>& users,
              const Episode& episode,
              uint64_t slot) const;

    /// Whether any part is replayed from a file.
    bool HasTraces() const;

    /// Sets the sensing time in s, and the band's data fraction and block length.
    void SetSensingTime(double seconds);

    /// Per pair, the nearest PU that owns a channel, or NO_PARTNER.
    std::vector<uint32_t> FindPartners(const Episode& episode) const;

    LinkQueue::Config GetQueueConfig(const UserProfile& profile) const;
    /// The partner's queue always drops expired hits, so that they do not permit overlay.
    LinkQueue::Config GetPairQueueConfig(bool forPartner) const;

    int64_t GetTrafficStream(const Episode& episode, NodeKind kind, uint32_t index) const;

    /// Gives the scheduler of a cell its random stream, and starts its episode.
    void StartScheduler(CellScheduler& scheduler, const Episode& episode, uint32_t index) const;

    /// The PU activity of an episode, before its first slot.
    ActivityProcess StartActivity(const Episode& episode) const;

    /// Aggregates the RadioIdentity of a node in an episode's layout, unless the node has one.
    void AssignRadioIdentity(const Ptr<MobilityModel>& mobility,
                             const Episode& episode,
                             NodeKind kind,
                             uint32_t index) const;

  private:
    /// Distinguishes the secondary nodes of different cells.
    uint32_t GetGlobalIndex(NodeKind kind, uint32_t index) const;
};

} // namespace ns3::cognitive
