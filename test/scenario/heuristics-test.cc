// SPDX-License-Identifier: GPL-2.0-only

#include "support/cells.h"

#include <set>

namespace support
{

using Heuristics = Ns3Test;

TEST_F(Heuristics, RoundRobinRotatesFromTheFirstSlot)
{
    SlotLevelCell cell(MakeSetup({{"Channels", "7"}}), Scoring::FORMULAS);
    for (int slot = 0; slot < 9; ++slot)
    {
        const Decision decision = CreateScheduler("round-robin")->Decide(cell.Observe());
        EXPECT_EQ(decision.sus[12].channel, (12 + slot) % 7);
        EXPECT_NEAR(decision.sus[12].powerW, std::pow(10, 1.6) / 20, 1e-12);
        cell.Step(decision);
    }
}

TEST_F(Heuristics, RandomUsesEveryChannelAndAllTwentyLevels)
{
    SlotLevelCell cell(MakeSetup(), Scoring::FORMULAS);
    const Observation& observation = cell.Observe();
    const auto scheduler = CreateScheduler("random");
    std::set<std::pair<int32_t, int64_t>> seen;
    for (int slot = 0; slot < 400; ++slot)
    {
        for (const SuDecision& su : scheduler->Decide(observation).sus)
        {
            seen.emplace(su.channel, std::llround(19e6 * su.powerW / observation.cell.maxPowerW));
        }
    }
    EXPECT_EQ(seen.size(), 400U);
    EXPECT_EQ(*seen.rbegin(), std::pair(int32_t{19}, int64_t{19'000'000}));
}

TEST_F(Heuristics, FairSchedulersServeOnlyBacklogsAndNeedNoCorrection)
{
    for (const char* name : {"proportional-fair", "m-lwdf"})
    {
        const SlicingMetrics metrics =
            RunSlots(MakeSetup({{"Channels", "6"}}),
                     CreateScheduler(name),
                     2000,
                     Scoring::QUEUES,
                     [](const Episode&, const Observation& observation, const Outcome& outcome) {
                         std::set<int32_t> channels;
                         for (uint32_t n = 0; n < observation.Users(); ++n)
                         {
                             ASSERT_TRUE(outcome.sus[n].channel == NO_CHANNEL ||
                                         (observation.IsBacklogged(n) &&
                                          channels.insert(outcome.sus[n].channel).second));
                         }
                     });
        EXPECT_EQ(metrics.corrections.totalPower + metrics.corrections.interference, 0U);
        EXPECT_GT(metrics.GetScore().qoe, 0.8);
    }
}

TEST_F(Heuristics, ProportionalFairSharesTimeEquallyOnAStaticChannel)
{
    const SlicingMetrics metrics = RunSlots(MakeSetup({{"Channels", "1"}, {"Pus", "0"}}),
                                            CreateScheduler("proportional-fair"),
                                            10000,
                                            Scoring::FORMULAS);
    for (const SlicingMetrics::Su& su : metrics.sus)
    {
        EXPECT_NEAR(static_cast<double>(su.grantedSlots), 500, 25);
    }
}

TEST_F(Heuristics, MLwdfPrioritizesThePacketNearItsDeadline)
{
    SlotLevelCell cell(MakeHandCell(), Scoring::QUEUES);
    Observation observation = cell.Observe();
    observation.sus[0].queue = {1, 4000, 0.02};
    observation.sus[1].queue = {1, 512, 0.005};
    EXPECT_EQ(CreateScheduler("proportional-fair")->Decide(observation).sus[0].channel, 1)
        << "the nearer user gets the idle channel";
    EXPECT_EQ(CreateScheduler("m-lwdf")->Decide(observation).sus[1].channel, 1);
}

} // namespace support
