// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/cognitive-html-report.h"
#include "ns3/cognitive-swipt-results.h"
#include "ns3/cognitive-swipt-scenario.h"

#include <map>

namespace ns3::cognitive
{

namespace
{

/// The first slots of the first episode, with the busy ones shaded.
Plot
CreateTimeline(const std::vector<SwiptMetrics::SlotRecord>& slots,
               const std::string& label,
               double top)
{
    Plot::Rows busy;
    for (size_t slot = 0; slot < slots.size(); ++slot)
    {
        if (slots[slot].busy)
        {
            busy.push_back({static_cast<double>(slot), top});
        }
    }
    Plot plot("slot", label, 210);
    plot.Set(std::format("xrange [-0.5:{}-0.5]", slots.size()))
        .Set(std::format("yrange [0:{:g}]", top))
        .Set("style fill solid noborder")
        .Set("lmargin 11")
        .Set("rmargin 18")
        .Set(std::format("ytics {:g}", top / 2));
    plot.Add(busy, std::format("boxes lc {}", color::LIGHT_GREY), "PU busy", "1:2:(1)");
    return plot;
}

void
AddTimeline(HtmlReport& report, const SwiptSetup& setup, const SwiptMetrics& metrics)
{
    constexpr size_t MAX_SHOWN = 120;
    std::vector<SwiptMetrics::SlotRecord> slots = metrics.firstEpisode;
    slots.resize(std::min(slots.size(), MAX_SHOWN));
    Plot::Rows battery;
    Plot::Rows rho;
    std::map<std::string, Plot::Rows> powerByMode;
    double maxLevelJ = setup.node.batteryMaxJ / 100;
    for (const SwiptMetrics::SlotRecord& record : slots)
    {
        const auto slot = static_cast<double>(rho.size());
        battery.push_back({slot, record.batteryJ});
        rho.push_back({slot, record.outcome.rho});
        powerByMode[DescribeMode(record)].push_back(
            {slot, record.outcome.spentJ > 0 ? record.outcome.powerW : 0});
        maxLevelJ = std::max(maxLevelJ, record.batteryJ);
    }
    const double decade = std::pow(10, std::floor(std::log10(maxLevelJ)));
    report.AddHeading("One episode");
    report.AddFigure(CreateTimeline(slots, "battery (J)", decade * std::ceil(maxLevelJ / decade))
                         .Add(battery,
                              std::format("linespoints pt 7 ps 0.5 lw 2 lc {}", color::BLUE),
                              "at the start"),
                     "");
    report.AddFigure(
        CreateTimeline(slots, "rho", 1)
            .Add(rho, std::format("boxes lc {}", color::GREEN), "harvesting", "1:2:(0.6)"),
        "");
    Plot power = CreateTimeline(slots, "power (W)", setup.node.powerW.maxValue);
    for (const auto& [mode, shade] :
         {std::pair("idle", color::BLUE), {"overlay", color::ORANGE}, {"underlay", color::BLACK}})
    {
        power.Add(powerByMode[mode], std::format("boxes lc {}", shade), mode, "1:2:(0.6)");
    }
    power.Add(powerByMode["refused"],
              std::format("points pt 2 ps 1.2 lw 2 lc {}", color::RED),
              "refused");
    report.AddFigure(power,
                     "The first episode of the evaluation. An overlay slot falls back on underlay "
                     "for the share of the PU's requests that miss.");
}

Plot
PlotCache(const SwiptSetup& setup, const SwiptMetrics& metrics)
{
    constexpr uint32_t MAX_SHOWN = 100;

    const IotParameters& node = setup.node;
    Plot plot("file, most popular first", "fraction of slots in the cache", 300);
    plot.Set(std::format("xrange [0.3:{:g}]",
                         std::min(std::max(node.ownFiles, node.primaryFiles), MAX_SHOWN) + 0.7))
        .Set("yrange [0:1]")
        .Set("style fill solid noborder");
    const std::vector<FileId> ranks = setup.RankFiles({});
    const auto getCachedRatios = [&](FileId first, uint32_t files, double shift) {
        Plot::Rows rows;
        for (uint32_t rank = 0; rank < std::min(files, MAX_SHOWN); ++rank)
        {
            rows.push_back({rank + 1 + shift,
                            Share(metrics.slotsCached[ranks[first + rank]], metrics.slotsSampled)});
        }
        return rows;
    };
    plot.Add(getCachedRatios(0, node.ownFiles, -0.2),
             std::format("boxes lc {}", color::BLUE),
             "own library",
             "1:2:(0.4)");
    plot.Add(getCachedRatios(node.ownFiles, node.primaryFiles, 0.2),
             std::format("boxes lc {}", color::ORANGE),
             "PU's library",
             "1:2:(0.4)");
    return plot;
}

void
AddLatency(HtmlReport& report, double formulaMs, const SwiptPackets& packets)
{
    Table table{{"requests", "made", "delivered", "mean latency ms", "99% latency ms"}, {}};
    for (const auto& [name, flow] : {std::pair("own hits, over the radio", &packets.hits),
                                     {"own misses, over the backhaul", &packets.misses},
                                     {"PU's hits, in overlay", &packets.primaryHits},
                                     {"PU's others, from its transmitter", &packets.primaryMisses}})
    {
        table.rows.push_back({name,
                              std::format("{}", flow->requested),
                              std::format("{}", flow->delivered),
                              FormatDecimals(1e3 * flow->latencyS.GetMean(), 1),
                              FormatDecimals(1e3 * flow->latencyS.GetQuantile(0.99), 1)});
    }
    report.AddHeading("Packets");
    report.AddTable(table);
    report.AddParagraph(
        std::format("The paper's formula u/R gives {} ms for one file at the link's mean rate. It "
                    "omits the queueing delay, and the slots spent harvesting.",
                    FormatDecimals(formulaMs, 1)));
}

} // namespace

void
SwiptScenario::AddReportSections(const RunResults& results, HtmlReport& report) const
{
    const auto& metrics = results.evaluations[0].GetDetails<SwiptMetrics>();
    if (results.training)
    {
        report.AddHeading("Learning");
        report.AddParagraph(
            std::format("{} episodes in {:.1f} s, exploration included, smoothed by the paper's "
                        "equation (22). The solver maximizes the reward, not each of its parts.",
                        results.trainSteps,
                        results.trainSeconds));
        for (size_t i = 0; i < SWIPT_MEASURES.size(); ++i)
        {
            const SwiptMeasure& measure = SWIPT_MEASURES.at(i);
            const auto getLevel = [&](const Evaluation& reference) -> double {
                return reference.metrics.at(measure.key);
            };
            report.AddFigure(results.PlotCurve(i, "episode", measure.label, getLevel, 250), "");
        }
    }
    AddTimeline(report, m_setup, metrics);
    report.AddHeading("The cache");
    report.AddFigure(
        PlotCache(m_setup, metrics),
        std::format("Over the first {} slots. {} files entered the cache per slot.",
                    metrics.slotsSampled,
                    FormatDecimals(Share(metrics.totals.replacements, metrics.totals.slots), 1)));
    if (metrics.packets)
    {
        AddLatency(report, results.summary.at("formula_latency_ms"), *metrics.packets);
    }
}

} // namespace ns3::cognitive
