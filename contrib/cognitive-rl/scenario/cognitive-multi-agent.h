// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-outcome.h"

#include <span>
#include <vector>

namespace ns3::cognitive
{

/// The dimensions of a multi-agent scenario. They are constant during an episode.
struct AgentShape
{
    uint32_t agentCount = 0; ///< Absent agents included.
    uint32_t rowSize = 0;    ///< Entries of one agent's local observation.
    uint32_t actionSize = 0; ///< Entries of one agent's action.
    uint32_t stateSize = 0;  ///< Entries of the global state, which no acting agent may read.

    /// Sizes `observation.values` for this shape, with zeros and with all agents present.
    void Allocate(Observation& observation) const;

    /// @throws Error if `observation` does not come from Allocate.
    static AgentShape Read(const Observation& observation);

    /// Entries of Observation::values before the presence flags.
    static constexpr size_t HEADER_SIZE = 4;
};

/**
 * A view of Observation::values as one row per agent.
 *
 * The vector holds the shape, one presence flag per agent, the rows and the global state, so a copy
 * of the Observation is complete. Use AgentRows to read, and MutableAgentRows in a Simulation.
 */
template <typename Value, typename ObservationType>
class BasicAgentRows
{
  public:
    explicit BasicAgentRows(ObservationType& observation)
        : m_shape(AgentShape::Read(observation)),
          m_flags(observation.values.data() + AgentShape::HEADER_SIZE)
    {
    }

    const AgentShape& GetShape() const
    {
        return m_shape;
    }

    /// An absent agent does not act in this slot, and its reward is 0.
    bool IsPresent(uint32_t agent) const
    {
        return m_flags[agent] != 0;
    }

    void SetPresent(uint32_t agent, bool isPresent) const
    {
        m_flags[agent] = isPresent ? 1 : 0;
    }

    /// @return All that `agent` observes.
    std::span<Value> GetRow(uint32_t agent) const
    {
        return {m_flags + m_shape.agentCount + size_t{agent} * m_shape.rowSize, m_shape.rowSize};
    }

    /// @return The global state, for centralized references and for training.
    std::span<Value> GetState() const
    {
        return {GetRow(m_shape.agentCount).data(), m_shape.stateSize};
    }

  private:
    AgentShape m_shape;
    Value* m_flags;
};

using AgentRows = BasicAgentRows<const float, const Observation>;
using MutableAgentRows = BasicAgentRows<float, Observation>;

/**
 * In a multi-agent scenario Decision::actions holds AgentShape::actionSize entries per agent,
 * absent ones included: an index for a discrete component, and a value in [0, 1] for a continuous
 * one.
 *
 * @throws Error if `decision` has another number of entries.
 */
void CheckAgentActions(const Decision& decision, const AgentShape& shape);

/// @return The index that a discrete action component holds; -1 unless it is in [0, choiceCount).
inline int32_t
ToChoiceIndex(float action, uint32_t choiceCount)
{
    return action >= 0 && action < static_cast<float>(choiceCount) ? static_cast<int32_t>(action)
                                                                   : -1;
}

/// What Simulation::Step returns in every multi-agent scenario. Outcome::reward is the team's.
struct AgentOutcome : Outcome
{
    std::vector<float> rewards; ///< Per agent.
};

/// @param outcome The result of a multi-agent scenario's Step itself; a copied Outcome is sliced.
inline std::span<const float>
GetAgentRewards(const Outcome& outcome)
{
    return static_cast<const AgentOutcome&>(outcome).rewards;
}

} // namespace ns3::cognitive
