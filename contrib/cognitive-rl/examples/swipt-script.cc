// SPDX-License-Identifier: GPL-2.0-only

// The SWIPT link as an ns-3 script: one episode under the optimal policy, slot by slot.

#include "ns3/cognitive-registry.h"
#include "ns3/cognitive-swipt-helper.h"
#include "ns3/command-line.h"
#include "ns3/simulator.h"

using namespace ns3;
using namespace ns3::cognitive;

void
PrintSlot(const Observation& observation, const Outcome& outcome)
{
    const IotOutcome& iot = outcome.iot[0];
    std::cout << "slot " << observation.slot << (observation.busy[0] != 0 ? " (busy)" : "")
              << ": rho " << iot.rho << ", " << iot.powerW << " W, " << iot.batteryJ << " J left\n";
}

int
main(int argc, char** argv)
{
    CommandLine().Parse(argc, argv);
    const SwiptSetup setup = CreateObject<SwiptScenario>()->CreateSetup();
    const SwiptNetwork link = InstallSwipt(setup, CreateScheduler("solver", SWIPT), 1);
    link.controller->TraceConnectWithoutContext("Slot", MakeCallback(&PrintSlot));

    Simulator::Stop(Seconds(setup.node.episodeSlots * setup.cell.slotS));
    Simulator::Run();

    const SwiptMetrics metrics = link.controller->GetMetrics();
    std::cout << "reward " << metrics.totals.Reward() << ", mean latency of a hit "
              << metrics.packets->hits.latencyS.GetMean() << " s\n";
    Simulator::Destroy();
}
