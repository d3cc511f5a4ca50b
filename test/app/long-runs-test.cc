// SPDX-License-Identifier: GPL-2.0-only

#include "app/program.h"

namespace support
{
namespace
{

using testing::HasSubstr;

class LongRuns : public Program
{
  protected:
    /// Sends the signal once the run has a checkpoint. A background job ignores SIGINT by default.
    void Interrupt(const std::string& line, const std::string& signal) const
    {
        RunCommand(
            "cd '" + m_directory / "" + "'; env --default-signal '" PROGRAM_DIR "'/" + line +
            " --checkpointSeconds=0 --out=run >/dev/null 2>&1 & "
            "while kill -0 $! && [ ! -f run/unfinished/checkpoint.pt ]; do sleep 0.01; done; "
            "kill -" +
            signal + " $!; wait");
        ASSERT_FALSE(std::filesystem::exists(m_directory / "run/summary.json"));
    }
};

TEST_F(LongRuns, AKilledRunResumesToTheSameFiles)
{
    const std::string line =
        "cognitive-rl swipt --level=slot --train=1500 --eval=20 --references=false";
    RunAndReadSummary(line, "whole");
    for (const char* signal : {"KILL", "INT"})
    {
        std::filesystem::remove_all(m_directory / "run");
        Interrupt(line, signal);
        ExpectRefused(line + " --out=run", "holds an unfinished run");
        ExpectRefused("cognitive-rl swipt --resume --cacheSize=3 --out=run",
                      "started with --cacheSize");
        RunAndReadSummary("cognitive-rl swipt --resume", "run");
        EXPECT_TRUE(Read("run/policy.pt") == Read("whole/policy.pt"));
        EXPECT_TRUE(Read("run/training.csv") == Read("whole/training.csv"));
        EXPECT_FALSE(std::filesystem::exists(m_directory / "run/unfinished"));
    }
    EXPECT_THAT(Run("cognitive-rl swipt --resume --out=run").output, HasSubstr("finished already"));
}

TEST_F(LongRuns, AFileThatIsNamedLikeAKeywordIsNoInput)
{
    const auto writeLogs = [&](const std::string& text) {
        for (const char* name : {"learned", "random", "cpu", "slot", "scheduler", "5"})
        {
            m_directory.Write(name, text);
        }
    };
    const std::string sweep = "cognitive-rl sweep --scenario=swipt --scheduler=random --level=slot "
                              "--eval=5 --seeds=2 --quiet --out=sweep";
    writeLogs("started");
    Interrupt("cognitive-rl swipt --level=slot --train=1500 --eval=5 --references=false", "KILL");
    ASSERT_EQ(Run(sweep).status, 0);
    writeLogs("started, and continued");
    const auto resumed = RunAndReadSummary("cognitive-rl swipt --resume", "run");
    EXPECT_EQ(RunAndReadSummary("cognitive-rl swipt --repeat=run", "again")["reward"],
              resumed.at("reward"));
    EXPECT_EQ(Run(sweep).status, 0);
}

TEST_F(LongRuns, PacketLevelTrainingResumesUnlessTheInputChangedOrTheCheckpointIsCorrupt)
{
    const std::string busy = "0,1\n1,0\n0,0\n1,1\n";
    m_directory.Write("busy.csv", busy);
    Interrupt(
        "cognitive-rl slicing --trainLevel=packet --occupancy=busy.csv --train=15000 --eval=50",
        "KILL");
    const std::string resume = "cognitive-rl slicing --quiet --resume";
    m_directory.Write("busy.csv", busy + busy);
    ExpectRefused(resume + " --out=run", "--occupancy differs from the one");
    m_directory.Write("busy.csv", busy);
    const std::string checkpoint = Read("run/unfinished/checkpoint.pt");
    m_directory.Write("run/unfinished/checkpoint.pt", checkpoint.substr(0, 3000));
    ExpectRefused(resume + " --out=run", "checkpoint.pt: not a policy file");
    m_directory.Write("run/unfinished/checkpoint.pt", checkpoint);
    RunAndReadSummary(resume, "run");
    EXPECT_EQ(CountLines(Read("run/training.csv")), 15001);
}

TEST_F(LongRuns, AFailedWriteIsAnErrorAndLeavesNoSummary)
{
    ExpectRefused("cognitive-rl slicing --out=/dev/null/run", "--out: cannot write");
    ExpectRefused("cognitive-rl slicing --pcap --eval=1000000000 --out=run "
                  "--ns3::cognitive::SlicingScenario::EmbbPacketsPerSecond=1e6",
                  "MB free");
    for (const std::string options : {"--scheduler=random --pcap --eval=5000", "--train=20000"})
    {
        // A limit on the size of files simulates a full disk.
        const CommandResult result =
            RunCommand("cd '" + m_directory / "" +
                       "'; trap '' XFSZ; ulimit -f 400; '" PROGRAM_DIR
                       "'/cognitive-rl slicing --quiet --overwrite --out=run " +
                       options + " 2>&1");
        EXPECT_EQ(result.status, 1) << result.output;
        EXPECT_THAT(result.output, HasSubstr("run/unfinished/"));
        EXPECT_FALSE(std::filesystem::exists(m_directory / "run/summary.json"));
    }
}

TEST_F(LongRuns, EdgeCasesRun)
{
    m_directory.Write("busy.csv", "1,1\n1,1\n");
    for (const std::string options : {"slicing --pus=0",
                                      "slicing --embb=1 --urllc=0",
                                      "slicing --channels=1",
                                      "cell --occupancy=busy.csv",
                                      "cell --cacheSize=1000",
                                      "swipt --occupancy=busy.csv",
                                      "swipt --cacheSize=0",
                                      "swipt --cacheSize=1000"})
    {
        const auto summary = RunAndReadSummary(
            "cognitive-rl " + options + " --train=40 --eval=20 --references=false --overwrite",
            "run");
        EXPECT_TRUE(summary[summary.contains("reward") ? "reward" : "objective"].is_number())
            << options;
    }
}

} // namespace
} // namespace support
