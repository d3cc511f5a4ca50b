// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-campaign.h"

#include <cstdint>
#include <filesystem>

namespace ns3::cognitive
{

/// The user's --sbatch, with the options that a campaign interprets itself taken out.
struct SbatchOptions
{
    std::vector<std::string> forwarded;
    uint64_t maxTaskCount = Campaign::MAX_RUNS; ///< The number of indices in --array.
    uint64_t maxRunningTaskCount = 0;           ///< The N of --array's `%N`; 0 for no limit.
    std::string cluster;                        ///< The value of --clusters, if it names one.

    /// Without --array in `text`, reads SBATCH_ARRAY_INX as sbatch does.
    /// @throws Error if the array specification is malformed.
    static SbatchOptions Parse(const std::string& text);
};

/// One submission of a campaign's unfinished runs as a Slurm job array.
class SlurmJob
{
  public:
    /// Queries the cluster's limits, and distributes `runs`, which are ascending, over the tasks.
    SlurmJob(const Campaign& campaign,
             const std::filesystem::path& directory,
             std::vector<size_t> runs,
             SbatchOptions options);

    /// @param taskCommand What a task executes, with the indices of its runs appended.
    /// @throws Error if sbatch submits no job. Failed tasks are no error.
    void SubmitAndWait(const std::vector<std::string>& taskCommand,
                       const std::function<void()>& onRunFinished);

    /// @return Why a run is unfinished after SubmitAndWait, with the path of its task's log.
    std::string DescribeFailure(size_t run) const;

    /// The text with which a task starts its log line about a failed run.
    static std::string GetFailurePrefix(const Campaign& campaign, size_t run);

  private:
    /// What `scontrol show job` reports about a task.
    struct TaskRecord
    {
        std::string state;
        std::string logPath;
    };

    std::string RunScontrol(const std::vector<std::string>& arguments) const;
    uint64_t QueryMaxTaskCount() const;
    void QueryTaskRecords();
    std::string FormatScript() const;
    std::vector<std::string> ListSbatchArguments() const;
    std::string GetLogPath(size_t task) const;

    const Campaign& m_campaign;
    std::vector<size_t> m_runs;
    SbatchOptions m_options;
    std::filesystem::path m_jobDirectory; ///< Holds the script and the tasks' logs.
    bool m_isArray = true;
    size_t m_taskCount = 1;
    std::string m_jobId;
    std::string m_sbatchErrors;
    std::map<size_t, TaskRecord> m_taskRecords;
};

} // namespace ns3::cognitive
