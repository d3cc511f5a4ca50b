// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-multi-agent.h"
#include "ns3/cognitive-registry.h"
#include "ns3/cognitive-scheduler.h"

#include <memory>

namespace ns3::cognitive
{

/// What an agent knows besides its observation row.
struct AgentContext
{
    uint32_t index = 0;
    uint32_t channelCount = 0;
    Random random{0}; ///< The agent's own stream. Draw from it to keep runs repeatable.
};

/// One agent's policy. Each agent has its own instance, from the slot in which it joins until it
/// leaves or the episode ends.
class AgentPolicy
{
  public:
    virtual ~AgentPolicy() = default;

    /// @param row The agent's local observation.
    /// @param action Receives the action; initially zeros. See CheckAgentActions for its units.
    virtual void Act(std::span<const float> row, std::span<float> action, AgentContext& agent) = 0;

    /// Called at the end of each slot with the agent's own reward.
    virtual void ObserveReward(float /*reward*/)
    {
    }
};

/// Runs one AgentPolicy per agent. Derive from it for a policy with attributes; otherwise
/// AgentPolicyName suffices.
class DecentralizedScheduler : public CellScheduler
{
  public:
    static TypeId GetTypeId();

    Decision Decide(const Observation& observation) final;
    void Feedback(const Observation& observation, const Outcome& outcome) final;
    void StartEpisode() override;

  private:
    virtual std::unique_ptr<AgentPolicy> CreatePolicy(const AgentContext& agent) const = 0;

    struct Agent
    {
        std::unique_ptr<AgentPolicy> policy; ///< Null while the agent is absent.
        AgentContext context;
    };

    std::vector<Agent> m_agents;
};

/// Registers an AgentPolicy class as a scenario's --scheduler=`name`. Define one per class, at
/// namespace scope. Policy is constructed from the AgentContext if it can be.
template <typename Policy>
class AgentPolicyName
{
  public:
    AgentPolicyName(const std::string& scenario, const std::string& name)
    {
        GetTypeName() = "AgentPolicy<" + scenario + "," + name + ">";
        const SchedulerName registration(scenario, name, Scheduler::GetTypeId());
    }

  private:
    static std::string& GetTypeName()
    {
        static std::string name;
        return name;
    }

    class Scheduler : public DecentralizedScheduler
    {
      public:
        static TypeId GetTypeId()
        {
            static TypeId tid = MakeTypeId<Scheduler, DecentralizedScheduler>(GetTypeName());
            return tid;
        }

      private:
        std::unique_ptr<AgentPolicy> CreatePolicy(const AgentContext& agent) const override
        {
            if constexpr (std::is_constructible_v<Policy, const AgentContext&>)
            {
                return std::make_unique<Policy>(agent);
            }
            else
            {
                return std::make_unique<Policy>();
            }
        }
    };
};

} // namespace ns3::cognitive
