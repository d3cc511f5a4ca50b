// SPDX-License-Identifier: GPL-2.0-only

// A learner in a script: train it quickly at the slot level, then let it run your packets.

#include "ns3/cognitive-registry.h"
#include "ns3/cognitive-slicing-helper.h"
#include "ns3/cognitive-slicing-runs.h"
#include "ns3/command-line.h"
#include "ns3/simulator.h"

using namespace ns3;
using namespace ns3::cognitive;

int
main(int argc, char** argv)
{
    CommandLine().Parse(argc, argv);
    const SlicingSetup setup = CreateObject<SlicingScenario>()->CreateSetup();
    const auto learner = DynamicCast<LearningScheduler>(CreateScheduler("learned"));
    TrainOnSlots(setup, learner, 50000, Scoring::QUEUES);

    const SlicingHelper helper(setup);
    const SlicingNetwork cell = helper.Install(helper.CreateNodes(), learner, Seconds(5));
    helper.InstallTraffic(cell);
    Simulator::Stop(Seconds(5));
    Simulator::Run();
    std::cout << "QoE " << cell.controller->GetMetrics().GetScore().qoe << '\n';
    Simulator::Destroy();
}
