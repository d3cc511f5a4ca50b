// SPDX-License-Identifier: GPL-2.0-only

// The queueing formulas beside the measured delays, for any scenario on our devices.

#include "ns3/cognitive-queue-probe.h"
#include "ns3/cognitive-registry.h"
#include "ns3/cognitive-slicing-helper.h"
#include "ns3/command-line.h"
#include "ns3/simulator.h"

using namespace ns3;
using namespace ns3::cognitive;

int
main(int argc, char** argv)
{
    CommandLine().Parse(argc, argv);
    const SlicingHelper helper(CreateObject<SlicingScenario>()->CreateSetup());
    const SlicingNetwork cell =
        helper.Install(helper.CreateNodes(), CreateScheduler("round-robin"), Seconds(60));
    helper.InstallTraffic(cell);
    QueueProbe probe(cell.secondary.station);

    Simulator::Stop(Seconds(60));
    Simulator::Run();
    TabulateComparisons(probe.CompareAll()).Print(std::cout);
    Simulator::Destroy();
}
