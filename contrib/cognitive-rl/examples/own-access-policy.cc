// SPDX-License-Identifier: GPL-2.0-only

// A per-node policy of your own, with all the options and outputs of `cognitive-rl access`.

#include "ns3/cognitive-access-observation.h"
#include "ns3/cognitive-agent-policy.h"
#include "ns3/cognitive-program.h"

using namespace ns3::cognitive;

/// Keeps its channel while it is acknowledged. After a busy slot it moves to the next channel, and
/// after a collision to a random one. Each pair has its own instance.
class StayOrHopPolicy : public AgentPolicy
{
  public:
    void Act(std::span<const float> row, std::span<float> action, AgentContext& agent) override
    {
        const AccessResult last = AccessRow(row).GetResult();
        if (last.channel == NO_CHANNEL || (last.sensedIdle && !last.acknowledged))
        {
            m_channel = agent.random.UniformInteger(agent.channelCount);
        }
        else if (!last.sensedIdle)
        {
            m_channel = (m_channel + 1) % agent.channelCount;
        }
        action[0] = static_cast<float>(m_channel);
    }

  private:
    uint32_t m_channel = 0;
};

const AgentPolicyName<StayOrHopPolicy> POLICY_NAME("access", "stay-or-hop");

int
main(int argc, char** argv)
{
    return RunProgram(argc, argv, "access", {"--scheduler=stay-or-hop"});
}
