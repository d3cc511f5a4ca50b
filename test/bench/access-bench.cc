// SPDX-License-Identifier: GPL-2.0-only

// Times are per pair and slot, through the episode loop, on one core.

#include "bench.h"

#include "ns3/cognitive-access-scenario.h"
#include "ns3/cognitive-registry.h"
#include "ns3/cognitive-rollout.h"
#include "ns3/cognitive-run-results.h"
#include "ns3/uinteger.h"

namespace bench
{

using namespace ns3;
using namespace ns3::cognitive;

void
AccessPairSlot(benchmark::State& state, uint32_t pairCount, uint32_t channelCount, Level level)
{
    const uint64_t slotCount = level == Level::SLOT ? 500'000 : 5000;
    const auto scenario = CreateObjectWithAttributes<AccessScenario>("Users",
                                                                     UintegerValue(pairCount),
                                                                     "Channels",
                                                                     UintegerValue(channelCount));
    scenario->Load();
    while (state.KeepRunning())
    {
        TimeEach(state, static_cast<double>(pairCount * slotCount), [&] {
            EvaluateScheduler(*scenario, {level, slotCount}, CreateScheduler("myopic", ACCESS));
        });
    }
}

BENCHMARK_CAPTURE(AccessPairSlot, slot_1x8, 1, 8, Level::SLOT)->Apply(LongRuns);
BENCHMARK_CAPTURE(AccessPairSlot, slot_4x8, 4, 8, Level::SLOT)->Apply(LongRuns);
BENCHMARK_CAPTURE(AccessPairSlot, slot_6x16, 6, 16, Level::SLOT)->Apply(LongRuns);
BENCHMARK_CAPTURE(AccessPairSlot, packet_4x8, 4, 8, Level::PACKET)->Apply(LongRuns);

} // namespace bench
