// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-agent-policy.h"

namespace ns3::cognitive
{

NS_OBJECT_ENSURE_REGISTERED(DecentralizedScheduler);

TypeId
DecentralizedScheduler::GetTypeId()
{
    static TypeId tid = MakeTypeId<DecentralizedScheduler, CellScheduler>("DecentralizedScheduler");
    return tid;
}

void
DecentralizedScheduler::StartEpisode()
{
    m_agents.clear();
}

Decision
DecentralizedScheduler::Decide(const Observation& observation)
{
    const AgentRows rows(observation);
    const AgentShape& shape = rows.GetShape();
    m_agents.resize(shape.agentCount);
    Decision decision(observation);
    decision.actions.resize(size_t{shape.agentCount} * shape.actionSize);
    for (uint32_t index = 0; index < shape.agentCount; ++index)
    {
        Agent& agent = m_agents[index];
        if (!rows.IsPresent(index))
        {
            agent.policy.reset();
            continue;
        }
        if (!agent.policy)
        {
            agent.context = {index,
                             observation.Channels(),
                             GetRandom().For(index, observation.slot)};
            agent.policy = CreatePolicy(agent.context);
        }
        agent.policy->Act(
            rows.GetRow(index),
            std::span(decision.actions).subspan(size_t{index} * shape.actionSize, shape.actionSize),
            agent.context);
    }
    return decision;
}

void
DecentralizedScheduler::Feedback(const Observation& /*observation*/, const Outcome& outcome)
{
    const std::span<const float> rewards = GetAgentRewards(outcome);
    for (size_t index = 0; index < m_agents.size(); ++index)
    {
        if (m_agents[index].policy)
        {
            m_agents[index].policy->ObserveReward(rewards[index]);
        }
    }
}

} // namespace ns3::cognitive
