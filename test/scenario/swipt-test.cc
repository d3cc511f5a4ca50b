// SPDX-License-Identifier: GPL-2.0-only

#include "support/files.h"
#include "support/swipt.h"

#include "ns3/cognitive-packet-run.h"
#include "ns3/cognitive-rollout.h"
#include "ns3/cognitive-swipt-helper.h"
#include "ns3/cognitive-swipt-slot-level.h"

#include <numeric>

namespace support
{

using Swipt = Ns3Test;
using Attributes = std::map<std::string, std::string>;

/// Steps 4 to 7 of doc/swipt-model.md, written out again at the default parameters.
void
ExpectSlotMatchesEquations(const Observation& observation,
                           const IotOutcome& actual,
                           double rho,
                           bool cooperate,
                           double powerW)
{
    const IotObservation& iot = observation.iot[0];
    const bool busy = observation.busy[0] != 0;
    const auto hits = [](const std::vector<ContentRequest>& requests, FileId first) {
        return static_cast<double>(std::ranges::count_if(requests, [&](const ContentRequest& r) {
            return r.file - first < 10;
        }));
    };
    const double n = hits(actual.ownRequests, 0);
    const double hp = cooperate ? hits(actual.primaryRequests, 30) / 15 : 0;
    const bool refused = (1 - rho) * powerW > iot.batteryJ ||
                         (busy && !cooperate && powerW * iot.gainToPrimary > 0.01);
    const double r0 = std::log2(1 + powerW * iot.gain / 1e-3);
    const double r2 = std::log2(1 + std::min(powerW, 0.01 / iot.gainToPrimary) * iot.gain /
                                        (0.2 * iot.gainFromPrimary + 1e-3));
    const double rate = n * (1 - rho) * (busy ? hp * r0 / 2 + (1 - hp) * r2 : r0);
    EXPECT_EQ(actual.refused, refused);
    EXPECT_NEAR(actual.reward,
                refused ? -1 : 0.4 * rate + 0.3 * (n / 15 + hp) + 0.3 * std::max(0.0, 1 - 1 / rate),
                1e-9);
    EXPECT_NEAR(
        actual.batteryJ,
        std::min(0.5, iot.batteryJ - (refused ? 0 : (1 - rho) * powerW) + rho * actual.harvestW),
        1e-12);
}

TEST_F(Swipt, EachSlotMatchesTheEquationsAtBothLevels)
{
    std::vector<FileId> files(20);
    std::iota(files.begin(), files.begin() + 10, 0);
    std::iota(files.begin() + 10, files.end(), 30);
    const auto scheduler = CreateObject<ScriptedIot>([&](const Observation& observation) {
        return IotDecision{0.62, observation.slot % 2 == 0, 0.068, files};
    });
    const SlotListener check =
        [](const Episode&, const Observation& observation, const Outcome& outcome) {
            ExpectSlotMatchesEquations(observation,
                                       outcome.iot[0],
                                       0.6,
                                       observation.slot % 2 == 0,
                                       0.07);
        };
    EXPECT_GT(RunSwiptSlots(MakeSwipt(), scheduler, 20, check).totals.refused, 0U);
    EXPECT_GT(RunSwiptPackets(MakeSwipt(), scheduler, 20, {}, check).totals.rate, 0);
}

TEST_F(Swipt, RandomGivesTheReferenceValues)
{
    const SwiptTotals totals =
        RunSwiptSlots(MakeSwipt(), CreateSwiptScheduler("random"), 40000).totals;
    EXPECT_NEAR(totals.Reward(), 51.8, 0.518);
    EXPECT_NEAR(totals.SumRate(), 123.6, 1.236);
    EXPECT_NEAR(totals.Chr(), 0.5, 0.002);
    EXPECT_NEAR(totals.Pcr(), 1.0 / 6, 0.002);
    EXPECT_NEAR(totals.Refused(), 5.19, 0.05);
}

TEST_F(Swipt, TheSolverGivesTheReferenceValues)
{
    const auto solver = CreateObject<SwiptSolverScheduler>();
    const SwiptTotals totals = RunSwiptSlots(MakeSwipt(), solver, 2000).totals;
    EXPECT_NEAR(solver->GetValue(), 208.5, 0.3);
    EXPECT_NEAR(totals.SumRate(), 488, 4.88);
    EXPECT_EQ(totals.refused, 0U);
    EXPECT_LT(RunSwiptSlots(MakeSwipt(), CreateSwiptScheduler("greedy"), 300).totals.Reward(),
              0.8 * totals.Reward());
    solver->SetAttribute("FixedRho", StringValue("0.5"));
    solver->Inform(MakeSwipt());
    EXPECT_NEAR(solver->GetValue(), 145.0, 0.3);
}

class SwiptSolverValue : public Ns3Test, public testing::WithParamInterface<Attributes>
{
};

TEST_P(SwiptSolverValue, AgreesWithItsSimulatedReward)
{
    const auto solver = CreateObject<SwiptSolverScheduler>();
    const SwiptMetrics metrics = RunSwiptSlots(MakeSwipt(GetParam()), solver, 3000);
    EXPECT_TRUE(solver->IsOptimal());
    EXPECT_NEAR(metrics.totals.Reward(), solver->GetValue(), 1.6 * metrics.GetRewardMargin());
}

INSTANTIATE_TEST_SUITE_P(OtherParameters,
                         SwiptSolverValue,
                         testing::Values(Attributes{{"Slots", "20"},
                                                    {"SlotSeconds", "0.5"},
                                                    {"BatteryStart", "0.25"},
                                                    {"CacheSize", "35"}},
                                         Attributes{{"BusySlots", "9"},
                                                    {"BatteryMax", "0.07"},
                                                    {"HarvestMax", "0.2"},
                                                    {"Requests", "8"},
                                                    {"Dss", "1.9"}},
                                         Attributes{{"HarvestRf", "true"},
                                                    {"Logistic", "true"},
                                                    {"OverlayDivisor", "1"},
                                                    {"InterferenceLimit", "0.002"}}),
                         [](const auto& info) { return std::format("set{}", info.index); });

IotDecision
DrawArbitraryIotDecision(Random& random)
{
    const std::vector<double> edgeValues{NAN, UNLIMITED, -1, 0, 1, 1e308};
    const auto number = [&](double maxValue) {
        return random.UniformInteger(6) == 0 ? edgeValues[random.UniformInteger(6)]
                                             : maxValue * random.Uniform();
    };
    IotDecision decision{number(1),
                         random.UniformInteger(2) == 0,
                         number(0.15),
                         std::vector<FileId>(random.UniformInteger(100))};
    for (FileId& file : decision.cache)
    {
        file = random.UniformInteger(20) == 0 ? UINT32_MAX : random.UniformInteger(70);
    }
    return decision;
}

const std::vector<Attributes> EDGE_SETTINGS{
    {{"BatteryMax", "0.05"}},
    {{"RhoStep", "0"}, {"PowerStep", "0"}, {"BatteryStart", "0.5"}},
    {{"ChargeForServing", "true"}, {"ReplacementCap", "3"}},
    {{"Placement", "lru"}, {"HarvestRf", "true"}},
    {{"Placement", "lfu"}, {"CacheSize", "0"}},
    {{"Placement", "most-popular"}, {"CacheSize", "100"}, {"BusySlots", "30"}}};

TEST_F(Swipt, BatteryCacheAndInterferenceLimitsHoldForArbitraryDecisions)
{
    Random random(8);
    for (const Attributes& attributes : EDGE_SETTINGS)
    {
        const SwiptSetup setup = MakeSwipt(attributes);
        SlotLevelSwipt link(setup);
        for (uint32_t slot = 0; slot < 6000; ++slot)
        {
            if (slot % 30 == 0)
            {
                link.Reset(Episode::Numbered(slot / 30, false));
            }
            const Observation& observation = link.Observe();
            Decision decision(observation);
            decision.iot[0] = DrawArbitraryIotDecision(random);
            const IotOutcome& actual = link.Step(decision).iot[0];
            const double beforeJ = observation.iot[0].batteryJ;
            ASSERT_LE(actual.spentJ, beforeJ + 1e-12);
            ASSERT_NEAR(
                actual.batteryJ,
                std::min(beforeJ - actual.spentJ + actual.harvestedJ, setup.node.batteryMaxJ),
                1e-12);
            ASSERT_TRUE(actual.batteryJ >= 0 && actual.batteryJ <= setup.node.batteryMaxJ &&
                        std::isfinite(actual.reward));
            ASSERT_LE(link.GetLink().GetCachedFiles().size(), setup.node.cacheSize);
            ASSERT_LE(actual.replacements, setup.replacementsPerSlot);
            ASSERT_LE(actual.underlayPowerW * observation.iot[0].gainToPrimary, 0.01);
        }
    }
}

TEST_F(Swipt, PacketLevelConservesEnergyAndLimitsInterference)
{
    Random random(9);
    for (const Attributes& attributes : EDGE_SETTINGS)
    {
        Attributes oneLongEpisode = attributes;
        oneLongEpisode["Slots"] = "60";
        const SwiptSetup setup = MakeSwipt(oneLongEpisode);
        PacketRun run({});
        const SwiptNetwork link = InstallSwipt(setup,
                                               CreateObject<ScriptedIot>([&](const Observation&) {
                                                   return DrawArbitraryIotDecision(random);
                                               }),
                                               1);
        const SwiptParts& parts = link.parts;
        const RadioMedium& medium = link.channel->GetMedium();
        double maxInterferenceW = 0;
        link.channel->AddListener([&] {
            const uint32_t iot = parts.iot->GetPhy()->GetIndex();
            if (medium.GetPower(parts.primary->GetPhy()->GetIndex())[0] > 0)
            {
                maxInterferenceW = std::max(
                    maxInterferenceW,
                    medium.GetPower(iot)[0] *
                        medium.GetGain(iot,
                                       parts.primary->GetTerminal(0)->GetPhy()->GetIndex())[0]);
            }
        });
        run.Run(ToNanos(60));
        EXPECT_LE(maxInterferenceW, 0.01);
        EXPECT_GT(parts.radio->GetTotalEnergyConsumption(), 0);
        EXPECT_NEAR(setup.batteryStartJ + parts.harvester->GetHarvestedEnergy() -
                        parts.radio->GetTotalEnergyConsumption() -
                        parts.battery->GetSpilledEnergy(),
                    parts.battery->GetRemainingEnergy(),
                    1e-12);
        EXPECT_NEAR(parts.radio->GetTotalEnergyConsumption(),
                    link.controller->GetMetrics().totals.spentJ,
                    1e-8);
    }
}

TEST_F(Swipt, SaturatedPacketsCarryThePhysicalRateWithTheSameHits)
{
    Config::SetDefault("ns3::cognitive::ContentServer::ContentBytes", StringValue("60000"));
    for (const Attributes& attributes :
         {Attributes{},
          Attributes{{"HarvestRf", "true"}, {"BatteryStart", "0.3"}, {"Placement", "lru"}}})
    {
        const SwiptTotals slots =
            RunSwiptSlots(MakeSwipt(attributes), CreateSwiptScheduler("random"), 40).totals;
        const SwiptMetrics packets =
            RunSwiptPackets(MakeSwipt(attributes), CreateSwiptScheduler("random"), 40);
        const SwiptPackets& stats = *packets.packets;
        RecordProperty("ratio",
                       std::format("{:g}", stats.hits.deliveredBits / (180e3 * slots.rate / 15)));
        EXPECT_NEAR(stats.hits.deliveredBits / (180e3 * slots.rate / 15), 1, 0.02);
        EXPECT_NEAR(Share(stats.hits.requested, stats.hits.requested + stats.misses.requested),
                    slots.Chr(),
                    1e-12);
        EXPECT_NEAR(Share(stats.primaryHits.requested,
                          stats.primaryHits.requested + stats.primaryMisses.requested),
                    slots.Pcr(),
                    1e-12);
        EXPECT_NEAR(packets.totals.reward, slots.reward, 1e-6);
        EXPECT_EQ(stats.radio.sent, stats.hits.requested);
        EXPECT_GT(stats.primaryHits.delivered, 0U);
    }
}

TEST_F(Swipt, PacketResultsDoNotDependOnWhetherFlowMonitorRuns)
{
    const TempDirectory directory;
    // The second MTU fragments the content.
    for (const char* mtu : {"65535", "1500"})
    {
        Config::SetDefault("ns3::cognitive::CognitiveNetDevice::Mtu", StringValue(mtu));
        const auto scenario = CreateObject<SwiptScenario>();
        scenario->Load();
        const auto evaluate = [&](const std::string& outputDirectory) {
            return EvaluateScheduler(
                       *scenario,
                       {.level = Level::PACKET, .stepCount = 4, .files = {outputDirectory}},
                       CreateSwiptScheduler("greedy"))
                .metrics;
        };
        const auto withIp = evaluate(directory / ".");
        EXPECT_GT(withIp.at("hit_latency_ms"), 0);
        EXPECT_EQ(evaluate("").dump(), withIp.dump());
    }
}

TEST_F(Swipt, AMissTakesTheBackhaulsRoundTrip)
{
    const SwiptMetrics metrics = RunSwiptPackets(MakeSwipt({{"CacheSize", "0"}, {"Requests", "1"}}),
                                                 CreateSwiptScheduler("random"),
                                                 1);
    // Both ways 20 ms, and the request and the content with two bytes of framing each.
    EXPECT_NEAR(metrics.packets->misses.latencyS.GetMean(), 0.04 + 8 * (42 + 2002) / 180e3, 1e-8);
}

} // namespace support
