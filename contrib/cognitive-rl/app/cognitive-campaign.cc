// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-campaign.h"

#include "ns3/cognitive-error.h"
#include "ns3/cognitive-options.h"
#include "ns3/cognitive-output-file.h"
#include "ns3/cognitive-parallel-jobs.h"
#include "ns3/cognitive-process.h"
#include "ns3/cognitive-run-record.h"
#include "ns3/cognitive-table.h"
#include "ns3/cognitive-version.h"
#include "ns3/hash.h"

#include <atomic>
#include <boost/algorithm/string.hpp>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <nlohmann/json.hpp>
#include <ranges>
#include <set>
#include <sys/file.h>
#include <unistd.h>

namespace ns3::cognitive
{

namespace
{

/// An open file with an exclusive lock, which stays held while a child process has the descriptor.
class LockedLog
{
  public:
    explicit LockedLog(const std::string& path)
        : m_file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666))
    {
        if (m_file < 0 || flock(m_file, LOCK_EX) != 0 || ftruncate(m_file, 0) != 0)
        {
            throw Error("{}: {}", path, std::strerror(errno));
        }
    }

    LockedLog(const LockedLog&) = delete;
    LockedLog& operator=(const LockedLog&) = delete;

    ~LockedLog()
    {
        close(m_file);
    }

    int Get() const
    {
        return m_file;
    }

  private:
    int m_file;
};

/// Saves a plain script's output, and parses each line "name=number" or "name: number" as a
/// result.
void
SummarizePlainRun(const std::vector<std::string>& arguments,
                  const std::string& output,
                  const std::string& directory)
{
    nlohmann::ordered_json summary{{"format_version", Campaign::FORMAT_VERSION},
                                   {"command", arguments}};
    std::istringstream lines(output);
    for (std::string line; std::getline(lines, line);)
    {
        const size_t separator = line.find_first_of("=:");
        const std::string name = boost::trim_copy(line.substr(0, separator));
        const auto value = ParseNumber(boost::trim_copy(line.substr(separator + 1)));
        if (separator != std::string::npos && value && !name.empty() && name != "format_version" &&
            name != "command")
        {
            summary[boost::replace_all_copy(name, " ", "_")] = *value;
        }
    }
    WriteFileAtomically(directory + "/output.txt", output);
    WriteFileAtomically(directory + "/summary.json",
                        summary.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) +
                            "\n");
}

} // namespace

CampaignTarget
CampaignTarget::FromProgram(const std::string& path)
{
    const std::string program =
        std::filesystem::is_regular_file(path) ? std::filesystem::absolute(path).string() : path;
    const std::string help = RunProcess({program, "--PrintHelp"}).output;
    const bool isModuleProgram = boost::contains(help, " --out:") &&
                                 boost::contains(help, " --overwrite:") &&
                                 boost::contains(help, " --quiet:");
    return {{program}, !isModuleProgram, isModuleProgram && boost::contains(help, " --threads:")};
}

void
RequireSettingsUsed(const CampaignTarget& target,
                    const std::vector<std::vector<std::string>>& optionLists,
                    size_t jobs)
{
    std::set<std::string> used;
    // Per setting, the index of the last run that ignores it, and that run's reason.
    std::map<std::string, std::pair<size_t, std::string>> reasons;
    std::map<size_t, std::string> failures;
    std::mutex resultMutex;
    std::atomic<bool> areAllUsed = false;
    RunParallelJobs(target.plain ? 0 : optionLists.size(), jobs, [&](size_t index) {
        if (areAllUsed)
        {
            return;
        }
        std::vector<std::string> arguments = target.command;
        arguments.append_range(optionLists[index]);
        arguments.insert(arguments.end(), {"--ignoreUnused", "--dryRun"});
        const ProcessResult result = RunProcess(arguments);
        const auto settings = nlohmann::json::parse(result.output, nullptr, false);
        const std::scoped_lock lock(resultMutex);
        if (!settings.is_object())
        {
            // ns-3's CommandLine prints its errors on the standard output.
            failures[index] = result.errors.empty() ? result.output : result.errors;
            return;
        }
        for (const auto& [name, unused] : settings.items())
        {
            if (unused.is_null())
            {
                used.insert(name);
            }
            else if (!unused.at("is_default") && index >= reasons[name].first)
            {
                reasons[name] = {index, unused.at("reason").get<std::string>()};
            }
        }
        areAllUsed = areAllUsed || used.size() == settings.size();
    });
    for (const auto& [name, reason] : reasons)
    {
        if (used.contains(name))
        {
            continue;
        }
        // A failed run might have used the setting. Otherwise it reports its error when it starts.
        if (!failures.empty())
        {
            const std::string& message = failures.begin()->second;
            throw Error("{}", boost::trim_copy(boost::erase_first_copy(message, "error: ")));
        }
        throw Error("--{} has no effect in any run: {}", name, reason.second);
    }
}

