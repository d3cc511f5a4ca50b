// SPDX-License-Identifier: GPL-2.0-only

// The whole cell as an ordinary ns-3 script: slices, harvesting and caches on one spectrum.

#include "ns3/cognitive-cell-scenario.h"
#include "ns3/cognitive-registry.h"
#include "ns3/cognitive-slicing-helper.h"
#include "ns3/core-module.h"

using namespace ns3;
using namespace ns3::cognitive;

int
main(int argc, char** argv)
{
    double seconds = 5;
    std::string policy;
    CommandLine commandLine;
    commandLine.AddValue("seconds", "How long to simulate", seconds);
    commandLine.AddValue("policy",
                         "A policy.pt of the cell command, in place of the heuristic",
                         policy);
    commandLine.Parse(argc, argv);

    const SlicingHelper helper(CreateObject<CellScenario>()->CreateSetup());
    const Ptr<CellScheduler> scheduler = policy.empty()
                                             ? CreateScheduler("heuristic", CELL)
                                             : Ptr<CellScheduler>(LoadPolicy(policy, CELL));
    const SlicingNetwork cell = helper.Install(helper.CreateNodes(), scheduler, Seconds(seconds));
    helper.InstallTraffic(cell);

    Simulator::Stop(Seconds(seconds));
    Simulator::Run();

    // Lines of this form are what `sweep --program` gathers.
    const SlicingMetrics metrics = cell.controller->GetMetrics();
    std::cout << "reward: " << metrics.GetReward() << '\n'
              << "urllc_miss_share: " << metrics.GetUrllcMissShare() << '\n'
              << "iot_served_share: " << metrics.GetIotServedShare() << '\n'
              << "pu_rate_loss: " << metrics.GetPuRateLoss() << '\n';
    Simulator::Destroy();
}
