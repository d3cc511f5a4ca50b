// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <gmock/gmock.h>
#include <sstream>
#include <string>
#include <sys/wait.h>

namespace support
{

/// A directory that is deleted with the object.
class TempDirectory
{
  public:
    TempDirectory()
        : m_path(testing::TempDir() + "cognitive-XXXXXX")
    {
        EXPECT_NE(mkdtemp(m_path.data()), nullptr);
    }

    TempDirectory(const TempDirectory&) = delete;
    TempDirectory& operator=(const TempDirectory&) = delete;

    ~TempDirectory()
    {
        std::error_code ignored;
        std::filesystem::remove_all(m_path, ignored);
    }

    std::string operator/(const std::string& name) const
    {
        return m_path + "/" + name;
    }

    /// Returns the file's path.
    std::string Write(const std::string& name, const std::string& contents) const
    {
        std::ofstream(*this / name, std::ios::binary) << contents;
        return *this / name;
    }

  private:
    std::string m_path;
};

inline std::string
ReadFile(const std::string& path)
{
    std::ostringstream contents;
    contents << std::ifstream(path, std::ios::binary).rdbuf();
    return contents.str();
}

struct CommandResult
{
    int status;
    std::string output;
};

inline CommandResult
RunCommand(const std::string& command)
{
    // NOLINTNEXTLINE(bugprone-command-processor): the tests use the shell as users do.
    FILE* pipe = popen(command.c_str(), "r");
    std::string output;
    for (int c = std::fgetc(pipe); c != EOF; c = std::fgetc(pipe))
    {
        output += static_cast<char>(c);
    }
    const int status = pclose(pipe);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, output};
}

/// The message of the exception that `work` throws, or a placeholder if it throws none.
template <typename Work>
std::string
GetErrorMessage(Work work)
{
    try
    {
        work();
    }
    catch (const std::exception& error)
    {
        return error.what();
    }
    return "(nothing thrown)";
}

} // namespace support
