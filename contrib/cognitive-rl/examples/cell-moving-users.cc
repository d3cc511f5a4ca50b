// SPDX-License-Identifier: GPL-2.0-only

// The whole cell with SUs that drive about. Their shadowing changes as they go, and the scheduler
// learns of their gains late.

#include "ns3/cognitive-cell-scenario.h"
#include "ns3/cognitive-registry.h"
#include "ns3/cognitive-slicing-helper.h"
#include "ns3/core-module.h"
#include "ns3/mobility-module.h"

using namespace ns3;
using namespace ns3::cognitive;

int
main(int argc, char** argv)
{
    Config::SetDefault("ns3::cognitive::LogNormalShadowing::Decorrelation", DoubleValue(50));
    Config::SetDefault("ns3::cognitive::CellScenario::CsiDelaySlots", UintegerValue(5));
    CommandLine().Parse(argc, argv);

    const SlicingSetup setup = CreateObject<CellScenario>()->CreateSetup();
    const SlicingHelper helper(setup);
    const SlicingNodes nodes = helper.CreateNodes();
    const auto start = CreateObject<ListPositionAllocator>();
    for (const PlacedUser& su : setup.layout.sus)
    {
        start->Add(su.position);
    }
    MobilityHelper mobility;
    mobility.SetPositionAllocator(start);
    mobility.SetMobilityModel("ns3::RandomDirection2dMobilityModel",
                              "Bounds",
                              RectangleValue({0, 800, 0, 800}),
                              "Speed",
                              StringValue("ns3::ConstantRandomVariable[Constant=15]"));
    mobility.Install(nodes.sus);

    const SlicingNetwork cell =
        helper.Install(nodes, CreateScheduler("heuristic", CELL), Seconds(3));
    helper.InstallTraffic(cell);
    Simulator::Stop(Seconds(3));
    Simulator::Run();
    std::cout << "reward: " << cell.controller->GetMetrics().GetReward() << '\n';
    Simulator::Destroy();
}
