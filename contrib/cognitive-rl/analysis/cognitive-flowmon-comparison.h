// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-flowmon-file.h"
#include "ns3/cognitive-plot.h"
#include "ns3/cognitive-queue-theory.h"

namespace ns3::cognitive
{

/// Link parameters that a FlowMonitor file does not contain.
struct MonitoredLink
{
    double rateBps = 0;
    double headerBytes = 0; ///< Link-layer overhead per IP packet.
    double propagationS = 0;
    std::optional<double> deadlineS; ///< Excludes the propagation delay.
};

/// M/M/1 and M/G/1 predictions and the measured delays of flows that share one FIFO queue.
/// A value that the file cannot support is empty, and `notes` gives the reason. Delays exclude the
/// propagation delay.
struct MonitoredQueue
{
    std::string name;
    double txPackets = 0;
    std::optional<Mm1> mm1;
    std::optional<double> serviceScv; ///< Squared coefficient of variation of the service time.
    std::optional<double> meanDelayS;
    std::optional<double> p99S;
    std::optional<double> missRatio; ///< Late or lost packets; empty if the bounds are too wide.
    double minMissRatio = 0;
    double maxMissRatio = 1;
    Plot::Rows delayCcdf; ///< (delay in ms, ratio of packets with a longer delay)
    std::vector<std::string> notes;

    /// @throws Error if a flow is dual-stack, or the propagation delay exceeds the mean delay.
    MonitoredQueue(const std::vector<MonitoredFlow>& flows, const MonitoredLink& link);

    /// @return The M/M/1 mean delay in s; empty if withheld or unstable.
    std::optional<double> GetMm1DelayS() const
    {
        return mm1 ? mm1->GetMeanDelayS() : std::nullopt;
    }

    /// @return The M/G/1 mean delay in s; empty if withheld or unstable.
    std::optional<double> GetMg1DelayS() const
    {
        return mm1 && serviceScv ? Mg1MeanDelayS(mm1->arrivalsPerS, mm1->serviceS, *serviceScv)
                                 : std::nullopt;
    }

  private:
    using Flows = std::vector<MonitoredFlow>;

    void FitArrivals(const Flows& flows, const MonitoredFlow& total, const MonitoredLink& link);
    void FitSizes(const BinnedCounts& sizes, double meanBytes);
    void EstimateTail(const BinnedCounts& delaysS, double propagationS);
    void DescribeLosses(const Flows& flows, const MonitoredFlow& total);
    void EstimateMissRatio(const Flows& flows, const MonitoredFlow& total, double limitS);

    /// Empty, with a note that `quantity` is withheld, unless the histograms have one bin width and
    /// cover all received packets.
    std::optional<BinnedCounts> MergeHistograms(const Flows& flows,
                                                BinnedCounts MonitoredFlow::* histogram,
                                                const char* kind,
                                                const char* quantity);
};

} // namespace ns3::cognitive
