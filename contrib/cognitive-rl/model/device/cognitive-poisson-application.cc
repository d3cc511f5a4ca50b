// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-poisson-application.h"

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-error.h"
#include "ns3/cognitive-log.h"
#include "ns3/inet-socket-address.h"
#include "ns3/packet.h"
#include "ns3/pointer.h"
#include "ns3/simulator.h"
#include "ns3/udp-socket-factory.h"

namespace ns3::cognitive
{

COGNITIVE_LOG_DEFINE(PoissonApplication);
NS_OBJECT_ENSURE_REGISTERED(PoissonApplication);

TypeId
PoissonApplication::GetTypeId()
{
    using Self = PoissonApplication;
    static TypeId tid =
        TypeId(AttributeBuilder<Self>(MakeTypeId<Self, Application>("PoissonApplication"))
                   .Add("Remote",
                        "Destination of the packets, as an InetSocketAddress",
                        AddressValue(),
                        MakeAddressAccessor(&Self::m_remote),
                        MakeAddressChecker())
                   .AddDouble("PacketsPerSecond",
                              "Mean packet arrival rate in packets per second",
                              {50, 0, 1e7},
                              [](Self& self) -> auto& { return self.m_source.packetsPerSecond; })
                   .Add("Size",
                        "Packet size in bytes, including the IPv4 and UDP headers; clamped to [28, "
                        "65535]",
                        StringValue("ns3::ConstantRandomVariable[Constant=64]"),
                        MakePointerAccessor(&Self::SetSize, &Self::GetSize),
                        MakePointerChecker<RandomVariableStream>()))
            .AddTraceSource("Tx",
                            "A packet's payload was passed to the socket",
                            MakeTraceSourceAccessor(&PoissonApplication::m_tx),
                            "ns3::Packet::TracedCallback");
    return tid;
}

int64_t
PoissonApplication::AssignStreams(int64_t stream)
{
    return m_source.AssignStreams(stream);
}

int64_t
PoissonApplication::AssignStreams(int64_t stream, Seed seed)
{
    return m_source.AssignStreams(stream, seed);
}

void
PoissonApplication::SetSize(Ptr<RandomVariableStream> sizeBytes)
{
    m_source.sizeBytes = sizeBytes;
}

Ptr<RandomVariableStream>
PoissonApplication::GetSize() const
{
    return m_source.sizeBytes;
}

void
PoissonApplication::DoDispose()
{
    m_socket = nullptr;
    Application::DoDispose();
}

void
PoissonApplication::StartApplication()
{
    if (!InetSocketAddress::IsMatchingType(m_remote))
    {
        throw Error("PoissonApplication::Remote must be an InetSocketAddress");
    }
    m_socket = Socket::CreateSocket(GetNode(), UdpSocketFactory::GetTypeId());
    m_socket->Bind();
    m_socket->Connect(m_remote);
    m_socket->ShutdownRecv();
    ScheduleNext();
}

void
PoissonApplication::StopApplication()
{
    m_sendEvent.Cancel();
}

void
PoissonApplication::ScheduleNext()
{
    if (const Nanos gap = m_source.DrawGap(); gap != NEVER)
    {
        m_sendEvent = Simulator::Schedule(NanoSeconds(gap), &PoissonApplication::SendPacket, this);
    }
}

void
PoissonApplication::SendPacket()
{
    const auto packet = Create<Packet>(m_source.DrawBytes() - HEADER_BYTES);
    COGNITIVE_LOG(PoissonApplication, DEBUG, "sending {} payload bytes", packet->GetSize());
    m_tx(packet);
    m_socket->Send(packet);
    ScheduleNext();
}

} // namespace ns3::cognitive
