// SPDX-License-Identifier: GPL-2.0-only

#include "support/access.h"
#include "support/files.h"

#include "ns3/cognitive-environment.h"

#include <gmock/gmock.h>

namespace support
{

namespace
{

using Access = Ns3Test;

/// Relative value iteration for one channel with a subsidy for not sensing it.
/// @return The value of sensing at `belief`, minus that of not sensing.
double
ComputeSensingAdvantage(const ChannelChain& chain, double belief, double subsidy)
{
    // The states are the beliefs 0 to AGES - 1 slots after stayIdle, becomeIdle and `belief`.
    constexpr size_t AGES = 40;
    std::vector<double> beliefs;
    for (double value : {chain.stayIdle, chain.becomeIdle, belief})
    {
        for (size_t age = 0; age < AGES; ++age, value = chain.PredictBelief(value))
        {
            beliefs.push_back(value);
        }
    }
    std::vector<double> values(beliefs.size());
    const auto getActiveValue = [&](size_t state) {
        return beliefs[state] * (1 + values[0]) + (1 - beliefs[state]) * values[AGES];
    };
    const auto getPassiveValue = [&](size_t state) {
        return subsidy + values[(state + 1) % AGES == 0 ? state : state + 1];
    };
    for (int iteration = 0; iteration < 1000; ++iteration)
    {
        std::vector<double> next(values.size());
        for (size_t state = 0; state < next.size(); ++state)
        {
            next[state] =
                (values[state] + std::max(getActiveValue(state), getPassiveValue(state))) / 2 -
                values[0];
        }
        values = next;
    }
    return getActiveValue(2 * AGES) - getPassiveValue(2 * AGES);
}

TEST_F(Access, TheWhittleIndexIsTheSubsidyOfIndifference)
{
    for (const ChannelChain chain : {ChannelChain{0.8, 0.2}, {0.9, 0.15}, {0.2, 0.9}, {0.4, 0.4}})
    {
        for (const double belief : {0.1, 0.25, 0.38, 0.47, 0.55, 0.7, 0.85})
        {
            const double index = chain.ComputeWhittleIndex(belief);
            EXPECT_GT(ComputeSensingAdvantage(chain, belief, index - 0.003), 0)
                << chain.stayIdle << ' ' << belief;
            EXPECT_LT(ComputeSensingAdvantage(chain, belief, index + 0.003), 0)
                << chain.stayIdle << ' ' << belief;
        }
    }
}

TEST_F(Access, TheExactOptimumMatchesIndependentValues)
{
    EXPECT_NEAR(*ComputeOptimalSuccessRate({0.8, 0.2}, 1), 0.5, 1e-9);
    EXPECT_NEAR(*ComputeOptimalSuccessRate({0.8, 0.2}, 2), 0.65, 1e-9);
    EXPECT_NEAR(*ComputeOptimalSuccessRate({0.8, 0.2}, 4), 0.7074, 5e-5);
    EXPECT_NEAR(*ComputeOptimalSuccessRate({0.8, 0.2}, 8), 0.7142, 5e-5);
    EXPECT_NEAR(*ComputeOptimalSuccessRate({0.9, 0.15}, 6), 0.8560, 5e-5);
    EXPECT_FALSE(ComputeOptimalSuccessRate({0.2, 0.8}, 4));
    EXPECT_FALSE(ComputeOptimalSuccessRate({0.8, 0.2}, MAX_EXACT_CHANNELS + 1));
}

TEST_F(Access, OneMyopicPairReachesTheExactOptimum)
{
    for (const auto& [chain, channelCount] :
         {std::pair{ChannelChain{0.9, 0.15}, 6U}, {{0.2, 0.7}, 3U}})
    {
        const std::map<std::string, std::string> attributes{
            {"Users", "1"},
            {"Channels", std::to_string(channelCount)},
            {"Chains", std::format("{}:{}", chain.stayIdle, chain.becomeIdle)}};
        for (const char* scheduler : {"myopic", "whittle"})
        {
            EXPECT_NEAR(GetSuccessRate(EvaluateAccess(scheduler, attributes, 200'000)),
                        *ComputeOptimalSuccessRate(chain, channelCount),
                        0.004)
                << scheduler;
        }
    }
}

TEST_F(Access, TheReferencesMatchTheory)
{
    const auto random = EvaluateAccess("random", {}, 100'000).metrics;
    EXPECT_NEAR(random["success_rate"], 0.5 * std::pow(7.0 / 8, 3), 0.004);
    EXPECT_NEAR(random["collision_rate"], 0.5 * (1 - std::pow(7.0 / 8, 3)), 0.004);
    EXPECT_EQ(random["pu_collision_rate"], 0);
    for (const auto& [scheduler, expected] : {std::pair("partition", 0.65), {"centralized", 0.676}})
    {
        const auto metrics = EvaluateAccess(scheduler, {}, 100'000).metrics;
        EXPECT_NEAR(metrics["success_rate"], expected, 0.004);
        EXPECT_EQ(metrics["collision_rate"], 0);
        EXPECT_GT(metrics["jain_index"], 0.999);
    }
    // Two of three pairs get a channel.
    EXPECT_NEAR(EvaluateAccess("partition", {{"Users", "3"}, {"Channels", "2"}}, 20'000)
                    .metrics["jain_index"],
                2.0 / 3,
                0.002);
}

TEST_F(Access, WhittleBeatsMyopicOnUnequalChannels)
{
    // Myopic never leaves the memoryless channel, whose belief exceeds the other's stationary one.
    const std::map<std::string, std::string> attributes{{"Users", "1"},
                                                        {"Channels", "2"},
                                                        {"Chains", "0.55:0.55+0.95:0.05"}};
    EXPECT_NEAR(GetSuccessRate(EvaluateAccess("myopic", attributes, 50'000)), 0.55, 0.01);
    EXPECT_GT(GetSuccessRate(EvaluateAccess("whittle", attributes, 50'000)), 0.65);
}

TEST_F(Access, TheSensingTimeHasLiangsOptimum)
{
    for (const auto& [snrDb, expectedS, expectedEfficiency] :
         {std::tuple(-15.0, 2.57e-3, 0.970), {-20.0, 14.16e-3, 0.813}})
    {
        std::pair<double, double> best;
        for (int percent = 80; percent <= 120; ++percent)
        {
            const double seconds = expectedS * percent / 100;
            const ChannelSensor sensor({seconds, DbToLinear(snrDb), 0.9}, 6e6);
            best =
                std::max(best,
                         {(1 - seconds / 0.1) * (1 - sensor.GetFalseAlarmProbability()), seconds});
        }
        EXPECT_NEAR(best.first, expectedEfficiency, 0.001);
        EXPECT_NEAR(best.second, expectedS, 0.011 * expectedS);
    }
    const auto metrics = EvaluateAccess("random",
                                        {{"Users", "1"},
                                         {"Channels", "1"},
                                         {"StayIdle", "0.5"},
                                         {"BecomeIdle", "0.5"},
                                         {"SlotSeconds", "0.1"},
                                         {"SensingTime", "14.16ms"},
                                         {"SensingSnrDb", "-20"}},
                                        100'000)
                             .metrics;
    EXPECT_NEAR(metrics["normalized_throughput"], 0.5 * 0.813, 0.004);
    EXPECT_NEAR(metrics["pu_collision_rate"], 0.1, 0.004);
}

TEST_F(Access, PairsJoinAndLeave)
{
    const Evaluation evaluation = EvaluateAccess(
        "random",
        {{"Users", "2"}, {"Channels", "1"}, {"StayIdle", "1"}, {"Sessions", "1:10:30+1:95"}},
        100);
    const auto& pairs = evaluation.GetDetails<AccessMetrics>().pairs;
    EXPECT_EQ(pairs[0].successes, 75);
    EXPECT_EQ(pairs[1].activeSlots, 25);
    EXPECT_EQ(pairs[1].collisions, 25);
    EXPECT_EQ(GetSuccessRate(evaluation), 75.0 / 125);
}

TEST_F(Access, ATableIsReplayedAndFittedPerChannel)
{
    const TempDirectory directory;
    std::string table = "a,b\n";
    for (int row = 0; row < 1000; ++row)
    {
        table += std::format("{},{}\n", row % 2, 1 - row % 2);
    }
    const auto scenario =
        LoadAccess({{"Users", "1"}, {"Occupancy", directory.Write("table.csv", table)}});
    EXPECT_NEAR(scenario->GetSetup().chains.at(1).stayIdle, 0, 0.01);
    EXPECT_NEAR(scenario->GetSetup().chains.at(1).becomeIdle, 1, 0.01);
    EXPECT_GE(
        GetSuccessRate(
            EvaluateScheduler(*scenario, {Level::SLOT, 100}, CreateScheduler("myopic", ACCESS))),
        0.99);

    // Rows of 4 slots: 6 of 8 idle slots are followed by another within their row.
    const auto chains = FitChannelChains({1, std::vector<bool>{false, true, false, true}}, 4, 4);
    EXPECT_NEAR(chains.at(0).stayIdle, 0.75, 0.04);
}

TEST_F(Access, ARowDependsOnlyOnItsOwnPairsResults)
{
    const auto simulation = LoadAccess({{"Users", "3"}, {"Channels", "2"}, {"Chains", "1:1+0:0"}})
                                ->CreateSlotLevel({Level::SLOT, 1});
    simulation->Reset({});
    Decision decision(simulation->Observe());
    const auto copy = simulation->Clone();
    decision.actions = {0, 1, 2};
    EXPECT_THAT(GetAgentRewards(simulation->Step(decision)), testing::ElementsAre(1, 0, 0));
    decision.actions = {0, NAN, 1};
    copy->Step(decision);
    const AgentRows rows(simulation->Observe());
    EXPECT_THAT(rows.GetRow(0), testing::ElementsAre(0, 1, 1, 1, 1, 0, testing::FloatEq(0.2F), 0));
    EXPECT_THAT(rows.GetRow(1), testing::ElementsAre(1, 0, 0, 1, 0, -1, 0, 0));
    EXPECT_THAT(rows.GetRow(2), testing::ElementsAre(NO_CHANNEL, 0, 0, 1, 0, 0, 0, 0));
    EXPECT_TRUE(std::ranges::equal(AgentRows(copy->Observe()).GetRow(0), rows.GetRow(0)));
}

TEST_F(Access, AnEnvironmentStepsAtBothLevels)
{
    for (const bool packets : {false, true})
    {
        Environment::Settings settings;
        settings.scenario = ACCESS;
        settings.attributes = {{"Users", "2"}, {"Channels", "2"}, {"StayIdle", "1"}};
        settings.packets = packets;
        Environment environment(settings);
        environment.Reset(1);
        // Thirds of [-1, 1] select channel 0, channel 1 and none.
        EXPECT_EQ(environment.Step(std::vector{-0.9F, 0.0F}), 1);
        EXPECT_EQ(environment.Step(std::vector{0.0F, 0.0F}), 0);
        EXPECT_EQ(environment.Step(std::vector{0.9F, 0.0F}), 0.5);
        EXPECT_EQ(environment.GetResults().at("success_rate"), 0.5);
    }
}

TEST_F(Access, InvalidSettingsNameTheirOption)
{
    for (const auto& [name, value, message] : {std::tuple("Chains", "0.5", "--chains: entry 1"),
                                               {"Chains", "0.5:0.5+2:0", "--chains: entry 2"},
                                               {"Chains", "1:0", "never changes state"},
                                               {"Sessions", "4:0", "PAIR from 0 to 3"},
                                               {"Sessions", "0:5:5", "--sessions"},
                                               {"Sessions", "0:x", "--sessions"},
                                               {"SensingTime", "1ms", "shorter than --slotSeconds"},
                                               {"SensingTime", "10ns", "samples"}})
    {
        EXPECT_THAT(GetErrorMessage([&] { LoadAccess({{name, value}}); }),
                    testing::HasSubstr(message));
    }
}

} // namespace

} // namespace support
