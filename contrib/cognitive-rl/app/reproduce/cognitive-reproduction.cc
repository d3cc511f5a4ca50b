// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-reproduction.h"

#include "ns3/cognitive-csv-reader.h"

#include <fstream>
#include <nlohmann/json.hpp>
#include <ranges>

namespace ns3::cognitive
{

namespace
{

SeedValues
CombineBySeed(const SeedValues& left, const SeedValues& right, auto operation)
{
    SeedValues result{{std::from_range, std::views::zip_transform(operation, left, right)},
                      left.cases};
    result.cases.insert_range(right.cases);
    return result;
}

} // namespace

SeedValues
StudyCase::Get(const std::string& key) const
{
    SeedValues values{{}, {this}};
    for (const std::string& directory : directories)
    {
        const auto value = nlohmann::json::parse(std::ifstream(directory + "/summary.json"))
                               .at(nlohmann::json::json_pointer("/" + key));
        values.push_back(value.is_null() ? NAN : value.get<double>());
    }
    return values;
}

std::vector<std::vector<double>>
StudyCase::ReadTraining(const std::string& column) const
{
    std::vector<std::vector<double>> curves;
    for (const std::string& directory : directories)
    {
        std::vector<double>& curve = curves.emplace_back();
        size_t index = 0;
        ReadCsv(directory + "/training.csv", [&](const CsvRow& row) {
            if (row.line == 1)
            {
                index = std::ranges::find(row.cells, column) - row.cells.begin();
                return;
            }
            curve.push_back(index < row.cells.size() ? ParseNumber(row.cells[index]).value_or(NAN)
                                                     : NAN);
        });
    }
    return curves;
}

void
Figure::AddPoints(const std::string& label, const std::map<double, SeedMean>& points)
{
    constexpr size_t MAX_POINTS_WITH_ERROR_BARS = 12;
    Plot::Rows rows;
    for (const auto& [x, y] : points)
    {
        rows.push_back({x, y.mean, std::isnan(y.margin) ? 0 : y.margin});
        data.rows.push_back({label, FormatFloat(x), FormatFloat(y.mean), FormatFloat(y.margin)});
    }
    const std::string style = Plot::GetSeriesStyle(series++);
    rows.size() > MAX_POINTS_WITH_ERROR_BARS
        ? plot.Add(rows, "lines " + style, label)
        : plot.Set("pointintervalbox 0")
              .Set("offsets graph 0.03, graph 0.03, 0, 0")
              .Add(rows, "yerrorlines pt 7 ps 0.5 " + style, label, "1:2:3");
}

void
Figure::AddCurves(const std::string& label,
                  const std::vector<std::vector<double>>& curves,
                  double step)
{
    std::map<double, SeedMean> points;
    for (size_t i = 0; i < curves[0].size(); ++i)
    {
        std::vector<double> values(curves.size());
        std::ranges::transform(curves, values.begin(), [i](const auto& curve) { return curve[i]; });
        points.emplace(step * static_cast<double>(i + 1), values);
    }
    AddPoints(label, points);
}

void
Figure::AddReference(const std::string& label,
                     const std::map<double, double>& points,
                     bool standalone)
{
    Plot::Rows rows;
    for (const auto& [x, y] : points)
    {
        rows.push_back({x, y});
        data.rows.push_back({label, FormatFloat(x), FormatFloat(y), ""});
    }
    plot.Add(rows,
             std::format("lines dt 2 lc {}",
                         standalone ? color::BLACK : color::GetSeriesColor(series - 1)),
             label);
}

void
Findings::AddOrderingClaim(const std::string& source,
                           const std::string& text,
                           const SeedValues& higher,
                           const SeedValues& lower,
                           double optimum)
{
    const SeedValues differences = CombineBySeed(higher, lower, std::minus());
    const auto measured = SeedEstimate::Compute(differences, analysisCount);
    const double baseline = SeedEstimate::Compute(lower, analysisCount).center;
    claims.push_back({source,
                      text,
                      NAN,
                      measured,
                      optimum,
                      measured.ClassifyDifference(baseline),
                      differences.cases});
}

void
Findings::AddValueClaim(const std::string& source,
                        const std::string& text,
                        double paper,
                        const SeedValues& values,
                        double optimum,
                        bool reachable)
{
    const auto measured = SeedEstimate::Compute(values, analysisCount);
    claims.push_back({source,
                      text,
                      paper,
                      measured,
                      optimum,
                      reachable ? measured.ClassifyValue(paper) : Verdict::IMPOSSIBLE,
                      values.cases});
}

Table
Findings::TabulateClaims(bool rounded) const
{
    Table table{
        {"source", "claim", "paper", "measured", "ci", "optimum", "verdict", "seeds", "statistic"},
        {}};
    for (const Claim& claim : claims)
    {
        const auto formatNumber = rounded ? FormatSignificant : FormatFloat;
        table.rows.push_back({claim.source,
                              claim.text,
                              FormatFloat(claim.paper),
                              formatNumber(claim.measured.center),
                              formatNumber(claim.measured.margin),
                              formatNumber(claim.optimum),
                              VERDICT_NAMES.at(static_cast<size_t>(claim.verdict)),
                              std::format("{}", claim.measured.seedCount),
                              claim.measured.isInterquartile ? "interquartile mean" : "mean"});
    }
    return table;
}

SeedValues
DivideBySeed(const SeedValues& dividends, const SeedValues& divisors)
{
    return CombineBySeed(dividends, divisors, std::divides());
}

} // namespace ns3::cognitive
