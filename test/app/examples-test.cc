// SPDX-License-Identifier: GPL-2.0-only

#include "app/program.h"

namespace support
{

using Examples = Program;

TEST_F(Examples, OwnSchedulerAvoidsBusyChannels)
{
    const auto summary = RunAndReadSummary("own-scheduler --eval=1000", "run");
    EXPECT_EQ(summary["pu_rate_loss"], 0);
    EXPECT_GT(summary["qoe"], 0.9);
}

TEST_F(Examples, OwnScenarioGetsOptionsResultsCompareAndSweep)
{
    EXPECT_LE(CountLines(ReadFile(SOURCE_DIR "/examples/own-scenario.cc")), 150);
    // With persistence p, myopic sensing of two channels succeeds with probability p / 2 + 1 / 4.
    const auto summary = RunAndReadSummary("own-scenario --persistence=0.9 --eval=2000", "run");
    EXPECT_NEAR(summary["success_rate"], 0.7, 0.01);
    EXPECT_NEAR(summary["references"]["random"]["success_rate"], 0.5, 0.01);
    EXPECT_THAT(Read("run/report.html"),
                testing::AllOf(testing::HasSubstr("of random"), testing::HasSubstr("<svg")));
    EXPECT_EQ(RunAndReadSummary("own-scenario --repeat=run", "again")["success_rate"],
              summary["success_rate"]);

    const auto compared = RunAndReadSummary("own-scenario compare --seeds=2 --eval=500", "compare");
    EXPECT_EQ(compared["reference"], "random");
    EXPECT_NEAR(compared["schedulers"][0]["share"], 0.65 / 0.5, 0.03);
    RunAndReadSummary("cognitive-rl sweep '--program=" PROGRAM_DIR
                      "/own-scenario' --persistence=0.5,0.9 --seeds=1 --eval=2000",
                      "sweep");
    EXPECT_THAT(Read("sweep/results.csv"),
                testing::HasSubstr("\n0.9,1,ok," + summary["success_rate"].dump()));
    ExpectRefused("own-scenario --level=packet", "expected slot");
}

TEST_F(Examples, OwnRewardChangesThePolicy)
{
    const std::string brief = " --level=slot --train=8000 --eval=500 --references=false";
    EXPECT_LT(
        RunAndReadSummary("own-reward" + brief, "polite")["pu_rate_loss"],
        RunAndReadSummary("cognitive-rl slicing" + brief, "plain")["pu_rate_loss"].get<double>() /
            2);
}

TEST_F(Examples, OwnFeaturesLearnAndTheirPolicyNeedsThem)
{
    const auto summary = RunAndReadSummary("own-features --train=8000 --eval=500", "run");
    EXPECT_GT(summary["objective"], summary["references"]["round-robin"]["objective"]);
    ExpectRefused("cognitive-rl slicing --quiet --policy=run/policy.pt", "was 'best_sinr'");
}

TEST_F(Examples, ScriptsOnTheirOwnTopologyCarryTraffic)
{
    for (const char* name : {"remote-host", "wifi-primary", "two-cells", "uplink"})
    {
        EXPECT_LT(CountLines(ReadFile(std::format(SOURCE_DIR "/examples/{}.cc", name))), 80)
            << name;
    }
    // Each terminal has one channel of 700 kbit/s, in 3 of 4 slots and for 90% of a slot: 177 kB in
    // 3 s.
    for (const char* line : {"remote-host", "remote-host --ipv6"})
    {
        EXPECT_THAT(SumAfter(Run(line).output, "kB received: "),
                    testing::AllOf(testing::Gt(250), testing::Lt(355)))
            << line;
    }
    EXPECT_NEAR(SumAfter(Run("uplink").output, "uplink bit/s: "), 4 * 30e3 * 64 / 36, 5e3);
    EXPECT_THAT(Read("uplink-0-1.tr"), testing::HasSubstr("ns3::UdpHeader"));
    EXPECT_GT(SumAfter(Run("two-cells").output, "packets delivered: "), 185);
    EXPECT_GT(CountLines(RunTshark("two-cells-2-1.pcap", "-Y udp")), 90);
    RunAndReadSummary("cognitive-rl cell --train=100 --eval=10 --references=false", "run");
    EXPECT_GT(SumAfter(Run("two-cells --policy=run/policy.pt").output, "packets delivered: "), 120);
}

TEST_F(Examples, WifiKeepsItsThroughputAndTheCellUsesTheGaps)
{
    const std::string shared = Run("wifi-primary").output;
    EXPECT_GT(SumAfter(shared, "Wi-Fi kB: "),
              0.9 * SumAfter(Run("wifi-primary --cell=false").output, "Wi-Fi kB: "));
    EXPECT_GT(SumAfter(shared, "cell kB: "), 177 / 2);
}

TEST_F(Examples, ScriptsRunAndPrintTheirResult)
{
    for (const auto& [line, result] :
         {std::pair("scenario-script --prefix=cell", "packets delivered"),
          {"moving-users", "up to 150 m"},
          {"cell-moving-users", "reward: 0."},
          {"jammer", "before the jammer"},
          {"tcp-over-the-cell", "TCP goodput"},
          {"swipt-script", "latency of a hit"},
          {"queue-probe", "MISLEADS"},
          {"train-then-simulate", "QoE"}})
    {
        const CommandResult run = Run(line);
        EXPECT_EQ(run.status, 0) << line;
        EXPECT_THAT(run.output, testing::HasSubstr(result));
    }
    EXPECT_GT(CountLines(RunTshark("cell.pcap", "-Y udp")), 1000);
}

} // namespace support
