// SPDX-License-Identifier: GPL-2.0-only

#include "support/cells.h"

#include "ns3/applications-module.h"
#include "ns3/cognitive-network.h"
#include "ns3/cognitive-poisson-application.h"
#include "ns3/internet-module.h"
#include "ns3/mobility-helper.h"

namespace support
{

/// The devices without the slicing cell: a station, two terminals, and one constant grant each.
class StockProtocols : public Ns3Test
{
  public:
    void RecordSize(Ptr<const Packet> packet)
    {
        m_sizes.push_back(packet->GetSize());
    }

  protected:
    static constexpr double RATE_BPS = 360e3;

    void SetUp() override
    {
        const NodeContainer station(1U);
        const NodeContainer users(2U);
        MobilityHelper().Install(NodeContainer(station, users));
        // Without a loss model the gain is 1, so 3 W over 1 W of noise give 2 bit/s/Hz.
        m_network = StationNetwork::Install(CreateObject<OfdmaChannel>(Band{2, 180e3, 2e9, 1}),
                                            station.Get(0),
                                            users,
                                            {{}, {}},
                                            "10.1.0.0");
        m_network.station->Transmit({{0, 0, 3}, {1, 1, 3}}, Seconds(100));
    }

    void TraceReceptions(const Ptr<NetDevice>& device)
    {
        device->TraceConnectWithoutContext("MacRx",
                                           MakeCallback(&StockProtocols::RecordSize, this));
    }

    static void RunFor(double seconds)
    {
        Simulator::Stop(Seconds(seconds));
        Simulator::Run();
    }

    StationNetwork m_network;
    std::vector<uint32_t> m_sizes;
};

TEST_F(StockProtocols, TcpSaturatesTheLink)
{
    const InetSocketAddress user(m_network.userAddresses.GetAddress(0), 80);
    BulkSendHelper("ns3::TcpSocketFactory", user).Install(m_network.stationNode);
    const auto sink = DynamicCast<PacketSink>(
        PacketSinkHelper("ns3::TcpSocketFactory", user).Install(m_network.userNodes.Get(0)).Get(0));
    RunFor(30);
    const double goodputBps = 8.0 * static_cast<double>(sink->GetTotalRx()) / 30;
    const double maxGoodputBps = RATE_BPS * 536 / (536 + 52);
    EXPECT_GT(goodputBps, 0.85 * maxGoodputBps);
    EXPECT_LE(goodputBps, maxGoodputBps);
}

TEST_F(StockProtocols, IcmpEchoIsAnsweredAfterTheDownlinksAndUplinksTime)
{
    TraceReceptions(m_network.station);
    const auto socket =
        Socket::CreateSocket(m_network.stationNode, Ipv4RawSocketFactory::GetTypeId());
    socket->SetAttribute("Protocol", UintegerValue(Icmpv4L4Protocol::PROT_NUMBER));
    Icmpv4Echo echo;
    echo.SetData(Create<Packet>(62));
    Icmpv4Header header;
    header.SetType(Icmpv4Header::ICMPV4_ECHO);
    const auto request = Create<Packet>();
    request->AddHeader(echo);
    request->AddHeader(header);
    socket->SendTo(request, 0, InetSocketAddress(m_network.userAddresses.GetAddress(1)));
    const double roundTripS = 90 * 8 / RATE_BPS + 90 * 8 / (3.888 * 360e3);
    RunFor(roundTripS - 1e-6);
    EXPECT_THAT(m_sizes, testing::IsEmpty());
    RunFor(2e-6);
    EXPECT_THAT(m_sizes, testing::ElementsAre(90));
    const Ptr<Packet> reply = socket->Recv();
    ASSERT_TRUE(reply);
    Ipv4Header ip;
    reply->RemoveHeader(ip);
    reply->RemoveHeader(header);
    EXPECT_EQ(header.GetType(), Icmpv4Header::ICMPV4_ECHO_REPLY);
}

TEST_F(StockProtocols, UdpEchoBetweenTerminalsResolvesArpAndIsRelayed)
{
    UdpEchoServerHelper(7).Install(m_network.userNodes.Get(1));
    UdpEchoClientHelper client(m_network.userAddresses.GetAddress(1), 7);
    client.SetAttribute("MaxPackets", UintegerValue(3));
    client.Install(m_network.userNodes.Get(0));
    TraceReceptions(m_network.terminals.Get(0));
    RunFor(5);
    EXPECT_EQ(std::ranges::count(m_sizes, 128), 3);
    EXPECT_EQ(m_network.station->GetQueue(0).GetStats().sent, 3U) << "ARP is not downlink data";
}

TEST_F(StockProtocols, PoissonTrafficAcceptsAnySizeDistributionWithoutSlotEvents)
{
    m_network.stationNode->AddApplication(CreateObjectWithAttributes<PoissonApplication>(
        "Remote",
        AddressValue(InetSocketAddress(m_network.userAddresses.GetAddress(0), 9)),
        "PacketsPerSecond",
        DoubleValue(40),
        "Size",
        StringValue("ns3::UniformRandomVariable[Min=0|Max=100]")));
    PacketSinkHelper("ns3::UdpSocketFactory", InetSocketAddress(Ipv4Address::GetAny(), 9))
        .Install(m_network.userNodes.Get(0));
    TraceReceptions(m_network.terminals.Get(0));
    RunFor(100);
    EXPECT_NEAR(static_cast<double>(m_sizes.size()), 4000, 200);
    EXPECT_NEAR(Share(std::ranges::count(m_sizes, HEADER_BYTES), m_sizes.size()), 0.285, 0.03);
    EXPECT_EQ(*std::ranges::max_element(m_sizes), 100U);
    EXPECT_LT(Simulator::GetEventCount(), 3 * m_sizes.size() + 100);
}

} // namespace support
