// SPDX-License-Identifier: GPL-2.0-only

#include "support/files.h"

#include "ns3/cognitive-process.h"

#include <fcntl.h>
#include <future>
#include <sys/file.h>

namespace support
{

using ns3::cognitive::RunProcess;

TEST(RunProcess, PassesArgumentsLiterallyAndCapturesBothStreams)
{
    EXPECT_EQ(RunProcess({"printf", "%s|", "a b", "$HOME;*", "\"c\""}).output,
              "a b|$HOME;*|\"c\"|");
    const std::string input(1 << 20, 'x');
    const auto result = RunProcess({"sh", "-c", "cat; echo failure >&2; exit 3"}, {input});
    EXPECT_FALSE(result.succeeded);
    EXPECT_TRUE(result.output == input);
    EXPECT_EQ(result.errors, "failure\n");
    EXPECT_EQ(RunProcess({"sh", "-c", "kill -9 $$"}).errors, "exited on signal 9");
}

TEST(RunProcess, RunsAPathWithSpacesInTheWorkingDirectory)
{
    const TempDirectory directory;
    const std::string script = directory.Write("my script", "#!/bin/sh\nls\n");
    EXPECT_EQ(GetErrorMessage([&] { RunProcess({script}); }),
              "cannot run " + script + ": Permission denied");
    std::filesystem::permissions(script, std::filesystem::perms::owner_all);
    EXPECT_EQ(RunProcess({script}, {"", directory / ""}).output, "my script\n");
    EXPECT_THAT(GetErrorMessage([&] { RunProcess({script}, {"", directory / "absent"}); }),
                testing::HasSubstr("absent does not exist"));
    EXPECT_EQ(GetErrorMessage([] { RunProcess({"no-such-program"}); }),
              "cannot run no-such-program: not found in PATH");
}

TEST(RunProcess, TheChildInheritsTheLockOnItsErrorFile)
{
    const TempDirectory directory;
    const std::string path = directory / "run.log";
    const int descriptor = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    ASSERT_EQ(flock(descriptor, LOCK_EX), 0);
    // Locking the same open file again succeeds; a separately opened one would conflict.
    const auto result =
        RunProcess({"sh", "-c", "flock -n 2 && echo locked >&2"}, {"", "", descriptor});
    close(descriptor);
    EXPECT_EQ(result.errors, "locked\n");
    EXPECT_EQ(ReadFile(path), "locked\n");
}

TEST(RunProcess, ThreadsGetTheirOwnOutput)
{
    std::vector<std::future<std::string>> outputs(16);
    for (size_t i = 0; i < outputs.size(); ++i)
    {
        outputs[i] = std::async(std::launch::async,
                                [i] { return RunProcess({"cat"}, {std::to_string(i)}).output; });
    }
    for (size_t i = 0; i < outputs.size(); ++i)
    {
        EXPECT_EQ(outputs[i].get(), std::to_string(i));
    }
}

} // namespace support
