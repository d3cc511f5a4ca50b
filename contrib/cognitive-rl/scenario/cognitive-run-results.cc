// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-run-results.h"

#include "ns3/cognitive-units.h"

#include <algorithm>
#include <format>
#include <ranges>

namespace ns3::cognitive
{

const Evaluation*
RunResults::Find(const std::string& name) const
{
    const auto found = std::ranges::find(evaluations, name, &Evaluation::name);
    return found == evaluations.end() ? nullptr : &*found;
}

const Evaluation*
RunResults::FindBestReference() const
{
    const auto references = evaluations | std::views::drop(isReference ? 0 : 1);
    const auto best = std::ranges::max_element(references, {}, [&](const Evaluation& evaluation) {
        return GetScore(evaluation);
    });
    return evaluations.size() > 1 ? &*best : nullptr;
}

double
RunResults::GetScore(const Evaluation& evaluation) const
{
    return evaluation.metrics.at(metrics.at(0).key);
}

double
RunResults::GetReferenceRatio(const Evaluation& evaluation) const
{
    const Evaluation* best = FindBestReference();
    return best != nullptr && GetScore(*best) > 0 ? GetScore(evaluation) / GetScore(*best) : NAN;
}

Table
RunResults::TabulateComparison() const
{
    Table table{{"scheduler"}, {}};
    for (const Evaluation& evaluation : evaluations)
    {
        table.rows.push_back({evaluation.name});
    }
    const auto addColumn = [&](const Metric& metric, const auto& getValue) {
        table.header.push_back(metric.label);
        for (const auto& [row, evaluation] : std::views::zip(table.rows, evaluations))
        {
            const double value = getValue(evaluation) == FLOOR_DB ? NAN : getValue(evaluation);
            row.push_back(
                (metric.isPercent ? FormatPercent : FormatDecimals)(value, metric.decimals));
        }
    };
    for (const Metric& metric : metrics)
    {
        if (evaluations[0].metrics.contains(metric.key))
        {
            addColumn(metric, [&](const Evaluation& evaluation) {
                return evaluation.metrics.value(metric.key, double{NAN});
            });
        }
        if (const Evaluation* best = FindBestReference();
            best != nullptr && &metric == metrics.data())
        {
            addColumn({"", "of " + best->name, 1, true},
                      [&](const Evaluation& evaluation) { return GetReferenceRatio(evaluation); });
        }
    }
    return table;
}

nlohmann::ordered_json
RunResults::ToJson() const
{
    nlohmann::ordered_json json = evaluations[0].metrics;
    json.update(summary);
    if (const Evaluation* best = FindBestReference())
    {
        json.update({{"best_reference", best->name},
                     {"reference_ratio", GetReferenceRatio(evaluations[0])}});
    }
    json.update({{"train_seconds", trainSeconds},
                 {"train_steps", trainSteps},
                 {"references", nlohmann::ordered_json::object()}});
    for (const Evaluation& reference : evaluations | std::views::drop(1))
    {
        json["references"][reference.name] = reference.metrics;
    }
    json["main_metrics"] =
        metrics | std::views::transform(&Metric::key) | std::ranges::to<std::vector>();
    json["notes"] = notes;
    return json;
}

Plot
RunResults::PlotScores() const
{
    Plot::Rows bars;
    for (const Evaluation& evaluation : evaluations)
    {
        bars.push_back({GetScore(evaluation), static_cast<double>(bars.size())});
    }
    Plot plot(metrics[0].label, "", 110 + 45 * static_cast<int>(bars.size()));
    return plot
        .SetRowLabels(evaluations | std::views::transform(&Evaluation::name) |
                      std::ranges::to<std::vector>())
        .Set("style fill solid noborder")
        .Add(bars, std::format("boxxyerror lc {}", color::BLUE), "", "($1/2):2:(abs($1)/2):(0.3)");
}

Plot
RunResults::PlotCurve(size_t curve,
                      const std::string& xLabel,
                      const std::string& yLabel,
                      const std::function<double(const Evaluation&)>& getLevel,
                      int height) const
{
    Plot plot(xLabel, yLabel, height);
    plot.Set(std::format("xrange [0:{}]", trainSteps))
        .Set("yrange [*<0:1e-3<*]")
        .Set("offsets 0, 0, graph 0.05, 0")
        .Add(training->curves[curve].GetPoints(),
             std::format("lines lw 2 lc {}", color::BLUE),
             evaluations[0].name);
    for (size_t i = 1; i < evaluations.size(); ++i)
    {
        const double level = getLevel(evaluations[i]);
        plot.Add({{0, level}, {static_cast<double>(trainSteps), level}},
                 std::format("lines dt 2 lw 2 lc {}", color::GetSeriesColor(i)),
                 evaluations[i].name);
    }
    return plot;
}

} // namespace ns3::cognitive
