// SPDX-License-Identifier: GPL-2.0-only

#include "bench.h"

#include "ns3/cognitive-multicell-scenario.h"
#include "ns3/cognitive-multicell-state.h"
#include "ns3/cognitive-registry.h"
#include "ns3/uinteger.h"

namespace bench
{

namespace
{

using namespace ns3;
using namespace ns3::cognitive;

/// A slot-level `multicell` in its second slot, after a slot of `random`.
struct MulticellFixture
{
    MulticellFixture(uint32_t cellCount, uint32_t linkCount, uint32_t subbandCount)
    {
        const auto scenario =
            CreateObjectWithAttributes<MulticellScenario>("Cells",
                                                          UintegerValue(cellCount),
                                                          "Links",
                                                          UintegerValue(linkCount),
                                                          "Subbands",
                                                          UintegerValue(subbandCount));
        scenario->Load();
        simulation = scenario->CreateSlotLevel({});
        simulation->Reset({});
        decision = CreateScheduler("random", MULTICELL)->Decide(simulation->Observe());
        simulation->Step(decision);
    }

    std::unique_ptr<Simulation> simulation;
    Decision decision{Observation()};
};

/// The time is per slot and 1000 of links x cells x subbands, so it must not grow with the size.
void
MulticellSlot(benchmark::State& state,
              uint32_t cellCount,
              uint32_t linkCount,
              uint32_t subbandCount)
{
    const MulticellFixture fixture(cellCount, linkCount, subbandCount);
    const uint32_t gainCount = cellCount * linkCount * subbandCount;
    const uint32_t slotCount = 1'000'000 / gainCount;
    for ([[maybe_unused]] auto iteration : state)
    {
        TimeEach(state, slotCount * gainCount / 1000.0, [&] {
            for (uint32_t slot = 0; slot < slotCount; ++slot)
            {
                fixture.simulation->Observe();
                fixture.simulation->Step(fixture.decision);
            }
        });
    }
}

BENCHMARK_CAPTURE(MulticellSlot, 5_20_4, 5, 20, 4)->Apply(LongRuns);
BENCHMARK_CAPTURE(MulticellSlot, 10_50_10, 10, 50, 10)->Apply(LongRuns);
BENCHMARK_CAPTURE(MulticellSlot, 20_100_10, 20, 100, 10)->Apply(LongRuns);
BENCHMARK_CAPTURE(MulticellSlot, 5_2000_4, 5, 2000, 4)->Apply(LongRuns);
BENCHMARK_CAPTURE(MulticellSlot, 100_1000_10, 100, 1000, 10)->Apply(LongRuns);

/// The time per subband of `learned` for one link alone, without batching over links.
void
MulticellLinkDecision(benchmark::State& state, uint32_t subbandCount)
{
    const MulticellFixture fixture(10, 50, subbandCount);
    const Observation& all = fixture.simulation->Observe();
    Observation single = all;
    AgentShape{1, AgentShape::Read(all).rowSize, LinkAction::SIZE}.Allocate(single);
    std::ranges::copy(AgentRows(all).GetRow(0), MutableAgentRows(single).GetRow(0).begin());
    const auto learner = DynamicCast<LearningScheduler>(CreateScheduler("learned", MULTICELL));
    learner->TrainFor(0);
    learner->Decide(single);
    constexpr int DECISION_COUNT = 5000;
    for ([[maybe_unused]] auto iteration : state)
    {
        TimeEach(state, 1.0 * DECISION_COUNT * subbandCount, [&] {
            for (int index = 0; index < DECISION_COUNT; ++index)
            {
                benchmark::DoNotOptimize(learner->Decide(single));
            }
        });
    }
}

BENCHMARK_CAPTURE(MulticellLinkDecision, 1_subband, 1)->Apply(LongRuns);
BENCHMARK_CAPTURE(MulticellLinkDecision, 10_subbands, 10)->Apply(LongRuns);

} // namespace

} // namespace bench
