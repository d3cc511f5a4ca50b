// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>

namespace ns3::cognitive
{

/**
 * A run's result directory. Files are staged in unfinished/ and moved up at the end, summary.json
 * last, so a directory with a summary is complete, and a failed run does not change an earlier
 * one's files.
 */
class OutputDirectory
{
  public:
    static constexpr int FORMAT_VERSION = 1;

    // For resuming; both are deleted on commit.
    static constexpr const char* RECORD_FILE = "run.json";
    static constexpr const char* CHECKPOINT_FILE = "checkpoint.pt";

    /// An empty path creates a new directory under results/. A non-empty directory is refused
    /// unless `overwrite` is set, or it has an unfinished run to `resume`.
    OutputDirectory(const std::string& path,
                    const std::string& scenario,
                    bool overwrite,
                    bool resume = false);
    OutputDirectory(const OutputDirectory&) = delete;
    OutputDirectory& operator=(const OutputDirectory&) = delete;

    /// After a failure, removes the unfinished files unless they include a policy or a checkpoint.
    ~OutputDirectory();

    /// @return The path of the unfinished run's record, or else of the summary, or else nothing. An
    /// interrupted commit is completed first.
    static std::string FindRecord(const std::string& path);

    /// @return A file's path before Commit.
    std::string GetStagingPath(const std::string& name) const;

    /// @return A file's path after Commit.
    std::string GetPath(const std::string& name) const;

    void RequireSpace(double bytes) const;

    /// Writes the settings that a resumed run starts from.
    void WriteRecord(const nlohmann::ordered_json& record) const;

    /// Writes the summary, with the format version and the list of files, and moves the staged
    /// files up.
    void Commit(const nlohmann::ordered_json& summary);

  private:
    void Claim(bool overwrite, bool resume);

    std::filesystem::path m_path;
    std::filesystem::path m_staging;
    std::shared_ptr<void> m_lock;
};

} // namespace ns3::cognitive
