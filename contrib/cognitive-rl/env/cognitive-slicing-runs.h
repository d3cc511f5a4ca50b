// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-rollout.h"
#include "ns3/cognitive-slicing-metrics.h"
#include "ns3/cognitive-slicing-results.h"
#include "ns3/cognitive-slicing-scenario.h"
#include "ns3/cognitive-slot-level.h"

namespace ns3::cognitive
{

// EvaluateScheduler and TrainScheduler for a SlicingSetup. Those with packets run a whole
// simulation up to Simulator::Destroy, so no nodes may exist yet.

inline SlicingMetrics
RunSlots(const SlicingSetup& setup,
         const Ptr<CellScheduler>& scheduler,
         uint64_t slots,
         Scoring scoring,
         const SlotListener& listener = {})
{
    const RunConfig config{Level::SLOT, slots, scoring == Scoring::QUEUES};
    return GetSlicingMetrics(
        EvaluateScheduler(*SlicingScenario::FromSetup(setup), config, scheduler, listener));
}

inline SlicingMetrics
RunPackets(const SlicingSetup& setup,
           const Ptr<CellScheduler>& scheduler,
           uint64_t slots,
           const PacketFiles& files = {},
           const SlotListener& listener = {})
{
    const RunConfig config{Level::PACKET, slots, true, files};
    return GetSlicingMetrics(
        EvaluateScheduler(*SlicingScenario::FromSetup(setup), config, scheduler, listener));
}

/// Use Scoring::QUEUES for a policy that will run on packets.
inline void
TrainOnSlots(const SlicingSetup& setup,
             const Ptr<LearningScheduler>& learner,
             uint64_t slots,
             Scoring scoring,
             const SlotListener& listener = {},
             const Resumption& resumption = {})
{
    const RunConfig config{Level::SLOT, slots, scoring == Scoring::QUEUES};
    TrainScheduler(*SlicingScenario::FromSetup(setup), config, learner, listener, resumption);
}

inline void
TrainOnPackets(const SlicingSetup& setup,
               const Ptr<LearningScheduler>& learner,
               uint64_t slots,
               const SlotListener& listener = {},
               const Resumption& resumption = {})
{
    const RunConfig config{Level::PACKET, slots, true};
    TrainScheduler(*SlicingScenario::FromSetup(setup), config, learner, listener, resumption);
}

} // namespace ns3::cognitive
