// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-scheduler-comparison.h"

#include "ns3/cognitive-confidence.h"
#include "ns3/cognitive-error.h"
#include "ns3/cognitive-html-report.h"

#include <algorithm>
#include <boost/math/statistics/univariate_statistics.hpp>
#include <nlohmann/json.hpp>

namespace ns3::cognitive
{

SeedMean::SeedMean(const std::vector<double>& values)
    : mean(values.empty() ? NAN : boost::math::statistics::mean(values)),
      margin(NAN)
{
    if (const auto count = static_cast<double>(values.size()); count > 1)
    {
        margin =
            ComputeCiHalfWidth95(count, boost::math::statistics::sample_variance(values) / count);
    }
}

SeedMean
SeedMean::FromPairedDifferences(std::vector<double> values, const std::vector<double>& subtracted)
{
    std::ranges::transform(values, subtracted, values.begin(), std::minus());
    return SeedMean(values);
}

std::string
SeedMean::ToText() const
{
    return std::isnan(mean) ? "-"
                            : FormatSignificant(mean) +
                                  (std::isnan(margin) ? "" : std::format(" +/- {:.2g}", margin));
}

SeedMean
SchedulerComparison::Difference(const SchedulerRuns& candidate) const
{
    return SeedMean::FromPairedDifferences(candidate.scores, runs[reference].scores);
}

std::vector<double>
SchedulerComparison::GetScoreRatios(const SchedulerRuns& candidate) const
{
    std::vector<double> ratios(candidate.scores.size());
    std::ranges::transform(candidate.scores,
                           runs[reference].scores,
                           ratios.begin(),
                           [](double score, double base) { return base > 0 ? score / base : NAN; });
    return ratios;
}

nlohmann::ordered_json
SchedulerComparison::ToJson() const
{
    nlohmann::ordered_json rows;
    for (const SchedulerRuns& candidate : runs)
    {
        const std::vector<double> ratios = GetScoreRatios(candidate);
        rows.push_back({{"scheduler", candidate.scheduler},
                        {"mean", SeedMean(candidate.scores).mean},
                        {"ci", SeedMean(candidate.scores).margin},
                        {"difference", Difference(candidate).mean},
                        {"difference_ci", Difference(candidate).margin},
                        {"share", SeedMean(ratios).mean},
                        {"least_share", std::ranges::min(ratios)},
                        {"train_seconds", SeedMean(candidate.trainSeconds).mean},
                        {"decision_us", SeedMean(candidate.decisionUs).mean}});
    }
    return rows;
}

Table
SchedulerComparison::Tabulate() const
{
    Table table{{"scheduler",
                 metric,
                 "minus " + runs[reference].scheduler,
                 "ratio",
                 "min ratio",
                 "training s",
                 "decision us"},
                {}};
    const int decimals = std::abs(SeedMean(runs[reference].scores).mean) < 10 ? 5 : 2;
    for (const auto& row : ToJson())
    {
        table.rows.push_back({row["scheduler"],
                              FormatDecimals(row["mean"], decimals),
                              FormatDecimals(row["difference"], decimals) + " +/- " +
                                  FormatDecimals(row["difference_ci"], decimals),
                              FormatPercent(row["share"]),
                              FormatPercent(row["least_share"]),
                              FormatDecimals(row["train_seconds"], 1),
                              FormatDecimals(row["decision_us"], 1)});
    }
    return table;
}

std::vector<std::string>
SchedulerComparison::DescribeFindings() const
{
    return {std::format("Means over {} seeds. Differences and ratios are paired by seed with "
                        "{}; intervals are 95%.",
                        runs[0].scores.size(),
                        runs[reference].scheduler)};
}

void
SchedulerComparison::WriteReport(const Table& config, const std::string& path) const
{
    Plot plot(metric + " minus " + runs[reference].scheduler + "'s",
              "",
              110 + 45 * static_cast<int>(runs.size()));
    std::vector<std::string> names;
    Plot::Rows seeds;
    Plot::Rows means;
    for (const SchedulerRuns& candidate : runs)
    {
        const auto index = static_cast<double>(names.size());
        names.push_back(candidate.scheduler);
        for (size_t seed = 0; seed < candidate.scores.size(); ++seed)
        {
            seeds.push_back({candidate.scores[seed] - runs[reference].scores[seed], index + 0.2});
        }
        means.push_back({Difference(candidate).mean,
                         index,
                         candidate.scores.size() > 1 ? Difference(candidate).margin : 0});
    }
    plot.SetRowLabels(names)
        .Set("yzeroaxis lt 1 lc " + std::string(color::GREY))
        .Set("pointintervalbox 0")
        .Set("offsets graph 0.05, graph 0.05, 0, 0");
    plot.Add(means, std::format("xerrorbars pt 7 ps 0.7 lw 2 lc {}", color::BLUE), "mean", "1:2:3")
        .Add(seeds, std::format("points pt 7 ps 0.35 lc {}", color::GREY), "seeds");
    HtmlReport report("Scheduler comparison");
    report.AddTable(Tabulate());
    report.AddFigure(plot, DescribeFindings()[0]);
    report.AddCollapsibleTable("Settings", config);
    report.Write(path);
}

} // namespace ns3::cognitive
