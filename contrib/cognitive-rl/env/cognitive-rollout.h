// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-scenario.h"

namespace ns3::cognitive
{

/// Called after each slot.
using SlotListener = std::function<
    void(const Episode& episode, const Observation& observation, const Outcome& outcome)>;

/// Like a SlotListener, with the scheduler's decision before the guard.
using DecisionListener = std::function<void(const Episode& episode,
                                            const Observation& observation,
                                            const Decision& decision,
                                            const Outcome& outcome)>;

/// Where a training starts, and where it may write checkpoints.
struct Resumption
{
    uint64_t completedSteps = 0;
    /// Called wherever a later training could resume, with the steps completed by then.
    std::function<void(uint64_t)> onCheckpoint = [](uint64_t /*completedSteps*/) {};
};

/// Runs the evaluation's episodes, whose random streams are the same for every scheduler. At the
/// packet level no nodes may exist yet, and the run ends in Simulator::Destroy.
Evaluation EvaluateScheduler(const Scenario& scenario,
                             const RunConfig& config,
                             const Ptr<CellScheduler>& scheduler,
                             const SlotListener& listener = {},
                             const DecisionListener& decisionListener = {});

/// Trains on other random streams than the evaluation's.
void TrainScheduler(const Scenario& scenario,
                    RunConfig config,
                    const Ptr<LearningScheduler>& learner,
                    const SlotListener& listener = {},
                    const Resumption& resumption = {});

} // namespace ns3::cognitive
