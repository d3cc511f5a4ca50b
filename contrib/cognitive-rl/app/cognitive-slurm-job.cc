// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-slurm-job.h"

#include "ns3/cognitive-attribute-text.h"
#include "ns3/cognitive-error.h"
#include "ns3/cognitive-output-file.h"
#include "ns3/cognitive-process.h"

#include <algorithm>
#include <array>
#include <boost/algorithm/string.hpp>
#include <cstdlib>
#include <fstream>
#include <future>
#include <iterator>
#include <sstream>

namespace ns3::cognitive
{

namespace
{

/// Slurm's default for MaxArraySize, and the highest value that it accepts.
constexpr uint64_t DEFAULT_MAX_ARRAY_SIZE = 1001;
constexpr uint64_t MAX_ARRAY_SIZE_LIMIT = 4'000'001;

/// @return The number of indices in a list of `N`, `N-M` and `N-M:STEP`.
uint64_t
CountArrayIndices(const std::string& list)
{
    uint64_t count = 0;
    std::vector<std::string> ranges;
    for (const std::string& range : boost::split(ranges, list, boost::is_any_of(",")))
    {
        const size_t colon = range.find(':');
        const std::string bounds = range.substr(0, colon);
        const size_t dash = bounds.find('-');
        const uint64_t first = ParseInteger(bounds.substr(0, dash), 0, MAX_ARRAY_SIZE_LIMIT - 1);
        const uint64_t last =
            dash == std::string::npos
                ? first
                : ParseInteger(bounds.substr(dash + 1), first, MAX_ARRAY_SIZE_LIMIT - 1);
        const uint64_t step = colon == std::string::npos
                                  ? 1
                                  : ParseInteger(range.substr(colon + 1), 1, MAX_ARRAY_SIZE_LIMIT);
        count += (last - first) / step + 1;
    }
    return count;
}

/// Reads an option in any of getopt's forms: `--name=V`, `--name V`, `-xV` and `-x V`.
/// @param index Advanced if the value is the next word.
std::optional<std::string>
ReadSbatchValue(const std::vector<std::string>& words,
                size_t& index,
                const std::string& longName,
                const std::string& shortName)
{
    const std::string& word = words[index];
    if (word == longName || word == shortName)
    {
        return ++index < words.size() ? words[index] : "";
    }
    for (const std::string& prefix : {longName + "=", shortName})
    {
        if (word.starts_with(prefix))
        {
            return word.substr(prefix.size());
        }
    }
    return std::nullopt;
}

/// @return The digits that follow the first `label` in `text`, after any blanks and `=`.
std::string
FindDigitsAfter(const std::string& text, const std::string& label)
{
    const size_t position = text.find(label);
    const size_t start = position == std::string::npos
                             ? position
                             : text.find_first_not_of(" =", position + label.size());
    return start == std::string::npos
               ? ""
               : text.substr(start, text.find_first_not_of("0123456789", start) - start);
}

/// @return The value of `key` in a record of `scontrol show job`, up to the first of `delimiters`.
std::string
FindRecordField(const std::string& record, const std::string& key, const char* delimiters)
{
    const size_t position = record.find(" " + key + "=");
    const size_t start = position + key.size() + 2;
    return position == std::string::npos
               ? ""
               : record.substr(start, record.find_first_of(delimiters, start) - start);
}

/// @return Why Slurm ended a task; empty if it did not. The controller forgets a task's state after
/// MinJobAge, so slurmstepd's message in the log is matched too.
std::string
DescribeTermination(const std::string& state, const std::string& log)
{
    struct Cause
    {
        const char* state;
        const char* logMessage;
        const char* description;
    };

    static constexpr auto CAUSES = std::to_array<Cause>(
        {{"TIMEOUT", "DUE TO TIME LIMIT", "hit its time limit (timeout); raise --time in --sbatch"},
         {"OUT_OF_MEMORY", "out-of-memory", "ran out of memory; raise --mem in --sbatch"},
         {"OUT_OF_MEMORY", "oom_kill", "ran out of memory; raise --mem in --sbatch"},
         {"NODE_FAIL", "DUE TO NODE FAILURE", "ended in a node failure"},
         {"PREEMPTED", "DUE TO PREEMPTION", "was preempted"},
         {"CANCELLED", "CANCELLED AT", "was cancelled"}});
    const auto* const cause = std::ranges::find_if(CAUSES, [&](const Cause& candidate) {
        return state == candidate.state || log.contains(candidate.logMessage);
    });
    return cause == std::end(CAUSES) ? "" : cause->description;
}

} // namespace

SbatchOptions
SbatchOptions::Parse(const std::string& text)
{
    std::istringstream stream(text);
    const std::vector<std::string> words(std::istream_iterator<std::string>(stream), {});
    SbatchOptions options;
    std::optional<std::string> array;
    std::string source = "--sbatch: --array";
    for (size_t i = 0; i < words.size(); ++i)
    {
        if (const auto indices = ReadSbatchValue(words, i, "--array", "-a"))
        {
            array = indices;
        }
        else if (const auto clusters = ReadSbatchValue(words, i, "--clusters", "-M"))
        {
            options.forwarded.push_back("--clusters=" + *clusters);
            options.cluster = clusters->contains(',') || clusters == "all" ? "" : *clusters;
        }
        // These would suppress the job ID, and sbatch's output is never displayed.
        else if (words[i] != "--quiet" && words[i] != "-Q")
        {
            options.forwarded.push_back(words[i]);
        }
    }
    if (const char* variable = std::getenv("SBATCH_ARRAY_INX"); !array && variable != nullptr)
    {
        array = variable;
        source = "SBATCH_ARRAY_INX";
    }
    try
    {
        const size_t percent = array ? array->find('%') : std::string::npos;
        if (array && percent != 0)
        {
            options.maxTaskCount = CountArrayIndices(array->substr(0, percent));
        }
        if (array && percent != std::string::npos)
        {
            options.maxRunningTaskCount =
                ParseInteger(array->substr(percent + 1), 0, MAX_ARRAY_SIZE_LIMIT);
        }
    }
    catch (const Error&)
    {
        throw Error("{}={}: expected indices, a throttle or both, such as 0-99, %10 or 0-99%10",
                    source,
                    array.value_or(""));
    }
    return options;
}

SlurmJob::SlurmJob(const Campaign& campaign,
                   const std::filesystem::path& directory,
                   std::vector<size_t> runs,
                   SbatchOptions options)
    : m_campaign(campaign),
      m_runs(std::move(runs)),
      m_options(std::move(options))
{
    if (directory.string().contains('\\'))
    {
        throw Error("--out={}: a backslash disables the patterns in Slurm's log paths; choose "
                    "another directory",
                    directory.string());
    }
    const uint64_t limit = QueryMaxTaskCount();
    m_isArray = limit > 0;
    m_taskCount =
        m_isArray ? std::min<uint64_t>({m_runs.size(), limit, m_options.maxTaskCount}) : 1;
    // A directory per submission, since an earlier job may still be writing its logs.
    for (size_t number = 1; m_jobDirectory.empty() || exists(m_jobDirectory); ++number)
    {
        m_jobDirectory = directory / "slurm" / std::to_string(number);
    }
}

/// @return The output; empty if scontrol is missing or fails, since sbatch alone suffices.
std::string
SlurmJob::RunScontrol(const std::vector<std::string>& arguments) const
{
    std::vector<std::string> command{"scontrol"};
    if (!m_options.cluster.empty())
    {
        command.push_back("--clusters=" + m_options.cluster);
    }
    command.append_range(arguments);
    try
    {
        const ProcessResult result = RunProcess(command);
        return result.succeeded ? result.output : "";
    }
    catch (const Error&)
    {
        return "";
    }
}

/// @return 0 if the cluster has job arrays disabled.
uint64_t
SlurmJob::QueryMaxTaskCount() const
{
    const std::string configuration = boost::to_lower_copy(RunScontrol({"show", "config"}));
    const auto readLimit = [&](const std::string& name, uint64_t fallback) {
        const std::string digits = FindDigitsAfter(configuration, name);
        return digits.empty() ? fallback : std::strtoull(digits.c_str(), nullptr, 10);
    };
    return std::min<uint64_t>(readLimit("maxarraysize", DEFAULT_MAX_ARRAY_SIZE),
                              readLimit("max_array_tasks", MAX_ARRAY_SIZE_LIMIT));
}

void
SlurmJob::QueryTaskRecords()
{
    const std::string output = RunScontrol({"show", "job", m_jobId});
    for (size_t start = 0, end = 0; start < output.size(); start = end + 1)
    {
        end = std::min(output.find("\nJobId=", start), output.size());
        const std::string record = output.substr(start, end - start);
        // Tasks that never started share a record, whose ArrayTaskId is a range.
        const std::string task = m_isArray ? FindRecordField(record, "ArrayTaskId", " \n") : "0";
        if (!task.empty() && boost::all(task, boost::is_digit()))
        {
            m_taskRecords[std::strtoull(task.c_str(), nullptr, 10)] = {
                FindRecordField(record, "JobState", " \n"),
                FindRecordField(record, "StdErr", "\n")};
        }
    }
}

/// The script lists each task's runs: Slurm copies it, so a later submission cannot alter them.
std::string
SlurmJob::FormatScript() const
{
    std::string script = "#!/bin/sh\n";
    script += m_isArray ? "case $SLURM_ARRAY_TASK_ID in\n" : "case 0 in\n";
    for (size_t task = 0; task < m_taskCount; ++task)
    {
        script += std::format("{}) exec \"$@\"", task);
        for (size_t i = task; i < m_runs.size(); i += m_taskCount)
        {
            script += std::format(" {}", m_runs[i]);
        }
        script += ";;\n";
    }
    return script + "esac\n";
}

std::vector<std::string>
SlurmJob::ListSbatchArguments() const
{
    std::vector<std::string> arguments{
        "sbatch",
        "--wait",
        "--job-name=cognitive-rl",
        std::format("--output={}/{}.log",
                    boost::replace_all_copy(m_jobDirectory.string(), "%", "%%"),
                    m_isArray ? "%a" : "0")};
    arguments.append_range(m_options.forwarded);
    if (m_isArray)
    {
        const uint64_t throttle = m_options.maxRunningTaskCount;
        arguments.push_back(std::format("--array=0-{}", m_taskCount - 1) +
                            (throttle > 0 ? std::format("%{}", throttle) : ""));
    }
    arguments.push_back(m_jobDirectory / "job.sh");
    return arguments;
}

void
SlurmJob::SubmitAndWait(const std::vector<std::string>& taskCommand,
                        const std::function<void()>& onRunFinished)
{
    std::filesystem::create_directories(m_jobDirectory);
    WriteFileAtomically(m_jobDirectory / "job.sh", FormatScript());
    std::vector<std::string> arguments = ListSbatchArguments();
    arguments.append_range(taskCommand);
    auto sbatch = std::async(std::launch::async, [&] { return RunProcess(arguments); });
    std::vector<size_t> unfinishedRuns = m_runs;
    for (bool hasExited = false; !hasExited;)
    {
        hasExited = sbatch.wait_for(std::chrono::seconds(2)) == std::future_status::ready;
        for (size_t count = std::erase_if(unfinishedRuns,
                                          [&](size_t run) { return m_campaign.IsFinished(run); });
             count > 0;
             --count)
        {
            onRunFinished();
        }
    }

    // The exit status is the tasks' highest, so it does not show whether a job was submitted.
    const ProcessResult result = sbatch.get();
    m_sbatchErrors = boost::replace_all_copy(boost::trim_copy(result.errors), "\n", " ");
    m_jobId = FindDigitsAfter(result.output,
                              result.output.contains("Submitted") ? "Submitted batch job" : "");
    const bool hasStarted =
        unfinishedRuns.size() < m_runs.size() ||
        std::distance(std::filesystem::directory_iterator(m_jobDirectory), {}) > 1;
    if (m_jobId.empty() && !hasStarted)
    {
        throw Error("--slurm: sbatch submitted no job: {}",
                    m_sbatchErrors.empty() ? "it printed no job ID or message" : m_sbatchErrors);
    }
    if (!m_jobId.empty() && !unfinishedRuns.empty())
    {
        QueryTaskRecords();
    }
}

std::string
SlurmJob::GetLogPath(size_t task) const
{
    const std::string path = m_jobDirectory / std::format("{}.log", task);
    // The user's --output or --error moves the log, and then only Slurm knows the expanded path.
    const auto record = m_taskRecords.find(task);
    std::error_code ignored;
    return record != m_taskRecords.end() &&
                   std::filesystem::is_regular_file(record->second.logPath, ignored)
               ? record->second.logPath
               : path;
}

std::string
SlurmJob::GetFailurePrefix(const Campaign& campaign, size_t run)
{
    return std::format("runs/{} failed: ", campaign.GetRunName(run));
}

std::string
SlurmJob::DescribeFailure(size_t run) const
{
    const size_t task = (std::ranges::lower_bound(m_runs, run) - m_runs.begin()) % m_taskCount;
    const std::string logPath = GetLogPath(task);
    std::ifstream file(logPath);
    const std::string log(std::istreambuf_iterator<char>(file), {});
    const auto record = m_taskRecords.find(task);
    const std::string state = record == m_taskRecords.end() ? "" : record->second.state;
    const std::string termination = DescribeTermination(state, log);
    const std::string taskName =
        std::format("Slurm task {}{}{}", m_jobId, m_jobId.empty() ? "" : "_", task);
    const std::string reference = file.is_open() ? "; see " + logPath : "";

    // Slurm signals a run and its task together, so a task may log its own timeout as a failure.
    const std::string failure = m_campaign.ReadFailure(run);
    if (log.contains(GetFailurePrefix(m_campaign, run)) &&
        (termination.empty() || !failure.contains("exited on signal")))
    {
        return failure + reference;
    }
    if (!termination.empty())
    {
        return std::format("{} {}{}", taskName, termination, reference);
    }
    return std::format("{} {}{}{}",
                       taskName,
                       file.is_open() ? "ended before this run finished"
                                      : "left no log in " + m_jobDirectory.string(),
                       m_sbatchErrors.empty() ? "" : " (" + m_sbatchErrors + ")",
                       reference);
}

} // namespace ns3::cognitive
