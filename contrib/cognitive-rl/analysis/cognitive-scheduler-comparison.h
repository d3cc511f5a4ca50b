// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-table.h"

namespace ns3::cognitive
{

/// A mean over seeds, with its 95% confidence interval.
struct SeedMean
{
    double mean;
    double margin; ///< Half-width of the interval; NaN for a single seed.

    /// The mean is NaN if `values` is empty.
    explicit SeedMean(const std::vector<double>& values);

    /// @return The mean of `values - subtracted`, paired by seed.
    static SeedMean FromPairedDifferences(std::vector<double> values,
                                          const std::vector<double>& subtracted);

    /// @return "mean +/- margin".
    std::string ToText() const;
};

/// One scheduler's results; each vector has one value per seed.
struct SchedulerRuns
{
    std::string scheduler;
    std::vector<double> scores;
    std::vector<double> trainSeconds;
    std::vector<double> decisionUs;
};

/// Schedulers run on the same seeds, each paired by seed with a reference.
struct SchedulerComparison
{
    std::string metric;
    std::vector<SchedulerRuns> runs;
    size_t reference = 0; ///< Index into `runs`.

    /// @return The mean paired difference from the reference's score.
    SeedMean Difference(const SchedulerRuns& candidate) const;

    /// @return Each seed's score over the reference's; NaN where the reference's is not positive.
    std::vector<double> GetScoreRatios(const SchedulerRuns& candidate) const;

    /// @return One row per scheduler, formatted for display.
    Table Tabulate() const;
    nlohmann::ordered_json ToJson() const;
    std::vector<std::string> DescribeFindings() const;
    /// Writes report.html. `config` lists the settings.
    void WriteReport(const Table& config, const std::string& path) const;
};

} // namespace ns3::cognitive
