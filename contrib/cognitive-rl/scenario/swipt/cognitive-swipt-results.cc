// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-swipt-results.h"

#include "ns3/cognitive-attribute-text.h"
#include "ns3/cognitive-cache-references.h"
#include "ns3/cognitive-evaluation-transfer.h"
#include "ns3/cognitive-swipt-scenario.h"
#include "ns3/cognitive-swipt-schedulers.h"

namespace ns3::cognitive
{

namespace
{

/// In bit/s/Hz. R counts every request served, so it is lambda times what the link carries.
double
GetPhysicalRate(const SwiptSetup& setup, const SwiptTotals& totals)
{
    return Share(totals.rate / setup.node.requests, totals.slots) / setup.cell.slotS;
}

double
GetDeliveredRatio(const ContentClient::Stats& hits, const ContentClient::Stats& misses)
{
    return Share(hits.delivered, hits.requested + misses.requested);
}

Table
TabulateFirstEpisode(const SwiptMetrics& metrics)
{
    auto rows = nlohmann::ordered_json::array();
    for (const SwiptMetrics::SlotRecord& record : metrics.firstEpisode)
    {
        const IotOutcome& iot = record.outcome;
        rows.push_back({{"slot", rows.size()},
                        {"busy", record.busy ? 1 : 0},
                        {"mode", DescribeMode(record)},
                        {"cooperate", iot.cooperate ? 1 : 0},
                        {"battery_j", FormatDouble(record.batteryJ)},
                        {"rho", FormatDouble(iot.rho)},
                        {"power_w", FormatDouble(iot.powerW)},
                        {"own_hit_share", FormatDouble(iot.ownHitRatio)},
                        {"primary_hit_share", FormatDouble(iot.primaryHitRatio)},
                        {"rate", FormatDouble(iot.rate)},
                        {"spent_j", FormatDouble(iot.spentJ)},
                        {"harvested_j", FormatDouble(iot.harvestedJ)},
                        {"reward", FormatDouble(iot.reward)}});
    }
    return Table::FromJson(rows);
}

Table
TabulateCache(const SwiptSetup& setup, const SwiptMetrics& metrics)
{
    Table table{{"file", "library", "share_of_slots_cached"}, {}};
    const auto& trace = setup.traces.requests;
    for (FileId file = 0; file < metrics.slotsCached.size(); ++file)
    {
        table.rows.push_back(
            {trace ? trace->names[file] : std::format("{}", file),
             file < setup.node.ownFiles ? "own" : "primary",
             FormatDouble(Share(metrics.slotsCached[file], metrics.slotsSampled))});
    }
    return table;
}

Table
TabulateContentFlows(const SwiptPackets& packets)
{
    Table table{{"flow", "requested", "delivered", "mean_latency_ms", "p99_latency_ms"}, {}};
    for (const auto& [name, flow] : {std::pair("hits", &packets.hits),
                                     {"misses", &packets.misses},
                                     {"primary_hits", &packets.primaryHits},
                                     {"primary_misses", &packets.primaryMisses}})
    {
        table.rows.push_back({name,
                              std::format("{}", flow->requested),
                              std::format("{}", flow->delivered),
                              FormatFloat(1e3 * flow->latencyS.GetMean()),
                              FormatFloat(1e3 * flow->latencyS.GetQuantile(0.99))});
    }
    return table;
}

/// Replays the evaluation's first pass over the request trace through the reference caches.
CacheReferences
ComputeSwiptCacheReferences(const SwiptSetup& setup, uint64_t requestCount)
{
    const TracePart& part = setup.traces.requests->split.evaluation;
    RequestLog log;
    log.requests.assign_range(setup.GetEarlierRequests({}));
    log.EndBatch();
    for (const auto slotRequests :
         std::span(setup.traces.requests->requests)
                 .subspan(part.first, std::min(part.count, requestCount)) |
             std::views::chunk(setup.node.requests))
    {
        log.requests.append_range(slotRequests);
        log.EndBatch();
    }
    CacheReferences references;
    references.AddLog({.fileCount = setup.node.Files(),
                       .capacity = setup.node.cacheSize,
                       .replacementsPerBatch = setup.replacementsPerSlot},
                      log);
    return references;
}

/// Copies the solver's value to the details, which outlive a child process's scheduler.
SwiptMetrics&
RecordSolverValue(Evaluation& evaluation)
{
    auto& metrics = std::any_cast<SwiptMetrics&>(evaluation.details);
    if (const auto solver = DynamicCast<SwiptSolverScheduler>(evaluation.scheduler))
    {
        metrics.solverValue = solver->IsOptimal() ? solver->GetValue() : NAN;
    }
    return metrics;
}

const EvaluationTransfer SWIPT_TRANSFER(
    {SwiptScenario::GetTypeId()},
    [](const Scenario& /*scenario*/, Evaluation& evaluation, ProcessArchive& archive) {
        SwiptMetrics& metrics = archive.IsRestoring() ? evaluation.details.emplace<SwiptMetrics>()
                                                      : RecordSolverValue(evaluation);
        archive(metrics.totals, metrics.solverValue);
    });

/// @return The optimum's expected reward; NaN if the solver did not run, or is not optimal here.
double
FindOptimum(const SwiptSetup& setup, RunResults& results)
{
    for (Evaluation& evaluation : results.evaluations)
    {
        const std::optional<double> value = RecordSolverValue(evaluation).solverValue;
        if (value && !std::isnan(*value))
        {
            return *value;
        }
        if (value && !setup.HasTraces())
        {
            results.notes.emplace_back("The solver's model omits part of these settings, so it is "
                                       "a reference here, not the optimum.");
        }
    }
    if (results.evaluations.size() > 1 && !SwiptValues::CanSolve(setup))
    {
        results.notes.emplace_back(
            "The episode is too long for the solver, so the optimum is not shown.");
    }
    return NAN;
}

} // namespace

void
FillEvaluation(const SwiptSetup& setup, SwiptMetrics metrics, Evaluation& evaluation)
{
    const SwiptTotals& totals = metrics.totals;
    nlohmann::ordered_json& summary = evaluation.metrics;
    for (const SwiptMeasure& measure : SWIPT_MEASURES)
    {
        summary[measure.key] = (totals.*measure.get)();
    }
    summary.update({{"refused", totals.Refused()},
                    {"requests", totals.requests},
                    {"hits", totals.hits},
                    {"hit_ratio", Share(totals.hits, totals.requests)},
                    {"reward_ci", metrics.GetRewardMargin()},
                    {"physical_rate", GetPhysicalRate(setup, totals)},
                    {"replacements_per_slot", Share(totals.replacements, totals.slots)},
                    {"max_interference_w", metrics.maxInterferenceW}});
    if (const auto& packets = metrics.packets)
    {
        summary.update(
            {{"delivered_rate",
              Share(packets->hits.deliveredBits / setup.cell.band.channelHz / setup.cell.slotS,
                    totals.slots)},
             {"chr_delivered", GetDeliveredRatio(packets->hits, packets->misses)},
             {"pcr_delivered", GetDeliveredRatio(packets->primaryHits, packets->primaryMisses)},
             {"hit_latency_ms", 1e3 * packets->hits.latencyS.GetMean()},
             {"miss_latency_ms", 1e3 * packets->misses.latencyS.GetMean()},
             {"packets_sent", packets->radio.sent},
             {"packets_delivered", packets->radio.delivered},
             {"packets_dropped", packets->radio.dropped},
             {"packets_queued", packets->radio.queued}});
    }
    evaluation.details = std::move(metrics);
}

std::string
DescribeMode(const SwiptMetrics::SlotRecord& record)
{
    if (record.outcome.refused)
    {
        return "refused";
    }
    if (record.outcome.spentJ == 0)
    {
        return "harvest";
    }
    if (!record.busy)
    {
        return "idle";
    }
    return record.outcome.primaryHitRatio > 0 ? "overlay" : "underlay";
}

void
SwiptScenario::Summarize(RunResults& results) const
{
    const auto& metrics = results.evaluations[0].GetDetails<SwiptMetrics>();
    const SwiptTotals& totals = metrics.totals;
    results.description =
        std::format("Episodes of {} slots, {} of them busy, with a cache of {} files.",
                    m_setup.node.episodeSlots,
                    FormatSignificant(Share(totals.busySlots, totals.episodes)),
                    m_setup.node.cacheSize);
    results.notes.insert_range(results.notes.begin(), m_setup.notes);
    if (m_setup.HasTraces())
    {
        results.notes.emplace_back(TRACE_NOTE);
    }
    // The paper's u / R: the time for one file at the link's mean physical rate.
    const double rateBps = GetPhysicalRate(m_setup, totals) * m_setup.cell.band.channelHz;
    const double contentBytes = DefaultToJson("ns3::cognitive::ContentServer::ContentBytes");
    const double formulaMs = rateBps > 0 ? 1e3 * (8 * contentBytes / rateBps) : NAN;
    const double optimum = FindOptimum(m_setup, results);
    results.summary = {{"formula_latency_ms", formulaMs}, {"optimum", optimum}};

    std::vector<std::string>& findings = results.findings;
    findings.push_back(std::format(
        "Means over {} episodes; the reward's 95% interval is +/- {}.{}",
        totals.episodes,
        FormatDecimals(metrics.GetRewardMargin(), 1),
        std::isnan(optimum)
            ? ""
            : std::format(" The optimum on the action grid has an expected reward of {:.1f}.",
                          optimum)));
    if (m_setup.traces.requests)
    {
        std::string hits;
        for (const Evaluation& evaluation : results.evaluations)
        {
            hits += std::format("{}{} {}",
                                hits.empty() ? "" : ", ",
                                evaluation.name,
                                evaluation.GetDetails<SwiptMetrics>().totals.hits);
        }
        findings.push_back(std::format("Hits among {} requests: {}.", totals.requests, hits));
        const CacheReferences references = ComputeSwiptCacheReferences(m_setup, totals.requests);
        findings.push_back(references.Describe(Share(totals.hits, totals.requests)));
        for (const auto& [key, hitRatio] : references.GetHitRatios())
        {
            results.summary[key] = hitRatio;
        }
    }
    findings.push_back(std::format(
        "The sum rate counts every request served. The link's physical rate is {:.3f} bit/s/Hz.",
        GetPhysicalRate(m_setup, totals)));
    results.tables = {{"episode.csv", TabulateFirstEpisode(metrics)},
                      {"cache.csv", TabulateCache(m_setup, metrics)}};
    if (const auto& packets = metrics.packets)
    {
        results.tables["flows.csv"] = TabulateContentFlows(*packets);
        findings.push_back(std::format("Mean latency: {} ms for hits and {} ms for misses, against "
                                       "{} ms by the paper's formula u/R.",
                                       FormatDecimals(1e3 * packets->hits.latencyS.GetMean(), 0),
                                       FormatDecimals(1e3 * packets->misses.latencyS.GetMean(), 0),
                                       FormatDecimals(formulaMs, 0)));
        findings.push_back(std::format(
            "Delivered from the cache: {} of the IoT requests and {} of the PU's.",
            FormatPercent(GetDeliveredRatio(packets->hits, packets->misses)),
            FormatPercent(GetDeliveredRatio(packets->primaryHits, packets->primaryMisses))));
    }
}

} // namespace ns3::cognitive
