// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-agent-codec.h"

#include "ns3/cognitive-error.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>

namespace ns3::cognitive
{

AgentCodec::AgentCodec(SpacesFactory createSpaces)
    : m_createSpaces(std::move(createSpaces))
{
}

const AgentSpaces&
AgentCodec::GetSpaces(const Observation& observation) const
{
    if (m_spaces.actions.empty())
    {
        m_spaces = m_createSpaces(observation);
    }
    const AgentShape shape = AgentShape::Read(observation);
    if (m_spaces.features.size() != shape.rowSize || m_spaces.actions.size() != shape.actionSize)
    {
        throw Error("AgentSpaces has {} features and {} actions, but the AgentShape has {} and {}",
                    m_spaces.features.size(),
                    m_spaces.actions.size(),
                    shape.rowSize,
                    shape.actionSize);
    }
    return m_spaces;
}

std::unique_ptr<VectorCodec>
AgentCodec::Clone() const
{
    return std::make_unique<AgentCodec>(*this);
}

std::vector<std::string>
AgentCodec::GetObservationNames(const Observation& observation) const
{
    std::vector<std::string> names;
    for (uint32_t agent = 0; agent < AgentShape::Read(observation).agentCount; ++agent)
    {
        names.push_back(std::format("agent{}_present", agent));
        for (const AgentSpaces::Feature& feature : GetSpaces(observation).features)
        {
            names.push_back(std::format("agent{}_{}", agent, feature.name));
        }
    }
    return names;
}

std::vector<std::string>
AgentCodec::GetActionNames(const Observation& observation) const
{
    std::vector<std::string> names;
    for (uint32_t agent = 0; agent < AgentShape::Read(observation).agentCount; ++agent)
    {
        for (const AgentSpaces::Action& action : GetSpaces(observation).actions)
        {
            names.push_back(std::format("agent{}_{}", agent, action.name));
        }
    }
    return names;
}

std::vector<uint32_t>
AgentCodec::GetChoiceCounts(const Observation& observation) const
{
    std::vector<uint32_t> counts;
    for (uint32_t agent = 0; agent < AgentShape::Read(observation).agentCount; ++agent)
    {
        counts.append_range(GetSpaces(observation).actions |
                            std::views::transform(&AgentSpaces::Action::choiceCount));
    }
    return counts;
}

void
AgentCodec::Encode(const Observation& observation, std::vector<float>& values)
{
    const AgentRows rows(observation);
    const AgentSpaces& spaces = GetSpaces(observation);
    values.clear();
    for (uint32_t agent = 0; agent < rows.GetShape().agentCount; ++agent)
    {
        const bool isPresent = rows.IsPresent(agent);
        values.push_back(isPresent ? 1 : 0);
        for (const auto& [value, feature] : std::views::zip(rows.GetRow(agent), spaces.features))
        {
            const float input = feature.isLogarithmic ? std::log10(1 + value) : value;
            values.push_back(
                isPresent ? std::clamp((input - feature.offset) * feature.scale, -LIMIT, LIMIT)
                          : 0);
        }
    }
}

Decision
AgentCodec::Decode(const Observation& observation, std::span<const float> actions)
{
    const std::vector<AgentSpaces::Action>& components = GetSpaces(observation).actions;
    Decision decision(observation);
    decision.actions.resize(actions.size());
    for (size_t index = 0; index < actions.size(); ++index)
    {
        const uint32_t choiceCount = components[index % components.size()].choiceCount;
        decision.actions[index] =
            static_cast<float>(choiceCount == 0 ? ToUnitInterval(actions[index])
                                                : ToChoice(actions[index], choiceCount));
    }
    return decision;
}

std::function<std::unique_ptr<VectorCodec>()>
DeclareAgentSpaces(AgentCodec::SpacesFactory createSpaces)
{
    return [codec = AgentCodec(std::move(createSpaces))] { return codec.Clone(); };
}

} // namespace ns3::cognitive
