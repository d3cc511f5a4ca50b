// SPDX-License-Identifier: GPL-2.0-only

#include "support/cells.h"

#include "ns3/cognitive-reward.h"
#include "ns3/cognitive-slicing-score.h"

namespace support
{

using Physics = Ns3Test;

/// The first slot's outcome at each level, and as predicted from the observation.
std::vector<Outcome>
GetFirstOutcomes(const SlicingSetup& setup, const std::vector<SuDecision>& requests)
{
    std::vector<Outcome> outcomes;
    const SlotListener record =
        [&](const Episode&, const Observation& observation, const Outcome& outcome) {
            outcomes.push_back(outcome);
            PredictOutcome(observation,
                           CreateGrantScheduler(requests)->Decide(observation),
                           outcomes.emplace_back());
        };
    RunSlots(setup, CreateGrantScheduler(requests), 1, Scoring::FORMULAS, record);
    RunPackets(setup, CreateGrantScheduler(requests), 1, {}, record);
    EXPECT_EQ(outcomes.size(), 4U);
    return outcomes;
}

TEST_F(Physics, SeparateChannelsMatchTheClosedForm)
{
    const double primaryW = std::pow(10, 1.6) / 2;
    const double busySinr = 1 * ComputeHandGain(10) / (primaryW * ComputeHandGain(110) + 1e-10);
    const double idleSinr = 0.001 * ComputeHandGain(20) / 1e-10;
    // 0.249 is below the 0.344 that URLLC needs, so only the eMBB user is satisfied.
    ASSERT_NEAR(idleSinr, 0.2494, 1e-4);
    const double efficiency = (std::log2(1 + busySinr) + std::log2(1 + idleSinr)) / 2;
    for (const Outcome& outcome : GetFirstOutcomes(MakeHandCell(), {{0, 1}, {1, 0.001}}))
    {
        EXPECT_NEAR(outcome.sus[0].sinr, busySinr, 1e-9 * busySinr);
        EXPECT_NEAR(outcome.sus[1].rateBps, 180e3 * std::log2(1 + idleSinr), 1e-3);
        EXPECT_NEAR(outcome.score.objective, 0.5 * efficiency + 0.5 * 0.5, 1e-9);
    }
}

TEST_F(Physics, ASharedChannelInterferesThroughTheVictimsGain)
{
    for (const Outcome& outcome : GetFirstOutcomes(MakeHandCell(), {{1, 3}, {1, 1}}))
    {
        EXPECT_NEAR(outcome.sus[0].sinr,
                    3 * ComputeHandGain(10) / (1 * ComputeHandGain(10) + 1e-10),
                    1e-9);
        EXPECT_NEAR(outcome.sus[1].sinr,
                    1 * ComputeHandGain(20) / (3 * ComputeHandGain(20) + 1e-10),
                    1e-9);
    }
}

TEST_F(Physics, UrllcIsSatisfiedFromTheRateAtWhichTheMm1DelayIsTheDeadline)
{
    const double thresholdW =
        (std::exp2(512 * (50 + 100) / 180e3) - 1) * 1e-10 / ComputeHandGain(20);
    const auto qoe = [](double powerW) {
        return RunSlots(MakeHandCell(),
                        CreateGrantScheduler({{}, {1, powerW}}),
                        1,
                        Scoring::FORMULAS)
            .GetScore()
            .qoe;
    };
    EXPECT_EQ(qoe(thresholdW * (1 - 1e-8)), 0.5);
    EXPECT_EQ(qoe(thresholdW * (1 - 1e-4)), 0);
    EXPECT_EQ(qoe(thresholdW / 100), 0) << "an unstable queue makes equation (4) negative";
}

TEST_F(Physics, PuInterferenceMatchesTheClosedForm)
{
    const double signalW = std::pow(10, 1.6) / 2 * ComputeHandGain(10);
    const double interferenceW = 1 * ComputeHandGain(90);
    const double rateBps = 180e3 * std::log2(1 + signalW / (1e-10 + interferenceW));
    SlicingSetup setup = MakeHandCell();
    setup.layout.pus[0].profile.packetsPerSecond = 5000;
    const SlicingMetrics metrics = RunPackets(setup, CreateGrantScheduler({{0, 1}, {}}), 1000);
    EXPECT_NEAR(metrics.GetMaxInrDb(), 10 * std::log10(interferenceW / 1e-10), 1e-9);
    EXPECT_NEAR(metrics.GetPuRateLoss(),
                1 - rateBps / (180e3 * std::log2(1 + signalW / 1e-10)),
                1e-9);
    EXPECT_NEAR(metrics.pus[0].flow.deliveredBits, rateBps, 0.002 * rateBps);
    EXPECT_NEAR(metrics.GetInterferenceTemperature() * 1.380649e-23 * 360e3 / interferenceW,
                1,
                1e-9);
}

TEST_F(Physics, PublishedRewardFactorIsHalfAtTheLimitAndOneOnIdleChannels)
{
    const auto factor = [](const SuDecision& request) {
        SlotLevelCell cell(MakeHandCell(), Scoring::FORMULAS);
        const Observation& observation = cell.Observe();
        const Outcome& outcome =
            cell.Step(CreateGrantScheduler({request, {}})->Decide(observation));
        return CreateObject<PublishedReward>()->Evaluate(observation, outcome) /
               outcome.score.objective;
    };
    const double capW = std::sqrt(10) * 1e-10 / ComputeHandGain(90);
    EXPECT_NEAR(factor({0, capW}), 0.5, 1e-9);
    EXPECT_NEAR(factor({0, 10 * capW}), 1 / (1 + std::exp(10)), 1e-9);
    EXPECT_EQ(factor({1, 10}), 1);
}

TEST_F(Physics, PacketObjectiveMatchesTheClosedForm)
{
    // The eMBB user is served at once; the URLLC user never is.
    const SlicingMetrics metrics =
        RunPackets(MakeHandCell(), CreateGrantScheduler({{1, 1}, {}}), 5000);
    const FlowStats& embb = metrics.sus[0].flow;
    EXPECT_NEAR(embb.deliveredBits / static_cast<double>(embb.delivered), 4000, 150);
    EXPECT_NEAR(metrics.GetScore().objective,
                0.5 * embb.deliveredBits / (5 * 2 * 180e3) + 0.5 * (1 + 0) / 2,
                1e-12);
    EXPECT_EQ(metrics.GetUrllcMissShare(), 1);
    EXPECT_EQ(metrics.sus[1].flow.queued, 100U);
    EXPECT_THAT(metrics.GetNeverServed(), testing::ElementsAre(1));
}

TEST_F(Physics, SaturatedPacketsCarryTheSlotLevelsRate)
{
    const SlicingSetup setup = MakeSetup({{"EmbbPacketsPerSecond", "1000"},
                                          {"UrllcPacketsPerSecond", "1000"},
                                          {"UrllcPacketBytes", "500"}});
    const double slots = RunSlots(setup, CreateScheduler("round-robin"), 4000, Scoring::FORMULAS)
                             .GetScore()
                             .spectralEfficiency;
    const double packets =
        RunPackets(setup, CreateScheduler("round-robin"), 4000).GetScore().spectralEfficiency;
    RecordProperty("ratio", std::format("{:g}", packets / slots));
    EXPECT_NEAR(packets / slots, 1, 0.01);
}

TEST_F(Physics, TheSlotLevelsQueuesGiveThePacketLevelsResults)
{
    for (const char* option : {"Fading", "DropExpired", "AlignToSlots"})
    {
        for (const char* name : {"random", "m-lwdf"})
        {
            const SlicingSetup setup =
                MakeSetup({{option, "true"}, {"Noise", "1e-8"}, {"QueuePackets", "8"}});
            const SlicingMetrics slots =
                RunSlots(setup, CreateScheduler(name), 1000, Scoring::QUEUES);
            const SlicingMetrics packets = RunPackets(setup, CreateScheduler(name), 1000);
            EXPECT_EQ(slots.GetPackets().delivered, packets.GetPackets().delivered)
                << option << name;
            EXPECT_EQ(slots.GetPackets().dropped, packets.GetPackets().dropped) << option << name;
            EXPECT_NEAR(slots.GetScore().objective, packets.GetScore().objective, 1e-12)
                << option << name;
        }
    }
}

TEST_F(Physics, EdgeCellsRunAtBothLevels)
{
    const TempDirectory directory;
    const std::string alwaysBusy = directory.Write("busy.csv", "1,1\n");
    const std::vector<std::map<std::string, std::string>> cells{
        {{"Pus", "0"}},
        {{"Pus", "0"}, {"Occupancy", alwaysBusy}},
        {{"Occupancy", alwaysBusy}},
        {{"Channels", "1"}},
        {{"EmbbUsers", "0"}, {"UrllcUsers", "1"}},
        {{"Alpha", "0"}},
        {{"Alpha", "1"}}};
    for (const auto& attributes : cells)
    {
        for (const char* name : {"solver", "m-lwdf"})
        {
            const SlicingSetup setup = MakeSetup(attributes);
            EXPECT_GT(
                RunSlots(setup, CreateScheduler(name), 100, Scoring::FORMULAS).GetScore().objective,
                0);
            EXPECT_LE(RunPackets(setup, CreateScheduler(name), 100).GetMaxInrDb(), 5);
        }
    }
}

} // namespace support
