// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-plot.h"
#include "ns3/cognitive-scheduler-comparison.h"
#include "ns3/cognitive-table.h"

#include <map>
#include <optional>

namespace ns3::cognitive
{

/// The numeric results of one run of a sweep.
struct SweepRun
{
    uint64_t seed;
    std::string directory;
    bool finished;
    std::map<size_t, double> numbers; ///< Keyed by index into SweepResults::columns.
};

/// One combination of the varied options.
struct SweepPoint
{
    std::vector<std::string> values;
    std::vector<SweepRun> runs;
};

/// The results of a parameter sweep, with their tables and report.
struct SweepResults
{
    std::vector<std::string> varied; ///< Names of the swept options.
    std::vector<SweepPoint> points;
    std::vector<std::string> columns; ///< All numeric summary keys, including the references'.
    std::vector<size_t> metrics;      ///< Indices of the displayed columns.
    std::vector<std::string> notes;

    /// Records a run of `points[point]`. `summary` is null if the run failed.
    void Add(size_t point,
             uint64_t seed,
             const std::string& directory,
             const nlohmann::ordered_json& summary);
    /// Selects the displayed columns; the scenario's main metrics if none of `names` exists.
    void SelectMetrics(const std::vector<std::string>& names);

    /// @return One row per run, for results.csv.
    Table TabulateRuns() const;
    /// @return One row per combination and column, for means.csv.
    Table TabulateMeans() const;
    /// @return One row per combination, formatted for display.
    Table Tabulate() const;
    /// Writes report.html. `config` lists the settings.
    void WriteReport(const Table& config, const std::string& path) const;

  private:
    std::vector<std::string> GetVariedColumnNames() const;
    std::optional<size_t> SelectXAxis() const;
    Plot PlotMetric(size_t column) const;
};

} // namespace ns3::cognitive
