// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <functional>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

namespace ns3::cognitive
{

/// What a campaign runs: one of our scenarios, or a user's program.
struct CampaignTarget
{
    std::vector<std::string> command;
    /// A plain ns-3 script takes no --out. It runs in its directory, and prints its results.
    bool plain = false;
    bool takesThreads = true;

    /// Classifies a user's program by its --PrintHelp output.
    static CampaignTarget FromProgram(const std::string& path);
};

/// Dry-runs `target` with each list of options until every setting has taken effect in one.
/// @param jobs Maximum number of concurrent processes.
/// @throws Error if a setting has no effect in any.
void RequireSettingsUsed(const CampaignTarget& target,
                         const std::vector<std::vector<std::string>>& optionLists,
                         size_t jobs);

/**
 * A set of runs, each with its own process and its own directory under runs/.
 *
 * A run is finished once its directory has a summary.json, so a campaign can be killed and started
 * again. A running process holds a lock on its log: no run executes twice at once, even in an
 * orphaned process or on another node.
 */
class Campaign
{
  public:
    static constexpr int FORMAT_VERSION = 1;
    static constexpr size_t MAX_RUNS = 100000;

    /// @return The run's index. Duplicates share one. `label` is the prefix of its directory's
    /// name.
    size_t Add(const CampaignTarget& target,
               const std::vector<std::string>& options,
               const std::string& label);

    size_t Size() const
    {
        return m_runs.size();
    }

    /// The runs, and a digest of each file that they name.
    nlohmann::json ToJson() const;
    static Campaign FromJson(const nlohmann::json& plan);

    void SetDirectory(const std::string& directory)
    {
        m_directory = directory;
    }

    std::string GetRunName(size_t run) const
    {
        return m_runs[run].name;
    }

    std::string GetRunDirectory(size_t run) const;

    /// Executes a run unless it is finished. @return Whether it is finished now.
    bool Complete(size_t run) const;

    /// Completes all runs, `jobs` in parallel. `onEnd` is called serially for each, and may throw
    /// to stop.
    void CompleteAll(size_t jobs,
                     const std::function<void(size_t run, bool finished)>& onEnd) const;

    bool IsFinished(size_t run) const;
    std::vector<size_t> ListUnfinishedRuns() const;
    nlohmann::ordered_json ReadSummary(size_t run) const;
    /// @return The start of an unfinished run's log, on one line.
    std::string ReadFailure(size_t run) const;

  private:
    struct Run
    {
        std::string name;
        std::vector<std::string> arguments;
        bool plain;
    };

    std::string m_directory;
    std::vector<Run> m_runs;
    std::map<std::string, size_t> m_runIndices;
    std::map<std::string, uint64_t> m_inputs;
};

} // namespace ns3::cognitive
