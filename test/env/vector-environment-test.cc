// SPDX-License-Identifier: GPL-2.0-only

#include "support/cell.h"
#include "support/files.h"

#include "ns3/cognitive-episode-groups.h"
#include "ns3/cognitive-vector-environment.h"

#include <format>
#include <ranges>

namespace support
{

namespace
{

using VectorEnvironments = Ns3Test;
using ActionSpaces = Ns3Test;

std::vector<float>
DrawValidActions(const Environment& environment, Random random)
{
    std::vector<float> actions;
    const uint8_t* masks = environment.GetMasks().data();
    for (const uint32_t count : environment.GetSpaces().choiceCounts)
    {
        uint32_t choice = 0;
        do
        {
            choice = random.UniformInteger(count);
        } while (count > 0 && masks[choice] == 0);
        actions.push_back(static_cast<float>(count > 0 ? choice : 2 * random.Uniform() - 1));
        masks += count;
    }
    return actions;
}

size_t
FindName(const std::vector<std::string>& names, const std::string& name)
{
    return std::ranges::find(names, name) - names.begin();
}

TEST(ThreadPool, RunsEachIndexOnceAndRethrowsTheLowestException)
{
    ThreadPool pool(4);
    for (size_t count = 0; count < 200; ++count)
    {
        std::vector<int> calls(count);
        pool.ForEach(count, [&](size_t index) { ++calls[index]; });
        ASSERT_EQ(calls, std::vector(count, 1));
    }
    const auto throwFromSeven = [](size_t index) {
        if (index >= 7)
        {
            throw Error("{}", index);
        }
    };
    EXPECT_EQ(GetErrorMessage([&] { pool.ForEach(50, throwFromSeven); }), "7");
}

TEST_F(VectorEnvironments, EachRowEqualsASingleEnvironmentOnAnyThreadCount)
{
    for (const auto& [scenario, threadCount] : {std::pair(CELL, 3), {SWIPT, 1}, {SWIPT, 3}})
    {
        const Environment prototype(
            {.scenario = scenario, .slots = 30, .spaces = {ActionMode::MIXED}});
        VectorEnvironment batch(prototype, 6, threadCount);
        std::vector<Environment> singles(6, prototype);
        for (size_t i = 0; i < 6; ++i)
        {
            batch.Reset(i, i + 1);
            singles[i].Reset(i + 1);
        }
        for (uint64_t slot = 0; slot < 30; ++slot)
        {
            std::vector<float> actions;
            std::vector<float> observations;
            std::vector<uint8_t> masks;
            std::vector<double> rewards;
            for (Environment& single : singles)
            {
                const std::vector<float> own = DrawValidActions(single, Random(slot));
                actions.append_range(own);
                rewards.push_back(single.Step(own));
                observations.append_range(single.GetObservation());
                masks.append_range(single.GetMasks());
            }
            batch.Step(actions);
            ASSERT_TRUE(std::ranges::equal(batch.GetRewards(), rewards));
            ASSERT_TRUE(std::ranges::equal(batch.GetObservations(), observations));
            ASSERT_TRUE(std::ranges::equal(batch.GetMasks(), masks));
        }
        // After a step, resets run in parallel too.
        batch.Reset({{0, 20}, {2, 22}, {3, 23}, {5, 25}});
        for (const size_t i : {0, 2, 3, 5})
        {
            singles[i].Reset(20 + i);
            const size_t width = singles[i].GetObservation().size();
            EXPECT_TRUE(std::ranges::equal(batch.GetObservations().subspan(i * width, width),
                                           singles[i].GetObservation()));
        }
    }
}

TEST_F(VectorEnvironments, EpisodesThatShareStateStayInOneEnvironment)
{
    // Episodes 1-2, 3-4 and 5-6 share state, and 7 is shorter.
    const auto plan = [] -> std::generator<EpisodePlan> {
        using enum EpisodePlan::Checkpoints;
        for (int64_t index = 1; index <= 7; ++index)
        {
            co_yield {{index}, index < 7 ? 10U : 4U, 0, index % 2 == 1 ? NONE : AT_END};
        }
    };
    std::string groups;
    for (const EpisodeGroup& group : GroupEpisodes(plan(), 2))
    {
        groups += std::format("{}{}{} ",
                              group.plans | std::views::transform([](const EpisodePlan& own) {
                                  return own.episode.index;
                              }),
                              group.canCheckpoint ? "c" : "",
                              group.isShapeRepeated ? "r" : "");
    }
    EXPECT_EQ(groups, "[1, 3]r [2, 4]c [5]r [6]c [7]c ");
}

TEST_F(ActionSpaces, ASwiptChoiceIsMaskedExactlyIfTheGuardRefusesIt)
{
    Environment environment(
        {.scenario = SWIPT, .spaces = {ActionMode::DISCRETE}, .hasMetrics = true});
    environment.Reset(1);
    const size_t refused = FindName(environment.GetSpaces().metricNames, "refused");
    for (uint64_t slot = 0; slot < 10; ++slot)
    {
        std::vector<float> actions = DrawValidActions(environment, Random(slot));
        actions[1] = 1;
        for (uint32_t choice = 0; choice < environment.GetSpaces().choiceCounts[0]; ++choice)
        {
            std::vector<float> trial = actions;
            trial[0] = static_cast<float>(choice);
            Environment copy(environment);
            copy.Step(trial);
            ASSERT_EQ(copy.GetMetrics().at(refused), 1 - environment.GetMasks()[choice])
                << slot << " " << choice;
        }
        environment.Step(actions);
    }
}

TEST_F(ActionSpaces, DiscreteActionsGrantEachChannelAndFadingIsObserved)
{
    const std::map<std::string, std::string> attributes{{"ChannelsPerSu", "2"},
                                                        {"Fading", "true"},
                                                        {"Channels", "12"}};
    Environment environment(
        {.scenario = SLICING, .attributes = attributes, .spaces = {ActionMode::DISCRETE}});
    environment.Reset(1);
    const Spaces& spaces = environment.GetSpaces();
    for (int32_t channel = 1; channel < 12; ++channel)
    {
        const Observation& observation = environment.GetRawObservation();
        EXPECT_NEAR(
            environment.GetObservation().at(
                FindName(spaces.observationNames, std::format("su3_channel{}_sinr", channel))),
            std::log10(observation.cell.maxPowerW * observation.SinrPerWatt(3, channel)) / 2,
            1e-5);
        std::vector<float> actions(spaces.actionNames.size());
        actions.at(FindName(spaces.actionNames, "su3_channel")) = 1;
        actions.at(FindName(spaces.actionNames, "su3_channel1")) = static_cast<float>(channel + 1);
        environment.Step(actions, [&](const Episode&, const Observation&, const Outcome& outcome) {
            EXPECT_EQ(outcome.sus[3].channel, 0);
            ASSERT_EQ(outcome.extra.size(), 1U);
            EXPECT_EQ(outcome.extra[0].channel, channel);
        });
    }
    const Environment legacy(
        {.scenario = SLICING, .attributes = attributes, .spaces = {.isLegacy = true}});
    const Environment plain({.scenario = SLICING, .attributes = {{"Channels", "12"}}});
    EXPECT_TRUE(legacy.GetSpaces() == plain.GetSpaces());
    EXPECT_EQ(GetErrorMessage(
                  [&] { environment.Step(std::vector<float>(spaces.actionNames.size(), 13)); }),
              "the action su0_channel is 13; expected an integer from 0 to 12");
}

TEST_F(ActionSpaces, ZeroWeightsGiveMaxWeightsResult)
{
    Environment environment(
        {.scenario = SLICING, .queues = true, .slots = 100, .spaces = {ActionMode::WEIGHTS}});
    environment.Reset(1);
    while (!environment.HasEnded())
    {
        environment.Step(std::vector<float>(environment.GetActionNames().size()));
    }
    EXPECT_DOUBLE_EQ(environment.GetResults().at("objective"),
                     RunSlots(MakeSetup(), CreateScheduler("max-weight"), 100, Scoring::QUEUES)
                         .GetScore()
                         .objective);
}

TEST_F(ActionSpaces, ACacheHoldsTheFilesWithAPositiveScore)
{
    Environment environment({.scenario = CELL,
                             .slots = 200,
                             .attributes = {{"IotPairs", "2"},
                                            {"RequestsPerSecond", "2000"},
                                            {"ReplacementCap", "100"}},
                             .spaces = {ActionMode::WEIGHTS, true}});
    environment.Reset(1);
    std::vector<float> actions(environment.GetActionNames().size());
    actions.at(FindName(environment.GetActionNames(), "iot0_file7_score")) = 1;
    actions.at(FindName(environment.GetActionNames(), "iot1_file4_score")) = 0.5;
    int hitCount = 0;
    while (!environment.HasEnded())
    {
        environment.Step(actions, [&](const Episode&, const Observation&, const Outcome& outcome) {
            for (const auto& [pair, cachedFile] : {std::pair(0, 7U), {1, 4U}})
            {
                for (const auto& [file, hit] : outcome.iot[pair].ownRequests)
                {
                    EXPECT_EQ(hit, file == cachedFile);
                    hitCount += hit ? 1 : 0;
                }
            }
        });
    }
    EXPECT_GT(hitCount, 5);
}

} // namespace

} // namespace support
