// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-scenario.h"

#include <functional>

namespace ns3::cognitive
{

/// Receives a BatchTrainer's progress. Call it only on the thread that called TrainInBatches.
/// Steps are the unit of RunConfig::stepCount, summed over all environments.
struct BatchListener
{
    /// Call it after each update, the last time with RunConfig::stepCount. `training.reward` is the
    /// mean reward of a step since the previous call. It may call the learner's SaveCheckpoint.
    std::function<void(uint64_t completedSteps, const TrainingStep& training)> onUpdate =
        [](const auto&... /*update*/) {};

    /// Optional: call it with consecutive slots of one environment, starting before the first
    /// onUpdate, to fill the scenario's own learning curves. Otherwise the first curve shows
    /// onUpdate's reward. `step` is the position on the curves, below RunConfig::stepCount.
    std::function<void(uint64_t step,
                       const Episode& episode,
                       const Observation& observation,
                       const Outcome& outcome,
                       const TrainingStep& training)>
        onSlot = [](const auto&... /*slot*/) {};
};

/// A second base class for a LearningScheduler that runs its own training loop on many
/// environments. It then gets training.csv, learning curves, checkpoints and --resume.
class BatchTrainer
{
  public:
    virtual ~BatchTrainer() = default;

    /// Called after any LoadCheckpoint.
    /// @return False to be trained slot by slot, through Decide and Feedback.
    virtual bool CanTrainInBatches(const RunConfig& config) const
    {
        return config.level == Level::SLOT;
    }

    /// Trains from `config.firstStep` to `config.stepCount`, which may be equal, and then acts
    /// greedily. Called after TrainFor, with `config.learner` set.
    virtual void TrainInBatches(const Scenario& scenario,
                                const RunConfig& config,
                                const BatchListener& listener) = 0;
};

/// @return Null if `learner` is trained slot by slot under `config`.
inline BatchTrainer*
FindBatchTrainer(LearningScheduler& learner, const RunConfig& config)
{
    auto* trainer = dynamic_cast<BatchTrainer*>(&learner);
    return trainer != nullptr && trainer->CanTrainInBatches(config) ? trainer : nullptr;
}

} // namespace ns3::cognitive
