// SPDX-License-Identifier: GPL-2.0-only

#include "support/cells.h"

#include "ns3/cognitive-guard.h"

namespace support
{

using Guard = Ns3Test;

TEST_F(Guard, ScalesForTheBudgetFirstAndThenForThePrimaryUser)
{
    SlotLevelCell cell(MakeHandCell(), Scoring::FORMULAS);
    const Observation& observation = cell.Observe();
    const double budgetW = observation.cell.maxPowerW;
    Decision decision(observation);
    decision.sus = {{0, budgetW}, {1, 3 * budgetW}};
    Outcome outcome;
    EnforceConstraints(observation, decision, outcome);
    EXPECT_NEAR(outcome.sus[0].powerW, std::sqrt(10) * 1e-10 / ComputeHandGain(90), 1e-9);
    EXPECT_NEAR(outcome.sus[1].powerW, 0.75 * budgetW, 1e-9);
    EXPECT_EQ(outcome.corrections.totalPower, 1U);
    EXPECT_EQ(outcome.corrections.interference, 1U);
    EXPECT_NEAR(outcome.requestedInr, budgetW * ComputeHandGain(90) / 1e-10, 1e-9);

    decision.sus = {{2, 1}, {1, NAN}, {1, 1}};
    EnforceConstraints(observation, decision, outcome);
    EXPECT_THAT(outcome.channelPowerW, testing::Each(0));
    EXPECT_EQ(outcome.corrections.channel, 2U);
    EXPECT_EQ(outcome.corrections.invalidPower, 1U);
}

std::vector<SuDecision>
DrawArbitraryRequests(Random& random, const Observation& observation)
{
    const std::vector<double>
        edgePowers{NAN, UNLIMITED, -UNLIMITED, -1, 0, 1e308, 5e-324, observation.cell.maxPowerW};
    const std::vector<int32_t> edgeChannels{INT32_MIN,
                                            -2,
                                            NO_CHANNEL,
                                            static_cast<int32_t>(observation.Channels()),
                                            INT32_MAX};
    std::vector<SuDecision> requests(random.UniformInteger(observation.Users() + 4));
    for (SuDecision& request : requests)
    {
        request.channel = random.UniformInteger(5) == 0
                              ? edgeChannels[random.UniformInteger(5)]
                              : static_cast<int32_t>(random.UniformInteger(observation.Channels()));
        request.powerW = random.UniformInteger(8) == 0 ? edgePowers[random.UniformInteger(8)]
                                                       : std::pow(10, 8 * random.Uniform() - 5);
    }
    return requests;
}

void
ExpectFeasible(const Episode& /*episode*/, const Observation& observation, const Outcome& outcome)
{
    ASSERT_EQ(outcome.sus.size(), observation.Users());
    double totalW = 0;
    for (const SuOutcome& su : outcome.sus)
    {
        ASSERT_TRUE(su.channel >= NO_CHANNEL && std::cmp_less(su.channel, observation.Channels()));
        ASSERT_TRUE(su.powerW >= 0 && std::isfinite(su.rateBps));
        totalW += su.powerW;
    }
    ASSERT_LE(totalW, observation.cell.maxPowerW);
}

TEST_F(Guard, ConstraintsHoldForArbitraryDecisionsAtBothLevels)
{
    Random random(11);
    const auto arbitrary = CreateObject<ScriptedScheduler>(
        [&](const Observation& observation) { return DrawArbitraryRequests(random, observation); });
    for (int trial = 0; trial < 24; ++trial)
    {
        const SlicingSetup setup =
            MakeSetup({{"LayoutRun", std::format("{}", trial)},
                       {"Channels", std::format("{}", 1 + random.UniformInteger(12))},
                       {"Pus", std::format("{}", 1 + random.UniformInteger(6))},
                       {"EmbbUsers", std::format("{}", 1 + random.UniformInteger(8))},
                       {"Noise", trial % 3 == 0 ? "1e-7" : "1e-10"},
                       {"Fading", trial % 4 < 2 ? "true" : "false"}});
        const SlicingMetrics metrics =
            trial % 2 == 0 ? RunSlots(setup, arbitrary, 500, Scoring::FORMULAS, ExpectFeasible)
                           : RunPackets(setup, arbitrary, 500, {}, ExpectFeasible);
        // Measured from the medium's gains, not from the guard's caps.
        EXPECT_LE(metrics.GetMaxInrDb(), 5);
        EXPECT_GT(metrics.corrections.totalPower, 0U);
    }
}

} // namespace support
