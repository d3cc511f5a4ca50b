// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-net-device.h"

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-log.h"
#include "ns3/cognitive-protocol-numbers.h"
#include "ns3/double.h"
#include "ns3/pointer.h"
#include "ns3/simulator.h"

namespace ns3::cognitive
{

COGNITIVE_LOG_DEFINE(NetDevice);
NS_OBJECT_ENSURE_REGISTERED(TxQueueTraces);
NS_OBJECT_ENSURE_REGISTERED(CognitiveNetDevice);

TypeId
TxQueueTraces::GetTypeId()
{
    static TypeId tid = MakeTypeId<TxQueueTraces, Object>("TxQueueTraces")
                            .AddTraceSource("Drop",
                                            "A packet was dropped because of a full queue, an "
                                            "expired deadline or an unknown destination",
                                            MakeTraceSourceAccessor(&TxQueueTraces::drop),
                                            "ns3::Packet::TracedCallback");
    return tid;
}

TypeId
CognitiveNetDevice::GetTypeId()
{
    static TypeId tid =
        MakeTypeId<CognitiveNetDevice, NetDevice>("CognitiveNetDevice")
            .AddAttribute(
                "Mtu",
                "Maximum transmission unit in bytes; the default prevents IP fragmentation",
                UintegerValue(65535),
                MakeUintegerAccessor(&CognitiveNetDevice::m_mtu),
                MakeUintegerChecker<uint16_t>(68))
            .AddAttribute(
                "IdealLinkRate",
                "Data rate of an ideal link, at most the band's peak rate. One carries a station's "
                "ARP and broadcast frames, and one all unscheduled frames of its terminals",
                DataRateValue(DataRate("10Mbps")),
                MakeDataRateAccessor(&CognitiveNetDevice::m_idealRate),
                MakeDataRateChecker())
            .AddAttribute("IdealLinkEfficiency",
                          "The band's peak rate in bit/s/Hz; by default that of LTE's highest CQI",
                          DoubleValue(3.888),
                          MakeDoubleAccessor(&CognitiveNetDevice::m_idealEfficiency),
                          MakeDoubleChecker<double>(1e-6, 1e12))
            .AddAttribute("IdealLinkPackets",
                          "Queue capacity of the ideal link in packets",
                          UintegerValue(1000),
                          MakeUintegerAccessor(&CognitiveNetDevice::m_idealCapacity),
                          MakeUintegerChecker<uint32_t>(1))
            .AddAttribute("TxQueue",
                          "The object with the Drop trace source of the device's queues",
                          TypeId::ATTR_GET,
                          PointerValue(),
                          MakePointerAccessor(&CognitiveNetDevice::GetTxQueue),
                          MakePointerChecker<TxQueueTraces>())
            .AddTraceSource(
                "MacTx",
                "A packet was received from the upper layer, before it is queued or dropped",
                MakeTraceSourceAccessor(&CognitiveNetDevice::m_macTx),
                "ns3::Packet::TracedCallback")
            .AddTraceSource("MacRx",
                            "A packet was received completely",
                            MakeTraceSourceAccessor(&CognitiveNetDevice::m_macRx),
                            "ns3::Packet::TracedCallback")
            .AddTraceSource("Sniffer",
                            "A packet was sent or received, with its EtherType",
                            MakeTraceSourceAccessor(&CognitiveNetDevice::m_sniffer),
                            "ns3::cognitive::CognitiveNetDevice::SnifferCallback");
    return tid;
}

CognitiveNetDevice::CognitiveNetDevice(bool transmits)
    : m_phy(CreateObject<OfdmaPhy>(transmits)),
      m_transmits(transmits),
      m_txQueue(CreateObject<TxQueueTraces>()),
      m_address(Mac48Address::Allocate())
{
}

void
CognitiveNetDevice::Install(const Ptr<Node>& node, const Ptr<OfdmaChannel>& channel)
{
    node->AddDevice(this);
    m_phy->SetDevice(this);
    m_phy->SetChannel(channel);
}

void
CognitiveNetDevice::DoDispose()
{
    m_phy->Dispose();
    if (m_reversePhy)
    {
        m_reversePhy->Dispose();
    }
    m_subnet = nullptr;
    m_node = nullptr;
    m_txQueue = nullptr;
    m_idealLink = nullptr;
    m_receive.Nullify();
    m_promiscReceive.Nullify();
    NetDevice::DoDispose();
}

bool
CognitiveNetDevice::Send(Ptr<Packet> packet, const Address& to, uint16_t protocol)
{
    return SendFrom(packet, m_address, to, protocol);
}

bool
CognitiveNetDevice::SendFrom(Ptr<Packet> packet,
                             const Address& from,
                             const Address& to,
                             uint16_t protocol)
{
    m_macTx(packet);
    m_sniffer(packet, protocol);
    return Route(
        {packet, protocol, Mac48Address::ConvertFrom(from), Mac48Address::ConvertFrom(to)});
}

Ptr<OfdmaPhy>
CognitiveNetDevice::GetReversePhy()
{
    if (!m_reversePhy)
    {
        m_reversePhy = CreateObject<OfdmaPhy>(!m_transmits);
        m_reversePhy->SetDevice(this);
        m_reversePhy->SetChannel(m_phy->GetChannel());
    }
    return m_reversePhy;
}

void
CognitiveNetDevice::JoinSubnet(CognitiveNetDevice& owner)
{
    if (!owner.m_subnet)
    {
        owner.m_subnet = CreateObject<SubnetChannel>();
    }
    m_subnet = owner.m_subnet;
    m_subnet->Add(this);
}

Ptr<PacketLink>
CognitiveNetDevice::CreateIdealLink() const
{
    const auto link = Create<PacketLink>(
        LinkQueue::Config{m_idealCapacity},
        [](const Frame& sent, Nanos /*delay*/) { sent.sender->DeliverFromIdealLink(sent); },
        [](const Frame& lost) { lost.sender->Drop(lost); });
    const Band& band = m_phy->GetChannel()->GetMedium().GetBand();
    link->SetRate(std::min(static_cast<double>(m_idealRate.GetBitRate()),
                           m_idealEfficiency * band.channels * band.channelHz));
    return link;
}

bool
CognitiveNetDevice::SendOnIdealLink(Frame frame)
{
    if (!m_idealLink)
    {
        m_idealLink = CreateIdealLink();
    }
    frame.sender = this;
    return m_idealLink->Send(frame);
}

void
CognitiveNetDevice::Drop(const Frame& frame)
{
    COGNITIVE_LOG(NetDevice, INFO, "dropped packet {}", frame.packet->GetUid());
    m_txQueue->drop(frame.packet);
}

void
CognitiveNetDevice::Deliver(const Frame& frame)
{
    // A separate event gives the reception the receiving node's context.
    Simulator::ScheduleWithContext(m_node->GetId(),
                                   Time(),
                                   &CognitiveNetDevice::Receive,
                                   this,
                                   frame);
}

void
CognitiveNetDevice::Receive(const Frame& frame)
{
    m_macRx(frame.packet);
    m_sniffer(frame.packet, frame.protocol);
    if (!m_promiscReceive.IsNull())
    {
        const PacketType group = frame.to.IsBroadcast() ? PACKET_BROADCAST : PACKET_MULTICAST;
        m_promiscReceive(this,
                         frame.packet,
                         frame.protocol,
                         frame.from,
                         frame.to,
                         frame.to.IsGroup() ? group : PACKET_HOST);
    }
    m_receive(this, frame.packet, frame.protocol, frame.from);
}

Ptr<Channel>
CognitiveNetDevice::GetChannel() const
{
    return m_subnet ? Ptr<Channel>(m_subnet) : Ptr<Channel>(m_phy->GetChannel());
}

bool
CognitiveNetDevice::IsControlFrame(const Frame& frame)
{
    return frame.to.IsGroup() || frame.protocol == ETHERTYPE_OF_ARP;
}

} // namespace ns3::cognitive
