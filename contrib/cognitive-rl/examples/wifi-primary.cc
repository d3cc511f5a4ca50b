// SPDX-License-Identifier: GPL-2.0-only

// Wi-Fi is the primary user, with bursts of 10 ms. A saturated cell 10 m away uses the gaps.

#include "ns3/applications-module.h"
#include "ns3/cognitive-radio-helper.h"
#include "ns3/core-module.h"
#include "ns3/internet-stack-helper.h"
#include "ns3/ipv4-address-helper.h"
#include "ns3/mobility-helper.h"
#include "ns3/spectrum-wifi-helper.h"

using namespace ns3;
using namespace ns3::cognitive;

/// Sends UDP from the first device to the second.
Ptr<PacketSink>
InstallFlow(const NetDeviceContainer& ends, const char* subnet, const char* rate, double offS)
{
    const InetSocketAddress to(Ipv4AddressHelper(subnet, "/24").Assign(ends).GetAddress(1), 9);
    OnOffHelper source("ns3::UdpSocketFactory", to);
    source.SetConstantRate(DataRate(rate), 1000);
    source.SetAttribute("OnTime", StringValue("ns3::ConstantRandomVariable[Constant=0.01]"));
    source.SetAttribute("OffTime",
                        StringValue(std::format("ns3::ConstantRandomVariable[Constant={}]", offS)));
    source.Install(ends.Get(0)->GetNode());
    return DynamicCast<PacketSink>(
        PacketSinkHelper("ns3::UdpSocketFactory", to).Install(ends.Get(1)->GetNode()).Get(0));
}

int
main(int argc, char** argv)
{
    bool hasCell = true;
    CommandLine options;
    options.AddValue("cell", "Let the cell transmit", hasCell);
    options.Parse(argc, argv);
    const NodeContainer nodes(4U); // The CBS, its terminal, and two Wi-Fi nodes.
    MobilityHelper mobility;
    mobility.SetPositionAllocator("ns3::GridPositionAllocator",
                                  "DeltaX",
                                  DoubleValue(10),
                                  "DeltaY",
                                  DoubleValue(10),
                                  "GridWidth",
                                  UintegerValue(2));
    mobility.Install(nodes);
    InternetStackHelper().Install(nodes);

    CognitiveRadioHelper radio;
    radio.SetAttribute("LowestHz", DoubleValue(5.181e9)); // Within Wi-Fi's channel 36.
    const auto channel = radio.CreateChannel();
    channel->AddPropagationLossModel(CreateObject<LogDistancePropagationLossModel>());
    radio.SetChannel(channel);
    NetDeviceContainer cell = radio.InstallStations(nodes.Get(0));
    cell.Add(radio.InstallTerminals(nodes.Get(1), cell.Get(0)));
    const auto secondary = InstallFlow(cell, "10.1.0.0", hasCell ? "1Mbps" : "1bps", 0);

    SpectrumWifiPhyHelper phy;
    phy.SetChannel(channel);
    WifiHelper wifi;
    wifi.SetStandard(WIFI_STANDARD_80211a);
    wifi.SetRemoteStationManager("ns3::ConstantRateWifiManager",
                                 "DataMode",
                                 StringValue("OfdmRate24Mbps"));
    const auto primary =
        InstallFlow(wifi.Install(phy, WifiMacHelper(), {nodes.Get(2), nodes.Get(3)}),
                    "10.2.0.0",
                    "16Mbps",
                    0.0403);

    Simulator::Stop(Seconds(3));
    Simulator::Run();
    const SlicingMetrics metrics = CognitiveRadioHelper::GetController(cell.Get(0))->GetMetrics();
    std::cout << "Wi-Fi kB: " << primary->GetTotalRx() / 1000
              << "\ncell kB: " << secondary->GetTotalRx() / 1000
              << "\nslots with Wi-Fi over its limit: " << metrics.GetOverLimitShare() << '\n';
    Simulator::Destroy();
}
