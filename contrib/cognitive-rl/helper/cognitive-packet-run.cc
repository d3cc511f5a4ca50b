// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-packet-run.h"

#include "ns3/cognitive-attribute-usage.h"
#include "ns3/cognitive-error.h"
#include "ns3/node-list.h"
#include "ns3/simulator.h"

namespace ns3::cognitive
{

PacketRun::PacketRun(PacketFiles files)
    : m_files(std::move(files))
{
    if (NodeList::GetNNodes() > 0)
    {
        throw Error(
            "a whole packet-level run ends in Simulator::Destroy: start it before creating nodes");
    }
}

PacketRun::~PacketRun()
{
    Simulator::Destroy();
}

void
PacketRun::MonitorFlows(const std::string& name, const NodeContainer& nodes)
{
    if (!m_files.directory.empty())
    {
        m_flows.emplace_back(m_files.directory + "/" + name, nodes);
    }
}

void
PacketRun::CapturePackets(const std::string& name, const NetDeviceContainer& devices)
{
    if (!m_files.directory.empty() && m_files.pcap)
    {
        m_captures.emplace_back(m_files.directory + "/" + name, devices);
    }
}

void
PacketRun::DeclareUsage(AttributeUsage& usage, bool pcap)
{
    const auto add = [&](const char* name) -> AttributeUsage& {
        return usage.Add(TypeId::LookupByName(name));
    };
    add("ns3::cognitive::CognitiveNetDevice");
    add("ns3::Ipv4L3Protocol");
    add("ns3::UdpSocket");
    add("ns3::SpectrumChannel");
    add("ns3::FlowMonitor")
        .OverrideIf(true, {"MaxPerHopDelay"}, "a queued packet never counts as lost");
    add("ns3::PcapFileWrapper")
        .IgnoreIf(!pcap, {}, "there is no --pcap")
        .OverrideIf(true, {"NanosecMode"}, "captures always have nanosecond times");
    usage.AddGlobals({"ChecksumEnabled", "SchedulerType", "SimulatorImplementationType"});
}

void
PacketRun::Run(Nanos duration)
{
    // One more nanosecond lets a last bit at the very end reach its socket.
    Simulator::Stop(NanoSeconds(duration + 1));
    Simulator::Run();
    for (auto& [path, flows] : m_flows)
    {
        flows.WriteXml(path);
    }
    for (PcapCapture& capture : m_captures)
    {
        capture.Close();
    }
}

} // namespace ns3::cognitive
