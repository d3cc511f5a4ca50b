// SPDX-License-Identifier: GPL-2.0-only

// A remote host sends TCP to two terminals, through global routing and 3GPP UMa loss. With --ipv6
// it uses IPv6, for which ns-3 has no global routing.

#include "ns3/bulk-send-helper.h"
#include "ns3/channel-condition-model.h"
#include "ns3/cognitive-radio-helper.h"
#include "ns3/core-module.h"
#include "ns3/internet-module.h"
#include "ns3/mobility-helper.h"
#include "ns3/packet-sink-helper.h"
#include "ns3/packet-sink.h"
#include "ns3/point-to-point-helper.h"
#include "ns3/three-gpp-propagation-loss-model.h"

using namespace ns3;
using namespace ns3::cognitive;

int
main(int argc, char** argv)
{
    bool ipv6 = false;
    CommandLine options;
    options.AddValue("ipv6", "Use IPv6", ipv6);
    options.Parse(argc, argv);
    const NodeContainer nodes(4U); // The host, the station and the terminals.
    MobilityHelper().Install(nodes);
    nodes.Get(1)->GetObject<MobilityModel>()->SetPosition({0, 0, 25});
    nodes.Get(2)->GetObject<MobilityModel>()->SetPosition({150, 0, 1.5});
    nodes.Get(3)->GetObject<MobilityModel>()->SetPosition({0, 300, 1.5});

    CognitiveRadioHelper radio;
    const auto channel = radio.CreateChannel();
    channel->AddPropagationLossModel(
        CreateObjectWithAttributes<ThreeGppUmaPropagationLossModel>("Frequency", DoubleValue(9e8)));
    radio.SetChannel(channel);
    NetDeviceContainer cell = radio.InstallStations(nodes.Get(1));
    cell.Add(radio.InstallTerminals({nodes.Get(2), nodes.Get(3)}, cell.Get(0)));
    PointToPointHelper link;
    link.SetDeviceAttribute("DataRate", StringValue("100Mbps"));
    link.SetChannelAttribute("Delay", StringValue("5ms"));
    const NetDeviceContainer backhaul = link.Install(nodes.Get(0), nodes.Get(1));
    InternetStackHelper().Install(nodes);
    CognitiveRadioHelper::CountDeadlinesFrom(nodes.Get(0));

    const auto users = Ipv4AddressHelper("10.1.0.0", "255.255.255.0").Assign(cell);
    Ipv4AddressHelper("10.2.0.0", "255.255.255.0").Assign(backhaul);
    Ipv4GlobalRoutingHelper::PopulateRoutingTables();
    auto users6 = Ipv6AddressHelper("2001:db8:1::", 64).Assign(cell);
    auto hosts6 = Ipv6AddressHelper("2001:db8:2::", 64).Assign(backhaul);
    users6.SetForwarding(0, true);
    users6.SetDefaultRouteInAllNodes(0);
    hosts6.SetForwarding(1, true);
    hosts6.SetDefaultRouteInAllNodes(1);

    ApplicationContainer sinks;
    for (const uint32_t user : {1, 2})
    {
        const Address address = ipv6 ? Address(Inet6SocketAddress(users6.GetAddress(user, 1), 80))
                                     : Address(InetSocketAddress(users.GetAddress(user), 80));
        BulkSendHelper("ns3::TcpSocketFactory", address).Install(nodes.Get(0)).Start(Seconds(2));
        sinks.Add(PacketSinkHelper("ns3::TcpSocketFactory", address).Install(nodes.Get(user + 1)));
    }
    Simulator::Stop(Seconds(5));
    Simulator::Run();
    for (const uint32_t i : {0, 1})
    {
        std::cout << "kB received: " << DynamicCast<PacketSink>(sinks.Get(i))->GetTotalRx() / 1000
                  << '\n';
    }
    Simulator::Destroy();
}
