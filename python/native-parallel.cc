// SPDX-License-Identifier: GPL-2.0-only

// The native part of cognitive_rl.parallel_env.

#include "ns3/cognitive-agent-codec.h"
#include "ns3/cognitive-environment.h"
#include "ns3/cognitive-error.h"
#include "ns3/cognitive-scenario-registry.h"

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

namespace py = pybind11;

namespace
{

namespace cognitive = ns3::cognitive;

using AgentArray = py::array_t<float, py::array::c_style | py::array::forcecast>;

AgentArray
CopyAgentArray(std::span<const float> values)
{
    return AgentArray(static_cast<py::ssize_t>(values.size()), values.data());
}

/// @return The agent count, the feature names, and the name and choice count of each action.
py::tuple
DescribeAgents(const cognitive::Environment& environment, const std::string& scenario)
{
    const auto codec = cognitive::GetScenario(scenario).createCodec();
    const auto* agentCodec = dynamic_cast<const cognitive::AgentCodec*>(codec.get());
    if (agentCodec == nullptr)
    {
        throw cognitive::Error("{} is not a multi-agent scenario; use gymnasium.make", scenario);
    }
    const cognitive::Observation& observation = environment.GetRawObservation();
    const cognitive::AgentSpaces& spaces = agentCodec->GetSpaces(observation);
    py::list features;
    for (const auto& feature : spaces.features)
    {
        features.append(feature.name);
    }
    py::dict actions;
    for (const auto& [name, choiceCount] : spaces.actions)
    {
        actions[py::str(name)] = choiceCount;
    }
    return py::make_tuple(cognitive::AgentShape::Read(observation).agentCount, features, actions);
}

/// @return The flat observation, each agent's reward, and whether the episode has ended.
py::tuple
StepAgents(cognitive::Environment& environment, const AgentArray& actions)
{
    AgentArray rewards;
    environment.Step({actions.data(), static_cast<size_t>(actions.size())},
                     [&](const auto& /*episode*/, const auto& observation, const auto& outcome) {
                         cognitive::AgentShape::Read(observation); // Throws in any other scenario.
                         rewards = CopyAgentArray(cognitive::GetAgentRewards(outcome));
                     });
    return py::make_tuple(CopyAgentArray(environment.GetObservation()),
                          rewards,
                          environment.HasEnded());
}

} // namespace

/// DescribeAgents and `get_global_state` require a running episode.
void
BindParallel(py::module_& module)
{
    module.def("describe_agents", &DescribeAgents);
    module.def("step_agents", &StepAgents);
    module.def("get_global_state", [](const cognitive::Environment& environment) {
        return CopyAgentArray(cognitive::AgentRows(environment.GetRawObservation()).GetState());
    });
}
