// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-run-results.h"
#include "ns3/cognitive-slicing-metrics.h"

#include <array>

namespace ns3::cognitive
{

/// The pooled delay distribution of all URLLC packets. A dropped packet's delay is infinite.
struct UrllcTail
{
    static constexpr std::array PROBABILITIES{0.99, 0.999, 0.9999, 0.99999};

    uint64_t packets = 0;
    uint64_t misses = 0;
    double effectivePackets = 0; ///< The number of independent packets with the same information.
    double missUpper = 1;        ///< One-sided 95% bound on the miss ratio.
    /// In s, per probability; NaN unless an effective sample lies beyond the quantile.
    std::array<double, PROBABILITIES.size()> quantilesS{};
};

UrllcTail ComputeUrllcTail(const SlicingMetrics& metrics);

/**
 * The scenario's score with the users' QoE averaged alpha-fairly: by the power mean of order
 * 1 - `alpha`. QoE is offset by 0.05, so that a user with none has a finite utility. `alpha` 0
 * gives the reward or the objective.
 */
double ComputeFairScore(const SlicingMetrics& metrics, double alpha);

/// @return The keys of summary.json for the URLLC tail; none without URLLC packets.
nlohmann::ordered_json SummarizeUrllcTail(const SlicingMetrics& metrics);

/// Adds whether --urllcTarget and --fairness were met, as findings and as keys of summary.json.
void SummarizeGoals(const SlicingSetup& setup, RunResults& results);

/// @return A row per scheduler.
Table TabulateUrllcTails(const RunResults& results);

} // namespace ns3::cognitive
