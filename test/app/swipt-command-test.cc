// SPDX-License-Identifier: GPL-2.0-only

#include "app/program.h"

namespace support
{

using SwiptCommand = Program;

TEST_F(SwiptCommand, WritesAllOutputsAndItsPacketsAddUp)
{
    const auto summary = RunAndReadSummary(
        "cognitive-rl swipt --train=300 --eval=10 --slots=12 --busySlots=6 --pcap",
        "run");
    for (const char* key : {"reward",
                            "sum_rate",
                            "chr",
                            "pcr",
                            "delay_ms",
                            "energy_efficiency",
                            "refused",
                            "train_seconds",
                            "eval_seconds",
                            "optimum",
                            "hit_latency_ms",
                            "miss_latency_ms"})
    {
        EXPECT_TRUE(summary[key].is_number()) << key;
    }
    EXPECT_NEAR(summary["delay_ms"].get<double>() * summary["sum_rate"].get<double>(), 1000, 1e-9);
    EXPECT_EQ(CountLines(Read("run/training.csv")), 301);
    EXPECT_EQ(CountLines(Read("run/episode.csv")), 13);
    EXPECT_EQ(CountLines(RunTshark("run/iot-receiver.pcap", "-Y 'udp.dstport == 20021'")),
              10 * 12 * 15);
    EXPECT_EQ(CountLines(RunTshark("run/iot-receiver.pcap",
                                   "-Y 'udp && ip.src == 10.1.0.1 && ip.len == 2000'")),
              summary["packets_delivered"]);
    EXPECT_EQ(SumAfter(Read("run/flowmon.xml"), "txPackets=\""), 2 * 10 * (12 + 6) * 15)
        << "every request has its answer";
    for (const char* part :
         {"sum rate", "rate per J", "optimum", "battery (J)", "The cache", "u/R"})
    {
        EXPECT_THAT(Read("run/report.html"), testing::HasSubstr(part));
    }
}

TEST_F(SwiptCommand, ContradictionsAreNamed)
{
    ExpectRefused("cognitive-rl swipt --busySlots=31", "--busySlots=31 exceeds --slots=30");
    ExpectRefused("cognitive-rl swipt --batteryStart=1", "--batteryStart=1 exceeds");
    ExpectRefused("cognitive-rl swipt --placement=fifo", "--placement=fifo");
    ExpectRefused("cognitive-rl swipt --scheduler=m-lwdf", "--scheduler");
    ExpectRefused("cognitive-rl swipt --scheduler=ns3::cognitive::MLwdfScheduler",
                  "a scheduler of slicing");
}

} // namespace support
