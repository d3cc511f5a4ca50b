// SPDX-License-Identifier: GPL-2.0-only

// The slicing cell as an ordinary ns-3 script, with PCAP and FlowMonitor.

#include "ns3/cognitive-capture.h"
#include "ns3/cognitive-registry.h"
#include "ns3/cognitive-slicing-helper.h"
#include "ns3/command-line.h"
#include "ns3/simulator.h"

using namespace ns3;
using namespace ns3::cognitive;

int
main(int argc, char** argv)
{
    std::string prefix;
    CommandLine commandLine;
    commandLine.AddValue("prefix", "Write PREFIX.pcap and PREFIX.xml", prefix);
    commandLine.Parse(argc, argv);

    const SlicingHelper helper(CreateObject<SlicingScenario>()->CreateSetup());
    const SlicingNetwork cell =
        helper.Install(helper.CreateNodes(), CreateScheduler("m-lwdf"), Seconds(2));
    helper.InstallTraffic(cell);

    FlowCapture flows(cell.secondary.GetNodes());
    std::optional<PcapCapture> pcap;
    if (!prefix.empty())
    {
        pcap.emplace(prefix + ".pcap", cell.secondary.terminals);
    }

    Simulator::Stop(Seconds(2));
    Simulator::Run();

    const SlicingMetrics metrics = cell.controller->GetMetrics();
    std::cout << metrics.GetPackets().delivered << " of " << metrics.GetPackets().sent
              << " packets delivered, QoE " << metrics.GetScore().qoe << '\n';
    if (pcap)
    {
        pcap->Close();
        flows.WriteXml(prefix + ".xml");
    }
    Simulator::Destroy();
}
