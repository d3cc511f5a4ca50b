// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-flowmon-comparison.h"

#include "ns3/cognitive-error.h"
#include "ns3/cognitive-queue-comparison.h"
#include "ns3/cognitive-units.h"

namespace ns3::cognitive
{

namespace
{

/// A value is withheld if its relative uncertainty exceeds this.
constexpr double BIN_TOLERANCE = 0.05;

/// FlowMonitor writes times with six significant digits.
constexpr double TIME_PRECISION = 1e-5;

/// Bounds on a number of packets.
struct CountBounds
{
    double min = 0;
    double max = 0;

    void operator+=(const CountBounds& other)
    {
        min += other.min;
        max += other.max;
    }
};

/// Sums the counters and spans the times. The histograms stay empty.
MonitoredFlow
SumFlows(const std::vector<MonitoredFlow>& flows)
{
    MonitoredFlow total;
    total.firstTxS = UNLIMITED;
    for (const MonitoredFlow& flow : flows)
    {
        if (flow.isDualStack)
        {
            throw Error("flow {} is both an IPv4 and an IPv6 flow: FlowMonitor numbers each from 1 "
                        "and has merged their statistics. Monitor one IP version per run, or "
                        "select other flows with --flows",
                        flow.id);
        }
        total.firstTxS = std::min(total.firstTxS, flow.firstTxS);
        total.lastTxS = std::max(total.lastTxS, flow.lastTxS);
        total.lastRxS = std::max(total.lastRxS, flow.lastRxS);
        for (const auto counter : {&MonitoredFlow::delaySumS,
                                   &MonitoredFlow::txBytes,
                                   &MonitoredFlow::txPackets,
                                   &MonitoredFlow::rxPackets,
                                   &MonitoredFlow::timesForwarded})
        {
            total.*counter += flow.*counter;
        }
    }
    return total;
}

/// Bounds the number of packets that were sent after `sinceS` and were in flight at the end.
/// FlowMonitor counts a packet that was lost below IP only after MaxPerHopDelay, so the packets
/// that are neither received nor in `lostPackets` are a mix of both kinds.
CountBounds
BoundInFlightPackets(const MonitoredFlow& flow, double sinceS)
{
    const double unresolved = flow.txPackets - flow.rxPackets - flow.lostPackets;
    const double roundingS = TIME_PRECISION * flow.lastTxS;
    // In a FIFO queue, whatever is in flight was sent after the last received packet.
    const double windowS =
        flow.lastTxS - std::max({flow.firstTxS, flow.lastRxS - flow.lastDelayS, sinceS});
    if (unresolved <= 0 || windowS < -roundingS)
    {
        return {};
    }
    const double spanS = flow.lastTxS - flow.firstTxS;
    const double expected =
        spanS > 0 ? flow.txPackets * (windowS + roundingS) / spanS : flow.txPackets;
    // At least the last packet sent; at most a Poisson count's mean plus three deviations.
    return {flow.lastRxS > 0 && windowS > roundingS ? 1.0 : 0.0,
            std::min(unresolved, std::ceil(expected + 3 * std::sqrt(expected)) + 2)};
}

/// Bounds the number of received packets whose delay exceeded `limitS`.
CountBounds
BoundLatePackets(const MonitoredFlow& flow, double limitS)
{
    if (flow.delaysS.GetTotal() != flow.rxPackets)
    {
        // Markov's inequality, from both ends: no delay is negative or longer than the flow.
        const double maxExcessS = flow.lastRxS - flow.firstTxS - limitS;
        return {std::clamp(Share(flow.delaySumS - flow.rxPackets * limitS, maxExcessS),
                           0.0,
                           flow.rxPackets),
                std::min(flow.rxPackets, std::floor(flow.delaySumS / limitS))};
    }
    CountBounds late;
    for (const auto& [bin, count] : flow.delaysS.counts)
    {
        const double offset = static_cast<double>(bin) - limitS / flow.delaysS.width;
        late += {offset > -1e-6 ? count : 0, offset + 1 > 1e-6 ? count : 0};
    }
    return late;
}

} // namespace

MonitoredQueue::MonitoredQueue(const std::vector<MonitoredFlow>& flows, const MonitoredLink& link)
    : name(flows.size() > 1 ? "flows" : "flow")
{
    constexpr size_t MAX_LISTED_IDS = 8;
    for (size_t i = 0; i < std::min(flows.size(), MAX_LISTED_IDS); ++i)
    {
        name += std::format("{}{}", i > 0 ? "+" : " ", flows[i].id);
    }
    if (flows.size() > MAX_LISTED_IDS)
    {
        name += std::format(" and {} more", flows.size() - MAX_LISTED_IDS);
    }
    const MonitoredFlow total = SumFlows(flows);
    txPackets = total.txPackets;
    FitArrivals(flows, total, link);
    DescribeLosses(flows, total);
    if (link.deadlineS)
    {
        EstimateMissRatio(flows, total, *link.deadlineS + link.propagationS);
    }
    if (total.rxPackets == 0)
    {
        return;
    }
    meanDelayS = total.delaySumS / total.rxPackets - link.propagationS;
    if (*meanDelayS <= 0)
    {
        throw Error("--linkDelay of {:g} ms is not below the mean delay of {}, {:g} ms",
                    1e3 * link.propagationS,
                    name,
                    1e3 * total.delaySumS / total.rxPackets);
    }
    if (mm1 && *meanDelayS < 0.9 * mm1->serviceS)
    {
        notes.emplace_back(
            "the mean delay is below the mean transmission time; check --rate and --linkDelay");
    }
    if (total.timesForwarded > 0)
    {
        notes.emplace_back("packets were forwarded, so their delay includes several links");
    }
    if (const auto sizes = MergeHistograms(flows, &MonitoredFlow::sizes, "packet-size", "M/G/1"))
    {
        FitSizes(*sizes, total.txBytes / total.txPackets + link.headerBytes);
    }
    if (const auto delaysS =
            MergeHistograms(flows, &MonitoredFlow::delaysS, "delay", "the delay distribution"))
    {
        EstimateTail(*delaysS, link.propagationS);
    }
}

std::optional<BinnedCounts>
MonitoredQueue::MergeHistograms(const Flows& flows,
                                BinnedCounts MonitoredFlow::* histogram,
                                const char* kind,
                                const char* quantity)
{
    BinnedCounts merged;
    for (const MonitoredFlow& flow : flows)
    {
        const BinnedCounts& bins = flow.*histogram;
        if (bins.GetTotal() != flow.rxPackets)
        {
            notes.push_back(std::format("{} is withheld: flow {} has no {} histogram of its {:.0f} "
                                        "received packets (serialize with enableHistograms)",
                                        quantity,
                                        flow.id,
                                        kind,
                                        flow.rxPackets));
            return std::nullopt;
        }
        if (merged.width > 0 && bins.width > 0 && bins.width != merged.width)
        {
            notes.push_back(std::format(
                "{} is withheld: the {} histograms have different bin widths, {:g} and {:g}",
                quantity,
                kind,
                merged.width,
                bins.width));
            return std::nullopt;
        }
        merged.width = std::max(merged.width, bins.width);
        for (const auto& [bin, count] : bins.counts)
        {
            merged.counts[bin] += count;
        }
    }
    return merged;
}

void
MonitoredQueue::FitArrivals(const Flows& flows,
                            const MonitoredFlow& total,
                            const MonitoredLink& link)
{
    const double spanS = total.lastTxS - total.firstTxS;
    if (total.txPackets < 2 || spanS <= 0)
    {
        notes.emplace_back(
            "the predictions are withheld: too few packets to estimate an arrival rate");
        return;
    }
    mm1 = {(total.txPackets - 1) / spanS,
           8 * (total.txBytes / total.txPackets + link.headerBytes) / link.rateBps};
    if (std::ranges::any_of(flows, [&](const MonitoredFlow& flow) {
            return flow.txPackets > 0.05 * total.txPackets &&
                   flow.lastTxS - flow.firstTxS < 0.8 * spanS;
        }))
    {
        notes.emplace_back(
            "the flows were active over different intervals, so the load is a time average");
    }
}

void
MonitoredQueue::FitSizes(const BinnedCounts& sizes, double meanBytes)
{
    const double total = sizes.GetTotal();
    const double width = sizes.width;
    double sum = 0;
    double sumOfSquares = 0;
    for (const auto& [bin, count] : sizes.counts)
    {
        sum += count * static_cast<double>(bin);
        sumOfSquares += count * std::pow(static_cast<double>(bin), 2);
    }
    const double variance =
        width * width * std::max(0.0, sumOfSquares / total - std::pow(sum / total, 2));
    const double squaredMean = meanBytes * meanBytes;
    // Binning changes the standard deviation by at most half a bin width.
    if (width * std::sqrt(variance) + width * width / 4 > BIN_TOLERANCE * (squaredMean + variance))
    {
        notes.push_back(std::format("M/G/1 is withheld: size bins of {:g} bytes are too coarse "
                                    "(lower FlowMonitor's PacketSizeBinWidth)",
                                    width));
        return;
    }
    serviceScv = variance / squaredMean;
}

void
MonitoredQueue::EstimateTail(const BinnedCounts& delaysS, double propagationS)
{
    const double total = delaysS.GetTotal();
    const double width = delaysS.width;
    double remaining = total;
    double quantileS = 0;
    for (const auto& [bin, count] : delaysS.counts)
    {
        const double startS = width * static_cast<double>(bin) - propagationS;
        delayCcdf.push_back({1e3 * std::max(0.0, startS), remaining / total});
        if (remaining > total / 100)
        {
            quantileS = startS + width * std::min(1.0, (remaining - total / 100) / count);
        }
        remaining -= count;
    }
    if (total < 1000)
    {
        notes.push_back(
            std::format("the 99th percentile is withheld: it needs 1000 received packets, not {:g}",
                        total));
    }
    else if (width > 2 * BIN_TOLERANCE * quantileS)
    {
        notes.push_back(std::format("the 99th percentile is withheld: delay bins of {:g} ms are "
                                    "too coarse (lower FlowMonitor's DelayBinWidth)",
                                    1e3 * width));
    }
    else
    {
        p99S = quantileS;
    }
    if (delayCcdf.size() < 3)
    {
        delayCcdf.clear();
    }
}

void
MonitoredQueue::DescribeLosses(const Flows& flows, const MonitoredFlow& total)
{
    double maxInFlight = 0;
    for (const MonitoredFlow& flow : flows)
    {
        maxInFlight += BoundInFlightPackets(flow, 0).max;
        if (flow.rxPackets == 0)
        {
            notes.push_back(std::format("no packet of flow {} was received", flow.id));
        }
    }
    if (const double missing = total.txPackets - total.rxPackets; missing > maxInFlight)
    {
        notes.push_back(std::format(
            "{:.0f} of {:.0f} packets ({}) were not received, of which at most {:.0f} were still "
            "in "
            "flight. The delays are those of the received packets, and neither formula models loss",
            missing,
            total.txPackets,
            FormatPercent(missing / total.txPackets, 2),
            maxInFlight));
    }
    else if (missing > 0)
    {
        notes.push_back(std::format("{:.0f} of {:.0f} packets were in flight at the end, or lost",
                                    missing,
                                    total.txPackets));
    }
}

void
MonitoredQueue::EstimateMissRatio(const Flows& flows, const MonitoredFlow& total, double limitS)
{
    CountBounds late;
    CountBounds pending; // In flight at the end, with the deadline still ahead.
    double missing = 0;
    double lost = 0;
    for (const MonitoredFlow& flow : flows)
    {
        late += BoundLatePackets(flow, limitS);
        pending += BoundInFlightPackets(flow, std::max(total.lastTxS, total.lastRxS) - limitS);
        const double notReceived = std::max(0.0, flow.txPackets - flow.rxPackets);
        missing += notReceived;
        lost += std::min(notReceived, flow.lostPackets);
    }
    // A pending packet has no outcome yet. Every other packet that was not received is a miss.
    const auto computeRatio = [&](double lateCount, double pendingCount) {
        return Share(lateCount + missing - pendingCount, total.rxPackets + missing - pendingCount);
    };
    minMissRatio = computeRatio(late.min, pending.max);
    maxMissRatio = total.rxPackets > 0 ? computeRatio(late.max, pending.min) : 1;
    const double tolerance = 2 * BIN_TOLERANCE * (late.min + missing - pending.max);
    const std::string prefix = std::format("the miss ratio is between {} and {}",
                                           FormatPercent(minMissRatio, 2),
                                           FormatPercent(maxMissRatio, 2));
    if (late.max - late.min > tolerance)
    {
        notes.push_back(std::format("{}: the file does not resolve whether {:.0f} received packets "
                                    "met the deadline (serialize with enableHistograms, and a "
                                    "DelayBinWidth that divides the deadline plus --linkDelay)",
                                    prefix,
                                    late.max - late.min));
    }
    else if (pending.max - pending.min > tolerance && maxMissRatio > 1 - DEFAULT_ON_TIME_RATIO)
    {
        notes.push_back(std::format(
            "{}: {:.0f} packets were either lost or in flight at the end (stop the sources before "
            "the simulation, then call CheckForLostPackets with a short maxDelay)",
            prefix,
            pending.max - pending.min));
    }
    else if (total.rxPackets + missing > 0)
    {
        // If some unresolved packets are certainly misses, the ambiguous ones count as misses too.
        missRatio = computeRatio((late.min + late.max) / 2,
                                 missing - lost > pending.max ? pending.min : pending.max);
    }
}

} // namespace ns3::cognitive
