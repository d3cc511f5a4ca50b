// SPDX-License-Identifier: GPL-2.0-only

#include "support/cell.h"

#include "ns3/rng-seed-manager.h"

#include <numeric>

namespace support
{
namespace
{

using Cell = Ns3Test;

/// No shadowing, sensing or errors. Channel 0 is always busy and channel 1 idle. The pair is 2
/// m from the CBS.
SlicingSetup
CreateSinglePairCell()
{
    Config::SetDefault("ns3::cognitive::LogNormalShadowing::SigmaDb", StringValue("0"));
    SlicingSetup setup = MakeCell({{"Pus", "1"},
                                   {"EmbbUsers", "1"},
                                   {"UrllcUsers", "0"},
                                   {"Channels", "2"},
                                   {"IotPairs", "1"},
                                   {"RateModel", "shannon"},
                                   {"SensingTime", "0s"},
                                   {"Noise", "1e-14"},
                                   {"LossAtOneMetreDb", "37"},
                                   {"LossExponent", "3"},
                                   {"BatteryMax", "1"},
                                   {"CacheSize", "100"},
                                   {"PrimaryRequestsPerSecond", "2000"},
                                   {"CbsPowerDbm", "40"},
                                   {"PbsPowerDbm", "30"}});
    setup.layout.pbs = {1000, 0, 0};
    setup.layout.cbs = {0, 0, 0};
    setup.layout.pus[0].position = {2, 100, 0};
    setup.layout.sus[0].position = {-48, 0, 0};
    setup.layout.pairs[0] = {{2, 0, 0}, {22, 0, 0}};
    setup.activity = CreateObject<TraceActivity>(Occupancy{2, {true, false}});
    return setup;
}

Ptr<CellScheduler>
CreateConstantScheduler(SuDecision su, IotDecision iot)
{
    return CreateObject<ScriptedCell>([=](const Observation&, Decision& decision, Random&) {
        decision.sus[0] = su;
        decision.iot[0] = iot;
    });
}

Outcome
GetLastOutcome(bool packets, const SlicingSetup& setup, const Ptr<CellScheduler>& scheduler)
{
    Outcome last;
    RunAtLevel(packets,
               setup,
               scheduler,
               20,
               [&](const Episode&, const Observation&, const Outcome& outcome) { last = outcome; });
    return last;
}

TEST_F(Cell, APairHarvestsFromBothStationsAndInterferesWhileItSends)
{
    for (const bool packets : {false, true})
    {
        const Outcome outcome =
            GetLastOutcome(packets,
                           CreateSinglePairCell(),
                           CreateConstantScheduler({1, 4}, {0.75, false, 1e-3, {}, 1}));
        const double receivedW = 4 * ComputeHandGain(2) + 0.5 * ComputeHandGain(998);
        EXPECT_NEAR(outcome.iot[0].harvestedJ, 0.75e-3 * 0.5 * (receivedW - 1e-5), 1e-17);
        EXPECT_NEAR(outcome.iot[0].spentJ, 0.25e-3 * (1e-3 + 50e-6), 1e-17);
        const auto rate = [](double sinr) { return 180e3 * std::log2(1 + sinr); };
        const double signalW = 4 * ComputeHandGain(48);
        EXPECT_NEAR(outcome.sus[0].rateBps,
                    0.25 * rate(signalW / (1e-14 + 1e-3 * ComputeHandGain(50))) +
                        0.75 * rate(signalW / 1e-14),
                    1e-3);
        EXPECT_NEAR(outcome.iot[0].rateBps,
                    0.25 * rate(1e-3 * ComputeHandGain(20) / (1e-14 + 4 * ComputeHandGain(22))),
                    1e-6);
    }
}

TEST_F(Cell, TheLimitHoldsForTheSumOfAllSecondaries)
{
    const SlicingSetup setup = CreateSinglePairCell();
    const Outcome outcome =
        GetLastOutcome(true, setup, CreateConstantScheduler({0, 1e-3}, {0, false, 1e-3, {}, 0}));
    EXPECT_NEAR((outcome.sus[0].powerW * ComputeHandGain(std::hypot(2, 100)) +
                 outcome.iot[0].powerW * ComputeHandGain(100)) /
                    1e-14,
                DbToLinear(5),
                1e-9);
    EXPECT_NEAR(outcome.sus[0].powerW / outcome.iot[0].powerW, 1, 1e-12);
}

TEST_F(Cell, OverlayRequiresCachedPuContent)
{
    std::vector<FileId> files(100);
    std::ranges::iota(files, 0);
    for (const bool packets : {false, true})
    {
        const SlicingSetup setup = CreateSinglePairCell();
        EXPECT_FALSE(GetLastOutcome(packets,
                                    setup,
                                    CreateConstantScheduler(
                                        {},
                                        {0, true, 1e-3, {files.begin(), files.begin() + 50}, 0}))
                         .iot[0]
                         .cooperate);
        EXPECT_FALSE(
            GetLastOutcome(packets, setup, CreateConstantScheduler({}, {0, true, 1e-5, files, 0}))
                .iot[0]
                .cooperate)
            << "below the PU's minimum SNR";
        EXPECT_FALSE(
            GetLastOutcome(packets, setup, CreateConstantScheduler({}, {0, true, 1e-3, files, 1}))
                .iot[0]
                .cooperate)
            << "an idle channel";
        const Ptr<CellScheduler> sharing = CreateConstantScheduler({}, {0, true, 1e-3, files, 0});
        // Half the band and half the power, with the PBS silent and no limit.
        EXPECT_NEAR(GetLastOutcome(packets, setup, sharing).iot[0].rateBps,
                    90e3 * std::log2(1 + 0.5e-3 * ComputeHandGain(20) / 1e-14),
                    1e-3);
        const SlicingMetrics metrics = RunAtLevel(packets, setup, sharing, 200);
        const double servedBps = 90e3 * std::log2(1 + 0.5e-3 * ComputeHandGain(100) / 1e-14);
        EXPECT_NEAR(metrics.pairs[0].primaryFlow.servedBits,
                    servedBps * 1e-3 * static_cast<double>(metrics.pairs[0].overlaySlots),
                    1);
        EXPECT_GT(metrics.pairs[0].overlaySlots, 190U);
    }
}

TEST_F(Cell, TheRewardChargesForMissesAndReplacements)
{
    uint64_t requests = 0;
    uint64_t misses = 0;
    const auto replacing =
        CreateObject<ScriptedCell>([](const Observation& observation, Decision& decision, Random&) {
            decision.iot[0].cache = {static_cast<FileId>(observation.slot / 100)};
        });
    const SlicingMetrics metrics =
        RunAtLevel(false,
                   CreateSinglePairCell(),
                   replacing,
                   1000,
                   [&](const Episode&, const Observation&, const Outcome& outcome) {
                       for (const ContentRequest& request : outcome.iot[0].ownRequests)
                       {
                           ++requests;
                           misses += request.hit ? 0 : 1;
                       }
                   });
    EXPECT_NEAR(requests, 80, 30);
    // Nothing is served, and the first of the ten placements is free.
    EXPECT_DOUBLE_EQ(metrics.GetReward(), -0.1 * Share(misses + 9, requests));
}

void
DrawArbitraryDecision(const Observation& observation, Decision& decision, Random& random)
{
    const auto arbitrary = [&](double valid) {
        return random.UniformInteger(20) > 0
                   ? valid
                   : std::array{double{NAN}, -1.0, UNLIMITED, 1e300}.at(random.UniformInteger(4));
    };
    const auto channel = [&] {
        return static_cast<int32_t>(random.UniformInteger(observation.Channels() + 3)) - 2;
    };
    for (uint32_t grant = 0; grant < 2 * observation.Users(); ++grant)
    {
        decision.Add(random.UniformInteger(observation.Users()),
                     {channel(), arbitrary(random.Uniform())});
    }
    for (IotDecision& iot : decision.iot)
    {
        iot = {arbitrary(random.Uniform()),
               random.UniformInteger(2) == 1,
               arbitrary(1e-3 * random.Uniform()),
               {},
               channel()};
        for (int file = 0; observation.slot % 50 == 0 && file < 30; ++file)
        {
            iot.cache.push_back(random.UniformInteger(120));
        }
    }
}

TEST_F(Cell, ConservationAndConstraintsHoldForArbitraryDecisions)
{
    for (uint64_t run = 1; run <= 6; ++run)
    {
        RngSeedManager::SetRun(run);
        const SlicingSetup setup = MakeCell({{"Side", "200"},
                                             {"SensingTime", run % 3 == 0 ? "100us" : "0s"},
                                             {"ChannelsPerSu", "2"},
                                             {"Fading", run > 3 ? "true" : "false"},
                                             {"CsiErrorDb", "3"}});
        const SlicingMetrics metrics =
            RunAtLevel(run % 2 == 0,
                       setup,
                       CreateObject<ScriptedCell>(DrawArbitraryDecision),
                       600,
                       [&](const Episode&, const Observation&, const Outcome& outcome) {
                           std::vector<int> held(outcome.sus.size());
                           ForEachGrant(outcome, [&](uint32_t su, const auto&) { ++held[su]; });
                           EXPECT_LE(*std::ranges::max_element(held), 2);
                           EXPECT_LE(std::accumulate(outcome.channelPowerW.begin(),
                                                     outcome.channelPowerW.end(),
                                                     0.0),
                                     setup.cell.maxPowerW);
                       });
        EXPECT_LE(metrics.GetMaxInrDb(), 5 + 1e-9);
        uint64_t sendingSlots = 0;
        for (const SlicingMetrics::Pair& pair : metrics.pairs)
        {
            EXPECT_NEAR(5e-6 + pair.energy.harvestedJ,
                        pair.energy.spentJ + pair.energy.spilledJ + pair.energy.levelJ,
                        1e-13);
            EXPECT_EQ(pair.flow.sent, pair.flow.delivered + pair.flow.dropped + pair.flow.queued);
            sendingSlots += pair.idleSlots + pair.underlaySlots;
        }
        EXPECT_GT(sendingSlots, 100U);
    }
}

TEST_F(Cell, BothLevelsAgreeOnceRequestsTakeNoTime)
{
    Config::SetDefault("ns3::cognitive::CognitiveNetDevice::IdealLinkEfficiency",
                       StringValue("1e12"));
    Config::SetDefault("ns3::cognitive::CognitiveNetDevice::IdealLinkRate",
                       StringValue("1000000Gbps"));
    const SlicingSetup setup = MakeCell({{"IotDeadlineMs", "50.5"}});
    const SlicingMetrics slots = RunAtLevel(false, setup, CreateScheduler("heuristic", CELL), 2000);
    const SlicingMetrics packets =
        RunAtLevel(true, setup, CreateScheduler("heuristic", CELL), 2000);
    EXPECT_GT(slots.GetIotServedShare(), 0.2);
    EXPECT_DOUBLE_EQ(slots.GetReward(), packets.GetReward());
    for (size_t i = 0; i < slots.pairs.size(); ++i)
    {
        EXPECT_NEAR(slots.pairs[i].energy.harvestedJ, packets.pairs[i].energy.harvestedJ, 1e-13);
    }
}

TEST_F(Cell, RunsWithoutPusPairsOrACache)
{
    for (const auto& [name, value] : {std::pair("Pus", "0"),
                                      {"IotPairs", "0"},
                                      {"CacheSize", "0"},
                                      {"CacheSize", "1000"},
                                      {"Channels", "1"},
                                      {"RequestsPerSecond", "0"}})
    {
        const double reward =
            RunAtLevel(true, MakeCell({{name, value}}), CreateScheduler("heuristic", CELL), 300)
                .GetReward();
        EXPECT_TRUE(reward > -0.2 && reward <= 1) << name << ": " << reward;
    }
}

} // namespace
} // namespace support
