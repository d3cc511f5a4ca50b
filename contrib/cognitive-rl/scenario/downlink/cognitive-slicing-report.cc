// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/cognitive-cell-reward.h"
#include "ns3/cognitive-html-report.h"
#include "ns3/cognitive-slicing-plots.h"
#include "ns3/cognitive-slicing-scenario.h"

namespace ns3::cognitive
{

namespace
{

Table
TabulateSus(const SlicingMetrics& metrics)
{
    Table table{{"user", "slice", "QoE", "mean granted kbit/s"}, {}};
    if (metrics.hasPackets)
    {
        table.header.insert(
            table.header.end(),
            {"sent", "delivered", "dropped", "queued", "mean delay ms", "99% delay ms"});
    }
    for (const SlicingMetrics::Su& su : metrics.GetLinks())
    {
        auto& row = table.rows.emplace_back();
        row = {metrics.GetLinkName(table.rows.size() - 1),
               ToString(su.profile.role),
               FormatDecimals(metrics.GetQoe(su), 3),
               FormatDecimals(Share(su.rateSumBps, metrics.slots) / 1e3, 1)};
        if (metrics.hasPackets)
        {
            row.insert(row.end(),
                       {std::format("{}", su.flow.sent),
                        std::format("{}", su.flow.delivered),
                        std::format("{}", su.flow.dropped),
                        std::format("{}", su.flow.queued),
                        FormatDecimals(1e3 * su.flow.delayS.GetMean(), 2),
                        FormatDecimals(1e3 * su.flow.delayS.GetQuantile(0.99), 2)});
        }
    }
    return table;
}

Table
TabulatePus(const SlicingMetrics& metrics)
{
    auto rows = nlohmann::ordered_json::array();
    for (const SlicingMetrics::Pu& pu : metrics.pus)
    {
        rows.push_back(
            {{"user", std::format("pu{}", rows.size())},
             {"mean kbit/s", FormatDecimals(Share(pu.rateSumBps, metrics.slots) / 1e3, 1)},
             {"rate lost to the SUs", FormatPercent(pu.RateLoss())},
             {"max INR dB", FormatDecimals(pu.maxInr > 0 ? LinearToDb(pu.maxInr) : NAN, 1)}});
        if (metrics.hasPackets)
        {
            rows.back().update(
                {{"sent", pu.flow.sent},
                 {"delivered", pu.flow.delivered},
                 {"mean delay ms", FormatDecimals(1e3 * pu.flow.delayS.GetMean(), 2)}});
        }
    }
    return Table::FromJson(rows);
}

void
AddPairs(HtmlReport& report, const SlicingMetrics& metrics)
{
    auto rows = nlohmann::ordered_json::array();
    const double seconds = static_cast<double>(metrics.slots) * metrics.cell.slotS;
    for (const SlicingMetrics::Pair& pair : metrics.pairs)
    {
        rows.push_back({{"pair", std::format("iot{}", rows.size())},
                        {"requests", pair.Requests()},
                        {"hits", pair.flow.sent},
                        {"in time", pair.flow.satisfied},
                        {"replaced", pair.replacements},
                        {"slots: idle", pair.idleSlots},
                        {"underlay", pair.underlaySlots},
                        {"overlay", pair.overlaySlots},
                        {"refused", pair.refused},
                        {"harvested uW", FormatDecimals(1e6 * pair.energy.harvestedJ / seconds, 1)},
                        {"spent uW", FormatDecimals(1e6 * pair.energy.spentJ / seconds, 1)}});
    }
    report.AddHeading("IoT pairs");
    report.AddTable(Table::FromJson(rows));
    report.AddFigure(PlotBatteries(metrics),
                     "The first pairs' batteries, early in the evaluation.");
}

void
AddInterference(HtmlReport& report, const SlicingMetrics& metrics)
{
    report.AddHeading("Interference at the primary users");
    report.AddFigure(
        PlotInterference(metrics),
        std::format("The worst PU in each interval of {} slots. An interval has no point "
                    "if no busy channel was used.",
                    metrics.slotsPerInterval));
    const Corrections& corrections = metrics.corrections;
    report.AddParagraph(
        std::format("Constraint enforcement rejected {} requests for an invalid or additional "
                    "channel (C1) and {} invalid powers. It scaled down {} slots for the power "
                    "budget (C2) and {} channels for the interference limit (C3). The mean "
                    "interference temperature of the band, the paper's equation (7), was {:.3g} K.",
                    corrections.channel,
                    corrections.invalidPower,
                    corrections.totalPower,
                    corrections.interference,
                    metrics.GetInterferenceTemperature()));
    if (!metrics.pus.empty())
    {
        report.AddTable(TabulatePus(metrics));
    }
}

void
AddLearning(HtmlReport& report, const RunResults& results)
{
    const SlicingMetrics& metrics = GetSlicingMetrics(results.evaluations[0]);
    Plot plot =
        results.PlotCurve(0, "training slot", "mean per slot", [](const Evaluation& reference) {
            // The cell's curve omits the backhaul term.
            const SlicingMetrics& own = GetSlicingMetrics(reference);
            return own.cell.usesCellReward ? CombineCellReward(own.GetMeanQoe(Role::URLLC),
                                                               own.GetMeanQoe(Role::EMBB),
                                                               own.GetIotServedShare(),
                                                               0,
                                                               0)
                                           : own.GetScore().objective;
        });
    if (const Plot::Rows reward = results.training->curves[1].GetPoints();
        reward != results.training->curves[0].GetPoints())
    {
        plot.Add(reward, std::format("lines lw 2 lc {}", color::GREY), "training reward");
    }
    report.AddHeading("Learning");
    report.AddFigure(
        plot,
        std::format("{} slots in {:.1f} s, exploration included; the curve shows those on this "
                    "layout. Dashed lines are the references' evaluations.{}",
                    results.trainSteps,
                    results.trainSeconds,
                    metrics.hasPackets
                        ? " In training a packet is credited as its bits are sent, and a late one "
                          "by half, so the curve can exceed the measured score."
                        : ""));
}

} // namespace

void
SlicingScenario::AddReportSections(const RunResults& results, HtmlReport& report) const
{
    const auto& [metrics, urllc] = results.evaluations[0].GetDetails<DownlinkDetails>();
    if (results.Find("solver") != nullptr)
    {
        report.AddParagraph("The solver is a reference, not an optimum: it ignores the queues, and "
                            "shares no channel.");
    }
    report.AddHeading("Layout");
    report.AddFigure(PlotLayout(m_setup.GetLayoutOfAllCells()),
                     "Users are numbered as in flows.csv.");
    if (results.training)
    {
        AddLearning(report, results);
    }
    report.AddHeading("Channel use");
    report.AddFigure(PlotChannelUse(metrics),
                     "Grants in the first slots of the evaluation, on up to 50 channels.");
    if (!metrics.pairs.empty())
    {
        AddPairs(report, metrics);
    }
    if (metrics.hasPackets)
    {
        report.AddHeading("Delay");
        for (const Role slice : {Role::URLLC, Role::EMBB})
        {
            report.AddFigure(PlotDelays(results, slice),
                             "Dropped packets, and overdue ones still queued at the end, count as "
                             "later than any delay.");
        }
    }
    if (!urllc.empty())
    {
        report.AddHeading("URLLC: queueing formulas and measured delays");
        report.AddTable(TabulateComparisons(urllc));
        report.AddParagraph(
            "The service rate is the bits served over the time backlogged. The verdict is "
            "\"satisfied\" if M/M/1's mean delay is within the deadline and at most 1% of the "
            "packets, or what --onTimeShare allows, missed it. It is MISLEADS if more did. The 95% "
            "bound is an upper bound on the miss ratio. A * marks a figure for which the run is "
            "too short; raise --eval.");
    }
    AddInterference(report, metrics);
    report.AddHeading("Secondary users");
    report.AddTable(TabulateSus(metrics));
}

} // namespace ns3::cognitive
