// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-scenario-registry.h"

#include <boost/algorithm/string/join.hpp>
#include <ranges>

namespace ns3::cognitive
{

namespace
{

struct ScenarioTable
{
    std::map<std::string, ScenarioDefinition> definitions;
    std::map<TypeId, PacketLevelRegistration::Factory> packetLevels;

    static ScenarioTable& Get()
    {
        static ScenarioTable table;
        return table;
    }
};

} // namespace

ScenarioRegistration::ScenarioRegistration(ScenarioDefinition definition)
{
    const std::string name = definition.name;
    ScenarioTable::Get().definitions.insert_or_assign(name, std::move(definition));
}

PacketLevelRegistration::PacketLevelRegistration(const std::vector<TypeId>& types,
                                                 const Factory& factory)
{
    for (const TypeId& type : types)
    {
        ScenarioTable::Get().packetLevels[type] = factory;
    }
}

const std::map<std::string, ScenarioDefinition>&
GetScenarios()
{
    return ScenarioTable::Get().definitions;
}

const ScenarioDefinition&
GetScenario(const std::string& name)
{
    if (!GetScenarios().contains(name))
    {
        throw Error(
            "no scenario is named '{}'; choose from {}",
            name,
            boost::join(GetScenarios() | std::views::keys | std::ranges::to<std::vector>(), ", "));
    }
    return GetScenarios().at(name);
}

bool
HasPacketLevel(TypeId type)
{
    return ScenarioTable::Get().packetLevels.contains(type);
}

std::unique_ptr<Simulation>
CreateSimulation(const Scenario& scenario, const RunConfig& config)
{
    const TypeId type = scenario.GetInstanceTypeId();
    if (config.level == Level::SLOT)
    {
        return scenario.CreateSlotLevel(config);
    }
    if (!HasPacketLevel(type))
    {
        throw Error("{} has no packet level", type.GetName());
    }
    return ScenarioTable::Get().packetLevels.at(type)(scenario, config);
}

} // namespace ns3::cognitive
