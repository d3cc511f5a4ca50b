// SPDX-License-Identifier: GPL-2.0-only

#include "support/files.h"
#include "support/multicell.h"

#include "ns3/cognitive-fast-log.h"
#include "ns3/cognitive-multicell-allocation.h"
#include "ns3/cognitive-multicell-simulation.h"
#include "ns3/cognitive-scenario-registry.h"

#include <gmock/gmock.h>
#include <numbers>
#include <ranges>

namespace support
{

namespace
{

/// The sum rate by the definition: a double loop over links.
double
ComputeSumRateDirectly(const MulticellState& state, const std::vector<LinkAction>& actions)
{
    double sum = 0;
    for (uint32_t link = 0; link < state.linkCount; ++link)
    {
        const uint32_t subband = actions[link].subband;
        double interference = state.GetFloor(subband, link);
        double signal = 0;
        for (uint32_t other = 0; other < state.linkCount; ++other)
        {
            const double power = actions[other].subband == subband ? actions[other].power : 0;
            (other == link ? signal : interference) +=
                power * state.GetSnrs(subband, state.GetCell(other))[link];
        }
        sum += std::log2(1 + std::min(signal / interference, 1000.0));
    }
    return sum;
}

/// Uniform subbands, and powers that are 0 or log-uniform within the limits.
std::vector<LinkAction>
DrawLinkActions(const MulticellState& state, Random& random)
{
    std::vector<LinkAction> actions;
    for (uint32_t link = 0; link < state.linkCount; ++link)
    {
        const uint32_t subband = random.UniformInteger(state.subbandCount);
        const double power = random.Uniform() < 0.2 ? 0 : DbToLinear(-30 * random.Uniform());
        actions.push_back(
            {subband,
             static_cast<float>(power) * state.GetPowerLimit(subband, state.GetCell(link))});
    }
    return actions;
}

/// @return The `count` links with the highest positive keys, in descending order; -1 for none.
std::vector<float>
RankLinksDirectly(const std::vector<double>& keys, size_t count)
{
    auto links = std::views::iota(size_t{0}, keys.size()) | std::ranges::to<std::vector>();
    std::ranges::stable_sort(links, std::greater(), [&](size_t link) { return keys[link]; });
    std::vector<float> ranking;
    for (const size_t link : links | std::views::take(count))
    {
        ranking.push_back(keys[link] > 0 ? static_cast<float>(link) : -1);
    }
    return ranking;
}

/// The interference and noise at `link`, without that from `excludedCell`.
double
SumInterferenceDirectly(const MulticellState& state,
                        const std::vector<LinkAction>& actions,
                        uint32_t subband,
                        uint32_t link,
                        uint32_t excludedCell = UINT32_MAX)
{
    double sum = 1;
    for (uint32_t other = 0; other < state.linkCount; ++other)
    {
        if (other != link && actions[other].subband == subband &&
            state.GetCell(other) != excludedCell)
        {
            sum +=
                double{actions[other].power} * state.GetSnrs(subband, state.GetCell(other))[link];
        }
    }
    return sum;
}

/// Checks one link's reports on one subband against the previous slot's state and actions.
void
ExpectReportsOfPreviousSlot(const LinkRow& row,
                            uint32_t link,
                            uint32_t subband,
                            const MulticellState& state,
                            const std::vector<LinkAction>& actions)
{
    const uint32_t cell = state.GetCell(link);
    std::vector<double> incoming(state.linkCount);
    std::vector<double> outgoing(state.linkCount);
    for (uint32_t other = 0; other < state.linkCount; ++other)
    {
        if (other != link)
        {
            const double power = actions[other].subband == subband ? actions[other].power : 0;
            incoming[other] = power * state.GetSnrs(subband, state.GetCell(other))[link];
            outgoing[other] = state.GetSnrs(subband, cell)[other] /
                              SumInterferenceDirectly(state, actions, subband, other, cell);
        }
    }
    ASSERT_EQ(row.GetNeighborCount(), 5);
    for (uint32_t rank = 0; rank < 5; ++rank)
    {
        EXPECT_EQ(row.GetInterferer(subband, rank).link, RankLinksDirectly(incoming, 5)[rank]);
        const LinkRow::Report victim = row.GetVictim(subband, rank);
        ASSERT_EQ(victim.link, RankLinksDirectly(outgoing, 5)[rank]);
        const auto sender = static_cast<uint32_t>(victim.link);
        EXPECT_EQ(victim.crossSnr, state.GetSnrs(subband, cell)[sender]);
        EXPECT_EQ(victim.snr, state.GetSnrs(subband, state.GetCell(sender))[sender]);
        EXPECT_NEAR(victim.interference / SumInterferenceDirectly(state, actions, subband, sender),
                    1,
                    1e-5);
    }
}

} // namespace

using Multicell = Ns3Test;

TEST_F(Multicell, HexagonsFillRingsAndReceiversAreUniformInThem)
{
    const std::vector<Vector2D> centers = ComputeHexagonCenters(19, 400);
    std::map<int64_t, int> countByRadius;
    for (const auto& [index, center] : std::views::enumerate(centers))
    {
        ++countByRadius[std::lround(center.GetLength())];
        EXPECT_EQ(center.GetLength() < 801, index < 7);
    }
    EXPECT_EQ(countByRadius, (std::map<int64_t, int>{{0, 1}, {800, 6}, {1386, 6}, {1600, 6}}));

    const auto scenario = MakeMulticell({{"Cells", "7"}, {"Links", "1995"}, {"Subbands", "1"}});
    const MulticellLayout layout = MulticellLayout::Draw(scenario->GetSetup(), {});
    double innerCount = 0;
    double shadowingSquares = 0;
    for (size_t link = 0; link < 1995; ++link)
    {
        const auto getDistance = [&](const Vector2D& station) {
            return CalculateDistance(station, layout.receivers[link]);
        };
        const auto nearest = std::ranges::min_element(layout.transmitters, {}, getDistance);
        ASSERT_EQ(nearest - layout.transmitters.begin(), link / 285);
        ASSERT_GE(getDistance(*nearest), 35);
        innerCount += getDistance(*nearest) < 400 ? 1 : 0;
        const double lossDb = 128.1 + 37.6 * std::log10(getDistance(centers[0]) / 1000);
        shadowingSquares += std::pow(LinearToDb(layout.meanGains[link]) + lossDb, 2);
    }
    EXPECT_NEAR(innerCount / 1995, std::numbers::pi / std::sqrt(12), 0.02);
    EXPECT_NEAR(std::sqrt(shadowingSquares / 1995), 10, 0.5);
}

TEST_F(Multicell, FadingIsExponentialWithJakesCorrelation)
{
    constexpr size_t COUNT = 100000;
    const double correlation = JakesFading::ComputeCorrelation(10, 0.02);
    EXPECT_NEAR(correlation, 0.6425, 1e-4);
    JakesFading fading(COUNT, correlation, Random(1));
    const JakesFading previous = fading;
    fading.Advance();
    double mean = 0;
    double product = 0;
    double fadeRatio = 0;
    for (size_t index = 0; index < COUNT; ++index)
    {
        mean += fading.GetPowerGain(index) / COUNT;
        product += fading.GetPowerGain(index) * previous.GetPowerGain(index) / COUNT;
        fadeRatio += fading.GetPowerGain(index) < 0.1 ? 1.0 / COUNT : 0;
    }
    EXPECT_NEAR(mean, 1, 0.01);
    EXPECT_NEAR(product, 1 + correlation * correlation, 0.03);
    EXPECT_NEAR(fadeRatio, 1 - std::exp(-0.1), 0.003);
}

TEST_F(Multicell, TheApproximateLogarithmMeetsItsBound)
{
    for (int step = -5000; step <= 5000; ++step)
    {
        const auto value = static_cast<float>(std::pow(1.013, step));
        ASSERT_NEAR(ApproximateLog2(value), std::log2(double{value}), 1e-5);
    }
}

TEST_F(Multicell, RatesAndMovesEqualTheDirectComputation)
{
    // 120 links on two subbands make EvaluateMoves convert its products on the way.
    MulticellSimulation simulation(
        MakeMulticell({{"Cells", "3"}, {"Links", "120"}, {"Subbands", "2"}, {"Pus", "1"}})
            ->GetSetup());
    Random random(1);
    MulticellState state;
    MulticellAllocation allocation;
    std::vector<float> gains(32);
    for (int episode = 0; episode < 10; ++episode)
    {
        simulation.Reset({episode});
        const Observation& observation = simulation.Observe();
        state.Read(observation);
        std::vector<LinkAction> actions = DrawLinkActions(state, random);
        EXPECT_NEAR(120 * simulation.Step(CreateLinkDecision(observation, actions)).reward,
                    ComputeSumRateDirectly(state, actions),
                    1e-4);

        allocation.Assign(state, actions);
        actions[7] = DrawLinkActions(state, random)[7];
        allocation.Move(7, actions[7]);
        const uint32_t link = random.UniformInteger(120);
        allocation.EvaluateMoves(link, gains);
        actions[link].power = 0;
        const double silentRate = ComputeSumRateDirectly(state, actions);
        for (uint32_t move = 0; move < 32; ++move)
        {
            actions[link] = {move / 16,
                             state.GetPowerLimit(move / 16, state.GetCell(link)) *
                                 MULTICELL_POWER_LEVELS[move % 16]};
            EXPECT_NEAR(gains[move], ComputeSumRateDirectly(state, actions) - silentRate, 1e-4);
        }
    }
}

TEST_F(Multicell, ARowHoldsOwnMeasurementsAndReportsThatAreOneSlotOld)
{
    MulticellSimulation simulation(MakeMulticell({{"Links", "40"}, {"Subbands", "3"}})->GetSetup());
    Random random(2);
    simulation.Reset({});
    const Observation& first = simulation.Observe();
    EXPECT_EQ(LinkRow(AgentRows(first).GetRow(3), 3).GetVictim(0, 0).link, -1);
    MulticellState previous;
    previous.Read(first);
    const std::vector<LinkAction> actions = DrawLinkActions(previous, random);
    const auto rates = GetAgentRewards(simulation.Step(CreateLinkDecision(first, actions)));
    const Observation& observation = simulation.Observe();
    MulticellState current;
    current.Read(observation);
    for (uint32_t link = 0; link < 40; ++link)
    {
        const LinkRow row(AgentRows(observation).GetRow(link), 3);
        EXPECT_EQ(row.GetSummary().lastRate, rates[link]);
        EXPECT_EQ(row.GetSummary().lastPower, actions[link].power);
        double meanSnr = 0;
        for (uint32_t subband = 0; subband < 3; ++subband)
        {
            const LinkRow::Subband own = row.GetSubband(subband);
            meanSnr += own.lastSnr / 3;
            EXPECT_EQ(own.snr, current.GetSnrs(subband, link / 8)[link]);
            EXPECT_EQ(own.lastSnr, previous.GetSnrs(subband, link / 8)[link]);
            EXPECT_NEAR(own.interference / SumInterferenceDirectly(current, actions, subband, link),
                        1,
                        1e-5);
            EXPECT_NEAR(own.lastInterference /
                            SumInterferenceDirectly(previous, actions, subband, link),
                        1,
                        1e-5);
            ExpectReportsOfPreviousSlot(row, link, subband, previous, actions);
        }
        EXPECT_NEAR(row.GetSummary().meanSnr / meanSnr, 1, 1e-5);
    }
}

TEST_F(Multicell, TheReferencesMatchAnIndependentImplementation)
{
    const auto scenario = MakeMulticell({{"Subbands", "1"}, {"Layouts", "1500"}, {"WarmUp", "1"}});
    for (const auto& [name, expected] : std::map<std::string, double>{{"random", 0.278},
                                                                      {"fp", 1.798},
                                                                      {"fp-delayed", 1.678},
                                                                      {"solver", 1.932}})
    {
        EXPECT_NEAR(EvaluateMulticell(*scenario, name, 2)["spectral_efficiency"],
                    expected,
                    0.03 * expected)
            << name;
    }
    const auto wide = MakeMulticell({{"Layouts", "500"}, {"WarmUp", "0"}});
    EXPECT_NEAR(EvaluateMulticell(*wide, "random", 4)["spectral_efficiency"], 2.13, 0.03 * 2.13);
    EXPECT_NEAR(EvaluateMulticell(*wide, "solver", 1)["spectral_efficiency"], 5.417, 0.03 * 5.417);
}

TEST_F(Multicell, FpAndWmmseAgreeAndBeatFullPower)
{
    const auto scenario = MakeMulticell({{"Layouts", "5"}});
    const double fp = EvaluateMulticell(*scenario, "fp", 5)["spectral_efficiency"];
    EXPECT_NEAR(EvaluateMulticell(*scenario, "wmmse", 5)["spectral_efficiency"], fp, 1e-4);
    EXPECT_GT(EvaluateMulticell(*scenario, "fp-solver", 5)["spectral_efficiency"], fp);
    EXPECT_LT(EvaluateMulticell(*scenario, "full-power", 5)["spectral_efficiency"], 0.6 * fp);
}

TEST_F(Multicell, NoSingleMoveImprovesOnTheSolver)
{
    MulticellState state;
    const auto checkSlot =
        [&](const Episode&, const Observation& observation, const Outcome& outcome) {
            state.Read(observation);
            std::vector<LinkAction> actions;
            actions.reserve(outcome.sus.size());
            for (const SuOutcome& link : outcome.sus)
            {
                actions.push_back({static_cast<uint32_t>(std::max(link.channel, 0)),
                                   static_cast<float>(link.powerW / observation.cell.maxPowerW)});
            }
            for (uint32_t move = 0; move < 20 * 4 * 17; ++move)
            {
                std::vector<LinkAction> moved = actions;
                moved[move % 20] = {move / 20 % 4,
                                    move < 80 ? 0 : MULTICELL_POWER_LEVELS[move / 80 - 1]};
                ASSERT_LT(ComputeSumRateDirectly(state, moved), 20 * outcome.reward + 2e-3);
            }
        };
    EvaluateMulticell(*MakeMulticell({{"Layouts", "5"}, {"WarmUp", "0"}}),
                      "solver",
                      1,
                      Level::SLOT,
                      checkSlot);
}

TEST_F(Multicell, PusAreProtectedFromAnyScheduler)
{
    const auto scenario = MakeMulticell({{"Pus", "2"}, {"Layouts", "10"}, {"InrLimitDb", "3"}});
    const nlohmann::ordered_json greedy = EvaluateMulticell(*scenario, "full-power", 20);
    EXPECT_GT(greedy["corrections"], 0);
    EXPECT_LE(greedy["max_inr_db"], 3);
    EXPECT_GT(greedy["max_inr_db"], -3);
    EXPECT_GT(greedy["pu_rate_loss"], 0);
    for (const char* name : {"solver", "fp", "fp-delayed"})
    {
        EXPECT_EQ(EvaluateMulticell(*scenario, name, 2)["corrections"], 0) << name;
    }
}

TEST_F(Multicell, InvalidActionsAreCorrectedAndCounted)
{
    MulticellSimulation simulation(MakeMulticell({{"Links", "5"}})->GetSetup());
    simulation.Reset({});
    Decision decision(simulation.Observe());
    EXPECT_THAT(GetErrorMessage([&] { simulation.Step(decision); }),
                testing::HasSubstr("has 0 entries; expected 2 for each of 5 agents"));
    decision.actions = {4, 1, NAN, 1, 0, -1, 1, 2, 2, 1};
    simulation.SetPresent(4, false);
    const Outcome& outcome = simulation.Step(decision);
    EXPECT_EQ(outcome.corrections.channel, 2);
    EXPECT_EQ(outcome.corrections.invalidPower, 1);
    EXPECT_EQ(outcome.corrections.totalPower, 1);
    EXPECT_DOUBLE_EQ(outcome.sus[3].powerW, DbmToWatts(38));
    EXPECT_THAT(GetAgentRewards(outcome), testing::ElementsAre(0, 0, 0, testing::Gt(0), 0));
}

TEST_F(Multicell, ACloneContinuesIndependently)
{
    MulticellSimulation simulation(MakeMulticell({{"Pus", "2"}})->GetSetup());
    simulation.Reset({});
    const Decision decision =
        CreateLinkDecision(simulation.Observe(), std::vector(20, LinkAction{1, 0.5}));
    const std::unique_ptr<Simulation> clone = simulation.Clone();
    const auto runSlots = [&](Simulation& runner) {
        for (int slot = 0; slot < 20; ++slot)
        {
            runner.Step(decision);
            runner.Observe();
        }
        return runner.Observe().values;
    };
    EXPECT_TRUE(runSlots(simulation) == runSlots(*clone));
}

TEST_F(Multicell, SaturatedDevicesDeliverTheSlotLevelsRate)
{
    const auto scenario = MakeMulticell({{"Cells", "3"},
                                         {"Links", "6"},
                                         {"Subbands", "2"},
                                         {"Pus", "1"},
                                         {"Layouts", "3"},
                                         {"WarmUp", "0"},
                                         {"PacketsPerSecond", "2000"},
                                         {"PacketBytes", "200"}});
    const nlohmann::ordered_json packets = EvaluateMulticell(*scenario, "fp", 20, Level::PACKET);
    const double rate = EvaluateMulticell(*scenario, "fp", 20)["spectral_efficiency"];
    EXPECT_EQ(packets["spectral_efficiency"], rate);
    EXPECT_NEAR(packets["throughput_bps"].get<double>() / (6 * 180e3 * rate), 1, 0.005);
    EXPECT_GT(packets["packets_dropped"], 0);
    EXPECT_GT(packets["pu_delivery_ratio"], 0);
}

TEST_F(Multicell, EachAttributeTakesEffect)
{
    const std::map<std::string, std::string> base{{"Cells", "2"},
                                                  {"Links", "4"},
                                                  {"Pus", "1"},
                                                  {"Layouts", "4"},
                                                  {"WarmUp", "1"},
                                                  {"QueuePackets", "2"}};
    const auto runWith = [](const std::map<std::string, std::string>& attributes) {
        size_t valueCount = 0;
        const auto metrics =
            EvaluateMulticell(*MakeMulticell(attributes),
                              "random",
                              10,
                              Level::PACKET,
                              [&](const Episode&, const Observation& observation, const Outcome&) {
                                  valueCount = observation.values.size();
                              });
        return metrics.dump() + std::to_string(valueCount);
    };
    const std::string baseline = runWith(base);
    ASSERT_EQ(runWith(base), baseline);
    const TypeId type = MulticellScenario::GetTypeId();
    for (size_t index = 0; index < type.GetAttributeN(); ++index)
    {
        const TypeId::AttributeInformation attribute = type.GetAttribute(index);
        std::map<std::string, std::string> changed = base;
        std::string& text =
            changed
                .try_emplace(attribute.name,
                             attribute.initialValue->SerializeToString(attribute.checker))
                .first->second;
        const std::map<std::string, std::string> alternatives{{"SubbandHz", "1e4"},
                                                              {"MinDistance", "300"},
                                                              {"PathLossExponent", "3"},
                                                              {"MuteEmptyQueues", "true"}};
        text = alternatives.contains(attribute.name) ? alternatives.at(attribute.name)
                                                     : std::format("{}", std::stod(text) + 2);
        EXPECT_NE(runWith(changed), baseline) << attribute.name;
    }
}

} // namespace support
