// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-multicell-state.h"

#include "ns3/cognitive-error.h"
#include "ns3/cognitive-multicell-setup.h"

#include <algorithm>

namespace ns3::cognitive
{

namespace
{

/// The cell count and the maximum SINR precede the tables.
constexpr uint32_t MULTICELL_STATE_HEADER_SIZE = 2;

} // namespace

void
MulticellState::Allocate()
{
    snrs.resize(size_t{subbandCount} * cellCount * linkCount);
    floors.assign(size_t{subbandCount} * linkCount, 1);
    powerLimits.assign(size_t{subbandCount} * cellCount, 1);
}

uint32_t
MulticellState::CountValues() const
{
    return static_cast<uint32_t>(MULTICELL_STATE_HEADER_SIZE + snrs.size() + floors.size() +
                                 powerLimits.size());
}

void
MulticellState::Write(std::span<float> values) const
{
    values[0] = static_cast<float>(cellCount);
    values[1] = maxSinr;
    auto next = values.begin() + MULTICELL_STATE_HEADER_SIZE;
    for (const std::vector<float>* table : {&snrs, &floors, &powerLimits})
    {
        next = std::ranges::copy(*table, next).out;
    }
}

void
MulticellState::Read(const Observation& observation)
{
    RequireMulticell(observation);
    const AgentRows rows(observation);
    const std::span<const float> values = rows.GetState();
    cellCount = static_cast<uint32_t>(values[0]);
    maxSinr = values[1];
    linkCount = rows.GetShape().agentCount;
    subbandCount = observation.Channels();
    Allocate();
    auto next = values.begin() + MULTICELL_STATE_HEADER_SIZE;
    for (std::vector<float>* table : {&snrs, &floors, &powerLimits})
    {
        next = std::ranges::copy_n(next, std::ssize(*table), table->begin()).in;
    }
}

Decision
CreateLinkDecision(const Observation& observation, std::span<const LinkAction> actions)
{
    Decision decision(observation);
    decision.actions.reserve(LinkAction::SIZE * actions.size());
    for (const LinkAction& action : actions)
    {
        decision.actions.push_back(static_cast<float>(action.subband));
        decision.actions.push_back(action.power);
    }
    return decision;
}

void
RequireMulticell(const Observation& observation)
{
    if (observation.cell.scenario != MULTICELL)
    {
        throw Error("this scheduler runs only in the scenario {}", MULTICELL);
    }
}

} // namespace ns3::cognitive
