// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-station-device.h"
#include "ns3/ipv4-interface-container.h"
#include "ns3/net-device-container.h"
#include "ns3/node-container.h"

namespace ns3::cognitive
{

/// Installs IPv4, and optionally IPv6, on a node that has no IP stack.
void EnsureIpStack(const Ptr<Node>& node, bool withIpv6 = false);

/// Installs a terminal on the station's channel, and attaches it.
Ptr<NetDevice> InstallTerminal(const Ptr<Node>& node,
                               const Ptr<StationNetDevice>& station,
                               const LinkQueue::Config& queue);

/// A station and its terminals, with IPv4: the primary network or the secondary one.
struct StationNetwork
{
    Ptr<Node> stationNode;
    NodeContainer userNodes;
    Ptr<StationNetDevice> station;
    NetDeviceContainer terminals;
    Ipv4Address stationAddress;
    Ipv4InterfaceContainer userAddresses;

    /**
     * Installs a device and, if missing, an IP stack on each node. The station is the users'
     * default route, and the ARP entries between them are static.
     * @param queues One downlink queue configuration per user.
     */
    static StationNetwork Install(const Ptr<OfdmaChannel>& channel,
                                  const Ptr<Node>& stationNode,
                                  const NodeContainer& userNodes,
                                  const std::vector<LinkQueue::Config>& queues,
                                  Ipv4Address subnet,
                                  Ipv4Mask mask = "255.255.0.0");

    /// The IP part of Install, for devices that are attached already.
    static StationNetwork Connect(const Ptr<NetDevice>& station,
                                  const NetDeviceContainer& terminals,
                                  Ipv4Address subnet,
                                  Ipv4Mask mask,
                                  bool withIpv6);

    NodeContainer GetNodes() const
    {
        return {NodeContainer(stationNode), userNodes};
    }
};

} // namespace ns3::cognitive
