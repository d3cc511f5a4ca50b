// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-access-results.h"

#include "cognitive-access-state.h"

#include "ns3/cognitive-access-scenario.h"
#include "ns3/cognitive-evaluation-transfer.h"
#include "ns3/cognitive-text.h"

#include <algorithm>

namespace ns3::cognitive
{

namespace
{

class AccessTrainingLog : public TrainingLog
{
  public:
    explicit AccessTrainingLog(uint64_t slotCount)
        : TrainingLog({"slot", "reward", "loss", "exploration"}, 1, slotCount)
    {
    }

    Row Record(uint64_t step,
               const Episode& /*episode*/,
               const Observation& /*observation*/,
               const Outcome& outcome,
               const TrainingStep& training) override
    {
        curves[0].Add(step, outcome.reward);
        return {std::to_string(step),
                FormatSignificant(outcome.reward),
                FormatSignificant(training.loss),
                FormatSignificant(training.exploration)};
    }
};

Table
TabulateAccessPairs(const AccessMetrics& metrics)
{
    auto rows = nlohmann::ordered_json::array();
    for (size_t pair = 0; pair < metrics.pairs.size(); ++pair)
    {
        const AccessMetrics::PairCounts& counts = metrics.pairs[pair];
        rows.push_back({{"pair", pair},
                        {"active_slots", counts.activeSlots},
                        {"successes", counts.successes},
                        {"collisions", counts.collisions},
                        {"pu_collisions", counts.primaryCollisions},
                        {"success_rate", Share(counts.successes, counts.activeSlots)}});
        if (!metrics.packets.empty())
        {
            const AccessNetDevice::Stats& packets = metrics.packets[pair];
            rows.back().update({{"sent", packets.sent},
                                {"delivered", packets.delivered},
                                {"dropped", packets.dropped},
                                {"retransmissions", packets.retransmissions},
                                {"channel_switches", packets.channelSwitches},
                                {"mean_delay_ms", 1e3 * packets.delayS.GetMean()}});
        }
    }
    return Table::FromJson(rows);
}

Table
TabulateAccessChannels(const AccessSetup& setup, const AccessMetrics& metrics)
{
    auto rows = nlohmann::ordered_json::array();
    for (size_t channel = 0; channel < setup.channelCount; ++channel)
    {
        const ChannelChain& chain = setup.chains[channel % setup.chains.size()];
        uint64_t selections = 0;
        for (size_t pair = 0; pair < setup.pairCount; ++pair)
        {
            selections += metrics.selections[pair * setup.channelCount + channel];
        }
        rows.push_back({{"channel", channel},
                        {"stay_idle", chain.stayIdle},
                        {"become_idle", chain.becomeIdle},
                        {"idle_ratio", 1 - Share(metrics.busySlots[channel], metrics.slotCount)},
                        {"selections", selections}});
    }
    return Table::FromJson(rows);
}

/// Compares one pair with the exact optimum, or else with the best fixed channel.
void
SummarizeSinglePair(const AccessSetup& setup, RunResults& results)
{
    const Evaluation& evaluation = results.evaluations[0];
    const auto& metrics = evaluation.GetDetails<AccessMetrics>();
    const double successRate = evaluation.metrics.at("success_rate");
    const auto best = std::ranges::min_element(metrics.busySlots);
    const double bestIdleRatio = 1 - Share(*best, metrics.slotCount);
    results.summary["best_fixed_channel"] = best - metrics.busySlots.begin();
    results.summary["best_fixed_success_rate"] = bestIdleRatio;
    const bool isIdentical =
        DynamicCast<ChainActivity>(setup.activity) &&
        std::ranges::count(setup.chains, setup.chains[0]) == std::ssize(setup.chains);
    if (const auto optimum = isIdentical && setup.sensor.seconds == 0
                                 ? ComputeOptimalSuccessRate(setup.chains[0], setup.channelCount)
                                 : std::nullopt)
    {
        results.summary["optimum"] = *optimum;
        results.findings.push_back(std::format(
            "The exact long-run optimum is {:.4f}; {} reached {} of it in this realization.",
            *optimum,
            evaluation.name,
            FormatPercent(Share(successRate, *optimum))));
    }
    else
    {
        results.findings.push_back(
            std::format("No exact optimum is available for these channels. In hindsight the best "
                        "fixed channel is {}, which was idle in {} of the slots.",
                        best - metrics.busySlots.begin(),
                        FormatPercent(bestIdleRatio, 2)));
    }
}

Plot
PlotChannelSelections(const AccessMetrics& metrics)
{
    const size_t channelCount = metrics.busySlots.size();
    Plot::Rows cells;
    for (size_t index = 0; index < metrics.selections.size(); ++index)
    {
        const size_t pair = index / channelCount;
        cells.push_back({static_cast<double>(index % channelCount),
                         static_cast<double>(pair),
                         Share(metrics.selections[index], metrics.pairs[pair].activeSlots)});
    }
    Plot plot("channel", "pair", 320);
    return plot.Set(std::format("xrange [-0.5:{}.5]", channelCount - 1))
        .Set(std::format("yrange [-0.5:{}.5]", metrics.pairs.size() - 1))
        .Set(std::format("xtics {}", 1 + channelCount / 20))
        .Set(std::format("ytics {}", 1 + metrics.pairs.size() / 10))
        .Set("cbrange [0:0.01<*]")
        .Set(std::format("palette defined (0 'white', 1 {})", color::BLUE))
        .Add(cells, "boxxyerror fs solid noborder lc palette", "", "1:2:(0.5):(0.5):3");
}

/// The report shows a reference's success rate over time.
const EvaluationTransfer ACCESS_TRANSFER(
    {AccessScenario::GetTypeId()},
    [](const Scenario& /*scenario*/, Evaluation& evaluation, ProcessArchive& archive) {
        AccessMetrics& metrics = archive.IsRestoring()
                                     ? evaluation.details.emplace<AccessMetrics>()
                                     : std::any_cast<AccessMetrics&>(evaluation.details);
        std::vector<double> sums = metrics.successCurve.GetSums();
        archive(sums);
        metrics.successCurve.SetSums(sums);
    });

} // namespace

std::unique_ptr<TrainingLog>
CreateAccessTrainingLog(uint64_t slotCount)
{
    return std::make_unique<AccessTrainingLog>(slotCount);
}

void
SummarizeAccess(const AccessSetup& setup, RunResults& results)
{
    const Evaluation& evaluation = results.evaluations[0];
    const auto& metrics = evaluation.GetDetails<AccessMetrics>();
    results.description =
        std::format("Pairs: {}. Channels: {}. The evaluation ran for {} slots at the {} level.",
                    setup.pairCount,
                    setup.channelCount,
                    metrics.slotCount,
                    results.level == Level::SLOT ? "slot" : "packet");
    results.notes.append_range(setup.notes);
    results.tables["pairs.csv"] = TabulateAccessPairs(metrics);
    results.tables["channels.csv"] = TabulateAccessChannels(setup, metrics);
    if (setup.pairCount == 1)
    {
        SummarizeSinglePair(setup, results);
    }
    else if (results.Find("partition") != nullptr || results.Find("centralized") != nullptr)
    {
        results.notes.emplace_back("partition and centralized need coordination between the pairs; "
                                   "under the other schedulers each pair decides alone.");
    }
    if (setup.sensor.seconds > 0)
    {
        const double falseAlarm =
            ChannelSensor(setup.sensor, setup.channelHz).GetFalseAlarmProbability();
        const double efficiency = metrics.dataFraction * (1 - falseAlarm);
        results.summary["false_alarm_probability"] = falseAlarm;
        results.summary["sensing_efficiency"] = efficiency;
        results.findings.push_back(
            std::format("Sensing takes {} of a slot and has a false-alarm probability of {:.4f}, "
                        "which leaves {} of an idle slot for data.",
                        FormatPercent(1 - metrics.dataFraction, 2),
                        falseAlarm,
                        FormatPercent(efficiency, 2)));
    }
    if (!metrics.packets.empty())
    {
        results.findings.push_back(std::format(
            "{} delivered {:.3f} Mbit/s in total: {} of the packets, with a mean delay of {} ms.",
            evaluation.name,
            evaluation.metrics.at("throughput_bps").get<double>() / 1e6,
            FormatPercent(evaluation.metrics.at("delivery_ratio")),
            FormatDecimals(evaluation.metrics.at("mean_delay_ms"), 2)));
    }
}

void
AddAccessReportSections(const RunResults& results, HtmlReport& report)
{
    report.AddFigure(results.PlotScores(), "Successes per pair and slot.");
    Plot timeline("slot", "success rate");
    timeline.Set("yrange [0:1]");
    for (size_t index = 0; index < results.evaluations.size(); ++index)
    {
        const Evaluation& evaluation = results.evaluations[index];
        timeline.Add(evaluation.GetDetails<AccessMetrics>().successCurve.GetPoints(),
                     "lines " + Plot::GetSeriesStyle(index),
                     evaluation.name);
    }
    report.AddFigure(timeline, "The success rate of the active pairs during the evaluation.");

    report.AddHeading("Channel use");
    constexpr size_t MAX_PLOT_CELLS = 10'000;
    if (const auto& metrics = results.evaluations[0].GetDetails<AccessMetrics>();
        metrics.selections.size() <= MAX_PLOT_CELLS)
    {
        report.AddFigure(
            PlotChannelSelections(metrics),
            std::format(
                "The fraction of its slots in which each pair selected each channel under {}.",
                results.evaluations[0].name));
    }
    report.AddCollapsibleTable("Pairs", results.tables.at("pairs.csv"));
    report.AddCollapsibleTable("Channels", results.tables.at("channels.csv"));
    if (results.training)
    {
        report.AddHeading("Learning");
        report.AddFigure(results.PlotCurve(0,
                                           "slot",
                                           "success rate",
                                           [&](const Evaluation& reference) {
                                               return results.GetScore(reference);
                                           }),
                         "Exploration included. Each training episode starts without history.");
    }
}

} // namespace ns3::cognitive
