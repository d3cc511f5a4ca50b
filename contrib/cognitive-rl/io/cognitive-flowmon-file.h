// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace ns3::cognitive
{

/// A FlowMonitor histogram.
struct BinnedCounts
{
    double width = 0;                  ///< Bin width, in the unit of the measured quantity.
    std::map<uint64_t, double> counts; ///< By bin index; bin i starts at i * width.

    /// @return The number of samples in all bins.
    double GetTotal() const;
};

/// One flow of a FlowMonitor XML file. Sizes include the IP header but no link header.
struct MonitoredFlow
{
    uint32_t id = 0;
    std::string source; ///< Source IP address; empty if the file has no classifier entry.
    /// Both classifiers assigned this id, so FlowMonitor merged an IPv4 and an IPv6 flow.
    bool isDualStack = false;
    double firstTxS = 0;
    double lastTxS = 0;
    double lastRxS = 0;    ///< 0 if no packet was received, or the file omits it.
    double lastDelayS = 0; ///< Delay of the last received packet.
    double delaySumS = 0;
    double txBytes = 0;
    double txPackets = 0;
    double rxPackets = 0;
    double lostPackets = 0; ///< Reported drops, and packets unseen for MaxPerHopDelay.
    double timesForwarded = 0;
    BinnedCounts delaysS{};
    BinnedCounts sizes{}; ///< Of the received packets, in bytes.
};

/// @return The flows in file order; at least one.
/// @throws Error naming the file and the flow, if either is malformed.
std::vector<MonitoredFlow> ReadFlowMonitorXml(const std::string& path);

} // namespace ns3::cognitive
