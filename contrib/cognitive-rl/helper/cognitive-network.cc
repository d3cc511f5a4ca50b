// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-network.h"

#include "ns3/arp-cache.h"
#include "ns3/internet-stack-helper.h"
#include "ns3/ipv4-address-helper.h"
#include "ns3/ipv4-interface.h"
#include "ns3/ipv4-l3-protocol.h"
#include "ns3/ipv4-static-routing-helper.h"

namespace ns3::cognitive
{

namespace
{

void
FillArpEntry(const Ptr<NetDevice>& owner, Ipv4Address address, const Ptr<NetDevice>& neighbor)
{
    // NeighborCacheHelper would fill every pair, and crashes on a foreign device without IP.
    const auto ipv4 = owner->GetNode()->GetObject<Ipv4L3Protocol>();
    ArpCache::Entry* entry =
        ipv4->GetInterface(ipv4->GetInterfaceForDevice(owner))->GetArpCache()->Add(address);
    entry->SetMacAddress(neighbor->GetAddress());
    entry->MarkPermanent();
}

} // namespace

void
EnsureIpStack(const Ptr<Node>& node, bool withIpv6)
{
    if (!node->GetObject<Ipv4>())
    {
        InternetStackHelper stack;
        stack.SetIpv6StackInstall(withIpv6);
        stack.Install(node);
    }
}

Ptr<NetDevice>
InstallTerminal(const Ptr<Node>& node,
                const Ptr<StationNetDevice>& station,
                const LinkQueue::Config& queue)
{
    const auto terminal = CreateObject<TerminalNetDevice>();
    terminal->Install(node, station->GetPhy()->GetChannel());
    station->Attach(terminal, queue);
    return terminal;
}

StationNetwork
StationNetwork::Install(const Ptr<OfdmaChannel>& channel,
                        const Ptr<Node>& stationNode,
                        const NodeContainer& userNodes,
                        const std::vector<LinkQueue::Config>& queues,
                        Ipv4Address subnet,
                        Ipv4Mask mask)
{
    const auto station = CreateObject<StationNetDevice>();
    station->Install(stationNode, channel);
    NetDeviceContainer terminals;
    for (uint32_t user = 0; user < userNodes.GetN(); ++user)
    {
        terminals.Add(InstallTerminal(userNodes.Get(user), station, queues.at(user)));
    }
    return Connect(station, terminals, subnet, mask, false);
}

StationNetwork
StationNetwork::Connect(const Ptr<NetDevice>& station,
                        const NetDeviceContainer& terminals,
                        Ipv4Address subnet,
                        Ipv4Mask mask,
                        bool withIpv6)
{
    StationNetwork network{station->GetNode(),
                           {},
                           DynamicCast<StationNetDevice>(station),
                           terminals,
                           {},
                           {}};
    Ipv4AddressHelper addresses(subnet, mask);
    EnsureIpStack(network.stationNode, withIpv6);
    network.stationAddress = addresses.Assign(NetDeviceContainer(station)).GetAddress(0);
    for (uint32_t user = 0; user < terminals.GetN(); ++user)
    {
        const Ptr<NetDevice> terminal = terminals.Get(user);
        network.userNodes.Add(terminal->GetNode());
        EnsureIpStack(terminal->GetNode(), withIpv6);
        network.userAddresses.Add(addresses.Assign(NetDeviceContainer(terminal)));
        const auto [ipv4, interface] = network.userAddresses.Get(user);
        if (const auto routing = Ipv4StaticRoutingHelper().GetStaticRouting(ipv4))
        {
            routing->SetDefaultRoute(network.stationAddress, interface);
        }
        FillArpEntry(network.station, network.userAddresses.GetAddress(user), terminal);
        FillArpEntry(terminal, network.stationAddress, network.station);
    }
    return network;
}

} // namespace ns3::cognitive
