// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-campaign.h"

namespace ns3::cognitive
{

/// Groups the unfinished runs with --device=cuda whose learners can share one batched update.
/// @return The run indices of each batch. A batch has 2 to 32 runs.
std::vector<std::vector<size_t>> PlanBatches(const Campaign& campaign);

/// Completes the runs of PlanBatches, with a server process per batch. A run that fails stays
/// unfinished.
/// @param self Starts `cognitive-rl`.
/// @param jobs The campaign's --jobs. One batch runs per 8 jobs.
/// @throws Error if a server fails, as without a GPU.
void CompleteBatches(const Campaign& campaign, const std::string& self, size_t jobs, bool quiet);

/// `batch-task DIRECTORY DEVICE` completes the runs of the plan on its standard input as one batch.
void RunBatchTask(int argc, char** argv);

} // namespace ns3::cognitive
