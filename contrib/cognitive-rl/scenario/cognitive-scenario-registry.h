// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-run-results.h"
#include "ns3/cognitive-scenario.h"
#include "ns3/cognitive-vector-codec.h"

namespace ns3::cognitive
{

/// What commands, Python and generic schedulers know of a scenario without creating it.
struct ScenarioDefinition
{
    std::string name;            ///< The command, and the scenario of its SchedulerNames.
    std::string description;     ///< A noun phrase, for the help and the report's title.
    TypeId type;                 ///< A subclass of Scenario.
    std::vector<Metric> metrics; ///< The first is the score, which schedulers maximize.
    std::vector<std::string> references;
    std::string defaultScheduler = "learned";

    /// The observation and action spaces.
    std::function<std::unique_ptr<VectorCodec>()> createCodec;

    /// The attributes that get a command-line option, separated by spaces: "Attribute" of `type` or
    /// "Class::Attribute" of this module, with * for all. The option is the attribute's name with a
    /// lower-case initial, unless "option=" precedes it.
    std::string options = "*";

    /// If false, an evaluation is one episode without an end of its own, and steps are slots.
    bool isEpisodic = true;

    /// Whether Simulation::Reset is independent of ns-3's RngRun. A VectorEnvironment can then
    /// start several runs at once.
    bool resetsConcurrently = false;
};

/// Registers a scenario. Define one at namespace scope.
struct ScenarioRegistration
{
    explicit ScenarioRegistration(ScenarioDefinition definition);
};

/// Registers the packet level of Scenario classes. It is a registration of its
/// own because it is built with helpers, which depend on the scenarios.
struct PacketLevelRegistration
{
    using Factory = std::function<std::unique_ptr<Simulation>(const Scenario&, const RunConfig&)>;
    PacketLevelRegistration(const std::vector<TypeId>& types, const Factory& factory);
};

const std::map<std::string, ScenarioDefinition>& GetScenarios();

/// @throws Error if no scenario has this name.
const ScenarioDefinition& GetScenario(const std::string& name);

bool HasPacketLevel(TypeId type);

std::unique_ptr<Simulation> CreateSimulation(const Scenario& scenario, const RunConfig& config);

} // namespace ns3::cognitive
