// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-training-settings.h"

#include <filesystem>
#include <nlohmann/json.hpp>

namespace ns3::cognitive
{

namespace
{

nlohmann::ordered_json
RemoveDirectory(const nlohmann::ordered_json& value)
{
    return value.is_string()
               ? nlohmann::ordered_json(std::filesystem::path(value.get<std::string>()).filename())
               : value;
}

} // namespace

std::string
SerializeTrainingSettings(const Scenario& scenario,
                          const RunConfig& config,
                          const CellScheduler& scheduler,
                          const Options& options)
{
    AttributeUsage usage;
    scenario.DeclareUsage(usage, config);
    std::set<std::string> names = usage.ListAttributes();
    scheduler.DeclareUsage(usage, false);
    const nlohmann::ordered_json current = options.ToJson();
    auto settings = nlohmann::ordered_json::object();
    for (const std::string& name : usage.ListAttributes())
    {
        if (current.contains(name) && (names.contains(name) || !usage.FindUnused(name)))
        {
            settings[name] = RemoveDirectory(current[name]);
        }
    }
    return settings.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string
DescribeSettingChanges(const std::string& stored, const Options& options)
{
    const auto settings = nlohmann::ordered_json::parse(stored, nullptr, false);
    if (!settings.is_object())
    {
        return "The policy does not record its training settings. It may perform poorly if they "
               "differ from this run's.";
    }
    const auto format = [](const nlohmann::ordered_json& value) {
        return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    };
    const nlohmann::ordered_json current = options.ToJson();
    std::string changes;
    for (const auto& [name, value] : settings.items())
    {
        if (const auto now = RemoveDirectory(current.value(name, value)); now != value)
        {
            changes += std::format("{}--{}={} (now {})",
                                   changes.empty() ? "" : ", ",
                                   options.GetOptionName(name),
                                   format(value),
                                   format(now));
        }
    }
    return changes.empty()
               ? ""
               : std::format(
                     "The policy was trained with other settings, and may perform poorly here: {}.",
                     changes);
}

} // namespace ns3::cognitive
