// SPDX-License-Identifier: GPL-2.0-only

#include "program.h"

namespace support
{

using AccessCommand = Program;

TEST_F(AccessCommand, WritesPacketLevelResultsBesideTheReferences)
{
    const auto summary = RunAndReadSummary("cognitive-rl access --train=2000 --eval=300 "
                                           "--packetsPerSecond=200 --switchingDelay=100us --pcap",
                                           "run");
    EXPECT_EQ(summary["references"].size(), 5);
    EXPECT_NEAR(summary["references"]["centralized"]["throughput_bps"], 4 * 200 * 12000, 2e6);
    EXPECT_THAT(Read("run/report.html"), testing::HasSubstr("need coordination"));
    EXPECT_EQ(CountLines(Read("run/pairs.csv")), 5);
    EXPECT_GT(SumAfter(Read("run/flowmon.xml"), "rxPackets=\""), 100);
    EXPECT_GT(Read("run/receivers.pcap").size(), 100 * 1500);
}

TEST_F(AccessCommand, RefusesOptionsWithoutEffect)
{
    const std::string command = "cognitive-rl access --scheduler=myopic --level=slot ";
    ExpectRefused(command + "--switchingDelay=1us", "the slot level has no devices");
    ExpectRefused(command + "--stayIdle=0.5 --chains=0.9:0.1", "--chains gives");
}

TEST_F(AccessCommand, TheExamplePolicyIsOptimalForOnePair)
{
    EXPECT_LE(CountLines(ReadFile(SOURCE_DIR "/examples/own-access-policy.cc")), 50);
    const auto summary = RunAndReadSummary(
        "own-access-policy --users=1 --level=slot --eval=200000 --references=false",
        "run");
    EXPECT_NEAR(summary["optimum"], 0.7142, 1e-4);
    EXPECT_NEAR(summary["success_rate"], 0.7142, 0.004);
}

} // namespace support
