// SPDX-License-Identifier: GPL-2.0-only

// A scheduler of your own, with all the options and outputs of `cognitive-rl slicing`.

#include "ns3/cognitive-scheduler.h"
#include "ns3/cognitive-slicing-program.h"

using namespace ns3;
using namespace ns3::cognitive;

/// Gives the idle channels to the users that have data, with equal power.
class IdleOnlyScheduler : public CellScheduler
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid = TypeId("IdleOnlyScheduler")
                                .SetParent<CellScheduler>()
                                .AddConstructor<IdleOnlyScheduler>();
        return tid;
    }

    Decision Decide(const Observation& observation) override
    {
        Decision decision(observation);
        uint32_t channel = 0;
        for (uint32_t su = 0; su < observation.Users(); ++su)
        {
            while (channel < observation.Channels() && observation.busy[channel] != 0)
            {
                ++channel;
            }
            // Each asks for the whole budget, and the guard shares it out (C2).
            if (channel < observation.Channels() && observation.IsBacklogged(su))
            {
                decision.sus[su] = {static_cast<int32_t>(channel++), observation.cell.maxPowerW};
            }
        }
        return decision;
    }
};

NS_OBJECT_ENSURE_REGISTERED(IdleOnlyScheduler);

int
main(int argc, char** argv)
{
    return RunSlicingProgram(argc, argv, {"--scheduler=IdleOnlyScheduler"});
}
