// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-slicing-results.h"

#include "ns3/cognitive-layout-file.h"
#include "ns3/cognitive-qos-goals.h"
#include "ns3/cognitive-reward-bound.h"
#include "ns3/cognitive-slicing-scenario.h"
#include "ns3/cognitive-solver-scheduler.h"

#include <algorithm>
#include <numeric>

namespace ns3::cognitive
{

namespace
{

/// NaN if all values are 0.
double
ComputeJainIndex(const std::vector<double>& values)
{
    const double sum = std::accumulate(values.begin(), values.end(), 0.0);
    const double squares = std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
    return sum * sum / (static_cast<double>(values.size()) * squares);
}

nlohmann::ordered_json
SummarizeCell(const SlicingMetrics& metrics)
{
    uint64_t requests = 0;
    uint64_t hits = 0;
    uint64_t refused = 0;
    uint64_t overlaySlots = 0;
    uint64_t transmitSlots = 0;
    for (const SlicingMetrics::Pair& pair : metrics.pairs)
    {
        requests += pair.Requests();
        hits += pair.flow.sent;
        refused += pair.refused;
        overlaySlots += pair.overlaySlots;
        transmitSlots += pair.idleSlots + pair.underlaySlots + pair.overlaySlots;
    }
    return {{"reward", metrics.GetReward()},
            {"urllc_qoe", metrics.GetMeanQoe(Role::URLLC)},
            {"embb_qoe", metrics.GetMeanQoe(Role::EMBB)},
            {"iot_served_share", metrics.GetIotServedShare()},
            {"backhaul_share", metrics.GetBackhaulShare()},
            {"overlay_share", Share(overlaySlots, transmitSlots)},
            {"iot_requests", requests},
            {"iot_hits", hits},
            {"hit_ratio", metrics.GetHitRatio()},
            {"iot_refused", refused}};
}

nlohmann::ordered_json
SummarizeDownlink(const SlicingMetrics& metrics)
{
    const Score score = metrics.GetScore();
    auto summary =
        metrics.cell.usesCellReward ? SummarizeCell(metrics) : nlohmann::ordered_json::object();
    summary.update({{"objective", score.objective},
                    {"spectral_efficiency", score.spectralEfficiency},
                    {"qoe", score.qoe},
                    {"max_inr_db", metrics.GetMaxInrDb()}});
    if (const SlicingMetrics::SensingCounts& sensing = metrics.sensing;
        sensing.idle + sensing.busy > 0)
    {
        summary.update(
            {{"pu_over_limit_share", metrics.GetOverLimitShare()},
             {"false_alarm_share", Share(sensing.falseAlarms, sensing.idle)},
             {"false_alarm_formula", Share(sensing.falseAlarmSum, sensing.idle + sensing.busy)},
             {"missed_detection_share", Share(sensing.misses, sensing.busy)},
             {"missed_detection_formula", Share(sensing.missSum, sensing.idle + sensing.busy)}});
    }
    if (metrics.hasPackets)
    {
        const FlowStats packets = metrics.GetPackets();
        summary.update({{"urllc_miss_share", metrics.GetUrllcMissShare()},
                        {"packets_sent", packets.sent},
                        {"packets_delivered", packets.delivered},
                        {"packets_dropped", packets.dropped},
                        {"packets_queued", packets.queued},
                        {"offered_spectral_efficiency", metrics.GetOfferedEfficiency()},
                        {"formula_objective", metrics.GetFormulaScore().objective}});
        summary.update(SummarizeUrllcTail(metrics));
    }
    if (metrics.cell.band.rateModel)
    {
        summary["block_error_rate"] = Share(metrics.lostBlocks, metrics.blocks);
    }
    if (!metrics.uplinks.empty())
    {
        summary["uplink_throughput_bps"] = metrics.GetUplinkThroughputBps();
    }
    if (!metrics.cellScores.empty())
    {
        summary["cell_scores"] = metrics.cellScores;
    }
    std::vector<double> ratios = metrics.GetDeliveryRatios();
    std::erase_if(ratios, [](double ratio) { return std::isnan(ratio); });
    summary.update({{"min_delivery_ratio", ratios.empty() ? NAN : std::ranges::min(ratios)},
                    {"jain_index", ComputeJainIndex(ratios)}});
    const Corrections& corrections = metrics.corrections;
    summary.update({{"pu_rate_loss", metrics.GetPuRateLoss()},
                    {"interference_temperature_k", metrics.GetInterferenceTemperature()},
                    {"never_served", metrics.GetNeverServed()},
                    {"corrections",
                     {{"c1", corrections.channel},
                      {"c2", corrections.totalPower},
                      {"c3", corrections.interference},
                      {"invalid_power", corrections.invalidPower}}}});
    return summary;
}

void
AppendPacketCells(std::vector<std::string>& row, const FlowStats& flow)
{
    for (const uint64_t count :
         {flow.sent, flow.delivered, flow.dropped, flow.queued, flow.satisfied})
    {
        row.push_back(std::format("{}", count));
    }
    for (const double value : {flow.deliveredBits / 8,
                               1e3 * flow.delayS.GetMean(),
                               1e3 * flow.delayS.GetQuantile(0.99),
                               1e3 * flow.delayS.GetMax()})
    {
        row.push_back(FormatDouble(value));
    }
}

/// flows.csv: a row per SU and PU.
Table
TabulateFlows(const SlicingMetrics& metrics)
{
    Table table{{"user", "role", "qoe", "mean_rate_bps", "rate_loss", "max_inr_db"}, {}};
    if (metrics.hasPackets)
    {
        table.header.insert(table.header.end(),
                            {"sent",
                             "delivered",
                             "dropped",
                             "queued",
                             "satisfied",
                             "delivered_bytes",
                             "mean_delay_ms",
                             "p99_delay_ms",
                             "max_delay_ms"});
    }
    for (const SlicingMetrics::Su& su : metrics.GetLinks())
    {
        table.rows.push_back({metrics.GetLinkName(table.rows.size()),
                              ToString(su.profile.role),
                              FormatDouble(metrics.GetQoe(su)),
                              FormatDouble(Share(su.rateSumBps, metrics.slots)),
                              "",
                              ""});
        if (metrics.hasPackets)
        {
            AppendPacketCells(table.rows.back(), su.flow);
        }
    }
    for (size_t m = 0; m < metrics.pus.size(); ++m)
    {
        const SlicingMetrics::Pu& pu = metrics.pus[m];
        table.rows.push_back({std::format("pu{}", m),
                              ToString(Role::PU),
                              "",
                              FormatDouble(Share(pu.rateSumBps, metrics.slots)),
                              FormatDouble(pu.RateLoss()),
                              FormatDouble(LinearToDb(pu.maxInr))});
        if (metrics.hasPackets)
        {
            AppendPacketCells(table.rows.back(), pu.flow);
        }
    }
    return table;
}

/// pairs.csv: a row per IoT pair.
Table
TabulatePairs(const SlicingMetrics& metrics)
{
    auto rows = nlohmann::ordered_json::array();
    for (const SlicingMetrics::Pair& pair : metrics.pairs)
    {
        rows.push_back({{"pair", std::format("iot{}", rows.size())},
                        {"requests", pair.Requests()},
                        {"misses", pair.misses},
                        {"delivered", pair.flow.delivered},
                        {"dropped", pair.flow.dropped},
                        {"queued", pair.flow.queued},
                        {"in_time", pair.flow.satisfied},
                        {"mean_delay_ms", 1e3 * pair.flow.delayS.GetMean()},
                        {"replacements", pair.replacements},
                        {"pu_hits", pair.primaryFlow.sent},
                        {"pu_hits_delivered", pair.primaryFlow.delivered},
                        {"idle_slots", pair.idleSlots},
                        {"underlay_slots", pair.underlaySlots},
                        {"overlay_slots", pair.overlaySlots},
                        {"refused_slots", pair.refused},
                        {"harvested_j", pair.energy.harvestedJ},
                        {"spent_j", pair.energy.spentJ},
                        {"spilled_j", pair.energy.spilledJ},
                        {"battery_j", pair.energy.levelJ}});
    }
    return Table::FromJson(rows);
}

std::string
DescribeDelivery(const SlicingMetrics& metrics, const std::string& scheduler)
{
    constexpr double MIN_DELIVERY_RATIO = 0.1;
    const std::vector<double> ratios = metrics.GetDeliveryRatios();
    std::string starved;
    for (size_t i = 0; i < ratios.size(); ++i)
    {
        if (ratios[i] < MIN_DELIVERY_RATIO)
        {
            const std::string name =
                metrics.GetLinkName(i) +
                (i < metrics.sus.size()
                     ? std::format(" ({})", ToString(metrics.sus[i].profile.role))
                     : "");
            starved +=
                std::format("{}{} {}", starved.empty() ? "" : ", ", name, FormatPercent(ratios[i]));
        }
    }
    return starved.empty() ? std::format("No user's delivery ratio is below {} with {}.",
                                         FormatPercent(MIN_DELIVERY_RATIO, 0),
                                         scheduler)
                           : std::format("Delivery ratio below {} with {}: {}.",
                                         FormatPercent(MIN_DELIVERY_RATIO, 0),
                                         scheduler,
                                         starved);
}

std::string
DescribeSensing(const SlicingMetrics& metrics)
{
    const SlicingMetrics::SensingCounts& sensing = metrics.sensing;
    return std::format("Sensing gave {} false alarms and {} missed detections; the closed forms "
                       "give {} and {}. The worst PU was over its interference limit in {} of the "
                       "slots; the bound on that probability is {:g}%.",
                       FormatPercent(Share(sensing.falseAlarms, sensing.idle), 2),
                       FormatPercent(Share(sensing.misses, sensing.busy), 3),
                       FormatPercent(Share(sensing.falseAlarmSum, sensing.idle + sensing.busy), 2),
                       FormatPercent(Share(sensing.missSum, sensing.idle + sensing.busy), 3),
                       FormatPercent(metrics.GetOverLimitShare(), 3),
                       100 * sensing.violationBound);
}

std::string
DescribeScore(const SlicingMetrics& metrics)
{
    if (metrics.cell.usesCellReward)
    {
        return std::format("There are {} IoT pairs. The reward is the mean of the two QoEs and the "
                           "ratio of IoT requests served over the radio in time, minus {:g} x the "
                           "backhaul bytes per requested byte, measured",
                           metrics.pairs.size(),
                           metrics.cell.backhaulWeight);
    }
    return std::format("The objective is {:g} x spectral efficiency + {:g} x QoE, {}",
                       metrics.cell.alpha,
                       1 - metrics.cell.alpha,
                       metrics.hasPackets ? "measured on packets"
                                          : "computed by the paper's formulas");
}

/// The solver's bound holds only for the paper's ideal links.
void
AddSolverBound(const SlicingSetup& setup, RunResults& results)
{
    const bool isIdeal = !setup.cell.band.rateModel && setup.sensing.seconds == 0 &&
                         setup.knowledge.IsPerfect() && setup.cell.channelsPerSu == 1 &&
                         setup.cellCount == 1;
    for (Evaluation& evaluation : results.evaluations)
    {
        if (const auto solver = DynamicCast<SolverScheduler>(evaluation.scheduler);
            solver && isIdeal)
        {
            evaluation.metrics["formula_upper_bound"] = solver->GetUpperBound();
            if (!GetSlicingMetrics(evaluation).hasPackets)
            {
                results.findings.push_back(std::format(
                    "No scheduler that keeps users on separate channels can exceed {:.4f}.",
                    solver->GetUpperBound()));
            }
        }
    }
}

} // namespace

void
FillEvaluation(DownlinkDetails details, Evaluation& evaluation)
{
    evaluation.metrics = SummarizeDownlink(details.metrics);
    evaluation.details = std::move(details);
}

const SlicingMetrics&
GetSlicingMetrics(const Evaluation& evaluation)
{
    return evaluation.GetDetails<DownlinkDetails>().metrics;
}

Table
TabulateLayout(const Layout& layout)
{
    Table table{{"role", "x", "y"}, {}};
    for (const ProfileColumn& column : PROFILE_COLUMNS)
    {
        table.header.emplace_back(column.name);
    }
    table.header.emplace_back("z");
    bool hasHeights = false;
    const auto addRow =
        [&](const std::string& role, const Vector& position, const UserProfile* profile = nullptr) {
            auto& row = table.rows.emplace_back(
                std::vector{role, FormatDouble(position.x), FormatDouble(position.y)});
            for (const ProfileColumn& column : PROFILE_COLUMNS)
            {
                row.push_back(
                    profile != nullptr ? FormatDouble(profile->*column.field / column.unit) : "");
            }
            row.push_back(FormatDouble(position.z));
            hasHeights = hasHeights || position.z != 0;
        };
    addRow("pbs", layout.pbs);
    addRow("cbs", layout.cbs);
    for (const Vector& cbs : layout.otherCbss)
    {
        addRow("cbs", cbs);
    }
    for (const PlacedPair& pair : layout.pairs)
    {
        addRow("iot-tx", pair.transmitter);
        addRow("iot-rx", pair.receiver);
    }
    for (const auto* users : {&layout.pus, &layout.sus})
    {
        for (const PlacedUser& user : *users)
        {
            addRow(ToString(user.profile.role), user.position, &user.profile);
        }
    }
    if (!hasHeights)
    {
        table.header.pop_back();
        std::ranges::for_each(table.rows, [](auto& row) { row.pop_back(); });
    }
    return table;
}

void
SlicingScenario::Summarize(RunResults& results) const
{
    const auto& [metrics, urllc] = results.evaluations[0].GetDetails<DownlinkDetails>();
    results.description =
        std::format("{} SUs and {} PUs on {} channels, with {:g} W of noise. {} over {} slots.",
                    metrics.sus.size(),
                    metrics.pus.size(),
                    metrics.cell.band.channels,
                    metrics.cell.band.noiseW,
                    DescribeScore(metrics),
                    metrics.slots);
    results.summary = {{"train_slots", results.trainSteps},
                       {"channels", metrics.cell.band.channels}};
    results.notes.insert_range(results.notes.begin(), m_setup.notes);
    if (m_setup.HasTraces())
    {
        results.notes.emplace_back(TRACE_NOTE);
    }
    if (m_setup.sensing.seconds > 0)
    {
        results.findings.push_back(DescribeSensing(metrics));
    }
    if (metrics.hasPackets && !metrics.cell.usesCellReward)
    {
        results.findings.push_back(
            std::format("The offered load limits the spectral efficiency to {:.3f} bit/s/Hz.",
                        metrics.GetOfferedEfficiency()));
    }
    if (!metrics.cellScores.empty())
    {
        results.findings.push_back(
            std::format("The {} cells score {::.3f}. The interference at a PU is their sum.",
                        metrics.cellScores.size(),
                        metrics.cellScores));
    }
    if (!metrics.uplinks.empty())
    {
        results.findings.push_back(std::format("The uplink carries {:.1f} kbit/s with the pattern "
                                               "{}. QoE is the mean over both directions.",
                                               metrics.GetUplinkThroughputBps() / 1e3,
                                               m_setup.uplink.tddPattern));
    }
    AddSolverBound(m_setup, results);
    if (metrics.cell.usesCellReward)
    {
        const double bound = ComputeRewardBound(m_setup, metrics.slots);
        results.summary["upper_bound"] = bound;
        results.findings.push_back(
            std::format("A fluid relaxation bounds the expected reward by {:.3f}.", bound));
    }
    SummarizeGoals(m_setup, results);
    if (const auto count = std::ranges::count_if(urllc, &QueueComparison::IsMm1Misleading);
        count > 0)
    {
        results.findings.push_back(
            std::format("M/M/1 predicts that {} of the URLLC users meet their deadline, but their "
                        "measured miss ratio exceeds the allowed one.",
                        count));
    }
    results.findings.push_back(DescribeDelivery(metrics, results.evaluations[0].name));

    results.tables = {{"flows.csv", TabulateFlows(metrics)},
                      {"layout.csv", TabulateLayout(m_setup.GetLayoutOfAllCells())}};
    if (results.level == Level::PACKET)
    {
        results.tables["queues.csv"] = TabulateComparisonsForCsv(urllc);
    }
    if (!metrics.pairs.empty())
    {
        results.tables["pairs.csv"] = TabulatePairs(metrics);
    }
}

} // namespace ns3::cognitive
