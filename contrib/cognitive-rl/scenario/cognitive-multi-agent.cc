// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-multi-agent.h"

#include "ns3/cognitive-error.h"

#include <algorithm>

namespace ns3::cognitive
{

namespace
{

size_t
CountAgentValues(const AgentShape& shape)
{
    return AgentShape::HEADER_SIZE + size_t{shape.agentCount} * (1 + shape.rowSize) +
           shape.stateSize;
}

/// The largest integer up to which a float is exact.
constexpr float MAX_AGENT_DIMENSION = 0x1p24F;

} // namespace

void
AgentShape::Allocate(Observation& observation) const
{
    if (std::max({agentCount, rowSize, actionSize, stateSize}) > uint32_t{1} << 24)
    {
        throw Error("an AgentShape's dimensions must be at most {}", MAX_AGENT_DIMENSION);
    }
    observation.values = {static_cast<float>(agentCount),
                          static_cast<float>(rowSize),
                          static_cast<float>(actionSize),
                          static_cast<float>(stateSize)};
    observation.values.resize(HEADER_SIZE + agentCount, 1);
    observation.values.resize(CountAgentValues(*this), 0);
}

AgentShape
AgentShape::Read(const Observation& observation)
{
    const std::vector<float>& values = observation.values;
    const auto readDimension = [&](size_t index) {
        return values[index] >= 0 && values[index] <= MAX_AGENT_DIMENSION
                   ? static_cast<uint32_t>(values[index])
                   : 0;
    };
    if (values.size() > HEADER_SIZE)
    {
        const AgentShape shape{readDimension(0),
                               readDimension(1),
                               readDimension(2),
                               readDimension(3)};
        if (values.size() == CountAgentValues(shape))
        {
            return shape;
        }
    }
    throw Error("the observation is not that of a multi-agent scenario");
}

void
CheckAgentActions(const Decision& decision, const AgentShape& shape)
{
    if (decision.actions.size() != size_t{shape.agentCount} * shape.actionSize)
    {
        throw Error("Decision::actions has {} entries; expected {} for each of {} agents",
                    decision.actions.size(),
                    shape.actionSize,
                    shape.agentCount);
    }
}

} // namespace ns3::cognitive
