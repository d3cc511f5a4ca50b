// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "support/files.h"

#include <nlohmann/json.hpp>

namespace support
{

/// Runs the built programs as a user would, in a temporary directory.
class Program : public testing::Test
{
  protected:
    /// Both output streams, together.
    CommandResult Run(const std::string& line) const
    {
        return RunCommand("cd '" + m_directory / "" + "' && '" PROGRAM_DIR "'/" + line + " 2>&1");
    }

    /// The summary of a run that must succeed.
    nlohmann::json RunAndReadSummary(const std::string& line, const std::string& out) const
    {
        const CommandResult result = Run(line + " --out=" + out);
        EXPECT_EQ(result.status, 0) << result.output;
        return nlohmann::json::parse(Read(out + "/summary.json"));
    }

    std::string Read(const std::string& name) const
    {
        return ReadFile(m_directory / name);
    }

    /// One line per packet that passes the filter.
    std::string RunTshark(const std::string& name, const std::string& options) const
    {
        return RunCommand("tshark -r '" + m_directory / name + "' " + options + " 2>/dev/null")
            .output;
    }

    void ExpectRefused(const std::string& line, const std::string& message) const
    {
        const CommandResult result = Run(line);
        EXPECT_EQ(result.status, 1) << line;
        EXPECT_THAT(result.output, testing::HasSubstr(message));
        EXPECT_EQ(CountLines(result.output), 1) << result.output;
    }

    static int64_t CountLines(const std::string& text)
    {
        return std::count(text.begin(), text.end(), '\n');
    }

    /// The sum of the numbers that follow each `label`.
    static int64_t SumAfter(const std::string& text, const std::string& label)
    {
        int64_t sum = 0;
        for (size_t at = text.find(label); at != std::string::npos; at = text.find(label, at + 1))
        {
            sum += std::stoll(text.substr(at + label.size(), 20));
        }
        return sum;
    }

    TempDirectory m_directory;
};

} // namespace support
