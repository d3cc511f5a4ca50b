// SPDX-License-Identifier: GPL-2.0-only

#include "app/program.h"

#include <map>

namespace support
{

using SlicingCommand = Program;
using testing::HasSubstr;

TEST_F(SlicingCommand, FlowMonitorAndTsharkCountsMatchTheSummary)
{
    const auto summary = RunAndReadSummary(
        "cognitive-rl slicing --scheduler=solver --eval=12000 --pcap --references=false",
        "run");
    const int64_t sent = summary["packets_sent"];
    const int64_t delivered = summary["packets_delivered"];
    const int64_t dropped = summary["packets_dropped"];
    const int64_t queued = summary["packets_queued"];
    ASSERT_GT(std::min({delivered, dropped, queued}), 0);
    EXPECT_EQ(sent, delivered + dropped + queued);
    const std::string xml = Read("run/flowmon.xml");
    EXPECT_EQ(SumAfter(xml, "txPackets=\""), sent);
    EXPECT_EQ(SumAfter(xml, "rxPackets=\""), delivered);
    EXPECT_EQ(SumAfter(xml, "lostPackets=\""), dropped);
    const std::string plainUdp =
        "-Y 'frame.protocols matches \":ip:udp(:data)?$\" && !_ws.malformed'";
    EXPECT_EQ(CountLines(RunTshark("run/cbs.pcap", plainUdp)), sent);
    EXPECT_EQ(CountLines(RunTshark("run/secondary-users.pcap", plainUdp)), delivered);
    EXPECT_EQ(CountLines(RunTshark("run/primary-users.pcap", plainUdp)),
              SumAfter(Read("run/flowmon-primary.xml"), "rxPackets=\""));
}

TEST_F(SlicingCommand, TrainsOnATraceAndALayoutAndRepeatsItself)
{
    std::string trace = "slot,a,b,c,d\n";
    for (int slot = 0; slot < 100; ++slot)
    {
        trace += std::to_string(slot) + (slot % 3 == 0 ? ",1,0,0,1\n" : ",0,1,0,0\n");
    }
    m_directory.Write("my trace.csv", trace);
    m_directory.Write(
        "cell.csv",
        "role,x,y\npbs,0,0\ncbs,50,0\npu,5,5\nembb,60,10\nurllc,40,20\nurllc,70,-5\n");
    const std::string line = "cognitive-rl slicing '--occupancy=my trace.csv' --layout=cell.csv "
                             "--scheduler=policy-gradient --train=8000 --eval=1000 --pcap";
    const auto first = RunAndReadSummary(line, "first");
    EXPECT_EQ(first["channels"], 4);
    EXPECT_GT(first["packets_delivered"], 50);
    EXPECT_EQ(first["references"]["solver"]["packets_sent"], first["packets_sent"]);
    EXPECT_THAT(
        first["notes"].dump(),
        HasSubstr("Training uses the occupancy's rows 1 to 70, and the evaluation 71 to 100"));
    EXPECT_EQ(CountLines(Read("first/training.csv")), 8001);
    for (const char* part : {"Layout",
                             "Learning",
                             "Channel use",
                             "URLLC delay",
                             "eMBB delay",
                             "limit (C3)",
                             "round-robin"})
    {
        EXPECT_THAT(Read("first/report.html"), HasSubstr(part));
    }

    RunAndReadSummary(line, "second");
    for (const char* file :
         {"/flows.csv", "/training.csv", "/flowmon.xml", "/secondary-users.pcap"})
    {
        EXPECT_TRUE(Read(std::string("first") + file) == Read(std::string("second") + file))
            << file;
    }
    EXPECT_NE(RunAndReadSummary(line + " --RngRun=2", "other")["objective"], first["objective"]);

    const auto loaded =
        RunAndReadSummary("cognitive-rl slicing '--occupancy=my trace.csv' --layout=cell.csv "
                          "--eval=1000 --policy=first/policy.pt",
                          "loaded");
    EXPECT_EQ(loaded["train_slots"], 0);
    EXPECT_EQ(loaded["objective"], first["objective"]);
    ExpectRefused(line + " --out=first", "--out=first: the directory is not empty");
}

TEST_F(SlicingCommand, BadInputGetsOneLineThatNamesIt)
{
    m_directory.Write("two.csv", "0,1\n1,1\n");
    const std::map<std::string, std::string> cases{
        {"--alpha=1.5", "--alpha=1.5: expected a value from 0 to 1"},
        {"--noise=loud", "--noise=loud: expected a number"},
        {"--noise=nan", "--noise=nan"},
        {"--eval=-3", "--eval=-3"},
        {"--train=2.5", "--train=2.5"},
        {"--level=bits", "slot or packet"},
        {"--colour=red", "--colour=red: no such option"},
        {"--scheduler=best", "--scheduler: no scheduler is named 'best'"},
        {"--scheduler=ns3::Node", "not a subclass"},
        {"--scheduler solver", "--scheduler: needs a value"},
        {"--layout=none.csv", "none.csv"},
        {"--policy=two.csv", "two.csv: not a policy"},
        {"--policy=x --scheduler=solver", "--policy"},
        {"--split=1", "--split=1"},
        {"--occupancy=two.csv --channels=3", "--channels has no effect: two.csv has 2 channels"},
        {"--pcap --level=slot", "--pcap"},
        {"--embb=0 --urllc=0", "--embb"},
        {"--channels=100000", "--channels=100000"},
        {"--RngRun=x", "--RngRun=x"},
        {"--RngSeed=0", "--RngSeed=0"},
        {"--ns3::cognitive::SlicingScenario::Slot=soon", "Slot=soon: expected a time"},
        {"--ns3::cognitive::SlicingScenario::Colour=1", "no such attribute"},
        {"--out=two.csv/run", "--out"}};
    for (const auto& [options, message] : cases)
    {
        ExpectRefused("cognitive-rl slicing " + options, message);
    }
    ExpectRefused("cognitive-rl slice", "no command is named 'slice'");
    EXPECT_FALSE(std::filesystem::exists(m_directory / "results"));
}

TEST_F(SlicingCommand, AttributesReachTheRunAndItsRecord)
{
    const auto summary =
        RunAndReadSummary("cognitive-rl slicing --scheduler=random --level=slot --eval=1e2 "
                          "--ns3::cognitive::SlicingScenario::InrLimitDb=-3",
                          "run");
    EXPECT_NEAR(summary["max_inr_db"], -3, 1e-9);
    EXPECT_EQ(summary["config"]["ns3::cognitive::SlicingScenario::InrLimitDb"], -3);
    EXPECT_THAT(Run("cognitive-rl slicing --PrintHelp").output, HasSubstr("[1e-10]"));
}

} // namespace support
