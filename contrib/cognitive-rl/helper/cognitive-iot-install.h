// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-conversion.h"
#include "ns3/cognitive-network.h"
#include "ns3/cognitive-pair-driver.h"

namespace ns3::cognitive
{

// Installation steps common to the SWIPT link and the cell's IoT pairs.

/// Installs a battery, a radio energy model and a harvester.
/// @param channel The channel whose RF power the node harvests; null for ambient power.
EnergyParts InstallEnergy(const Ptr<Node>& node,
                          double capacityJ,
                          double initialJ,
                          const Conversion& conversion,
                          const Ptr<OfdmaChannel>& channel);

/// Point-to-point links from an origin server, each with a drop-tail queue.
struct Backhaul
{
    Ptr<Node> origin;
    double rateBps;
    double delayS;
    uint32_t queuePackets;
    Ipv4Address subnet = "10.3.0.0"; ///< A /16.
    NetDeviceContainer devices{};    ///< Each link's two ends, the origin's first.

    /// Adds a link within the subnet, and returns the origin's address on it.
    Ipv4Address Connect(const Ptr<Node>& node);
};

/// Installs a ContentClient for the server at this address.
Ptr<ContentClient> InstallClient(const Ptr<Node>& node, Ipv4Address server);

} // namespace ns3::cognitive
