// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-rollout.h"
#include "ns3/cognitive-run-results.h"

namespace ns3::cognitive
{

/**
 * Evaluates `runs`, several at a time. The first runs on the calling thread. Further slot-level
 * runs use threads, and packet-level ones child processes, since ns-3 has one simulator per
 * process. The results do not depend on `threadCount`.
 *
 * @param config Its level is replaced with each run's, and its files apply to the first run only.
 * @param listener Receives the first run's slots.
 * @return An Evaluation per run, with its name and `eval_seconds`.
 */
std::vector<Evaluation> EvaluateInParallel(const std::vector<Reference>& runs,
                                           const RunConfig& config,
                                           size_t threadCount,
                                           bool showsProgress,
                                           const DecisionListener& listener = {});

} // namespace ns3::cognitive
