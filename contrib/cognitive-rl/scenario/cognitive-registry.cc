// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-registry.h"

#include "ns3/cognitive-learners-loader.h"

#include <algorithm>
#include <boost/algorithm/string/join.hpp>
#include <map>
#include <ranges>

namespace ns3::cognitive
{

namespace
{

struct NamedType
{
    TypeId type;
    bool isAlias;
};

using NamedTypes = std::map<std::string, NamedType>;

/// By scenario, then by name.
std::map<std::string, NamedTypes>&
GetSchedulerTable()
{
    static std::map<std::string, NamedTypes> table;
    return table;
}

NamedTypes
GetSchedulersOf(const std::string& scenario)
{
    NamedTypes names = GetSchedulerTable()[scenario];
    names.insert_range(GetSchedulerTable()[ANY_SCENARIO]);
    return names;
}

TypeId
FindSchedulerType(const std::string& name, const std::string& scenario)
{
    if (TypeId known; !HasScheduler(name, scenario) && !TypeId::LookupByNameFailSafe(name, &known))
    {
        LoadLearners();
    }
    const NamedTypes names = GetSchedulersOf(scenario);
    if (names.contains(name))
    {
        return names.at(name).type;
    }
    TypeId type;
    if (!TypeId::LookupByNameFailSafe(name, &type))
    {
        throw Error("no scheduler is named '{}'; choose from {}{}",
                    name,
                    ListSchedulers(scenario),
                    LearningBackend::Get().configure
                        ? ""
                        : " (the learners are missing: this build has no LibTorch)");
    }
    const auto hasType = [&](const NamedTypes& types) {
        return std::ranges::contains(types | std::views::values, type, &NamedType::type);
    };
    for (const auto& [owner, types] : GetSchedulerTable() | std::views::reverse)
    {
        if (hasType(types) && !hasType(names))
        {
            throw Error("{} is a scheduler of {}, not of {}", name, owner, scenario);
        }
    }
    return type;
}

} // namespace

SchedulerName::SchedulerName(const std::string& scenario,
                             const std::string& name,
                             TypeId type,
                             const std::string& alias)
{
    GetSchedulerTable()[scenario][name] = {type, false};
    if (!alias.empty())
    {
        GetSchedulerTable()[scenario][alias] = {type, true};
    }
}

std::string
ListSchedulers(const std::string& scenario)
{
    return boost::join(GetSchedulersOf(scenario) | std::views::keys |
                           std::ranges::to<std::vector>(),
                       ", ");
}

bool
HasSchedulers(const std::string& scenario)
{
    return !GetSchedulerTable()[scenario].empty();
}

bool
HasScheduler(const std::string& shortName, const std::string& scenario)
{
    return GetSchedulersOf(scenario).contains(shortName);
}

Ptr<CellScheduler>
CreateScheduler(const std::string& name, const std::string& scenario)
{
    const auto scheduler = CreateSubclass<CellScheduler>(FindSchedulerType(name, scenario));
    scheduler->SetScenarioName(scenario);
    return scheduler;
}

std::string
GetSchedulerName(const Ptr<const CellScheduler>& scheduler)
{
    for (const auto& scenario : GetSchedulerTable())
    {
        for (const auto& [name, named] : scenario.second)
        {
            if (!named.isAlias && named.type == scheduler->GetInstanceTypeId())
            {
                return name;
            }
        }
    }
    return scheduler->GetInstanceTypeId().GetName();
}

Ptr<LearningScheduler>
LoadPolicy(const std::string& path, const std::string& scenario)
{
    if (const std::string error = LoadLearners(); !error.empty())
    {
        throw Error("{}: a policy needs the learners, which are built with LibTorch: {}",
                    path,
                    error);
    }
    const std::string name = LearningBackend::Get().readSchedulerName(path, scenario);
    auto learner = DynamicCast<LearningScheduler>(CreateScheduler(name, scenario));
    if (!learner)
    {
        throw Error("{}: names the scheduler '{}', which has no policy", path, name);
    }
    learner->Load(path);
    return learner;
}

LearningBackend&
LearningBackend::Get()
{
    static LearningBackend backend;
    return backend;
}

} // namespace ns3::cognitive
