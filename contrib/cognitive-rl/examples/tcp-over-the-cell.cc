// SPDX-License-Identifier: GPL-2.0-only

// Stock applications run over the link: a TCP download to one secondary user.

#include "ns3/bulk-send-helper.h"
#include "ns3/cognitive-registry.h"
#include "ns3/cognitive-slicing-helper.h"
#include "ns3/command-line.h"
#include "ns3/inet-socket-address.h"
#include "ns3/packet-sink-helper.h"
#include "ns3/packet-sink.h"
#include "ns3/simulator.h"

using namespace ns3;
using namespace ns3::cognitive;

int
main(int argc, char** argv)
{
    CommandLine().Parse(argc, argv);
    const Time duration = Seconds(5);
    const SlicingHelper helper(CreateObject<SlicingScenario>()->CreateSetup());
    const StationNetwork cell =
        helper.Install(helper.CreateNodes(), CreateScheduler("proportional-fair"), duration)
            .secondary;

    const InetSocketAddress user(cell.userAddresses.GetAddress(0), 8080);
    BulkSendHelper("ns3::TcpSocketFactory", user).Install(cell.stationNode);
    const ApplicationContainer sink =
        PacketSinkHelper("ns3::TcpSocketFactory", user).Install(cell.userNodes.Get(0));

    Simulator::Stop(duration);
    Simulator::Run();
    const auto bytes = static_cast<double>(DynamicCast<PacketSink>(sink.Get(0))->GetTotalRx());
    std::cout << "TCP goodput: " << 8 * bytes / duration.GetSeconds() / 1e6 << " Mbit/s\n";
    Simulator::Destroy();
}
