// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-qos-goals.h"

#include "ns3/cognitive-delay-statistics.h"
#include "ns3/cognitive-slicing-results.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>

namespace ns3::cognitive
{

namespace
{

std::string
DescribeUrllcTarget(const UrllcTail& tail, double target)
{
    const double ratio = Share(tail.misses, tail.packets);
    const char* verdict =
        ratio > target ? "not met" : "not shown: the run is too short, so raise --eval";
    return std::format("The URLLC target of {:g} is {}. {} of {} packets missed their deadline, a "
                       "ratio of {:.3g}; its one-sided 95% upper bound is {:.3g}.",
                       target,
                       tail.missUpper <= target ? "met" : verdict,
                       tail.misses,
                       tail.packets,
                       ratio,
                       tail.missUpper);
}

void
SummarizeFairness(double alpha, RunResults& results)
{
    for (Evaluation& evaluation : results.evaluations)
    {
        evaluation.metrics["fair_score"] = ComputeFairScore(GetSlicingMetrics(evaluation), alpha);
    }
    const auto getScore = [](const Evaluation& evaluation) {
        return evaluation.metrics.value("fair_score", 0.0);
    };
    const Evaluation& own = results.evaluations[0];
    std::string finding = std::format("With --fairness={:g}, the alpha-fair score of {} is {:.4f}.",
                                      alpha,
                                      own.name,
                                      getScore(own));
    if (results.evaluations.size() > 1)
    {
        const Evaluation& best =
            *std::ranges::max_element(results.evaluations | std::views::drop(1), {}, getScore);
        const bool isMet = getScore(own) >= getScore(best);
        results.summary["fairness_met"] = isMet;
        finding += std::format(" The goal of reaching the best reference's, {}'s {:.4f}, is {}.",
                               best.name,
                               getScore(best),
                               isMet ? "met" : "not met");
    }
    results.findings.push_back(finding);
}

} // namespace

UrllcTail
ComputeUrllcTail(const SlicingMetrics& metrics)
{
    const FlowStats flow = metrics.GetPackets(Role::URLLC);
    UrllcTail tail{flow.resolved, flow.resolved - flow.satisfied};
    double packetsPerDeadline = 0;
    for (const SlicingMetrics::Su& su : metrics.GetLinks())
    {
        packetsPerDeadline +=
            su.profile.role == Role::URLLC
                ? su.profile.deadlineS *
                      Share(su.flow.sent, static_cast<double>(metrics.slots) * metrics.cell.slotS)
                : 0;
    }
    const double designEffect =
        metrics.urllcMisses.GetDesignEffect(tail.misses, tail.packets, packetsPerDeadline);
    tail.effectivePackets = Share(tail.packets, designEffect);
    DelayStatistics statistics;
    statistics.delaysS = flow.delayS;
    statistics.effectivePackets = Share(flow.delayS.GetCount(), designEffect);
    tail.missUpper = statistics.GetMissRatioUpperBound(tail.misses, tail.packets);
    for (const auto& [probability, quantileS] :
         std::views::zip(UrllcTail::PROBABILITIES, tail.quantilesS))
    {
        const double deliveredRatio = Share(flow.delivered, flow.resolved);
        quantileS = probability > deliveredRatio
                        ? UNLIMITED
                        : flow.delayS.GetQuantile(probability / deliveredRatio);
        quantileS = tail.effectivePackets * (1 - probability) >= 1 ? quantileS : NAN;
    }
    return tail;
}

double
ComputeFairScore(const SlicingMetrics& metrics, double alpha)
{
    constexpr double QOE_OFFSET = 0.05;
    // The cell's reward weights its three parts equally; the objective weights all users equally.
    std::array<double, 3> sums{};
    std::array<uint32_t, 3> counts{};
    const auto addUser = [&](size_t part, double qoe) {
        if (!std::isnan(qoe))
        {
            sums.at(part) +=
                alpha == 1 ? std::log(qoe + QOE_OFFSET) : std::pow(qoe + QOE_OFFSET, 1 - alpha);
            ++counts.at(part);
        }
    };
    const bool isCell = metrics.cell.usesCellReward;
    for (const SlicingMetrics::Su& su : metrics.GetLinks())
    {
        addUser(isCell && su.profile.role == Role::EMBB ? 1 : 0, metrics.GetQoe(su));
    }
    for (const SlicingMetrics::Pair& pair : metrics.pairs)
    {
        const uint64_t requests = pair.misses + pair.flow.resolved;
        addUser(2, requests > 0 ? Share(pair.flow.satisfied, requests) : NAN);
    }
    const auto partCount = std::ssize(counts) - std::ranges::count(counts, 0U);
    const double mean =
        Share(Share(sums[0], counts[0]) + Share(sums[1], counts[1]) + Share(sums[2], counts[2]),
              partCount);
    const double fairMean = alpha == 1 ? std::exp(mean) : std::pow(mean, 1 / (1 - alpha));
    const double qoe = partCount > 0 ? fairMean - QOE_OFFSET : 0;
    const double backhaul = metrics.GetBackhaulShare();
    return isCell ? qoe - (std::isnan(backhaul) ? 0 : metrics.cell.backhaulWeight * backhaul)
                  : metrics.cell.Objective(metrics.GetScore().spectralEfficiency, qoe);
}

nlohmann::ordered_json
SummarizeUrllcTail(const SlicingMetrics& metrics)
{
    const UrllcTail tail = ComputeUrllcTail(metrics);
    auto summary = nlohmann::ordered_json::object();
    if (tail.packets > 0)
    {
        summary["urllc_miss_upper"] = tail.missUpper;
        for (const auto& [probability, quantileS] :
             std::views::zip(UrllcTail::PROBABILITIES, tail.quantilesS))
        {
            summary["urllc_delay_ms"][std::format("{:g}", 100 * probability)] = 1e3 * quantileS;
        }
    }
    return summary;
}

void
SummarizeGoals(const SlicingSetup& setup, RunResults& results)
{
    if (setup.urllcTarget > 0 && GetSlicingMetrics(results.evaluations[0]).hasPackets)
    {
        const UrllcTail tail = ComputeUrllcTail(GetSlicingMetrics(results.evaluations[0]));
        results.summary["urllc_target_met"] = tail.missUpper <= setup.urllcTarget;
        results.findings.push_back(DescribeUrllcTarget(tail, setup.urllcTarget));
    }
    if (setup.fairness > 0)
    {
        SummarizeFairness(setup.fairness, results);
    }
}

Table
TabulateUrllcTails(const RunResults& results)
{
    Table table{{"scheduler", "packets", "misses", "miss ratio", "95% bound"}, {}};
    for (const double probability : UrllcTail::PROBABILITIES)
    {
        table.header.push_back(std::format("{:g}% delay ms", 100 * probability));
    }
    for (const Evaluation& evaluation : results.evaluations)
    {
        const UrllcTail tail = ComputeUrllcTail(GetSlicingMetrics(evaluation));
        auto& row = table.rows.emplace_back(
            std::vector{evaluation.name,
                        std::to_string(tail.packets),
                        std::to_string(tail.misses),
                        std::format("{:.3g}", Share(tail.misses, tail.packets)),
                        std::format("{:.3g}", tail.missUpper)});
        for (const double quantileS : tail.quantilesS)
        {
            row.push_back(quantileS == UNLIMITED ? "lost" : FormatDecimals(1e3 * quantileS, 2));
        }
    }
    return table;
}

} // namespace ns3::cognitive
