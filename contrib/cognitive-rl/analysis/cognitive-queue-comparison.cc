// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-queue-comparison.h"

#include "ns3/cognitive-error.h"

namespace ns3::cognitive
{

Mm1
QueueComparison::FitMm1() const
{
    const double rateBps = Share(flow.servedBits, flow.backloggedS);
    return {Share(flow.sent, flow.elapsedS),
            flow.sent > 0 ? Share(flow.sentBits, flow.sent) / rateBps : NAN};
}

std::optional<double>
QueueComparison::GetMg1DelayS() const
{
    const Mm1 queue = FitMm1();
    return Mg1MeanDelayS(queue.arrivalsPerS,
                         queue.serviceS,
                         Share(flow.sentBitsSquared * static_cast<double>(flow.sent),
                               flow.sentBits * flow.sentBits) -
                             1);
}

double
QueueComparison::GetMissRatio() const
{
    return flow.resolved > 0 ? Share(flow.resolved - flow.satisfied, flow.resolved) : NAN;
}

bool
QueueComparison::IsMm1Misleading() const
{
    return GetVerdict() == "MISLEADS";
}

std::string
GetMm1Verdict(const Mm1& mm1,
              double deadlineS,
              double minMissRatio,
              double maxMissRatio,
              double onTimeRatio)
{
    if (mm1.GetMeanDelayS().value_or(UNLIMITED) > deadlineS)
    {
        return "unsatisfied";
    }
    if (minMissRatio > 1 - onTimeRatio)
    {
        return "MISLEADS";
    }
    return maxMissRatio <= 1 - onTimeRatio ? "satisfied" : "withheld";
}

std::string
QueueComparison::GetVerdict() const
{
    return flow.sent > 0
               ? GetMm1Verdict(FitMm1(), deadlineS, GetMissRatio(), GetMissRatio(), onTimeShare)
               : "-";
}

std::string
FormatMilliseconds(const std::optional<double>& seconds, const std::string& fallback)
{
    return seconds ? FormatDecimals(1e3 * *seconds, 2) : fallback;
}

Table
TabulateComparisons(const std::vector<QueueComparison>& comparisons)
{
    Table table{{"queue",
                 "load",
                 "M/M/1 ms",
                 "M/G/1 ms",
                 "mean ms",
                 "+/-",
                 "99% ms",
                 "missed",
                 "95% bound",
                 "verdict"},
                {}};
    for (const QueueComparison& queue : comparisons)
    {
        const Mm1 mm1 = queue.FitMm1();
        const DelayStatistics& delays = queue.delays;
        const std::string noPrediction = queue.flow.sent > 0 ? "unstable" : "-";

        table.rows.push_back(
            {queue.name,
             std::isinf(mm1.GetLoad()) ? "unserved" : FormatDecimals(mm1.GetLoad(), 2),
             FormatMilliseconds(mm1.GetMeanDelayS(), noPrediction),
             FormatMilliseconds(queue.GetMg1DelayS(), noPrediction),
             FormatDecimals(1e3 * delays.delaysS.GetMean(), 2),
             FormatMilliseconds(delays.marginS, "-") +
                 (delays.marginS && !delays.shortRunReason.empty() ? "*" : ""),
             FormatDecimals(1e3 * delays.delaysS.GetQuantile(0.99), 2) +
                 (delays.GetQuantileS(0.99) || delays.delaysS.GetCount() == 0 ? "" : "*"),
             FormatPercent(queue.GetMissRatio(), 2),
             FormatPercent(queue.GetMissRatioUpperBound(), 2),
             queue.GetVerdict()});
    }
    return table;
}

Table
TabulateComparisonsForCsv(const std::vector<QueueComparison>& comparisons)
{
    Table table{{"queue",
                 "load",
                 "mm1_ms",
                 "mg1_ms",
                 "delay_ms",
                 "delay_ci_ms",
                 "p99_ms",
                 "miss_share",
                 "miss_share_bound",
                 "mean_too_short",
                 "p99_too_short",
                 "formula_misleads"},
                {}};
    for (const QueueComparison& queue : comparisons)
    {
        const DelayStatistics& delays = queue.delays;
        auto& row = table.rows.emplace_back(1, queue.name);
        for (const double value : {queue.FitMm1().GetLoad(),
                                   ToMilliseconds(queue.FitMm1().GetMeanDelayS()),
                                   ToMilliseconds(queue.GetMg1DelayS()),
                                   1e3 * delays.delaysS.GetMean(),
                                   ToMilliseconds(delays.marginS),
                                   1e3 * delays.delaysS.GetQuantile(0.99),
                                   queue.GetMissRatio(),
                                   queue.GetMissRatioUpperBound()})
        {
            row.push_back(FormatDouble(value));
        }
        row.insert(
            row.end(),
            {std::format("{:d}", !delays.shortRunReason.empty()),
             std::format("{:d}", !delays.GetQuantileS(0.99)),
             queue.GetVerdict() == "withheld" ? "" : std::format("{:d}", queue.IsMm1Misleading())});
    }
    return table;
}

} // namespace ns3::cognitive
