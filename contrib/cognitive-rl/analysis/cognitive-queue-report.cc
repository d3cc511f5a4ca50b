// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-queue-report.h"

#include "ns3/cognitive-error.h"
#include "ns3/cognitive-html-report.h"
#include "ns3/cognitive-queue-plots.h"

#include <nlohmann/json.hpp>

namespace ns3::cognitive
{

namespace
{

constexpr double TYPICAL_LOAD = 0.6;

const std::vector<std::pair<const char*, double>> REPORTED_QUANTILES{{"p50_ms", 0.5},
                                                                     {"p90_ms", 0.9},
                                                                     {"p99_ms", 0.99},
                                                                     {"p99_9_ms", 0.999},
                                                                     {"p99_99_ms", 0.9999},
                                                                     {"p99_999_ms", 0.99999}};

QueueResults
FilterByLoad(const QueueResults& results, double load)
{
    QueueResults filtered;
    std::ranges::copy_if(results, std::back_inserter(filtered), [&](const QueueResult& result) {
        return results.size() == 1 || result.link.load == load;
    });
    return filtered;
}

std::optional<double>
GetStableQuantileS(const QueueResult& result, double probability)
{
    return result.IsStable() ? result.measured.delays.GetQuantileS(probability) : std::nullopt;
}

nlohmann::ordered_json
SummarizeQueueCase(const QueueResult& result)
{
    const QueuePrediction& predicted = result.predicted;
    const QueueComparison& measured = result.measured;
    const bool stable = result.IsStable();
    nlohmann::ordered_json summary{
        {"rung", result.variant},
        {"load", result.link.load},
        {"stable", stable},
        {"service_ms", 1e3 * predicted.mm1.serviceS},
        {"delay_ms", ToMilliseconds(result.GetMeanDelayS())},
        {"delay_ci_ms", stable ? ToMilliseconds(measured.delays.marginS) : NAN},
        {"too_short", stable && !measured.delays.shortRunReason.empty()},
        {"mm1_ms", ToMilliseconds(predicted.mm1.GetMeanDelayS())},
        {"mg1_ms", ToMilliseconds(predicted.mg1S)},
        {"on_off_ms", ToMilliseconds(predicted.onOffS)},
        {"mm1k_ms", predicted.mm1k ? 1e3 * predicted.mm1k->GetMeanDelayS() : NAN},
        {"mm1k_blocking", predicted.mm1k ? predicted.mm1k->GetBlockingProbability() : NAN},
        {"blocking", Share(measured.flow.dropped, measured.flow.sent)},
        {"mm1_p99_ms", ToMilliseconds(predicted.mm1.GetDelayQuantileS(0.99))}};
    for (const auto& [key, probability] : REPORTED_QUANTILES)
    {
        summary[key] = ToMilliseconds(GetStableQuantileS(result, probability));
    }
    summary.update({{"miss_share", stable ? measured.GetMissRatio() : NAN},
                    {"miss_share_bound", stable ? measured.GetMissRatioUpperBound() : NAN},
                    {"packets_sent", measured.flow.sent},
                    {"packets_delivered", measured.flow.delivered},
                    {"warm_up_packets", measured.delays.warmUpPackets}});
    return summary;
}

std::string
FormatMeanDelay(const QueueResult& result)
{
    if (!result.IsStable())
    {
        return "unstable";
    }
    return FormatMilliseconds(result.GetMeanDelayS(), "-") + " +/- " +
           FormatMilliseconds(result.measured.delays.marginS, "?") +
           (result.measured.delays.shortRunReason.empty() ? "" : "*");
}

std::string
FormatDelayRatio(const std::optional<double>& value, const std::optional<double>& base)
{
    return value && base ? FormatDecimals(*value / *base, 2) + "x" : "-";
}

Table
TabulateVariants(const QueueResults& variants)
{
    Table table{{std::format("at load {:g}", variants[0].link.load),
                 "mean ms",
                 "vs M/M/1",
                 "vs previous row",
                 "99% ms",
                 "vs M/M/1",
                 "dropped"},
                {}};
    std::optional<double> previousS;
    for (const QueueResult& variant : variants)
    {
        const Mm1& mm1 = variant.predicted.mm1;
        table.rows.push_back(
            {variant.variant,
             FormatMeanDelay(variant),
             FormatDelayRatio(variant.GetMeanDelayS(), mm1.GetMeanDelayS()),
             FormatDelayRatio(variant.GetMeanDelayS(), previousS),
             FormatMilliseconds(GetStableQuantileS(variant, 0.99),
                                variant.IsStable() ? "too short" : "-"),
             FormatDelayRatio(GetStableQuantileS(variant, 0.99), mm1.GetDelayQuantileS(0.99)),
             FormatPercent(Share(variant.measured.flow.dropped, variant.measured.flow.sent))});
        previousS = variant.GetMeanDelayS();
    }
    return table;
}

Table
TabulateSingleCase(const QueueResult& result)
{
    const QueuePrediction& predicted = result.predicted;
    Table table{{"delay in ms", "measured", "M/M/1", "M/G/1"},
                {{"mean",
                  FormatMeanDelay(result),
                  FormatMilliseconds(predicted.mm1.GetMeanDelayS(), "unstable"),
                  FormatMilliseconds(predicted.mg1S, "unstable")}}};
    if (result.link.primary)
    {
        table.header.emplace_back("on/off model");
        table.rows[0].push_back(FormatMilliseconds(predicted.onOffS, "unstable"));
    }
    if (predicted.mm1k)
    {
        table.header.emplace_back("M/M/1/K");
        table.rows[0].push_back(FormatMilliseconds(predicted.mm1k->GetMeanDelayS(), ""));
    }
    for (const auto& [key, probability] : REPORTED_QUANTILES)
    {
        table.rows.push_back(
            {std::format("{:g}%", 100 * probability),
             FormatMilliseconds(GetStableQuantileS(result, probability),
                                result.IsStable() ? "run too short" : "unstable"),
             FormatMilliseconds(predicted.mm1.GetDelayQuantileS(probability), "unstable")});
    }
    return table;
}

std::vector<std::string>
DescribeSingleCase(const QueueResult& result)
{
    if (!result.IsStable())
    {
        return {"The queue is unstable: the offered load reaches the service rate, so the delay is "
                "unbounded."};
    }
    const QueueComparison& measured = result.measured;
    const Mm1& mm1 = result.predicted.mm1;
    std::vector<std::string> findings{
        std::format(
            "The mean service time is {} ms. The first {} of {} delays were discarded as warm-up.",
            FormatDecimals(1e3 * mm1.serviceS, 3),
            measured.delays.warmUpPackets,
            measured.flow.delivered),
        std::format("{} of the packets missed the {:g} ms deadline (95% upper bound: {}). M/M/1 "
                    "predicts {}.",
                    FormatPercent(measured.GetMissRatio(), 4),
                    1e3 * measured.deadlineS,
                    FormatPercent(measured.GetMissRatioUpperBound(), 4),
                    FormatPercent(mm1.GetDelayCcdf(measured.deadlineS).value_or(1), 4))};
    if (result.predicted.mm1k)
    {
        findings.push_back(
            std::format("{} of the packets were blocked by a full buffer. M/M/1/K predicts {}.",
                        FormatPercent(Share(measured.flow.dropped, measured.flow.sent), 3),
                        FormatPercent(result.predicted.mm1k->GetBlockingProbability(), 3)));
    }
    if (!measured.delays.shortRunReason.empty())
    {
        findings.push_back("The run is too short for a reliable mean and interval:  " +
                           measured.delays.shortRunReason + ". Raise --packets.");
    }
    return findings;
}

} // namespace

Table
TabulateQueueOverview(const QueueResults& results)
{
    return results.size() == 1 ? TabulateSingleCase(results[0])
                               : TabulateVariants(FilterByLoad(results, TYPICAL_LOAD));
}

std::vector<std::string>
DescribeFindings(const QueueResults& results)
{
    if (results.size() == 1)
    {
        return DescribeSingleCase(results[0]);
    }
    const QueueResults variants = FilterByLoad(results, TYPICAL_LOAD);
    size_t largestStep = 1;
    const auto factor = [&](size_t i) {
        return Share(variants[i].GetMeanDelayS().value_or(0),
                     variants[i - 1].GetMeanDelayS().value_or(0));
    };
    for (size_t i = 2; i < variants.size(); ++i)
    {
        largestStep = factor(i) > factor(largestStep) ? i : largestStep;
    }
    return {std::format("Each row includes the changes of the rows above. At load {:g} the largest "
                        "increase comes from \"{}\", which multiplies the mean delay by {}.",
                        TYPICAL_LOAD,
                        variants[largestStep].variant,
                        FormatDecimals(factor(largestStep), 2)),
            "A * marks a run too short for a reliable mean and interval; raise --packets."};
}

Table
TabulateQueueCases(const QueueResults& results)
{
    nlohmann::ordered_json cases;
    for (const QueueResult& result : results)
    {
        cases.push_back(SummarizeQueueCase(result));
    }
    return Table::FromJson(cases);
}

nlohmann::ordered_json
SummarizeQueueResults(const QueueResults& results)
{
    nlohmann::ordered_json summary = SummarizeQueueCase(FilterByLoad(results, TYPICAL_LOAD)[0]);
    for (size_t i = 0; results.size() > 1 && i < results.size(); ++i)
    {
        summary["ladder"].push_back(SummarizeQueueCase(results[i]));
    }
    return summary;
}

void
WriteQueueReport(const QueueResults& results, const Table& config, const std::string& path)
{
    HtmlReport report("Measured delay and queueing models");
    report.AddParagraph(
        "Packets pass through the module's NetDevice, queue and PHY. The load is the offered "
        "rate over the link's mean rate, which is the same in every case, so M/M/1 "
        "predicts the same delay for all cases.");
    report.AddTable(TabulateQueueOverview(results));
    report.AddParagraphs(DescribeFindings(results));
    if (results.size() > 1)
    {
        report.AddTable(TabulateVariants(FilterByLoad(results, 0.9)));
        report.AddHeading("Mean delay against load");
        report.AddFigure(PlotMeanDelays(results),
                         "Points are measured, with 95% intervals; lines are analytical. An "
                         "unstable case has no point.");
    }
    report.AddHeading("Delay distribution");
    report.AddFigure(
        PlotDelayCcdfs(FilterByLoad(results, TYPICAL_LOAD)),
        std::format("CCDF of the delay of delivered packets at load {:g}, down to the 10 largest "
                    "samples. Of the analytical models, only M/M/1 gives a distribution.",
                    FilterByLoad(results, TYPICAL_LOAD)[0].link.load));
    report.AddCollapsibleTable("All cases", TabulateQueueCases(results));
    report.AddCollapsibleTable("Settings", config);
    report.Write(path);
}

} // namespace ns3::cognitive
