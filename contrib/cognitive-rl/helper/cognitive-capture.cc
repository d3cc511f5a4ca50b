// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-capture.h"

#include "ns3/boolean.h"
#include "ns3/cognitive-error.h"
#include "ns3/cognitive-net-device.h"
#include "ns3/cognitive-node-lookup.h"
#include "ns3/cognitive-output-file.h"
#include "ns3/cognitive-protocol-numbers.h"
#include "ns3/object-factory.h"
#include "ns3/point-to-point-net-device.h"
#include "ns3/ppp-header.h"
#include "ns3/simulator.h"

namespace ns3::cognitive
{

namespace
{

void
WriteIpPacket(Ptr<PcapFileWrapper> file, Ptr<const Packet> packet, uint16_t protocol)
{
    if (protocol != ETHERTYPE_OF_ARP)
    {
        file->Write(Simulator::Now(), packet);
    }
}

void
WritePppPayload(Ptr<PcapFileWrapper> file, Ptr<const Packet> frame)
{
    const Ptr<Packet> packet = frame->Copy();
    PppHeader framing;
    packet->RemoveHeader(framing);
    file->Write(Simulator::Now(), packet);
}

} // namespace

PcapCapture::PcapCapture(const std::string& path, const NetDeviceContainer& devices)
    : m_path(path),
      m_file(CreateObjectWithAttributes<PcapFileWrapper>("NanosecMode", BooleanValue(true)))
{
    m_file->Open(path, std::ios::out);
    if (m_file->Fail())
    {
        throw Error("{}: cannot be opened for writing", path);
    }
    // Raw IP, so that a record's length equals the transmitted length.
    m_file->Init(PCAP_LINK_TYPE_RAW_IP);
    for (uint32_t i = 0; i < devices.GetN(); ++i)
    {
        const Ptr<NetDevice> device = devices.Get(i);
        if (DynamicCast<PointToPointNetDevice>(device))
        {
            device->TraceConnectWithoutContext("Sniffer",
                                               MakeBoundCallback(&WritePppPayload, m_file));
        }
        else if (DynamicCast<CognitiveNetDevice>(device))
        {
            device->TraceConnectWithoutContext("Sniffer",
                                               MakeBoundCallback(&WriteIpPacket, m_file));
        }
        else
        {
            throw Error(
                "{}: PcapCapture supports CognitiveNetDevice and PointToPointNetDevice, not {}",
                path,
                device->GetInstanceTypeId().GetName());
        }
    }
}

void
PcapCapture::Close()
{
    m_file->Close();
    if (m_file->Fail())
    {
        throw Error("{}: writing failed; is the disk full?", m_path);
    }
}

FlowCapture::FlowCapture(const NodeContainer& nodes)
{
    m_helper.SetMonitorAttribute("MaxPerHopDelay", TimeValue(Years(100)));
    SingleNodeLookup lookup;
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        lookup.Select(*node);
        m_helper.Install(NodeContainer(*node));
    }
}

void
FlowCapture::WriteXml(const std::string& path)
{
    WriteFileAtomically(path,
                        "<?xml version=\"1.0\" ?>\n" +
                            m_helper.SerializeToXmlString(0, true, true));
}

} // namespace ns3::cognitive
