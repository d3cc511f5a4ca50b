// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-scheduler.h"

#include <functional>
#include <string>

namespace ns3::cognitive
{

/// The built-in scenarios. Short scheduler names are unique only within a scenario.
inline constexpr const char* SLICING = "slicing";
inline constexpr const char* SWIPT = "swipt";
inline constexpr const char* CELL = "cell";
/// For a scheduler that acts on any scenario through its VectorCodec.
inline constexpr const char* ANY_SCENARIO = "*";

/// Gives a scheduler a short name for --scheduler. Define one at namespace scope.
struct SchedulerName
{
    /// An alias is accepted too, but results and policies carry the name.
    SchedulerName(const std::string& scenario,
                  const std::string& name,
                  TypeId type,
                  const std::string& alias = "");
};

/// The short names, separated by commas.
std::string ListSchedulers(const std::string& scenario);

/// @return Whether any scheduler is registered for this scenario.
bool HasSchedulers(const std::string& scenario);
bool HasScheduler(const std::string& shortName, const std::string& scenario);

/// Creates a scheduler from its short name or its TypeId's name.
Ptr<CellScheduler> CreateScheduler(const std::string& name, const std::string& scenario = SLICING);

/// The short name of a scheduler, or else its TypeId's.
std::string GetSchedulerName(const Ptr<const CellScheduler>& scheduler);

/// Creates the scheduler that a policy file names, with the policy loaded.
Ptr<LearningScheduler> LoadPolicy(const std::string& path, const std::string& scenario = SLICING);

/// Callbacks that the learners' library installs when a program links it.
struct LearningBackend
{
    std::function<std::string(const std::string& policyPath, const std::string& scenario)>
        readSchedulerName;
    std::function<void(uint32_t threads, const std::string& device, bool bf16)> configure;
    std::string version;

    static LearningBackend& Get();
};

} // namespace ns3::cognitive