size_t
Campaign::Add(const CampaignTarget& target,
              const std::vector<std::string>& options,
              const std::string& label)
{
    const auto recordInput = [&](const std::string& path) {
        std::error_code ignored;
        if (std::filesystem::is_fifo(path, ignored))
        {
            throw Error("{}: a pipe can be read by one run only; save it to a file", path);
        }
        const bool isFile = std::filesystem::is_regular_file(path, ignored);
        if (isFile && !m_inputs.contains(path))
        {
            m_inputs[path] = ComputeFileDigest(path);
        }
        return isFile;
    };
    // This program is identified by its version, so that a campaign survives a rebuild.
    if (target.command.size() == 1)
    {
        recordInput(target.command[0]);
    }
    Run run{label.substr(0, 80), target.command, target.plain};
    if (target.takesThreads)
    {
        run.arguments.emplace_back("--threads=1");
    }
    for (const std::string& option : options)
    {
        const size_t start = option.find('=') + 1;
        const std::string value = option.substr(start);
        const std::string name =
            boost::trim_copy_if(option.substr(0, start), boost::is_any_of("-="));
        run.arguments.push_back(
            Options::MayNameInput(name, value) && recordInput(value) && run.plain
                ? option.substr(0, start) + std::filesystem::absolute(value).string()
                : option);
    }
    const std::string identity =
        std::filesystem::path(run.arguments[0]).filename().string() + '\n' +
        boost::join(std::vector(run.arguments.begin() + 1, run.arguments.end()), "\n");
    const auto [entry, isNew] = m_runIndices.try_emplace(identity, m_runs.size());
    if (isNew)
    {
        std::ranges::replace_if(run.name, !(boost::is_alnum() || boost::is_any_of("-.")), '_');
        run.name += std::format("_{:012x}", Hash64(identity) >> 16);
        m_runs.push_back(std::move(run));
    }
    return entry->second;
}

nlohmann::json
Campaign::ToJson() const
{
    nlohmann::json plan{{"format_version", FORMAT_VERSION},
                        {"version", VERSION},
                        {"inputs", m_inputs}};
    for (const Run& run : m_runs)
    {
        plan["runs"].push_back(
            {{"name", run.name}, {"arguments", run.arguments}, {"plain", run.plain}});
    }
    return plan;
}

Campaign
Campaign::FromJson(const nlohmann::json& plan)
{
    Campaign campaign;
    for (const auto& run : plan.at("runs"))
    {
        campaign.m_runs.push_back({run.at("name"), run.at("arguments"), run.at("plain")});
    }
    return campaign;
}

std::string
Campaign::GetRunDirectory(size_t run) const
{
    return m_directory + "/runs/" + m_runs[run].name;
}

bool
Campaign::IsFinished(size_t run) const
{
    return std::filesystem::exists(GetRunDirectory(run) + "/summary.json");
}

std::vector<size_t>
Campaign::ListUnfinishedRuns() const
{
    return std::views::iota(0UZ, Size()) |
           std::views::filter([this](size_t run) { return !IsFinished(run); }) |
           std::ranges::to<std::vector>();
}

bool
Campaign::Complete(size_t run) const
{
    if (IsFinished(run))
    {
        return true;
    }
    const std::string directory = GetRunDirectory(run);
    std::filesystem::create_directories(m_directory + "/runs");
    const LockedLog log(directory + ".log");
    if (!IsFinished(run))
    {
        std::filesystem::remove_all(directory);
        std::filesystem::create_directory(directory);
        const bool plain = m_runs[run].plain;
        std::vector<std::string> arguments = m_runs[run].arguments;
        if (!plain)
        {
            arguments.insert(arguments.end(), {"--quiet", "--ignoreUnused", "--out=" + directory});
        }
        const ProcessResult result = RunProcess(arguments, {"", plain ? directory : "", log.Get()});
        if (result.succeeded && plain)
        {
            SummarizePlainRun(arguments, result.output, directory);
        }
        if (!IsFinished(run))
        {
            // ns-3's CommandLine prints its errors on the standard output.
            WriteFileAtomically(directory + ".log",
                                result.errors.empty() ? result.output : result.errors);
            return false;
        }
    }
    std::error_code ignored;
    std::filesystem::is_empty(directory + ".log", ignored)
        ? static_cast<void>(std::filesystem::remove(directory + ".log", ignored))
        : std::filesystem::rename(directory + ".log", directory + "/errors.txt", ignored);
    return true;
}

void
Campaign::CompleteAll(size_t jobs,
                      const std::function<void(size_t run, bool finished)>& onEnd) const
{
    std::mutex callbackMutex;
    RunParallelJobs(Size(), jobs, [&](size_t run) {
        const bool finished = Complete(run);
        const std::scoped_lock lock(callbackMutex);
        onEnd(run, finished);
    });
}

nlohmann::ordered_json
Campaign::ReadSummary(size_t run) const
{
    const std::string path = GetRunDirectory(run) + "/summary.json";
    auto summary = nlohmann::ordered_json::parse(std::ifstream(path), nullptr, false);
    if (!summary.is_object())
    {
        throw Error("{}: malformed JSON; delete the file to repeat that run", path);
    }
    return summary;
}

std::string
Campaign::ReadFailure(size_t run) const
{
    std::string message(300, '\0');
    message.resize(std::ifstream(GetRunDirectory(run) + ".log")
                       .read(message.data(), static_cast<std::streamsize>(message.size()))
                       .gcount());
    boost::erase_first(message, "error: ");
    boost::replace_all(message, "\n", " ");
    boost::trim(message);
    return message.empty() ? "it did not start, or exited without a message" : message;
}

} // namespace ns3::cognitive
