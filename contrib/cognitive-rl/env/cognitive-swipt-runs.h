// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-rollout.h"
#include "ns3/cognitive-run-results.h"
#include "ns3/cognitive-swipt-metrics.h"
#include "ns3/cognitive-swipt-scenario.h"

namespace ns3::cognitive
{

// EvaluateScheduler and TrainScheduler for a SwiptSetup. Both levels give the same rewards. With
// packets they run a whole simulation up to Simulator::Destroy, so no nodes may exist yet.

inline SwiptMetrics
RunSwiptSlots(const SwiptSetup& setup,
              const Ptr<CellScheduler>& scheduler,
              uint64_t episodes,
              const SlotListener& listener = {})
{
    const RunConfig config{Level::SLOT, episodes};
    return EvaluateScheduler(*SwiptScenario::FromSetup(setup), config, scheduler, listener)
        .GetDetails<SwiptMetrics>();
}

inline SwiptMetrics
RunSwiptPackets(const SwiptSetup& setup,
                const Ptr<CellScheduler>& scheduler,
                uint64_t episodes,
                const PacketFiles& files = {},
                const SlotListener& listener = {})
{
    const RunConfig config{Level::PACKET, episodes, true, files};
    return EvaluateScheduler(*SwiptScenario::FromSetup(setup), config, scheduler, listener)
        .GetDetails<SwiptMetrics>();
}

inline void
TrainSwipt(const SwiptSetup& setup,
           const Ptr<LearningScheduler>& learner,
           uint64_t episodes,
           bool onPackets = false,
           const SlotListener& listener = {},
           const Resumption& resumption = {})
{
    const RunConfig config{onPackets ? Level::PACKET : Level::SLOT, episodes};
    TrainScheduler(*SwiptScenario::FromSetup(setup), config, learner, listener, resumption);
}

} // namespace ns3::cognitive
