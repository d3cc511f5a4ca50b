// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-delay-statistics.h"
#include "ns3/cognitive-link-queue.h"
#include "ns3/cognitive-queue-theory.h"
#include "ns3/cognitive-table.h"

namespace ns3::cognitive
{

/// The ratio of packets that must meet the deadline for the verdict "satisfied".
constexpr double DEFAULT_ON_TIME_RATIO = 0.99;

/// One queue's measured delays, and the M/M/1 and M/G/1 predictions for its measured traffic and
/// rate.
struct QueueComparison
{
    std::string name;
    FlowStats flow;
    DelayStatistics delays;
    double deadlineS = 0;
    double onTimeShare = DEFAULT_ON_TIME_RATIO; ///< Required ratio of on-time packets.

    /// @return The M/M/1 queue whose service rate is the bits served over the time backlogged.
    Mm1 FitMm1() const;
    /// @return The M/G/1 mean delay in s; empty if unstable.
    std::optional<double> GetMg1DelayS() const;
    /// @return The ratio of late or dropped packets; NaN if no packet has an outcome yet.
    double GetMissRatio() const;

    /// @return A one-sided 95% upper confidence bound on the miss ratio.
    double GetMissRatioUpperBound() const
    {
        return delays.GetMissRatioUpperBound(flow.resolved - flow.satisfied, flow.resolved);
    }

    /// @return GetMm1Verdict for this queue; "-" if no packet was sent.
    std::string GetVerdict() const;

    /// @return Whether the verdict is "MISLEADS".
    bool IsMm1Misleading() const;
};

/// Checks the criterion "M/M/1's mean delay is within the deadline" against measured packets.
/// @param minMissRatio,maxMissRatio Bounds on the measured miss ratio; NaN if unknown.
/// @return "unsatisfied" if the criterion fails. Otherwise "satisfied" if the bounds show that
/// `onTimeRatio` was reached, "MISLEADS" if they show that it was not, and else "withheld".
std::string GetMm1Verdict(const Mm1& mm1,
                          double deadlineS,
                          double minMissRatio,
                          double maxMissRatio,
                          double onTimeRatio = DEFAULT_ON_TIME_RATIO);

/// @return One row per queue, formatted for display.
Table TabulateComparisons(const std::vector<QueueComparison>& comparisons);

/// @return One row per queue, for queues.csv: times in ms, and empty fields for unknown values.
Table TabulateComparisonsForCsv(const std::vector<QueueComparison>& comparisons);

/// @return The time in ms with two decimals, or `fallback` if it is empty.
std::string FormatMilliseconds(const std::optional<double>& seconds, const std::string& fallback);

/// @return The time in ms, or NaN if it is empty.
inline double
ToMilliseconds(const std::optional<double>& seconds)
{
    return 1e3 * seconds.value_or(NAN);
}

} // namespace ns3::cognitive
