// SPDX-License-Identifier: GPL-2.0-only

#include "app/program.h"

namespace support
{
namespace
{

using CellCommand = Program;

TEST_F(CellCommand, WithoutPairsAndWithTheSlicingSettingsItIsSlicing)
{
    std::string settings = " --iotPairs=0";
    const auto config =
        RunAndReadSummary("cognitive-rl slicing --scheduler=random --eval=1", "defaults")["config"];
    for (const auto& [name, value] : config.items())
    {
        if (const std::string prefix = "ns3::cognitive::SlicingScenario::";
            name.starts_with(prefix))
        {
            settings += " --ns3::cognitive::CellScenario::" + name.substr(prefix.size()) + "=" +
                        value.dump();
        }
    }
    for (const std::string scheduler : {"random", "m-lwdf", "solver"})
    {
        const std::string run = " --references=false --eval=500 --scheduler=" + scheduler;
        RunAndReadSummary("cognitive-rl slicing" + run, "slicing-" + scheduler);
        RunAndReadSummary(std::string("cognitive-rl cell").append(run).append(settings),
                          "cell-" + scheduler);
        EXPECT_EQ(Read("slicing-" + scheduler + "/flows.csv"),
                  Read("cell-" + scheduler + "/flows.csv"));
    }
}

TEST_F(CellCommand, CapturesAgreeWithTheSummaryAndTheLayoutReadsBack)
{
    const auto summary =
        RunAndReadSummary("cognitive-rl cell --scheduler=heuristic --eval=1500 --pcap", "run");
    const int64_t requests = summary["iot_requests"];
    EXPECT_EQ(CountLines(RunTshark("run/iot-transmitters.pcap", "-Y 'frame.len == 200'")),
              summary["iot_hits"]);
    // The last 20 ms of requests are still on their way to the origin.
    EXPECT_NEAR(CountLines(RunTshark("run/origin.pcap", "-Y 'frame.len == 200'")),
                summary["backhaul_share"].get<double>() * static_cast<double>(requests),
                10);
    EXPECT_EQ(SumAfter(Read("run/flowmon.xml"), "rxPackets=\""), summary["packets_delivered"]);
    EXPECT_GT(SumAfter(Read("run/flowmon-others.xml"), "txPackets=\""), 2 * requests - 20);
    EXPECT_EQ(RunAndReadSummary(
                  "cognitive-rl cell --scheduler=heuristic --eval=1500 --layout=run/layout.csv",
                  "again")["reward"],
              summary["reward"]);
    ExpectRefused("cognitive-rl slicing --scheduler=random --layout=run/layout.csv",
                  "has IoT pairs");
    ExpectRefused("cognitive-rl cell --scheduler=random --sensingTime=1ms", "--sensingTime");
    ExpectRefused("cognitive-rl cell --scheduler=random --rateModel=lte", "--rateModel=lte");
}

TEST_F(CellCommand, RunsWithoutSecondaryUsersUnderEveryScheduler)
{
    for (const std::string scheduler : {"learned --train=600", "solver", "round-robin"})
    {
        const auto summary = RunAndReadSummary(
            "cognitive-rl cell --embb=0 --urllc=0 --eval=300 --overwrite --scheduler=" + scheduler,
            "run");
        const auto& reference = summary["references"]["max-weight"];
        EXPECT_GT(reference["iot_served_share"], 0.1);
        EXPECT_DOUBLE_EQ(reference["reward"],
                         reference["iot_served_share"].get<double>() -
                             0.1 * reference["backhaul_share"].get<double>());
        EXPECT_EQ(summary["objective"], 0);
    }
    RunAndReadSummary("cognitive-rl cell --scheduler=heuristic --eval=10 --layout=run/layout.csv",
                      "again");
    ExpectRefused("cognitive-rl cell --embb=0 --urllc=0 --iotPairs=0", "no secondary users");
}

TEST_F(CellCommand, NamesEveryUserWithALowDeliveryRatio)
{
    // su0 is next to the CBS, su1 is out of range, and m-lwdf does not serve the pair.
    m_directory.Write("cell.csv",
                      "role,x,y\npbs,0,0\ncbs,400,0\npu,5,5\nurllc,410,0\nembb,90000,0\niot-tx,402,"
                      "0\niot-rx,420,0\n");
    const CommandResult run =
        Run("cognitive-rl cell --scheduler=m-lwdf --layout=cell.csv --eval=1000 --out=run");
    EXPECT_THAT(run.output,
                testing::HasSubstr("below 10% with m-lwdf: su1 (embb) 0.0%, iot0 0.0%."));
    const auto summary = nlohmann::json::parse(Read("run/summary.json"));
    EXPECT_EQ(summary["min_delivery_ratio"], 0);
    EXPECT_DOUBLE_EQ(summary["jain_index"], 1.0 / 3);
    EXPECT_EQ(summary["best_reference"], "max-weight");
    EXPECT_DOUBLE_EQ(summary["reference_ratio"],
                     summary["reward"].get<double>() /
                         summary["references"]["max-weight"]["reward"].get<double>());
}

TEST_F(CellCommand, LearnedBeatsTheHeuristicAndItsPolicyRunsElsewhere)
{
    const auto trained = RunAndReadSummary("cognitive-rl cell --train=40000 --eval=3000", "run");
    EXPECT_GT(trained["reward"], trained["references"]["heuristic"]["reward"]);
    EXPECT_EQ(trained["iot_refused"], 0);
    EXPECT_EQ(RunAndReadSummary("cognitive-rl cell --policy=run/policy.pt --eval=3000",
                                "loaded")["reward"],
              trained["reward"]);
    for (const std::string other :
         {"--pus=0", "--iotPairs=0", "--channelsPerSu=3", "--rateModel=finite-blocklength"})
    {
        EXPECT_GT(RunAndReadSummary(
                      "cognitive-rl cell --policy=run/policy.pt --eval=500 --references=false "
                      "--overwrite " +
                          other,
                      "other")["reward"],
                  0.5)
            << other;
    }
    ExpectRefused("cognitive-rl slicing --policy=run/policy.pt", "for the scenario cell");
}

} // namespace
} // namespace support
