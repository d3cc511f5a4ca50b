// SPDX-License-Identifier: GPL-2.0-only

// Four sensors report to a station on the scheduled uplink, with a deadline of 20 ms.

#include "ns3/cognitive-radio-helper.h"
#include "ns3/core-module.h"
#include "ns3/internet-stack-helper.h"
#include "ns3/ipv4-address-helper.h"
#include "ns3/mobility-helper.h"
#include "ns3/on-off-helper.h"
#include "ns3/packet-sink-helper.h"

using namespace ns3;
using namespace ns3::cognitive;

int
main(int argc, char** argv)
{
    std::string pattern = "DDDU";
    CommandLine options;
    options.AddValue("tddPattern", "Direction of each slot", pattern);
    options.Parse(argc, argv);
    const NodeContainer station(1U);
    const NodeContainer sensors(4U);
    MobilityHelper mobility;
    mobility.SetPositionAllocator("ns3::GridPositionAllocator", "DeltaX", DoubleValue(100));
    mobility.Install({station, sensors});
    InternetStackHelper().Install({station, sensors});

    CognitiveRadioHelper radio;
    radio.SetAttribute("TddPattern", StringValue(pattern));
    const auto channel = radio.CreateChannel();
    channel->AddPropagationLossModel(CreateObject<LogDistancePropagationLossModel>());
    radio.SetChannel(channel);
    UserProfile qos = radio.GetQos(Role::URLLC);
    qos.deadlineS = 0.02;
    NetDeviceContainer cell = radio.InstallStations(station);
    cell.Add(radio.InstallTerminals(sensors, cell.Get(0), qos));
    radio.EnableAscii("uplink", cell.Get(0));

    const InetSocketAddress collector(
        Ipv4AddressHelper("10.1.0.0", "/24").Assign(cell).GetAddress(0),
        9);
    OnOffHelper source("ns3::UdpSocketFactory", collector);
    source.SetConstantRate(DataRate("30kbps"), 36);
    source.Install(sensors);
    PacketSinkHelper("ns3::UdpSocketFactory", collector).Install(station);

    Simulator::Stop(Seconds(2));
    Simulator::Run();
    const SlicingMetrics metrics = CognitiveRadioHelper::GetController(cell.Get(0))->GetMetrics();
    std::cout << "uplink bit/s: " << metrics.GetUplinkThroughputBps()
              << "\nmean delay in ms: " << 1e3 * metrics.GetPackets().delayS.GetMean()
              << "\non time: " << metrics.GetMeanQoe() << '\n';
    Simulator::Destroy();
}
