// SPDX-License-Identifier: GPL-2.0-only

#include "app/program.h"

#include <algorithm>
#include <boost/algorithm/string.hpp>

namespace support
{
namespace
{

std::string
ReadSource(const std::string& name)
{
    return ReadFile(SOURCE_DIR "/" + name);
}

std::string
RemoveSpaces(std::string text)
{
    std::erase_if(text, boost::is_space());
    return text;
}

class Manual : public Program
{
  protected:
    /// Runs each "./run" line of a page's code, with less training and evaluation. Returns their
    /// number.
    int RunCommandsOf(const std::string& page) const
    {
        const std::map<std::string, std::string> shorter{
            {"queue", " --packets=500"},
            {"swipt", " --train=30 --eval=3"},
            {"multicell", " --train=2 --eval=3 --layouts=2"},
            {"reproduce", " --only=slicing-fig7"}};
        std::filesystem::create_directory(m_directory / "build");
        std::filesystem::create_directory_symlink(PROGRAM_DIR, m_directory / "build/bin");
        std::istringstream lines(ReadSource(page));
        int count = 0;
        for (std::string line; std::getline(lines, line);)
        {
            if (!boost::starts_with(line, "    ./run ") ||
                boost::starts_with(line, "    ./run test"))
            {
                continue;
            }
            const std::string arguments = boost::trim_copy(line.substr(10, line.find('#') - 10));
            const auto special = shorter.find(arguments.substr(0, arguments.find(' ')));
            std::string command = boost::starts_with(arguments, "example ")
                                      ? arguments.substr(8)
                                      : "cognitive-rl " + arguments;
            command += special != shorter.end() ? special->second
                                                : " --train=200 --eval=100 --ignoreUnused";
            const CommandResult result = Run(command);
            EXPECT_EQ(result.status, 0) << command << '\n' << result.output;
            EXPECT_THAT(result.output, testing::HasSubstr("report.html"));
            ++count;
        }
        return count;
    }
};

TEST_F(Manual, TheReadmesCommandsRun)
{
    m_directory.Write("cell.csv",
                      "role,x,y\npbs,25,50\ncbs,75,50\npu,10,20\nembb,60,40\nurllc,80,70\n");
    m_directory.Write("spectrum.csv", "a,b,c\n0,1,0\n1,0,0\n0,0,1\n");
    EXPECT_GE(RunCommandsOf("README.md"), 7);
}

TEST_F(Manual, TheTutorialsCommandsRunAndItsCodeIsTheExamples)
{
    EXPECT_EQ(RunCommandsOf("doc/tutorial.md"), 7);
    const std::string tutorial = ReadSource("doc/tutorial.md");
    const std::string example = RemoveSpaces(ReadSource("examples/own-scheduler.cc"));
    for (size_t start = tutorial.find("```cpp"); start != std::string::npos;
         start = tutorial.find("```cpp", start + 1))
    {
        EXPECT_THAT(example,
                    testing::HasSubstr(RemoveSpaces(
                        tutorial.substr(start + 6, tutorial.find("```", start + 6) - start - 6))));
    }
}

TEST_F(Manual, TheAttributeReferenceIsCurrent)
{
    EXPECT_TRUE(Run("cognitive-rl attributes").output == ReadSource("doc/attributes.md"))
        << "run: ./run attributes > doc/attributes.md";
}

} // namespace
} // namespace support
