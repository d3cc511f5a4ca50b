// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-options.h"

#include "ns3/cognitive-attribute-text.h"
#include "ns3/cognitive-config-store.h"
#include "ns3/cognitive-csv-reader.h"
#include "ns3/cognitive-output-directory.h"
#include "ns3/command-line.h"

#include <boost/algorithm/string.hpp>
#include <filesystem>
#include <fstream>

namespace ns3::cognitive
{

namespace
{

/// Compares numbers by value, and other text without case.
bool
IsSameValue(const std::string& a, const std::string& b)
{
    return boost::iequals(a, b) || (ParseNumber(a) && ParseNumber(a) == ParseNumber(b));
}

bool
IsHelpOption(const std::string& argument)
{
    static const std::set<std::string> NAMES{"help",
                                             "PrintHelp",
                                             "version",
                                             "PrintVersion",
                                             "PrintGroups",
                                             "PrintGroup",
                                             "PrintTypeIds",
                                             "PrintGlobals",
                                             "PrintAttributes"};
    return argument[0] == '-' &&
           NAMES.contains(boost::trim_left_copy_if(argument.substr(0, argument.find('=')),
                                                   boost::is_any_of("-")));
}

} // namespace

Options::Options(const std::string& usage)
    : m_usage(usage)
{
}

void
Options::Add(const std::string& name,
             const std::string& help,
             const std::string& initial,
             Option option)
{
    m_help.emplace_back(name, help);
    option.initialValue = option.get();
    option.initial = initial;
    m_options[name] = std::move(option);
}

void
Options::AddString(const std::string& name, const std::string& help, std::string& value)
{
    Add(name,
        help,
        value,
        {[&value](const std::string& text) { value = text; }, [&value] { return value; }});
}

void
Options::AddChoice(const std::string& name,
                   const std::string& help,
                   std::string& value,
                   const std::vector<std::string>& choices)
{
    const auto set = [&value, choices](const std::string& text) {
        if (!std::ranges::contains(choices, text))
        {
            throw Error("expected {}", boost::join(choices, " or "));
        }
        value = text;
    };
    Add(name, help + ": " + boost::join(choices, " or "), value, {set, [&value] { return value; }});
}

void
Options::AddInteger(const std::string& name,
                    const std::string& help,
                    uint64_t& value,
                    uint64_t min,
                    uint64_t max)
{
    // A variable that starts outside its range has no default of its own.
    Add(name,
        help,
        value >= min && value <= max ? std::format("{}", value) : "",
        {[&value, min, max](const std::string& text) { value = ParseInteger(text, min, max); },
         [&value] { return value; }});
}

void
Options::AddDouble(const std::string& name,
                   const std::string& help,
                   double& value,
                   double min,
                   double max)
{
    const auto set = [&value, min, max](const std::string& text) {
        const auto number = ParseNumber(text);
        if (!number || *number < min || *number > max)
        {
            throw Error("expected a number from {:g} to {:g}", min, max);
        }
        value = *number;
    };
    Add(name, help, FormatDouble(value), {set, [&value] { return value; }});
}

void
Options::AddBool(const std::string& name, const std::string& help, bool& value)
{
    Add(name,
        help,
        value ? "true" : "false",
        {[&value](const std::string& text) { value = ParseBool(text); },
         [&value] { return value; },
         true});
}

void
Options::AddAttribute(const std::string& name, const std::string& attribute)
{
    const AttributeDefault initial = DescribeDefault(attribute);
    Add(name,
        initial.help,
        initial.value,
        {[attribute](const std::string& text) { SetDefaultFromText(attribute, text); },
         [attribute] { return DefaultToJson(attribute); },
         initial.isBool,
         "",
         attribute});
}

std::string
Options::Apply(const std::string& argument)
{
    // The usual names in other ns-3 scripts.
    static const std::map<std::string, std::string> HINTS{{"seed", "--RngRun"},
                                                          {"run", "--RngRun"},
                                                          {"simTime", "--eval"},
                                                          {"simulationTime", "--eval"},
                                                          {"duration", "--eval"}};
    const size_t start = argument.find_first_not_of('-');
    if (start == 0 || start > 2)
    {
        throw Error("not an option; options are written --name=value");
    }
    const size_t equals = std::min(argument.find('='), argument.size());
    std::string name = argument.substr(start, equals - start);
    const std::string value = argument.substr(std::min(equals + 1, argument.size()));
    const auto option = m_options.find(name);
    if (m_echoesDefaults && value == "None")
    {
        return "";
    }
    m_given.insert(name);
    if (m_echoesDefaults && option != m_options.end() && IsSameValue(value, option->second.initial))
    {
        // Setting it would undo a value given under the attribute's full name.
        return "";
    }
    if (option != m_options.end())
    {
        if (value.empty() && !option->second.isBool)
        {
            throw Error("needs a value, written --{}=VALUE", name);
        }
        option->second.set(value);
        return name;
    }
    if (m_unknown != nullptr)
    {
        m_unknown->push_back(argument);
        return "";
    }
    if (HINTS.contains(name) && (HINTS.at(name) == "--RngRun" || m_options.contains("eval")))
    {
        throw Error("no such option; use {}", HINTS.at(name));
    }
    SetDefaultFromText(name, value);
    return name;
}

void
Options::PrintHelp(const std::string& title, const std::string& argument) const
{
    CommandLine commandLine(title);
    commandLine.Usage(m_usage);
    for (const auto& [name, help] : m_help)
    {
        // A lambda converts to the callback type of every ns-3 version.
        commandLine.AddValue(
            name,
            help,
            [](const std::string& /*value*/) { return true; },
            m_options.at(name).initial);
    }
    commandLine.Parse({title, argument});
}

void
Options::Parse(const std::vector<std::string>& arguments, const std::vector<std::string>& defaults)
{
    for (size_t i = 1; i < arguments.size(); ++i)
    {
        if (IsHelpOption(arguments[i]))
        {
            PrintHelp(arguments[0], arguments[i]);
        }
    }
    m_echoesDefaults = std::ranges::any_of(arguments, [](const std::string& argument) {
        return argument == "--out=None" || argument == "--repeat=None";
    });
    // The earlier run's settings come first, so that the others override them.
    std::vector<std::string> ordered = arguments;
    std::stable_partition(ordered.begin() + 1, ordered.end(), [](const std::string& argument) {
        return boost::starts_with(argument, "--repeat=") ||
               boost::starts_with(argument, "--config=");
    });
    ordered.insert(ordered.begin() + 1, defaults.begin(), defaults.end());
    for (size_t i = 1; i < ordered.size(); ++i)
    {
        try
        {
            if (const std::string name = Apply(ordered[i]); i > defaults.size() && !name.empty())
            {
                m_explicit.insert(name);
            }
        }
        catch (const Error& error)
        {
            throw Error("{}: {}", ordered[i], error.what());
        }
    }
}

void
Options::IgnoreIf(bool condition, const std::vector<std::string>& names, const std::string& reason)
{
    for (const std::string& name : names)
    {
        if (Option& option = m_options.at(name); condition && !option.unused)
        {
            option.unused = {reason,
                             option.get() == option.initialValue ? UnusedSetting::Kind::DEFAULT
                                                                 : UnusedSetting::Kind::IGNORED};
        }
    }
}

std::map<std::string, std::optional<UnusedSetting>>
Options::FindUnused(const AttributeUsage& usage) const
{
    std::map<std::string, std::optional<UnusedSetting>> settings;
    for (const std::string& name : m_explicit)
    {
        const std::string attribute =
            m_options.contains(name) ? m_options.at(name).attribute : name;
        settings[name] =
            attribute.empty() ? m_options.at(name).unused : usage.FindUnused(attribute);
    }
    return settings;
}

std::string
Options::GetOptionName(const std::string& attribute) const
{
    const auto option = std::ranges::find(m_options, attribute, [](const auto& entry) {
        return entry.second.attribute;
    });
    return option == m_options.end() ? attribute : option->first;
}

bool
Options::WasGiven(const std::string& name) const
{
    return m_given.contains(name);
}

void
Options::AddRepeat(const std::string& command)
{
    m_repeatable = command;
    Add("repeat",
        "Start from the settings of the run in this result directory",
        "",
        {[this](const std::string& directory) { Repeat(directory); }, [] { return ""; }});
    Add("config",
        "Start from the defaults in this ns-3 ConfigStore file",
        "",
        {[this](const std::string& path) {
             const ConfigStoreResult result = LoadConfigStore(path);
             m_given.insert(result.changed.begin(), result.changed.end());
             m_configNote = result.note;
         },
         [] { return ""; }});
}

bool
Options::AffectsResults(const std::string& name)
{
    static const std::set<std::string> EXECUTION_OPTIONS{"checkpointSeconds",
                                                         "config",
                                                         "dryRun",
                                                         "ignoreUnused",
                                                         "out",
                                                         "overwrite",
                                                         "quiet",
                                                         "repeat",
                                                         "resume",
                                                         "threads"};
    return !EXECUTION_OPTIONS.contains(name);
}

bool
Options::MayNameInput(const std::string& name, const nlohmann::ordered_json& value)
{
    // Any other text may be a path, since a user's scenario has attributes of its own.
    static const std::set<std::string> KEYWORD_SETTINGS{"actionmode",
                                                        "device",
                                                        "fusion",
                                                        "harvestcolumn",
                                                        "harvestunit",
                                                        "level",
                                                        "linkadaptation",
                                                        "placement",
                                                        "precision",
                                                        "ratemodel",
                                                        "requestcolumn",
                                                        "requesttimecolumn",
                                                        "scheduler",
                                                        "separator",
                                                        "tddpattern",
                                                        "thresholddb",
                                                        "trainlevel"};
    return value.is_string() && !ParseNumber(value.get<std::string>()) && AffectsResults(name) &&
           !KEYWORD_SETTINGS.contains(boost::to_lower_copy(name.substr(name.rfind(':') + 1)));
}

void
Options::Repeat(const std::string& directory)
{
    const auto summary = nlohmann::ordered_json::parse(
        std::ifstream(std::filesystem::is_directory(directory) ? directory + "/summary.json"
                                                               : directory),
        nullptr,
        false);
    if (!summary.is_object() || !summary.contains("config") ||
        summary.value("scenario", "") != m_repeatable)
    {
        throw Error("the directory has no summary.json of a {} run", m_repeatable);
    }
    if (summary.value("format_version", 0) > OutputDirectory::FORMAT_VERSION)
    {
        throw Error("its format_version is newer than this release supports");
    }
    // A stored run that lacks one of these attributes had the behavior of this value.
    for (const auto& [added, former] : {std::pair("CqiRate::DataResourceElements", "180"),
                                        {"SlicingScenario::LinkAdaptation", "none"},
                                        {"CellScenario::LinkAdaptation", "none"},
                                        {"CognitiveNetDevice::IdealLinkEfficiency", "1e12"}})
    {
        if (const std::string name = std::format("ns3::cognitive::{}", added);
            !summary["config"].contains(name))
        {
            SetDefaultFromText(name, former);
        }
    }
    const nlohmann::ordered_json current = ToJson();
    for (const auto& [name, value] : summary["config"].items())
    {
        // `queue` selects one link if any link option is given, even with its default.
        const auto given = summary.value("given", nlohmann::ordered_json::array());
        const bool unchanged = current.contains(name) && current[name] == value &&
                               std::count(given.begin(), given.end(), name) == 0;
        if (unchanged || !AffectsResults(name))
        {
            continue;
        }
        std::string text = value.is_string() ? value.get<std::string>() : value.dump();
        std::error_code ignored;
        if (const auto file = std::filesystem::path(summary.value("directory", "")) / text;
            MayNameInput(name, value) && std::filesystem::is_regular_file(file, ignored))
        {
            text = file;
        }
        Apply(std::format("--{}={}", name, text));
    }
    // Before --harvestUnit existed, a heading without a unit meant W, which the run's notes record.
    if (!summary["config"].contains("harvestUnit") &&
        summary.value("notes", nlohmann::ordered_json()).dump().contains(" powers in W,"))
    {
        Apply("--harvestUnit=W");
    }
}

nlohmann::ordered_json
Options::ToJson() const
{
    nlohmann::ordered_json config;
    for (const auto& [name, option] : m_options)
    {
        config[name] = option.get();
    }
    if (m_unknown != nullptr)
    {
        return config;
    }
    std::set<std::string> defaults{"RngSeed", "RngRun"};
    defaults.insert_range(ListModuleAttributes());
    for (const std::string& name : m_given)
    {
        if (!m_options.contains(name))
        {
            defaults.insert(name);
        }
    }
    for (const std::string& name : defaults)
    {
        config[name] = DefaultToJson(name);
    }
    return config;
}

Table
Options::ToTable() const
{
    const nlohmann::ordered_json config = ToJson();
    Table table{{"option", "value"}, {}};
    if (m_unknown != nullptr)
    {
        table.rows.push_back({"passed to each run", boost::join(*m_unknown, " ")});
    }
    for (const auto& [name, value] : config.items())
    {
        table.rows.push_back({name, value.is_string() ? value.get<std::string>() : value.dump()});
    }
    return table;
}

} // namespace ns3::cognitive
