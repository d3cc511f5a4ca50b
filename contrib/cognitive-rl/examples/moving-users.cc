// SPDX-License-Identifier: GPL-2.0-only

// Any MobilityModel works: one user drives away from the CBS, and its rate falls.

#include "ns3/cognitive-registry.h"
#include "ns3/cognitive-slicing-helper.h"
#include "ns3/command-line.h"
#include "ns3/constant-velocity-mobility-model.h"
#include "ns3/simulator.h"

using namespace ns3;
using namespace ns3::cognitive;

int
main(int argc, char** argv)
{
    CommandLine().Parse(argc, argv);
    const SlicingSetup setup = CreateObject<SlicingScenario>()->CreateSetup();
    const SlicingHelper helper(setup);
    const SlicingNodes nodes = helper.CreateNodes();

    const auto car = CreateObject<ConstantVelocityMobilityModel>();
    car->SetPosition(setup.layout.cbs);
    car->SetVelocity({30, 0, 0});
    nodes.sus.Get(0)->AggregateObject(car);

    const SlicingNetwork cell = helper.Install(nodes, CreateScheduler("round-robin"), Seconds(5));
    double rateSumBps = 0;
    for (int second = 1; second <= 5; ++second)
    {
        Simulator::Stop(Seconds(1));
        Simulator::Run();
        const double before = rateSumBps;
        rateSumBps = cell.controller->GetMetrics().sus[0].rateSumBps;
        std::cout << "up to " << 30 * second
                  << " m: " << (rateSumBps - before) * setup.cell.slotS / 1e3 << " kbit/s\n";
    }
    Simulator::Destroy();
}
