// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-network.h"
#include "ns3/cognitive-swipt-controller.h"
#include "ns3/cognitive-swipt-scenario.h"

namespace ns3::cognitive
{

/// The SWIPT link at the packet level.
struct SwiptNetwork
{
    Ptr<OfdmaChannel> channel;
    StationNetwork primary;      ///< 10.2.0.0/16
    StationNetwork iot;          ///< 10.1.0.0/16: the IoT receiver, and the PU's for overlay.
    NetDeviceContainer backhaul; ///< 10.3.0.0/30: the origin server, and the IoT receiver.
    NodeContainer nodes;
    SwiptParts parts;
    Ptr<SwiptController> controller;
};

/// Builds the link's four radios, its origin server and their applications. Call it before the
/// simulation starts.
/// @param episodes The scheduler runs the episodes with numbers in [firstEpisode, episodes).
SwiptNetwork InstallSwipt(SwiptSetup setup,
                          const Ptr<CellScheduler>& scheduler,
                          uint64_t episodes,
                          bool training = false,
                          uint64_t firstEpisode = 0);

} // namespace ns3::cognitive
