// SPDX-License-Identifier: GPL-2.0-only

#include "app/program.h"

namespace support
{

using CompareCommand = Program;

TEST_F(CompareCommand, PairsTheSameRunsThatAUserWouldMake)
{
    const std::string options = " --level=slot --eval=200 --noise=1e-8";
    const auto row = RunAndReadSummary(
                         "cognitive-rl compare --schedulers=solver,round-robin --seeds=2" + options,
                         "both")["schedulers"]
                         .at(1);
    std::vector<double> differences;
    for (const std::string seed : {"1", "2"})
    {
        const auto alone =
            RunAndReadSummary(std::string("cognitive-rl slicing --scheduler=round-robin --RngRun=")
                                  .append(seed)
                                  .append(options),
                              "seed" + seed);
        differences.push_back(alone["objective"].get<double>() -
                              alone["references"]["solver"]["objective"].get<double>());
    }
    EXPECT_NEAR(row["difference"], (differences[0] + differences[1]) / 2, 1e-12);
    // Student's t with one degree of freedom.
    EXPECT_NEAR(row["difference_ci"],
                12.7062 * std::abs(differences[0] - differences[1]) / 2,
                1e-5);
    EXPECT_GT(row["decision_us"], 0);
    EXPECT_EQ(CountLines(Read("both/runs.csv")), 5);
}

TEST_F(CompareCommand, TakesAUsersProgramAndNamesAFailedRun)
{
    const auto summary = RunAndReadSummary(
        "cognitive-rl compare '--program=" PROGRAM_DIR
        "/own-scheduler' --schedulers=IdleOnlyScheduler,random --seeds=1 --eval=300 --metric=qoe",
        "own");
    EXPECT_GT(summary["schedulers"][0]["share"], 1);
    ExpectRefused("cognitive-rl compare --scenario=swipt --schedulers=best --quiet",
                  "best with seed");
    ExpectRefused("cognitive-rl compare --reference=m-lwdf", "--reference=m-lwdf");
}

} // namespace support
