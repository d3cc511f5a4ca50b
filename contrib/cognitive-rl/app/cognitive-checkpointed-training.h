// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-output-directory.h"
#include "ns3/cognitive-rollout.h"
#include "ns3/cognitive-run-results.h"
#include "ns3/cognitive-tensorboard-writer.h"

namespace ns3::cognitive
{

/// What a training writes besides its policy.
struct TrainingOutput
{
    double checkpointSeconds; ///< The minimum time between checkpoints.
    uint64_t logInterval;     ///< The steps per row of training.csv.
    std::string label;        ///< Names the learner in the progress bar; empty for no bar.
    TensorBoardWriter* tensorBoard = nullptr;
};

/// Trains `learner` into `results`, and writes training.csv and checkpoints that are consistent
/// with it. If `directory` has a checkpoint, training continues from there.
void TrainWithCheckpoints(const Scenario& scenario,
                          const RunConfig& config,
                          const Ptr<LearningScheduler>& learner,
                          const OutputDirectory& directory,
                          const TrainingOutput& output,
                          RunResults& results);

} // namespace ns3::cognitive
