// SPDX-License-Identifier: GPL-2.0-only

// A stock point-to-point link with two Poisson flows, as input for `cognitive-rl report`:
//   ./run report --flowmon=link.xml --rate=1Mbps --headerBytes=2 --linkDelay=2ms

#include "ns3/applications-module.h"
#include "ns3/cognitive-poisson-application.h"
#include "ns3/core-module.h"
#include "ns3/flow-monitor-helper.h"
#include "ns3/internet-module.h"
#include "ns3/point-to-point-helper.h"

using namespace ns3;

int
main(int argc, char** argv)
{
    bool histograms = true;
    CommandLine commandLine;
    commandLine.AddValue("histograms", "Write FlowMonitor's histograms", histograms);
    commandLine.Parse(argc, argv);

    const NodeContainer nodes(2U);
    InternetStackHelper().Install(nodes);
    PointToPointHelper link;
    link.SetDeviceAttribute("DataRate", StringValue("1Mbps"));
    link.SetChannelAttribute("Delay", StringValue("2ms"));
    link.DisableFlowControl();
    const Ipv4Address receiver =
        Ipv4AddressHelper("10.0.0.0", "255.255.255.0").Assign(link.Install(nodes)).GetAddress(1);
    for (const uint16_t port : {5000, 5001})
    {
        nodes.Get(0)->AddApplication(CreateObjectWithAttributes<cognitive::PoissonApplication>(
            "Remote",
            AddressValue(InetSocketAddress(receiver, port)),
            "PacketsPerSecond",
            DoubleValue(75),
            "Size",
            StringValue("ns3::UniformRandomVariable[Min=100|Max=900]")));
        PacketSinkHelper("ns3::UdpSocketFactory", InetSocketAddress(receiver, port))
            .Install(nodes.Get(1));
    }

    FlowMonitorHelper monitor;
    monitor.InstallAll();
    Simulator::Stop(Seconds(1000));
    Simulator::Run();
    monitor.SerializeToXmlFile("link.xml", histograms, false);
    Simulator::Destroy();
}
