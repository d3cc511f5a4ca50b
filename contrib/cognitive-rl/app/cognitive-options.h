// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-attribute-usage.h"
#include "ns3/cognitive-table.h"

#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

namespace ns3::cognitive
{

/// Like ns3::CommandLine, but an invalid value is a one-line Error that names the option.
class Options
{
  public:
    explicit Options(const std::string& usage);

    /// The variables hold the defaults, and must outlive this object.
    void AddString(const std::string& name, const std::string& help, std::string& value);
    void AddChoice(const std::string& name,
                   const std::string& help,
                   std::string& value,
                   const std::vector<std::string>& choices);
    void AddInteger(const std::string& name,
                    const std::string& help,
                    uint64_t& value,
                    uint64_t min,
                    uint64_t max);
    void AddDouble(const std::string& name,
                   const std::string& help,
                   double& value,
                   double min,
                   double max);
    void AddBool(const std::string& name, const std::string& help, bool& value);

    /// Adds an option that sets an attribute's default.
    void AddAttribute(const std::string& name, const std::string& attribute);

    /// Collects undeclared options instead of treating them as attributes.
    void CollectUnknownIn(std::vector<std::string>& unknown)
    {
        m_unknown = &unknown;
    }

    /// The first argument is the program's name. `defaults` are options that the arguments
    /// override.
    void Parse(const std::vector<std::string>& arguments,
               const std::vector<std::string>& defaults = {});

    bool WasGiven(const std::string& name) const;

    /// SEM passes every option, with its default or else with "None".
    bool IsFromCampaignManager() const
    {
        return m_echoesDefaults;
    }

    const std::set<std::string>& GetGiven() const
    {
        return m_given;
    }

    /// Adds --repeat=DIR and --config=FILE, which start from an earlier run of this command, and
    /// from a ConfigStore file.
    void AddRepeat(const std::string& command);

    /// @return The line that counts the entries that --config skipped; empty if none.
    const std::string& GetConfigNote() const
    {
        return m_configNote;
    }

    /// False for options that select only where and how a run executes.
    static bool AffectsResults(const std::string& name);

    /// False for keywords and numbers, even if a file has that name, as after `--scheduler=hsac
    /// >hsac`.
    static bool MayNameInput(const std::string& name, const nlohmann::ordered_json& value);

    /// The current options and, unless CollectUnknownIn was called, the seed and the attribute
    /// defaults.
    nlohmann::ordered_json ToJson() const;

    /// Marks options, other than those of attributes, that do not apply to this run.
    void IgnoreIf(bool condition, const std::vector<std::string>& names, const std::string& reason);

    /// @return Each setting on the command line itself, with the reason if it has no effect.
    std::map<std::string, std::optional<UnusedSetting>> FindUnused(
        const AttributeUsage& usage) const;

    /// @return The option that sets `attribute`, or else `attribute`.
    std::string GetOptionName(const std::string& attribute) const;

    Table ToTable() const;

  private:
    struct Option
    {
        std::function<void(const std::string&)> set;
        std::function<nlohmann::ordered_json()> get;
        bool isBool = false;
        std::string initial{};
        std::string attribute{}; ///< The attribute that it sets, if any.
        nlohmann::ordered_json initialValue{};
        std::optional<UnusedSetting> unused{};
    };

    void Add(const std::string& name,
             const std::string& help,
             const std::string& initial,
             Option option);
    /// @return The name of the setting, or nothing if it is not for this command to check.
    std::string Apply(const std::string& argument);
    void PrintHelp(const std::string& title, const std::string& argument) const;
    void Repeat(const std::string& directory);

    std::string m_usage;
    std::vector<std::pair<std::string, std::string>> m_help; ///< In the order of declaration.
    std::map<std::string, Option> m_options;
    std::set<std::string> m_given;
    std::set<std::string> m_explicit; ///< Not from defaults, --repeat or --config.

    bool m_echoesDefaults = false;
    std::string m_repeatable; ///< The command, if it has --repeat.
    std::string m_configNote;
    std::vector<std::string>* m_unknown = nullptr;
};

} // namespace ns3::cognitive
