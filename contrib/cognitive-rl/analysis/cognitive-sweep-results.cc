// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-sweep-results.h"

#include "ns3/cognitive-error.h"
#include "ns3/cognitive-html-report.h"

#include <boost/algorithm/string.hpp>
#include <nlohmann/json.hpp>
#include <ranges>
#include <set>

namespace ns3::cognitive
{

namespace
{

/// @return An identifier that R and pandas accept unchanged.
std::string
ToColumnName(std::string name)
{
    boost::erase_first(name, "ns3::");
    boost::erase_first(name, "cognitive::");
    boost::replace_all(name, "::", "_");
    std::ranges::replace_if(name, !boost::is_alnum(), '_');
    return name;
}

std::vector<double>
CollectColumnValues(const SweepPoint& point, size_t column)
{
    std::vector<double> values;
    for (const SweepRun& run : point.runs)
    {
        if (const auto number = run.numbers.find(column); number != run.numbers.end())
        {
            values.push_back(number->second);
        }
    }
    return values;
}

} // namespace

std::vector<std::string>
SweepResults::GetVariedColumnNames() const
{
    return varied | std::views::transform(ToColumnName) | std::ranges::to<std::vector>();
}

void
SweepResults::Add(size_t point,
                  uint64_t seed,
                  const std::string& directory,
                  const nlohmann::ordered_json& summary)
{
    SweepRun run{seed, directory, !summary.is_null(), {}};
    std::vector<std::string> reservedNames = GetVariedColumnNames();
    reservedNames.insert(reservedNames.end(), {"seed", "status", "folder"});
    const auto addNumbers = [&](const std::string& prefix, const nlohmann::ordered_json& object) {
        for (const auto& [key, value] : object.items())
        {
            if ((!value.is_number() && !value.is_null()) || key == "format_version")
            {
                continue;
            }
            std::string name = ToColumnName(prefix + key);
            name += std::ranges::contains(reservedNames, name) ? "_result" : "";
            const size_t column = std::ranges::find(columns, name) - columns.begin();
            if (column == columns.size())
            {
                columns.push_back(name);
            }
            if (value.is_number())
            {
                run.numbers[column] = value;
            }
        }
    };
    if (run.finished)
    {
        addNumbers("", summary);
        const auto references = summary.value("references", nlohmann::ordered_json::object());
        for (const auto& [name, reference] : references.items())
        {
            addNumbers(name + "_", reference);
        }
    }
    points[point].runs.push_back(std::move(run));
}

void
SweepResults::SelectMetrics(const std::vector<std::string>& names)
{
    const auto select = [&](const std::string& name) {
        const size_t column = std::ranges::find(columns, name) - columns.begin();
        if (column < columns.size())
        {
            metrics.push_back(column);
        }
        return column < columns.size();
    };
    for (const std::string& name : names)
    {
        if (!select(name))
        {
            notes.push_back("--metrics: no run has the numeric result " + Quote(name) + ".");
        }
    }
    if (metrics.empty())
    {
        for (const char* name : {"reward",
                                 "solver_reward",
                                 "heuristic_reward",
                                 "objective",
                                 "solver_objective",
                                 "qoe",
                                 "urllc_miss_share",
                                 "sum_rate",
                                 "chr",
                                 "pcr",
                                 "delay_ms",
                                 "mm1_ms",
                                 "mg1_ms"})
        {
            select(name);
        }
    }
    if (metrics.empty())
    {
        metrics.assign_range(std::views::iota(0UZ, std::min(6UZ, columns.size())));
    }
    notes.emplace_back("Means over the seeds, with 95% intervals.");
}

Table
SweepResults::TabulateRuns() const
{
    Table table{GetVariedColumnNames(), {}};
    table.header.insert(table.header.end(), {"seed", "status"});
    table.header.append_range(columns);
    table.header.emplace_back("folder");
    for (const SweepPoint& point : points)
    {
        for (const SweepRun& run : point.runs)
        {
            auto& row = table.rows.emplace_back(point.values);
            row.insert(row.end(), {std::format("{}", run.seed), run.finished ? "ok" : "failed"});
            for (size_t column = 0; column < columns.size(); ++column)
            {
                row.push_back(run.numbers.contains(column) ? FormatDouble(run.numbers.at(column))
                                                           : "");
            }
            row.push_back("runs/" + run.directory);
        }
    }
    return table;
}

Table
SweepResults::TabulateMeans() const
{
    Table table{GetVariedColumnNames(), {}};
    table.header.insert(table.header.end(), {"metric", "mean", "ci", "runs"});
    for (const SweepPoint& point : points)
    {
        for (size_t column = 0; column < columns.size(); ++column)
        {
            if (const std::vector<double> values = CollectColumnValues(point, column);
                !values.empty())
            {
                const SeedMean mean(values);
                auto& row = table.rows.emplace_back(point.values);
                row.insert(row.end(),
                           {columns[column],
                            FormatDouble(mean.mean),
                            FormatDouble(mean.margin),
                            std::format("{}", values.size())});
            }
        }
    }
    return table;
}

Table
SweepResults::Tabulate() const
{
    Table table{GetVariedColumnNames(), {}};
    table.header.emplace_back("runs");
    for (const size_t column : metrics)
    {
        table.header.push_back(columns[column]);
    }
    for (const SweepPoint& point : points)
    {
        auto& row = table.rows.emplace_back(point.values);
        row.push_back(std::to_string(std::ranges::count_if(point.runs, &SweepRun::finished)));
        for (const size_t column : metrics)
        {
            row.push_back(SeedMean(CollectColumnValues(point, column)).ToText());
        }
    }
    return table;
}

std::optional<size_t>
SweepResults::SelectXAxis() const
{
    // The numeric option with the most distinct values.
    std::optional<size_t> axis;
    size_t maxCount = 0;
    for (size_t option = 0; option < varied.size(); ++option)
    {
        std::set<std::optional<double>> values;
        for (const SweepPoint& point : points)
        {
            values.insert(ParseNumber(point.values[option]));
        }
        if (!values.contains(std::nullopt) && values.size() > maxCount)
        {
            maxCount = values.size();
            axis = option;
        }
    }
    return axis;
}

Plot
SweepResults::PlotMetric(size_t column) const
{
    constexpr size_t MAX_SERIES = 12;
    const std::vector<std::string> names = GetVariedColumnNames();
    const std::optional<size_t> axis = SelectXAxis();
    std::vector<std::string> labels;
    std::map<std::string, Plot::Rows> series;
    std::set<double> xs;
    for (const SweepPoint& point : points)
    {
        std::vector<std::string> parts;
        for (size_t option = 0; option < names.size(); ++option)
        {
            if (option != axis)
            {
                parts.push_back(names[option] + "=" + point.values[option]);
            }
        }
        const std::string label = boost::join(parts, " ");
        const SeedMean mean(CollectColumnValues(point, column));
        if (std::isnan(mean.mean) || (!series.contains(label) && series.size() == MAX_SERIES))
        {
            continue;
        }
        if (!series.contains(label))
        {
            labels.push_back(label);
        }
        const double x =
            axis ? *ParseNumber(point.values[*axis]) : static_cast<double>(labels.size() - 1);
        series[label].push_back({x, mean.mean, std::isnan(mean.margin) ? 0 : mean.margin});
        xs.insert(x);
    }
    Plot plot = axis ? Plot(names[*axis], columns[column])
                     : Plot(columns[column], "", 110 + 35 * static_cast<int>(labels.size()));
    plot.Set("pointintervalbox 0");
    if (!axis)
    {
        plot.SetRowLabels(labels).Set("offsets graph 0.05, graph 0.05, 0, 0");
    }
    else if (!xs.empty() && *xs.begin() > 0 && *xs.rbegin() >= 100 * *xs.begin())
    {
        plot.Set("logscale x").Set("format x '%g'");
    }
    for (size_t i = 0; i < labels.size(); ++i)
    {
        Plot::Rows& rows = series[labels[i]];
        std::ranges::sort(rows);
        axis ? plot.Add(rows,
                        "yerrorlines pt 7 ps 0.6 " + Plot::GetSeriesStyle(i),
                        labels[i],
                        "1:2:3")
             : plot.Add(rows, "xerrorbars pt 7 ps 0.6 " + Plot::GetSeriesStyle(0), "", "2:1:3");
    }
    return plot;
}

void
SweepResults::WriteReport(const Table& config, const std::string& path) const
{
    HtmlReport report(varied.empty() ? "Sweep over seeds"
                                     : "Sweep over " + boost::join(GetVariedColumnNames(), ", "));
    report.AddTable(Tabulate());
    report.AddParagraphs(notes);
    for (size_t i = 0; !varied.empty() && i < metrics.size(); ++i)
    {
        report.AddFigure(PlotMetric(metrics[i]),
                         columns[metrics[i]] + ", for up to 12 settings of the other options.");
    }
    report.AddCollapsibleTable("Settings", config);
    report.Write(path);
}

} // namespace ns3::cognitive
