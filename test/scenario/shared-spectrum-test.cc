// SPDX-License-Identifier: GPL-2.0-only

#include "support/cell.h"

#include <boost/math/special_functions/binomial.hpp>
#include <boost/math/special_functions/gamma.hpp>

namespace support
{

using SharedSpectrum = Ns3Test;

TEST_F(SharedSpectrum, FusionMatchesTheKOfNClosedForms)
{
    constexpr int TRIALS = 20000;
    for (const auto& [sensors, quorum] : {std::pair(5U, 1U), {5U, 3U}, {4U, 4U}})
    {
        EnergyDetector detector(10, 0.05, 0.9, sensors, quorum);
        detector.SetSnr(0.5);
        // One sensor's false-alarm probability gives the threshold, and that its detection
        // probability.
        const auto computeBelowQuorum = [&](double probability) {
            double sum = 0;
            for (uint32_t k = 0; k < quorum; ++k)
            {
                sum += boost::math::binomial_coefficient<double>(sensors, k) *
                       std::pow(probability, k) * std::pow(1 - probability, sensors - k);
            }
            return sum;
        };
        double falseAlarm = 0;
        for (int bit = 1; bit < 50; ++bit)
        {
            falseAlarm +=
                computeBelowQuorum(falseAlarm + std::exp2(-bit)) > 0.95 ? std::exp2(-bit) : 0;
        }
        const double detection =
            boost::math::gamma_q(10, boost::math::gamma_q_inv(10, falseAlarm) / 1.5);
        const double miss = computeBelowQuorum(detection);
        EXPECT_NEAR(detector.GetFalseAlarmProbability(), 0.05, 1e-9);
        EXPECT_NEAR(detector.GetMissProbability(), miss, 1e-9);
        Random random(sensors + quorum);
        int falseAlarms = 0;
        int misses = 0;
        for (int i = 0; i < TRIALS; ++i)
        {
            falseAlarms += detector.Sense(false, random) ? 1 : 0;
            misses += detector.Sense(true, random) ? 0 : 1;
        }
        EXPECT_NEAR(Share(falseAlarms, TRIALS), 0.05, 0.006);
        EXPECT_NEAR(Share(misses, TRIALS), miss, 0.013);
    }
    EnergyDetector unequal(10, 1e-6, 0.01, 3, 2);
    unequal.SetSnrs(std::vector{0.1, 1.0, 3.0});
    EXPECT_NEAR(unequal.GetMissProbability(), 0.01, 1e-6);
}

TEST_F(SharedSpectrum, FiveSensorsRemoveTheFalseAlarmsOfAShadowedStation)
{
    RngSeedManager::SetRun(211);
    const auto sense = [](const char* sensors) {
        return RunAtLevel(false,
                          MakeCell({{"Sensors", sensors}}),
                          CreateScheduler("round-robin", CELL),
                          2000)
            .sensing;
    };
    const auto one = sense("1");
    const auto five = sense("5");
    EXPECT_GT(Share(one.falseAlarms, one.idle), 0.9);
    EXPECT_LT(Share(five.falseAlarms, five.idle), 0.02);
    EXPECT_LE(five.missSum, one.missSum);
}

TEST_F(SharedSpectrum, TheLimitHoldsForTheSumOfCellsAndUplinksAndBothLevelsAgree)
{
    for (const uint64_t run : {1, 2})
    {
        RngSeedManager::SetRun(run);
        const SlicingSetup setup = MakeCell({{"Cells", "3"},
                                             {"SensingTime", "0s"},
                                             {"UplinkLoad", "0.3"},
                                             {"ChannelsPerSu", "2"},
                                             {"Fading", run == 1 ? "false" : "true"}});
        const SlicingMetrics wild = RunAtLevel(false, setup, CreateScheduler("random", CELL), 200);
        EXPECT_EQ(wild.sus.size(), 60U);
        EXPECT_NEAR(wild.GetMaxInrDb(), 5, 1e-6);
    }
    const SlicingSetup setup = MakeCell({{"Cells", "3"}, {"IotPairs", "0"}, {"UplinkLoad", "0.3"}});
    const SlicingMetrics slots = RunAtLevel(false, setup, CreateScheduler("m-lwdf", CELL), 400);
    const SlicingMetrics packets = RunAtLevel(true, setup, CreateScheduler("m-lwdf", CELL), 400);
    EXPECT_EQ(slots.cellScores, packets.cellScores);
    EXPECT_NEAR(slots.GetPuRateLoss(), packets.GetPuRateLoss(), 1e-9);
    EXPECT_GT(packets.GetUplinkThroughputBps(), 0);
}

TEST_F(SharedSpectrum, TheOuterLoopHoldsItsTargetUnderCsiErrorAndUnknownInterference)
{
    for (const auto& [name, value] : {std::pair("CsiErrorDb", "6"), {"Cells", "3"}})
    {
        const auto measure = [&](const char* mode, const char* target) {
            const SlicingMetrics metrics = RunAtLevel(false,
                                                      MakeCell({{name, value},
                                                                {"IotPairs", "0"},
                                                                {"CbsPowerDbm", "26"},
                                                                {"LinkAdaptation", mode},
                                                                {"TargetBlockError", target}}),
                                                      CreateScheduler("m-lwdf", CELL),
                                                      16000);
            return Share(metrics.lostBlocks, metrics.blocks);
        };
        EXPECT_GT(measure("none", "0.1"), 0.15) << name;
        // A link that is below the target without an offset stays below it.
        for (const double target : {0.1, 0.05})
        {
            EXPECT_NEAR(measure("outer-loop", std::to_string(target).c_str()) / target, 0.85, 0.3)
                << name;
        }
    }
}

TEST_F(SharedSpectrum, SaturatedUplinkThroughputMatchesItsClosedForm)
{
    SlicingSetup setup = MakeHandCell();
    setup.uplink = {"DDUU", 100, 0.2, 0};
    setup.cell.inrLimit = DbToLinear(-15);
    for (PlacedUser& user : setup.layout.sus)
    {
        user.profile = {Role::EMBB, 50, 100, 0, 100};
    }
    // The first user is on the busy channel, where the PU 100 m away limits it to 15 dB below the
    // noise.
    const double cappedW = DbToLinear(-15) * 1e-10 / ComputeHandGain(100);
    const double expectedBps =
        0.5 * 180e3 *
        (std::log2(1 + cappedW * ComputeHandGain(10) /
                           (setup.cell.primaryPowerW * ComputeHandGain(100) + 1e-10)) +
         std::log2(1 + 0.2 * ComputeHandGain(20) / 1e-10));
    for (const bool packets : {false, true})
    {
        EXPECT_NEAR(RunAtLevel(packets, setup, CreateGrantScheduler({{0, 10}, {1, 10}}), 1000)
                        .GetUplinkThroughputBps(),
                    expectedBps,
                    0.003 * expectedBps);
    }
}

TEST_F(SharedSpectrum, ABufferReportOmitsRecentPackets)
{
    LinkQueue queue({});
    queue.Enqueue(100, 10);
    queue.Enqueue(900, 20);
    queue.AdvanceTo(1000);
    EXPECT_EQ(queue.GetReportedState(0).bits, 240);
    EXPECT_EQ(queue.GetReportedState(500).bits, 80);
    EXPECT_EQ(queue.GetReportedState(1000).packets, 0U);
}

} // namespace support
