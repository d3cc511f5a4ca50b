// SPDX-License-Identifier: GPL-2.0-only

#include "support/cell.h"
#include "support/swipt.h"

#include "ns3/cognitive-swipt-slot-level.h"
#include "ns3/rng-seed-manager.h"

#include <thread>

namespace support
{

namespace
{

using EnvironmentValue = Ns3Test;
using Trajectory = std::vector<double>;

/// Steps with fixed requests, and returns the values that depend on random draws.
template <typename Level>
Trajectory
RecordTrajectory(Level& level, uint32_t slots)
{
    Trajectory values;
    for (uint32_t slot = 0; slot < slots; ++slot)
    {
        const Observation observation = level.Observe();
        Decision decision(observation);
        values.append_range(observation.busy);
        for (uint32_t su = 0; su < observation.Users(); ++su)
        {
            decision.sus[su] = {static_cast<int32_t>(su % observation.Channels()), 0.1};
            values.insert(values.end(),
                          {observation.sus[su].gain[1], observation.sus[su].queue.bits});
        }
        std::ranges::fill(
            decision.iot,
            IotDecision{0.5, true, observation.pairs.empty() ? 0.02 : 1e-4, {0, 1, 2}, 0});
        const Outcome& outcome = level.Step(decision);
        values.push_back(outcome.score.objective);
        for (const IotOutcome& iot : outcome.iot)
        {
            values.insert(values.end(), {iot.batteryJ, iot.rateBps, iot.reward});
        }
    }
    return values;
}

/// Interleaves a level, its copy, an assigned level, and an unrelated episode of the same setup.
template <typename Create>
void
ExpectIndependentCopies(Create create)
{
    auto reference = create();
    RecordTrajectory(reference, 5);
    std::optional original = create();
    auto assigned = create();
    auto unrelated = create();
    unrelated.Reset({7, 0});
    RecordTrajectory(*original, 5);
    auto copy = *original;
    assigned = copy;
    for (int round = 0; round < 3; ++round)
    {
        const Trajectory expected = RecordTrajectory(reference, 4);
        if (original)
        {
            EXPECT_EQ(RecordTrajectory(*original, 4), expected);
            original.reset();
        }
        RecordTrajectory(unrelated, 3);
        EXPECT_EQ(RecordTrajectory(copy, 4), expected);
        EXPECT_EQ(RecordTrajectory(assigned, 4), expected);
    }
}

/// A subclass without Clone, a TypeId or a default constructor.
class AlternatingActivity : public OnOffActivity
{
  public:
    explicit AlternatingActivity(double flipProbability)
        : m_flipProbability(flipProbability)
    {
    }

  private:
    void Step(User& user, uint64_t /*slot*/) const override
    {
        user.on = user.on != (user.random.Uniform() < m_flipProbability);
    }

