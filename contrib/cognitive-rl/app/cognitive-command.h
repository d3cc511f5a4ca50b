// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-options.h"
#include "ns3/cognitive-output-directory.h"

namespace ns3::cognitive
{

/// A command that takes options and writes a result directory.
class Command
{
  public:
    virtual ~Command() = default;

    /// @param defaults Options that the command line overrides.
    /// @return The result directory, with a trailing slash; empty after --dryRun.
    std::string Run(int argc, char** argv, const std::vector<std::string>& defaults = {});

    /// Validates `arguments` without running. @return The settings among them that take effect.
    std::set<std::string> ListUsedSettings(const std::vector<std::string>& arguments,
                                           const std::vector<std::string>& defaults);

    /// Accepts these settings even if they have no effect, because another run uses them.
    void AcceptSettings(std::set<std::string> names)
    {
        m_accepted = std::move(names);
    }

  protected:
    Command(std::string name, const std::string& usage);

    /// Reads and validates all input. Nothing has been written yet.
    virtual void Prepare() = 0;

    /// Declares the attributes and global values that the prepared run reads. By default, none.
    virtual void DeclareUsage(AttributeUsage& /*usage*/) const
    {
    }

    /// Runs, and writes the tables and the report. @return Its keys of summary.json.
    virtual nlohmann::ordered_json Execute(const OutputDirectory& directory) = 0;
    virtual void PrintResults(std::ostream& out) const = 0;

    /// Called after the results are committed. @throws Error if they are incomplete.
    virtual void CheckCompletion() const
    {
    }

    /// Adds --resume, which continues the interrupted run in --out.
    void AddResume();

    const std::string m_name;
    Options m_options;
    bool m_quiet = false;
    std::string m_out;
    bool m_overwrite = false;
    bool m_ignoreUnused = false;

  private:
    /// @return The path of the record that a resumed run starts from, if any.
    std::string ParseOptions(std::vector<std::string> arguments,
                             const std::vector<std::string>& defaults);

    /// @return Per command-line setting, null if it takes effect, or else the reason.
    nlohmann::ordered_json CheckSettings() const;
    nlohmann::ordered_json DescribeRun() const;

    bool m_canResume = false;
    bool m_resumes = false;
    bool m_dryRun = false;
    std::set<std::string> m_accepted;
};

} // namespace ns3::cognitive
