// SPDX-License-Identifier: GPL-2.0-only

#include "app/program.h"

#include <regex>

namespace support
{
namespace
{

using SweepCommand = Program;

constexpr const char* SMALL_SWEEP = "cognitive-rl sweep --scheduler=round-robin,m-lwdf "
                                    "--noise=1e-9,1e-7 --eval=200 --references=false --quiet ";

/// results.csv without the columns of timings.
std::string
RemoveTimings(const std::string& table)
{
    std::istringstream lines(table);
    std::vector<bool> timed;
    std::string kept;
    for (std::string line; std::getline(lines, line); kept += '\n')
    {
        std::istringstream cells(line);
        std::string cell;
        for (size_t column = 0; std::getline(cells, cell, ','); ++column)
        {
            if (column == timed.size())
            {
                timed.push_back(cell == "eval_seconds" || cell == "decision_us");
            }
            kept += timed[column] ? "," : cell + ",";
        }
    }
    return kept;
}

TEST_F(SweepCommand, ARowIsTheRunThatAUserWouldMakeAndRepeats)
{
    RunAndReadSummary(std::string(SMALL_SWEEP) + "--seeds=2", "sweep");
    const auto alone = RunAndReadSummary(
        "cognitive-rl slicing --scheduler=m-lwdf --noise=1e-7 --eval=200 --RngRun=2",
        "alone");
    const std::string results = Read("sweep/results.csv");
    EXPECT_THAT(results, testing::StartsWith("scheduler,noise,seed,status,objective,"));
    EXPECT_THAT(results,
                testing::HasSubstr("\nm-lwdf,1e-7,2,ok," + alone["objective"].dump() + ","));
    EXPECT_EQ(CountLines(results), 9);
    EXPECT_EQ(
        RunAndReadSummary("cognitive-rl slicing --repeat=$(echo sweep/runs/seed2_m-lwdf_1e-7_*)",
                          "repeated")["objective"],
        alone["objective"]);
    ExpectRefused("cognitive-rl swipt --repeat=alone", "no summary.json of a swipt run");
}

TEST_F(SweepCommand, ResumesAfterAKillWithoutRedoingARun)
{
    const std::string sweep = std::string(SMALL_SWEEP) + "--seeds=6";
    RunAndReadSummary(sweep, "whole");
    // Only the parent dies, so its runs continue while the next sweep starts.
    RunCommand("cd '" + m_directory / "" + "'; '" PROGRAM_DIR "'/" + sweep +
               " --out=killed >/dev/null 2>&1 & "
               "while kill -0 $! && [ $(ls killed/runs/*/summary.json 2>/dev/null | wc -l) -lt 6 "
               "]; do sleep 0.02; done; "
               "kill -9 $!; cat killed/runs/seed1_round-robin_1e-9_*/summary.json >before");
    EXPECT_FALSE(std::filesystem::exists(m_directory / "killed/summary.json"));
    RunAndReadSummary(sweep, "killed");
    EXPECT_EQ(RemoveTimings(Read("killed/results.csv")), RemoveTimings(Read("whole/results.csv")));
    EXPECT_EQ(RunCommand("cd '" + m_directory / "" +
                         "' && cmp before killed/runs/seed1_round-robin_1e-9_*/summary.json")
                  .status,
              0);
}

TEST_F(SweepCommand, NamesAFailedRunAndFinishesTheOthers)
{
    ExpectRefused("cognitive-rl sweep --scheduler=random '--alpha==1+1,0.5' --eval=50 --seeds=1 "
                  "--quiet --out=sweep",
                  "1 of 2 runs failed");
    EXPECT_THAT(
        Read("sweep/results.csv"),
        testing::AllOf(testing::HasSubstr("\n'=1+1,1,failed,"), testing::HasSubstr("\n0.5,1,ok,")));
    EXPECT_THAT(Read("sweep/report.html"), testing::HasSubstr("expected a number"));
    ExpectRefused("cognitive-rl sweep --RngRun=1,2", "--seeds");
    ExpectRefused("cognitive-rl sweep --seeds=99999 --alpha=0,1", "limit");
}

TEST_F(SweepCommand, RefusesToResumeAfterAnInputChange)
{
    const std::string sweep =
        "cognitive-rl sweep --scheduler=random --occupancy=busy.csv --eval=50 --quiet ";
    m_directory.Write("busy.csv", "a,b\n0,1\n0,0\n");
    RunAndReadSummary(sweep + "--seeds=1", "sweep");
    const std::string first = Read("sweep/results.csv");
    ExpectRefused(sweep + "--seeds=2 --out=sweep", "has other runs");
    RunAndReadSummary(sweep + "--seeds=2 --resume", "sweep");
    EXPECT_THAT(Read("sweep/results.csv"), testing::StartsWith(first));
    m_directory.Write("busy.csv", "a,b\n1,1\n1,1\n");
    ExpectRefused(sweep + "--seeds=2 --out=sweep", "before busy.csv changed");
    RunAndReadSummary(sweep + "--seeds=1 --overwrite", "sweep");
    EXPECT_NE(RemoveTimings(Read("sweep/results.csv")), RemoveTimings(first));
}

TEST_F(SweepCommand, TakesAPlainScriptsPrintedResults)
{
    RunAndReadSummary("cognitive-rl sweep '--program=" PROGRAM_DIR
                      "/cell-script' --seconds=0.2,0.4 --seeds=2",
                      "sweep");
    EXPECT_THAT(Read("sweep/results.csv"), testing::StartsWith("seconds,seed,status,reward,"));
    EXPECT_THAT(Read("sweep/means.csv"), testing::HasSubstr("\n0.4,reward,0."));
}

TEST_F(SweepCommand, AcceptsTheDefaultsThatSemPassesBack)
{
    m_directory.Write("busy.csv", "a,b\n0,1\n0,0\n");
    const std::string random = " --scheduler=random --eval=20.0 --references=False";
    for (const auto& [scenario, chosen, key] :
         {std::tuple<std::string, std::string, std::string>("slicing",
                                                            random + " --occupancy=busy.csv",
                                                            "objective"),
          {"swipt", random, "reward"},
          {"cell", random + " --occupancy=busy.csv", "reward"},
          {"multicell", random + " --layouts=1", "spectral_efficiency"},
          {"access", random, "success_rate"},
          {"queue", " --load=0.3 --packets=500", "delay_ms"}})
    {
        const std::string help = Run("cognitive-rl " + scenario + " --PrintHelp").output;
        std::istringstream lines(help.substr(0, help.find("General Arguments:")));
        std::string options;
        std::smatch name;
        std::smatch initial;
        for (std::string line; std::getline(lines, line);)
        {
            // SEM's patterns. They take the last option in a line, also one that the help mentions.
            if (std::regex_search(line, name, std::regex(".*--(.*?)[?:|=]")))
            {
                const std::string value =
                    std::regex_search(line, initial, std::regex(R"(.*\[(.*?)\])")) ? initial.str(1)
                                                                                   : "None";
                options += " --" + name.str(1) + "=" +
                           (std::regex_match(value, std::regex("[0-9]+")) ? value + ".0" : value);
            }
        }
        const CommandResult run =
            Run(std::string("cognitive-rl ").append(scenario).append(options).append(chosen));
        ASSERT_EQ(run.status, 0) << run.output;
        EXPECT_EQ(nlohmann::json::parse(Read("summary.json"))[key],
                  RunAndReadSummary(std::string("cognitive-rl ").append(scenario).append(chosen),
                                    scenario)[key]);
        std::filesystem::remove(m_directory / "summary.json");
    }
}

TEST_F(SweepCommand, ReproduceWritesFiguresAndVerdicts)
{
    RunAndReadSummary("cognitive-rl reproduce --quick --seeds=2 --maxSeeds=2 "
                      "--only=slicing-fig7,swipt-fig12",
                      "papers");
    for (const std::string figure : {"papers/slicing-fig7", "papers/swipt-fig12"})
    {
        EXPECT_THAT(Read(figure + ".pdf"), testing::StartsWith("%PDF"));
        EXPECT_GT(CountLines(Read(figure + ".csv")), 30);
    }
    // More energy at the start cannot lower the optimum's sum rate.
    EXPECT_THAT(
        Read("papers/claims.csv"),
        testing::ContainsRegex(
            "an empty start above a full one,,[^,]*,[^,]*,-[0-9.]*,(contradicted|inconclusive)"));
    ExpectRefused("cognitive-rl reproduce --only=fig99", "--only=fig99");
}

} // namespace
} // namespace support
