// SPDX-License-Identifier: GPL-2.0-only

#include "app/program.h"

#include <map>

namespace support
{

using QueueCommand = Program;
using testing::HasSubstr;

TEST_F(QueueCommand, PcapDelaysMatchTheSummary)
{
    const auto summary =
        RunAndReadSummary("cognitive-rl queue --load=0.7 --primary --packets=5000 --pcap", "run");
    const auto readTimestamps = [&](const char* file) {
        std::map<std::string, double> byId;
        std::istringstream lines(RunTshark(file, "-Y udp -T fields -e ip.id -e frame.time_epoch"));
        for (std::string id; lines >> id;)
        {
            lines >> byId[id];
        }
        return byId;
    };
    const auto sent = readTimestamps("run/sent.pcap");
    const auto delivered = readTimestamps("run/delivered.pcap");
    ASSERT_EQ(delivered.size(), summary["packets_delivered"]);
    const int warmUp = summary["warm_up_packets"];
    double sumS = 0;
    for (auto packet = std::next(delivered.begin(), warmUp); packet != delivered.end(); ++packet)
    {
        sumS += packet->second - sent.at(packet->first);
    }
    EXPECT_NEAR(1e3 * sumS / static_cast<double>(delivered.size() - warmUp),
                summary["delay_ms"],
                1e-7);
}

TEST_F(QueueCommand, RunsAllVariantsAndReportsInstability)
{
    EXPECT_EQ(RunAndReadSummary("cognitive-rl queue --packets=1000", "ladder")["ladder"].size(),
              7U * 8);
    for (const char* part : {"on/off model", "M/M/1/K", "bursts of 3", "largest increase"})
    {
        EXPECT_THAT(Read("ladder/report.html"), HasSubstr(part));
    }
    const auto summary = RunAndReadSummary("cognitive-rl queue --load=1", "full");
    EXPECT_EQ(summary["stable"], false);
    for (const char* key : {"delay_ms", "mm1_ms", "mg1_ms"})
    {
        EXPECT_TRUE(summary[key].is_null());
    }
    EXPECT_THAT(Run("cognitive-rl queue --load=0.95 --packets=2000").output,
                HasSubstr("too short for a reliable mean"));
    ExpectRefused("cognitive-rl queue --load=0", "--load=0");
}

TEST_F(QueueCommand, BothLevelsGiveTheSameResults)
{
    const std::string command = "cognitive-rl queue --packets=1500 --RngRun=3";
    const auto slot = RunAndReadSummary(command, "slot")["ladder"];
    const auto packet = RunAndReadSummary(command + " --level=packet", "packet")["ladder"];
    ASSERT_EQ(slot.size(), 7U * 8);
    for (size_t i = 0; i < slot.size(); ++i)
    {
        for (const auto& [key, expected] : packet.at(i).items())
        {
            if (expected.is_number_float())
            {
                EXPECT_NEAR(slot[i].at(key), expected, 1e-6 * expected.get<double>()) << key;
            }
            else
            {
                EXPECT_EQ(slot[i].at(key), expected) << key;
            }
        }
    }
    ExpectRefused("cognitive-rl queue --load=0.5 --level=slot --pcap", "requires --level=packet");
}

TEST_F(QueueCommand, RefusesOptionsThatHaveNoEffect)
{
    ExpectRefused("cognitive-rl queue --pcap", "--pcap requires a single link");
    ExpectRefused("cognitive-rl queue --load=1 --pcap", "--pcap has no effect");
    ExpectRefused("cognitive-rl queue --load=2 --packets=10", "--packets has no effect");
    ExpectRefused("cognitive-rl queue --load=1 --deadlineMs=5", "--deadlineMs has no effect");
    ExpectRefused("cognitive-rl reproduce --only=slicing-fig7 --seeds=5", "--seeds has no effect");
    // SEM passes every option's default, and --repeat passes those of the earlier run.
    RunAndReadSummary("cognitive-rl queue --load=1 --repeat=None --deadlineMs=100 --pcap=false",
                      "sem");
    EXPECT_EQ(RunAndReadSummary("cognitive-rl queue --repeat=sem", "repeated")["stable"], false);
    EXPECT_EQ(RunAndReadSummary("cognitive-rl queue --load=2 --buffer=5 --packets=10",
                                "finite")["packets_sent"],
              10);
}

TEST_F(QueueCommand, ReportReadsAStockPointToPointRun)
{
    const std::string report =
        "cognitive-rl report --flowmon=link.xml --rate=1Mbps --headerBytes=2 --linkDelay=2ms";
    ASSERT_EQ(Run("point-to-point-flowmon").status, 0);
    const auto shared = RunAndReadSummary(report + " --deadlineMs=20", "shared")["queues"].at(0);
    // 150 packets a second, uniform from 102 to 902 bytes on the wire.
    const double serviceMs = 8 * 502 / 1e3;
    const double load = 0.15 * serviceMs;
    const double mg1Ms =
        serviceMs * (1 + load * (1 + 800.0 * 800 / 12 / 502 / 502) / (2 * (1 - load)));
    EXPECT_NEAR(shared["mm1_ms"], serviceMs / (1 - load), 0.15);
    EXPECT_NEAR(shared["mg1_ms"], mg1Ms, 0.1);
    EXPECT_NEAR(shared["delay_ms"], mg1Ms, 0.2);
    EXPECT_GT(shared["p99_ms"], 20);
    EXPECT_GT(shared["miss_share"], 0.01);
    EXPECT_NEAR(RunAndReadSummary(report + " --flows=1,2", "separate")["queues"].at(1)["load"],
                load / 2,
                0.01);
    ExpectRefused(report + " --flows=1,,2", "--flows=1,,2: expected");
    ExpectRefused(report + " --flows=1,1", "listed twice");
    ExpectRefused(report + " --flows=1+7", "--flows=1+7: flow 7 is not in link.xml");
    ExpectRefused("cognitive-rl report --flowmon=link.xml --rate=fast", "--rate=fast");
    m_directory.Write("cut.xml", Read("link.xml").substr(0, 3000));
    ExpectRefused("cognitive-rl report --flowmon=cut.xml --rate=1Mbps", "cut.xml, line");

    ASSERT_EQ(Run("point-to-point-flowmon --histograms=false").status, 0);
    const auto noHistograms = RunAndReadSummary(report, "noHistograms");
    EXPECT_EQ(noHistograms["queues"][0]["delay_ms"], shared["delay_ms"]);
    EXPECT_TRUE(noHistograms["queues"][0]["mg1_ms"].is_null());
    EXPECT_THAT(noHistograms["notes"].dump(), HasSubstr("no delay histogram"));
}

TEST_F(QueueCommand, ReportWithholdsValuesWithCoarseBins)
{
    m_directory.Write(
        "coarse.xml",
        R"(<FlowMonitor><FlowStats><Flow flowId="1" timeFirstTxPacket="+0ns" timeLastTxPacket="+1e+10ns"
        delaySum="+1e+09ns" txBytes="100000" txPackets="2000" rxPackets="2000" lostPackets="0" timesForwarded="0">
        <delayHistogram><bin index="0" width="0.001" count="2000"/></delayHistogram>
        <packetSizeHistogram><bin index="0" width="100" count="2000"/></packetSizeHistogram></Flow></FlowStats></FlowMonitor>)");
    const auto summary =
        RunAndReadSummary("cognitive-rl report --flowmon=coarse.xml --rate=1Mbps --deadlineMs=0.5",
                          "run");
    for (const char* key : {"mg1_ms", "p99_ms", "miss_share"})
    {
        EXPECT_TRUE(summary["queues"][0][key].is_null()) << key;
    }
    EXPECT_EQ(summary["queues"][0]["delay_ms"], 0.5);
    EXPECT_THAT(summary["notes"].dump(), HasSubstr("DelayBinWidth"));
    EXPECT_THAT(Read("run/report.html"), testing::Not(HasSubstr(">satisfied")));
}

} // namespace support
