// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-output-directory.h"

#include "ns3/cognitive-error.h"
#include "ns3/cognitive-output-file.h"
#include "ns3/cognitive-table.h"

#include <ctime>
#include <dirent.h>
#include <fstream>
#include <iomanip>
#include <set>
#include <sys/file.h>

namespace ns3::cognitive
{

namespace
{

namespace fs = std::filesystem;

constexpr const char* SUMMARY_FILE = "summary.json";
constexpr const char* STAGING_DIRECTORY = "unfinished";

fs::path
CreateNewDirectory(const std::string& scenario)
{
    const std::time_t now = std::time(nullptr);
    std::ostringstream timestamp;
    timestamp << std::put_time(std::localtime(&now), "%Y%m%d-%H%M%S");
    const std::string stem = std::format("results/{}-{}", scenario, timestamp.str());
    fs::create_directories("results");
    fs::path path = stem;
    for (int copy = 2; !fs::create_directory(path); ++copy)
    {
        path = std::format("{}-{}", stem, copy);
    }
    return path;
}

void
WriteVersioned(const std::string& path, const nlohmann::ordered_json& contents)
{
    nlohmann::ordered_json document{{"format_version", OutputDirectory::FORMAT_VERSION}};
    document.update(contents);
    WriteFileAtomically(path,
                        document.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) +
                            "\n");
}

std::set<std::string>
ListResults(const fs::path& staging)
{
    std::set<std::string> files;
    for (const auto& entry : fs::directory_iterator(staging))
    {
        if (entry.path().extension() != ".partial")
        {
            files.insert(entry.path().filename());
        }
    }
    for (const char* name :
         {OutputDirectory::RECORD_FILE, OutputDirectory::CHECKPOINT_FILE, SUMMARY_FILE})
    {
        files.erase(name);
    }
    return files;
}

void
RemoveEarlierRun(const fs::path& path)
{
    // Only the files that its summary lists, never the user's own.
    const auto previous = nlohmann::json::parse(std::ifstream(path / SUMMARY_FILE), nullptr, false);
    fs::remove(path / SUMMARY_FILE);
    if (!previous.contains("files"))
    {
        return;
    }
    for (const auto& name : previous["files"])
    {
        if (name.is_string() &&
            fs::is_regular_file(path / fs::path(name.get<std::string>()).filename()))
        {
            fs::remove(path / fs::path(name.get<std::string>()).filename());
        }
    }
}

/// Idempotent, so that an interrupted commit can be completed.
void
CommitStagedFiles(const fs::path& path)
{
    const fs::path staging = path / STAGING_DIRECTORY;
    fs::remove(staging / OutputDirectory::RECORD_FILE);
    fs::remove(staging / OutputDirectory::CHECKPOINT_FILE);
    RemoveEarlierRun(path);
    for (const std::string& name : ListResults(staging))
    {
        CommitFile(staging / name, path / name);
    }
    CommitFile(staging / SUMMARY_FILE, path / SUMMARY_FILE);
    fs::remove_all(staging);
}

} // namespace

OutputDirectory::OutputDirectory(const std::string& path,
                                 const std::string& scenario,
                                 bool overwrite,
                                 bool resume)
{
    try
    {
        m_path = path.empty() ? CreateNewDirectory(scenario) : fs::path(path);
        m_staging = m_path / STAGING_DIRECTORY;
        fs::create_directories(m_path);
        Claim(overwrite, resume);
    }
    catch (const fs::filesystem_error& error)
    {
        throw Error("--out: cannot write to {}: {}",
                    path.empty() ? "results/" : path,
                    error.code().message());
    }
}

void
OutputDirectory::Claim(bool overwrite, bool resume)
{
    // The kernel releases the lock when the process exits.
    if (DIR* directory = opendir(m_path.c_str()))
    {
        m_lock = std::shared_ptr<DIR>(directory, closedir);
        if (flock(dirfd(directory), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        {
            throw Error("--out={}: another run is writing there", m_path.string());
        }
    }
    if (resume && fs::exists(m_staging))
    {
        return;
    }
    if (overwrite)
    {
        fs::remove_all(m_staging);
    }
    else if (fs::exists(m_staging / RECORD_FILE))
    {
        throw Error("--out={}: holds an unfinished run; add --resume, or --overwrite",
                    m_path.string());
    }
    if ((!overwrite && !fs::is_empty(m_path)) || !fs::create_directory(m_staging))
    {
        throw Error("--out={}: the directory is not empty; choose another, or add --overwrite",
                    m_path.string());
    }
}

OutputDirectory::~OutputDirectory()
{
    std::error_code ignored;
    if (!fs::exists(m_staging / "policy.pt", ignored) &&
        !fs::exists(m_staging / CHECKPOINT_FILE, ignored))
    {
        fs::remove_all(m_staging, ignored);
    }
}

std::string
OutputDirectory::FindRecord(const std::string& path)
{
    const fs::path staging = fs::path(path) / STAGING_DIRECTORY;
    std::error_code ignored;
    if (fs::exists(staging / SUMMARY_FILE, ignored))
    {
        CommitStagedFiles(path);
    }
    for (const fs::path& record : {staging / RECORD_FILE, fs::path(path) / SUMMARY_FILE})
    {
        if (fs::exists(record, ignored))
        {
            return record;
        }
    }
    return "";
}

std::string
OutputDirectory::GetStagingPath(const std::string& name) const
{
    return m_staging / name;
}

std::string
OutputDirectory::GetPath(const std::string& name) const
{
    return m_path / name;
}

void
OutputDirectory::RequireSpace(double bytes) const
{
    // A resumed run has written part of `bytes` already.
    auto freeBytes = static_cast<double>(fs::space(m_path).available);
    for (const auto& entry : fs::directory_iterator(m_staging))
    {
        freeBytes += static_cast<double>(entry.file_size());
    }
    if (freeBytes < bytes)
    {
        throw Error("--out={}: the run writes at least {} MB, but the disk has {} MB free",
                    m_path.string(),
                    FormatDecimals(bytes / 1e6, 1),
                    FormatDecimals(freeBytes / 1e6, 1));
    }
}

void
OutputDirectory::WriteRecord(const nlohmann::ordered_json& record) const
{
    WriteVersioned(GetStagingPath(RECORD_FILE), record);
}

void
OutputDirectory::Commit(const nlohmann::ordered_json& summary)
{
    nlohmann::ordered_json document = summary;
    const std::set<std::string> files = ListResults(m_staging);
    document["files"] = files;
    // A staged summary marks the run as complete, so streamed files must be durable first.
    for (const std::string& name : files)
    {
        SyncFile(m_staging / name);
    }
    WriteVersioned(GetStagingPath(SUMMARY_FILE), document);
    CommitStagedFiles(m_path);
}

} // namespace ns3::cognitive
