// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-capture.h"
#include "ns3/cognitive-simulation.h"
#include "ns3/cognitive-units.h"

#include <list>

namespace ns3::cognitive
{

/// One whole ns-3 simulation with its output files. It ends in Simulator::Destroy, also after an
/// error.
class PacketRun
{
  public:
    /// @throws Error if nodes exist already, since they would be destroyed.
    explicit PacketRun(PacketFiles files);
    PacketRun(const PacketRun&) = delete;
    PacketRun& operator=(const PacketRun&) = delete;
    ~PacketRun();

    /// Declares the device, IP and capture attributes that a packet-level run reads.
    static void DeclareUsage(AttributeUsage& usage, bool pcap);

    /// Both do nothing unless PacketFiles asks for the file.
    void MonitorFlows(const std::string& name, const NodeContainer& nodes);
    void CapturePackets(const std::string& name, const NetDeviceContainer& devices);

    /// Runs the simulator for `duration` more, then writes the files.
    void Run(Nanos duration);

  private:
    PacketFiles m_files;
    std::list<std::pair<std::string, FlowCapture>> m_flows;
    std::vector<PcapCapture> m_captures;
};

} // namespace ns3::cognitive
