// SPDX-License-Identifier: GPL-2.0-only

// `learned` with a reward of your own. Compare its "PU rate loss" with that of
// `cognitive-rl slicing --level=slot`.

#include "ns3/cognitive-reward.h"
#include "ns3/cognitive-slicing-program.h"

using namespace ns3;
using namespace ns3::cognitive;

/// The objective, less a fee for each grant on a busy channel.
class PoliteReward : public ObjectiveReward
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid =
            TypeId("PoliteReward").SetParent<ObjectiveReward>().AddConstructor<PoliteReward>();
        return tid;
    }

    double Evaluate(const Observation& observation, const Outcome& outcome) const override
    {
        double reward = ObjectiveReward::Evaluate(observation, outcome);
        for (const SuOutcome& su : outcome.sus)
        {
            if (su.channel != NO_CHANNEL && observation.busy[su.channel] != 0)
            {
                reward -= 0.25;
            }
        }
        return reward;
    }
};

NS_OBJECT_ENSURE_REGISTERED(PoliteReward);

int
main(int argc, char** argv)
{
    return RunSlicingProgram(
        argc,
        argv,
        {"--level=slot", "--ns3::cognitive::PolicyGradientScheduler::Reward=PoliteReward"});
}
