// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/flow-monitor-helper.h"
#include "ns3/net-device-container.h"
#include "ns3/pcap-file-wrapper.h"

namespace ns3::cognitive
{

/// Writes the IP packets that the devices send and receive to one PCAP file, with nanosecond
/// timestamps. On a CognitiveNetDevice, these are the times of enqueueing and of the last bit.
class PcapCapture
{
  public:
    /// @param devices CognitiveNetDevices or PointToPointNetDevices.
    PcapCapture(const std::string& path, const NetDeviceContainer& devices);

    /// @throws Error if any write failed.
    void Close();

  private:
    std::string m_path;
    Ptr<PcapFileWrapper> m_file;
};

/// A FlowMonitor whose MaxPerHopDelay is unbounded, so that a queued packet is never counted as
/// lost.
class FlowCapture
{
  public:
    explicit FlowCapture(const NodeContainer& nodes);

    Ptr<FlowMonitor> GetMonitor()
    {
        return m_helper.GetMonitor();
    }

    /// Writes the XML atomically, with histograms and per-probe statistics.
    void WriteXml(const std::string& path);

  private:
    FlowMonitorHelper m_helper;
};

} // namespace ns3::cognitive
