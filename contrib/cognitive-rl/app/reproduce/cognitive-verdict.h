// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace ns3::cognitive
{

enum class Verdict : uint8_t
{
    REPRODUCED,
    CONTRADICTED,
    INCONCLUSIVE,
    IMPOSSIBLE
};

/// Indexed by Verdict.
constexpr std::array VERDICT_NAMES{"reproduced", "contradicted", "inconclusive", "impossible"};

/**
 * An estimate over seeds, with a confidence interval for one of several planned analyses.
 *
 * It is the mean with Student's interval or, if a seed is an outlier, the interquartile mean with
 * a bootstrap interval. Each end of either misses with probability 2.5% / `analysisCount`. So by
 * the union bound over the analyses and the two statistics, a verdict is wrong with probability at
 * most 5%, whichever analysis stops the adding of seeds.
 */
struct SeedEstimate
{
    double center;
    double margin; ///< Half-width of the interval; NaN for fewer than two seeds.
    size_t seedCount;
    bool isInterquartile;

    /// Values that are not finite, such as a ratio over 0, are excluded.
    static SeedEstimate Compute(std::vector<double> values, size_t analysisCount);

    /// For a claim that the difference is positive. Contradicted if the interval lies below 5% of
    /// `baseline`, so that the difference is reversed or negligible; else reproduced if above 0.
    Verdict ClassifyDifference(double baseline) const;
    /// Reproduced if the interval lies within 10% of `expected`, contradicted if outside that.
    Verdict ClassifyValue(double expected) const;
};

/// @return The mean of `values` without the lowest and the highest quarter, rounded down.
double ComputeInterquartileMean(std::vector<double> values);

} // namespace ns3::cognitive
