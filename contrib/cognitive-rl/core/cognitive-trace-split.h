// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-random.h"

#include <string>

namespace ns3::cognitive
{

/// A range of zero-based rows of a trace.
struct TracePart
{
    uint64_t first = 0;
    uint64_t count = 0;
};

/// Maps steps to the rows of a trace part, cyclically.
struct TraceCursor
{
    TracePart part;
    uint64_t offset = 0; ///< In steps.
    uint32_t stepsPerRow = 1;

    /// @return The row index at `step`.
    uint64_t GetRow(uint64_t step) const
    {
        return part.first + (offset + step) / stepsPerRow % part.count;
    }
};

/// Splits a trace into a leading training part and a trailing evaluation part.
struct TraceSplit
{
    TracePart training;
    TracePart evaluation;

    TraceSplit() = default;

    /// If `trainingRatio` yields no training row, both parts cover the whole trace.
    TraceSplit(uint64_t rows, double trainingRatio);

    /// Uses the default of the attribute TraceActivity::Split, which applies to all traces.
    explicit TraceSplit(uint64_t rows);

    /// @return The part that `episode` replays.
    const TracePart& GetPart(const Episode& episode) const
    {
        return episode.IsTraining() ? training : evaluation;
    }

    /// @return A cursor at a random step of the training part, or `evaluationOffset` steps into
    /// the evaluation part.
    TraceCursor Start(const Episode& episode,
                      Random random,
                      uint64_t evaluationOffset,
                      uint32_t stepsPerRow = 1) const;

    /// @param unit Plural noun for the rows, such as "requests".
    /// @return A sentence for the report.
    std::string Describe(const std::string& unit) const;
};

} // namespace ns3::cognitive