    double m_flipProbability;
};

/// Inherits a Clone that would slice it.
class AlwaysBusyActivity : public MarkovActivity
{
    void Step(User& user, uint64_t /*slot*/) const override
    {
        user.on = true;
    }
};

std::vector<SlicingSetup>
CreateDownlinkSetups(const TempDirectory& directory)
{
    const std::string trace = directory.Write(
        "move.tcl",
        "$ns_ at 0 \"$node_(0) setdest 700 700 50\"\n$ns_ at 1 \"$node_(1) setdest 5 5 50\"\n");
    std::vector setups{MakeCell({{"Fading", "true"},
                                 {"CsiErrorDb", "2"},
                                 {"CsiDelaySlots", "2"},
                                 {"HistorySeconds", "0.1"}}),
                       MakeSetup({{"Mobility", trace}}),
                       MakeSetup()};
    setups[2].activity = CreateObject<AlternatingActivity>(0.3);
    return setups;
}

TEST_F(EnvironmentValue, CopiesContinueIdenticallyAndIndependently)
{
    for (const SlicingSetup& setup : CreateDownlinkSetups({}))
    {
        ExpectIndependentCopies([&] { return SlotLevelCell(setup, Scoring::QUEUES); });
    }
    SwiptSetup swipt = MakeSwipt();
    ExpectIndependentCopies([&] { return SlotLevelSwipt(swipt); });
    swipt.activity =
        CreateObject<TraceActivity>(Occupancy{1, {true, false, false, true, true, true, false}});
    ExpectIndependentCopies([&] { return SlotLevelSwipt(swipt); });
}

TEST_F(EnvironmentValue, ActivitySubclassIsNotSliced)
{
    SlicingSetup setup = MakeSetup();
    setup.activity = CreateObject<AlwaysBusyActivity>();
    EXPECT_THAT(SlotLevelCell(setup, Scoring::FORMULAS).Observe().busy, testing::Each(1));
}

TEST_F(EnvironmentValue, ThreadsWithExplicitSeedsEqualSequentialRunsWithGlobalSeeds)
{
    const std::vector<SlicingSetup> setups = CreateDownlinkSetups({});
    const SwiptSetup swipt = MakeSwipt();
    const auto run = [&](std::optional<Seed> seed) {
        Trajectory values;
        for (uint32_t layout = 0; layout < 3; ++layout)
        {
            const Episode episode{layout + 1, layout};
            for (SlicingSetup setup : setups)
            {
                setup.seed = seed;
                const SlotLevelCell cell(setup.CreateResized(episode), Scoring::QUEUES, {1, 1});
                SlotLevelCell copy = layout == 0 ? SlotLevelCell(setup, Scoring::QUEUES) : cell;
                copy.Reset(episode);
                values.append_range(RecordTrajectory(copy, 10));
            }
            SwiptSetup setup = swipt;
            setup.seed = seed;
            SlotLevelSwipt link(setup);
            link.Reset(episode);
            values.append_range(RecordTrajectory(link, 30));
        }
        return values;
    };
    std::vector<Trajectory> actual(4);
    {
        std::vector<std::jthread> threads;
        threads.reserve(actual.size());
        for (uint32_t i = 0; i < actual.size(); ++i)
        {
            threads.emplace_back([&, i] { actual[i] = run(Seed{2 + (i / 2), 5 + i}); });
        }
    }
    for (uint32_t i = 0; i < actual.size(); ++i)
    {
        RngSeedManager::SetSeed(2 + (i / 2));
        RngSeedManager::SetRun(5 + i);
        EXPECT_EQ(actual[i], run(std::nullopt)) << "thread " << i;
    }
    EXPECT_NE(actual[0], actual[1]);
}

TEST_F(EnvironmentValue, ScenarioSeedReplacesTheGlobalsAtBothLevels)
{
    const auto run = [](bool packets, std::optional<Seed> seed) {
        const auto cell = CreateWith<CellScenario>({{"Fading", "true"}});
        const auto swipt = CreateObject<SwiptScenario>();
        if (seed)
        {
            cell->SetSeed(*seed);
            swipt->SetSeed(*seed);
        }
        Trajectory values;
        const SlotListener record =
            [&](const Episode&, const Observation& observation, const Outcome& outcome) {
                for (const SuObservation& su : observation.sus)
                {
                    values.push_back(su.queue.bits);
                }
                values.insert(
                    values.end(),
                    {outcome.score.objective, outcome.iot[0].batteryJ, outcome.iot[0].reward});
            };
        RunAtLevel(packets, cell->CreateSetup(), CreateScheduler("random", CELL), 30, record);
        packets
            ? RunSwiptPackets(swipt->CreateSetup(), CreateSwiptScheduler("random"), 1, {}, record)
            : RunSwiptSlots(swipt->CreateSetup(), CreateSwiptScheduler("random"), 1, record);
        return values;
    };
    for (const bool packets : {false, true})
    {
        RngSeedManager::SetSeed(3);
        RngSeedManager::SetRun(9);
        const Trajectory expected = run(packets, std::nullopt);
        RngSeedManager::SetSeed(1);
        RngSeedManager::SetRun(2);
        EXPECT_EQ(run(packets, Seed{3, 9}), expected);
        EXPECT_EQ(RngSeedManager::GetRun(), 2U);
        EXPECT_NE(run(packets, std::nullopt), expected);
    }
}

TEST_F(EnvironmentValue, ObservationCopyTakesNoNs3Reference)
{
    const SlicingSetup setup = MakeCell();
    const uint32_t referenceCount = setup.cell.band.rateModel->GetReferenceCount();
    const Observation observation = SlotLevelCell(setup, Scoring::QUEUES).Observe();
    EXPECT_EQ(observation.cell.band.rateModel->GetReferenceCount(), referenceCount);
}

TEST_F(EnvironmentValue, NormalSamplerEqualsNs3sRandomVariable)
{
    RngSeedManager::SetSeed(4);
    RngSeedManager::SetRun(6);
    const auto variable = CreateObject<NormalRandomVariable>();
    variable->SetStream(int64_t{1} << 61);
    NormalSampler sampler({4, 6}, int64_t{1} << 61);
    for (int sample = 0; sample < 1000; ++sample)
    {
        ASSERT_EQ(sampler.Draw(), variable->GetValue());
    }
}

} // namespace

} // namespace support
