// SPDX-License-Identifier: GPL-2.0-only

#include "support/cell.h"

#include "ns3/cognitive-max-weight.h"
#include "ns3/cognitive-rate-model.h"
#include "ns3/cognitive-slot-level.h"
#include "ns3/lte-amc.h"
#include "ns3/rng-seed-manager.h"

namespace support
{

namespace
{

using MaxWeightScheduling = Ns3Test;

TEST_F(MaxWeightScheduling, IsAtLeast13PercentAboveTheHeuristic)
{
    std::map<std::string, double> totals;
    for (uint64_t run = 1; run <= 3; ++run)
    {
        RngSeedManager::SetRun(run);
        for (const char* name : {"max-weight", "heuristic"})
        {
            totals[name] += RunSlots(MakeCell(), CreateScheduler(name, CELL), 3000, Scoring::QUEUES)
                                .GetReward();
        }
    }
    EXPECT_GT(totals["max-weight"], 1.13 * totals["heuristic"]);
}

TEST_F(MaxWeightScheduling, NeverViolatesAConstraintInRandomCells)
{
    Random random(15);
    for (int trial = 0; trial < 40; ++trial)
    {
        const auto draw = [&](uint32_t min, uint32_t max) {
            return std::to_string(min + random.UniformInteger(max - min + 1));
        };
        const std::array rateModels{"shannon", "cqi", "finite-blocklength"};
        const SlicingSetup setup = MakeCell({{"LayoutRun", draw(0, 99)},
                                             {"Pus", draw(0, 4)},
                                             {"EmbbUsers", draw(0, 8)},
                                             {"UrllcUsers", draw(1, 8)},
                                             {"IotPairs", draw(0, 4)},
                                             {"Channels", draw(1, 8)},
                                             {"ChannelsPerSu", draw(1, 3)},
                                             {"Fading", draw(0, 1)},
                                             {"EmbbPacketsPerSecond", draw(0, 300)},
                                             {"RateModel", rateModels.at(trial % 3)}});
        const SlicingMetrics metrics =
            RunSlots(setup, CreateScheduler("max-weight", CELL), 100, Scoring::QUEUES);
        const auto [channel, invalidPower, totalPower, interference] = metrics.corrections;
        EXPECT_EQ(channel + invalidPower + totalPower + interference, 0U) << trial;
        EXPECT_TRUE(std::ranges::none_of(metrics.pairs, &SlicingMetrics::Pair::refused)) << trial;
    }
}

TEST_F(MaxWeightScheduling, IsNearTheSolverWithoutQueues)
{
    const SlicingSetup setup = MakeSetup({{"Noise", "1e-7"}});
    const auto getObjective = [&](const char* name) {
        return RunSlots(setup, CreateScheduler(name), 200, Scoring::FORMULAS).GetScore().objective;
    };
    EXPECT_GT(getObjective("max-weight"), 0.95 * getObjective("solver"));
}

TEST_F(MaxWeightScheduling, PrioritiesSelectTheUserOfTheOnlyIdleChannel)
{
    SlotLevelCell cell(MakeHandCell(), Scoring::FORMULAS);
    const Observation& observation = cell.Observe();
    MaxWeight maxWeight(false);
    EXPECT_EQ(maxWeight.Decide(observation, std::array{100.0, 1.0}).sus[0].channel, 1);
    EXPECT_EQ(maxWeight.Decide(observation, std::array{1.0, 100.0}).sus[1].channel, 1);
    EXPECT_EQ(maxWeight.Decide(observation, std::array{0.0, 1.0}).sus[0].channel, NO_CHANNEL);
}

TEST(CqiRate, PeakIsWithin10PercentOfLte)
{
    // One resource block for 1 ms, at the highest MCS.
    const double lteBits = CreateObject<LteAmc>()->GetDlTbSizeFromMcs(28, 1);
    EXPECT_NEAR(CreateRateModel("cqi")->Expect(1e9, 180) * 180, lteBits, 0.1 * lteBits);
}

} // namespace

} // namespace support
