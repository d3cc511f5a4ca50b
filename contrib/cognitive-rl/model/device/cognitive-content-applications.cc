// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-content-applications.h"

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-log.h"
#include "ns3/cognitive-protocol-numbers.h"
#include "ns3/cognitive-traffic-source.h"
#include "ns3/packet.h"
#include "ns3/seq-ts-header.h"
#include "ns3/simulator.h"
#include "ns3/udp-socket-factory.h"

namespace ns3::cognitive
{

COGNITIVE_LOG_DEFINE(Content);
NS_OBJECT_ENSURE_REGISTERED(ContentServer);
NS_OBJECT_ENSURE_REGISTERED(ContentClient);

// A request is ns-3's SeqTsHeader, with the file as its sequence number. The content starts with
// it.

TypeId
ContentServer::GetTypeId()
{
    static TypeId tid =
        AttributeBuilder<ContentServer>(MakeTypeId<ContentServer, Application>("ContentServer"))
            .AddInteger("ContentBytes",
                        "Size of a content packet in bytes, including the IPv4 and UDP headers",
                        {2000, HEADER_BYTES + 12, MAX_PACKET_BYTES},
                        [](ContentServer& server) -> auto& { return server.m_sizes.meanBytes; });
    return tid;
}

void
ContentServer::DoDispose()
{
    m_socket = nullptr;
    Application::DoDispose();
}

void
ContentServer::StartApplication()
{
    m_socket = Socket::CreateSocket(GetNode(), UdpSocketFactory::GetTypeId());
    m_socket->Bind(InetSocketAddress(Ipv4Address::GetAny(), PORT));
    m_socket->SetRecvCallback(MakeCallback(&ContentServer::HandleRequest, this));
}

void
ContentServer::BypassIpStacks(const Ptr<NetDevice>& device,
                              ContentClient& client,
                              const Ptr<NetDevice>& clientDevice)
{
    UintegerValue bufferBytes;
    Socket::CreateSocket(GetNode(), UdpSocketFactory::GetTypeId())
        ->GetAttribute("RcvBufSize", bufferBytes);
    const uint32_t maxBytes = m_sizes.bytes ? std::ranges::max(*m_sizes.bytes) : m_sizes.meanBytes;
    if (maxBytes >
        std::min<uint64_t>({device->GetMtu(), clientDevice->GetMtu(), bufferBytes.Get()}))
    {
        return;
    }
    device->SetReceiveCallback(MakeCallback(&ContentServer::HandleFrame, this));
    clientDevice->SetReceiveCallback(MakeCallback(&ContentClient::HandleFrame, &client));
    client.m_device = clientDevice;
    client.m_serverDeviceAddress = device->GetAddress();
}

Ptr<Packet>
ContentServer::CreateResponse(const Packet& request, uint32_t paddingBytes) const
{
    SeqTsHeader header;
    request.PeekHeader(header);
    // A new packet, since the request carries FlowMonitor's tag of its own flow.
    const auto content = Create<Packet>(m_sizes.GetBytes(header.GetSeq()) - HEADER_BYTES +
                                        paddingBytes - header.GetSerializedSize());
    content->AddHeader(header);
    COGNITIVE_LOG(Content, DEBUG, "served file {}", header.GetSeq());
    return content;
}

void
ContentServer::HandleRequest(Ptr<Socket> socket) const
{
    Address client;
    while (const Ptr<Packet> request = socket->RecvFrom(client))
    {
        socket->SendTo(CreateResponse(*request, 0), 0, client);
    }
}

bool
ContentServer::HandleFrame(Ptr<NetDevice> device,
                           Ptr<const Packet> request,
                           uint16_t protocol,
                           const Address& from)
{
    return device->Send(CreateResponse(*request, HEADER_BYTES), from, protocol);
}

TypeId
ContentClient::GetTypeId()
{
    static TypeId tid =
        MakeTypeId<ContentClient, Application>("ContentClient")
            .AddTraceSource("Delivery",
                            "A requested file was received: its id, and the time since the request",
                            MakeTraceSourceAccessor(&ContentClient::m_delivery),
                            "ns3::cognitive::ContentClient::DeliveryCallback");
    return tid;
}

ContentClient::ContentClient(Ipv4Address server)
    : m_server(server)
{
}

void
ContentClient::DoDispose()
{
    m_device = nullptr;
    m_socket = nullptr;
    Application::DoDispose();
}

void
ContentClient::Request(FileId file)
{
    if (!m_socket && !m_device)
    {
        m_socket = Socket::CreateSocket(GetNode(), UdpSocketFactory::GetTypeId());
        m_socket->Bind();
        m_socket->Connect(InetSocketAddress(m_server, ContentServer::PORT));
        m_socket->SetRecvCallback(MakeCallback(&ContentClient::HandleResponse, this));
    }
    SeqTsHeader header;
    header.SetSeq(file);
    const auto request = Create<Packet>(m_device ? HEADER_BYTES : 0);
    request->AddHeader(header);
    if (m_device)
    {
        m_device->Send(request, m_serverDeviceAddress, ETHERTYPE_OF_IPV4);
    }
    else
    {
        m_socket->Send(request);
    }
    ++m_stats.requested;
}

void
ContentClient::HandleResponse(Ptr<Socket> socket)
{
    while (const Ptr<Packet> content = socket->Recv())
    {
        RecordResponse(*content, content->GetSize() + HEADER_BYTES);
    }
}

bool
ContentClient::HandleFrame(Ptr<NetDevice> /*device*/,
                           Ptr<const Packet> content,
                           uint16_t /*protocol*/,
                           const Address& /*from*/)
{
    RecordResponse(*content, content->GetSize());
    return true;
}

void
ContentClient::RecordResponse(const Packet& content, uint32_t bytes)
{
    SeqTsHeader header;
    content.PeekHeader(header);
    const Time latency = Simulator::Now() - header.GetTs();
    ++m_stats.delivered;
    m_stats.deliveredBits += 8.0 * bytes;
    m_stats.latencyS.Add(ToSeconds(latency.GetNanoSeconds()));
    COGNITIVE_LOG(Content,
                  DEBUG,
                  "received file {} after {:g} s",
                  header.GetSeq(),
                  latency.GetSeconds());
    m_delivery(header.GetSeq(), latency);
}

} // namespace ns3::cognitive
