// SPDX-License-Identifier: GPL-2.0-only

// Two cells share a channel and a primary network, each with its own scheduler. Together they keep
// the PU within its interference limit. --policy gives the second cell a saved policy of `cell`.

#include "ns3/cognitive-radio-helper.h"
#include "ns3/core-module.h"
#include "ns3/internet-stack-helper.h"
#include "ns3/ipv4-address-helper.h"
#include "ns3/mobility-helper.h"
#include "ns3/on-off-helper.h"
#include "ns3/packet-sink-helper.h"

using namespace ns3;
using namespace ns3::cognitive;

Ptr<Node>
CreateNodeAt(double x, double y)
{
    const auto node = CreateObject<Node>();
    MobilityHelper().Install(node);
    node->GetObject<MobilityModel>()->SetPosition({x, y, 0});
    InternetStackHelper().Install(node);
    return node;
}

int
main(int argc, char** argv)
{
    std::string policy;
    CommandLine options;
    options.AddValue("policy", "Policy file for the second cell", policy);
    options.Parse(argc, argv);

    CognitiveRadioHelper radio;
    const auto channel = radio.CreateChannel();
    channel->AddPropagationLossModel(CreateObject<LogDistancePropagationLossModel>());
    radio.SetChannel(channel);
    const NetDeviceContainer pbs = radio.InstallPrimaryStations(CreateNodeAt(0, 300));
    radio.InstallPrimaryUsers(CreateNodeAt(0, 350), pbs.Get(0));

    NetDeviceContainer stations;
    Ipv4AddressHelper addresses("10.1.0.0", "/24");
    for (const double x : {-300, 300})
    {
        NetDeviceContainer cell = radio.InstallStations(CreateNodeAt(x, 0));
        cell.Add(radio.InstallTerminals(CreateNodeAt(x, -60), cell.Get(0)));
        const InetSocketAddress user(addresses.Assign(cell).GetAddress(1), 9);
        addresses.NewNetwork();
        OnOffHelper source("ns3::UdpSocketFactory", user);
        source.SetConstantRate(DataRate("200kbps"));
        source.Install(cell.Get(0)->GetNode());
        PacketSinkHelper("ns3::UdpSocketFactory", user).Install(cell.Get(1)->GetNode());
        stations.Add(cell.Get(0));
        policy.empty() ? radio.SetScheduler("m-lwdf")
                       : radio.SetScheduler(LoadPolicy(policy, CELL));
    }
    CognitiveRadioHelper::AssignStreams({pbs, stations}, 0);
    radio.EnablePcap("two-cells", stations);

    Simulator::Stop(Seconds(2));
    Simulator::Run();
    for (const uint32_t i : {0, 1})
    {
        const SlicingMetrics metrics =
            CognitiveRadioHelper::GetController(stations.Get(i))->GetMetrics();
        std::cout << "packets delivered: " << metrics.GetPackets().delivered
                  << ", max INR at the PU in dB: " << metrics.GetMaxInrDb() << '\n';
    }
    Simulator::Destroy();
}
