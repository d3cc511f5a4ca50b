// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-command.h"

#include "ns3/cognitive-config-store.h"
#include "ns3/cognitive-error.h"
#include "ns3/cognitive-plot.h"
#include "ns3/cognitive-registry.h"
#include "ns3/cognitive-run-record.h"
#include "ns3/cognitive-scheduler.h"
#include "ns3/cognitive-version.h"

#include <boost/algorithm/string/predicate.hpp>
#include <iostream>

namespace ns3::cognitive
{

Command::Command(std::string name, const std::string& usage)
    : m_name(std::move(name)),
      m_options(usage)
{
    m_options.AddString("out", "Result directory; by default a new one under results/", m_out);
    m_options.AddBool("overwrite", "Replace an earlier run in the result directory", m_overwrite);
    m_options.AddBool("quiet", "Print errors only", m_quiet);
    m_options.AddBool(
        "ignoreUnused",
        "Accept settings that do not apply to this run, and list them in summary.json",
        m_ignoreUnused);
    m_options.AddBool(
        "dryRun",
        "Validate the options and input files, print each setting's status as JSON, and exit",
        m_dryRun);
}

void
Command::AddResume()
{
    m_canResume = true;
    m_options.AddBool("resume", "Continue the interrupted run in --out", m_resumes);
}

std::string
Command::ParseOptions(std::vector<std::string> arguments, const std::vector<std::string>& defaults)
{
    m_options.Parse(arguments, defaults);
    if (m_resumes && m_out.empty())
    {
        throw Error("--resume needs --out=DIR, the result directory of the interrupted run");
    }
    std::string record = m_resumes ? OutputDirectory::FindRecord(m_out) : "";
    // With --overwrite, a finished run there is the earlier one.
    if (record.empty() || (m_overwrite && !boost::ends_with(record, OutputDirectory::RECORD_FILE)))
    {
        return "";
    }
    arguments.insert(arguments.begin() + 1, "--repeat=" + record);
    m_options.Parse(arguments, defaults);
    return record;
}

nlohmann::ordered_json
Command::DescribeRun() const
{
    return {{"scenario", m_name},
            {"versions",
             {{"cognitive_rl", VERSION},
              {"ns3", COGNITIVE_NS3_VERSION},
              {"learning", LearningBackend::Get().version}}},
            {"directory", std::filesystem::current_path().string()},
            {"given", m_options.GetGiven()},
            {"config", m_options.ToJson()}};
}

nlohmann::ordered_json
Command::CheckSettings() const
{
    using enum UnusedSetting::Kind;
    AttributeUsage usage;
    DeclareUsage(usage);
    usage.AddReferencedTypes();
    // A campaign passes the same settings to runs with different schedulers.
    const bool isLenient = m_ignoreUnused || m_options.IsFromCampaignManager();
    auto settings = nlohmann::ordered_json::object();
    for (const auto& [name, unused] : m_options.FindUnused(usage))
    {
        settings[name] = nullptr;
        if (!unused || m_accepted.contains(name))
        {
            continue;
        }
        if (unused->kind == OVERRIDDEN || (unused->kind == IGNORED && !isLenient))
        {
            throw Error("--{} has no effect: {}", name, unused->reason);
        }
        settings[name] = {{"reason", unused->reason}, {"is_default", unused->kind == DEFAULT}};
    }
    return settings;
}

std::set<std::string>
Command::ListUsedSettings(const std::vector<std::string>& arguments,
                          const std::vector<std::string>& defaults)
{
    ParseOptions(arguments, defaults);
    m_ignoreUnused = true;
    Prepare();
    const nlohmann::ordered_json settings = CheckSettings();
    std::set<std::string> names;
    for (const auto& [name, unused] : settings.items())
    {
        if (unused.is_null())
        {
            names.insert(name);
        }
    }
    return names;
}

std::string
Command::Run(int argc, char** argv, const std::vector<std::string>& defaults)
{
    const std::string previous = ParseOptions({argv, argv + argc}, defaults);
    Prepare();
    const nlohmann::ordered_json settings = CheckSettings();
    if (m_dryRun)
    {
        std::cout << settings.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) << '\n';
        return "";
    }
    Plot::CheckAvailable();
    if (!m_quiet && !m_options.GetConfigNote().empty())
    {
        std::cerr << m_options.GetConfigNote() << '\n';
    }
    nlohmann::ordered_json record = DescribeRun();
    record["inputs"] = DigestInputs(record["config"]);
    if (!previous.empty())
    {
        RequireSameRun(previous, record);
    }
    if (!previous.empty() && !boost::ends_with(previous, OutputDirectory::RECORD_FILE))
    {
        std::error_code ignored;
        std::filesystem::remove(m_out + "/unfinished", ignored);
        std::cout << (m_quiet ? "" : "The run in " + m_out + " is finished already.\n");
        return m_out + "/";
    }
    if (m_resumes && previous.empty() && !m_quiet)
    {
        std::cerr << "No interrupted run is in " << m_out
                  << ", so this one starts at the beginning.\n";
    }

    // A campaign manager starts each run in its own working directory, and looks for the files
    // there.
    const bool useWorkingDirectory = m_out.empty() && m_options.IsFromCampaignManager();
    OutputDirectory directory(useWorkingDirectory ? "." : m_out,
                              m_name,
                              m_overwrite ||
                                  (useWorkingDirectory && !std::filesystem::exists("summary.json")),
                              m_resumes);
    if (m_canResume)
    {
        directory.WriteRecord(record);
    }
    nlohmann::ordered_json summary{{"scenario", m_name}};
    summary.update(Execute(directory));
    summary.update(DescribeRun());
    summary["inputs"] = record["inputs"];
    for (const auto& [name, unused] : settings.items())
    {
        if (!unused.is_null() && !unused["is_default"])
        {
            summary["unused_settings"][name] = unused["reason"];
        }
    }
    if (m_canResume)
    {
        SaveConfigStore(summary["config"],
                        LearningScheduler::GetTypeId(),
                        directory.GetStagingPath("config-store.txt"));
    }
    directory.Commit(summary);
    if (!m_quiet)
    {
        std::cout << '\n';
        PrintResults(std::cout);
        std::cout << "Report: "
                  << std::filesystem::absolute(directory.GetPath("report.html")).string() << '\n';
    }
    CheckCompletion();
    return directory.GetPath("");
}

} // namespace ns3::cognitive
