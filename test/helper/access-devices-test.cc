// SPDX-License-Identifier: GPL-2.0-only

#include "support/access.h"
#include "support/files.h"

#include "ns3/bulk-send-helper.h"
#include "ns3/cognitive-access-helper.h"
#include "ns3/constant-position-mobility-model.h"
#include "ns3/internet-stack-helper.h"
#include "ns3/ipv4-address-helper.h"
#include "ns3/ipv4-global-routing-helper.h"
#include "ns3/packet-sink-helper.h"
#include "ns3/packet-sink.h"
#include "ns3/propagation-loss-model.h"
#include "ns3/waveform-generator.h"

#include <gmock/gmock.h>

namespace support
{

namespace
{

/// Nodes on a line. A channel of 1 MHz carries 1,000 bits per slot at the threshold of 0 dB.
class AccessDevices : public Ns3Test
{
  protected:
    void CreateChannel(uint32_t channelCount)
    {
        m_channel = CreateObject<OfdmaChannel>(Band{channelCount, 1e6, 2e9, 1e-13});
        m_channel->AddPropagationLossModel(CreateObject<LogDistancePropagationLossModel>());
        m_helper.SetChannel(m_channel);
        m_helper.SetDeviceAttribute("SinrThresholdDb", DoubleValue(0));
    }

    static Ptr<Node> CreateNodeAt(double x)
    {
        const auto node = CreateObject<Node>();
        const auto mobility = CreateObject<ConstantPositionMobilityModel>();
        mobility->SetPosition({x, 0, 0});
        node->AggregateObject(mobility);
        return node;
    }

    /// Installs a pair, and queues `packetCount` packets of 2,000 bits.
    Ptr<AccessNetDevice> InstallPair(double transmitterX, double receiverX, uint32_t packetCount)
    {
        const NetDeviceContainer devices =
            m_helper.Install(CreateNodeAt(transmitterX), CreateNodeAt(receiverX));
        for (uint32_t packet = 0; packet < packetCount; ++packet)
        {
            devices.Get(0)->Send(Create<Packet>(250), devices.Get(1)->GetAddress(), 0x800);
        }
        return DynamicCast<AccessNetDevice>(devices.Get(0));
    }

    static void RunSlots(int64_t count)
    {
        Simulator::Stop(MilliSeconds(count) + NanoSeconds(1));
        Simulator::Run();
    }

    Ptr<OfdmaChannel> m_channel;
    AccessHelper m_helper;
};

TEST_F(AccessDevices, SaturatedPairsMatchTheSlotLevel)
{
    // A dropped packet would waste its acknowledged bits.
    Config::SetDefault("ns3::cognitive::AccessNetDevice::MaxRetransmissions", UintegerValue(1000));
    for (const char* sensingTime : {"0s", "200us"})
    {
        const std::map<std::string, std::string> attributes{{"SensingTime", sensingTime},
                                                            {"Sessions", "2:300:900"}};
        const auto slots = EvaluateAccess("whittle", attributes, 1500).metrics;
        const auto packets = EvaluateAccess("whittle", attributes, 1500, Level::PACKET).metrics;
        EXPECT_GT(slots["collision_rate"], 0.02);
        for (const char* key : {"success_rate", "collision_rate", "pu_collision_rate"})
        {
            EXPECT_NEAR(packets[key], slots[key], 0.002) << key << ' ' << sensingTime;
        }
        // 3.4 pairs are present on average.
        const double capacityBps =
            3.4 * 6e6 * std::log2(11) * packets["normalized_throughput"].get<double>();
        EXPECT_NEAR(packets["throughput_bps"], capacityBps, 0.02 * capacityBps);
    }
}

TEST_F(AccessDevices, APacketSpansSlotsAndTheQueueIsBounded)
{
    CreateChannel(1);
    m_helper.SetDeviceAttribute("QueuePackets", UintegerValue(3));
    const auto device = InstallPair(0, 10, 5);
    RunSlots(20);
    EXPECT_EQ(device->GetStats().delivered, 3);
    EXPECT_EQ(device->GetStats().dropped, 2);
    EXPECT_NEAR(device->GetStats().delayS.GetMean(), 4e-3, 1e-9);
    EXPECT_EQ(m_helper.GetController()->GetMetrics().pairs[0].activeSlots, 6);
}

TEST_F(AccessDevices, TheSinrDecidesAndRetransmissionsAreLimited)
{
    CreateChannel(1);
    m_helper.SetDeviceAttribute("MaxRetransmissions", UintegerValue(2));
    const auto victim = InstallPair(0, 30, 3);
    const auto interferer = InstallPair(40, 41, 2);
    RunSlots(20);
    // The victim fails in the interferer's 4 slots: 3 times with one packet, and once with the
    // next.
    EXPECT_EQ(interferer->GetStats().delivered, 2);
    EXPECT_EQ(interferer->GetStats().retransmissions, 0);
    EXPECT_EQ(victim->GetStats().dropped, 1);
    EXPECT_EQ(victim->GetStats().delivered, 2);
    EXPECT_EQ(victim->GetStats().retransmissions, 3);
}

TEST_F(AccessDevices, ASwitchShortensTheBlock)
{
    CreateChannel(4);
    m_helper.SetScheduler("random");
    m_helper.SetDeviceAttribute("SwitchingDelay", TimeValue(MicroSeconds(400)));
    const auto device = InstallPair(0, 10, 100);
    RunSlots(200);
    const auto switchCount = static_cast<double>(device->GetStats().channelSwitches);
    EXPECT_NEAR(switchCount, 150, 25);
    EXPECT_NEAR(device->GetStats().deliveredBits, 200 * 1000 - 400 * switchCount, 2000);
}

TEST_F(AccessDevices, ADisabledPairKeepsItsQueue)
{
    CreateChannel(1);
    const auto device = InstallPair(0, 10, 1);
    device->SetEnabled(false);
    Simulator::Schedule(MicroSeconds(9500), &AccessNetDevice::SetEnabled, device, true);
    RunSlots(20);
    EXPECT_NEAR(device->GetStats().delayS.GetMean(), 12e-3, 1e-9);
}

TEST_F(AccessDevices, APairAvoidsAStationAndAForeignPhy)
{
    CreateChannel(3);
    const auto station = CreateObject<StationNetDevice>();
    station->Install(CreateNodeAt(20), m_channel);
    const auto psd = Create<SpectrumValue>(m_channel->GetSpectrumModel());
    (*psd)[2] = 1e-6;
    const auto jammer = CreateObject<WaveformGenerator>();
    jammer->SetMobility(CreateNodeAt(-20)->GetObject<MobilityModel>());
    jammer->SetChannel(m_channel);
    jammer->SetTxPowerSpectralDensity(psd);
    jammer->SetPeriod(Seconds(1));
    jammer->SetDutyCycle(1);
    jammer->Start();
    m_helper.SetScheduler("random");
    InstallPair(0, 10, 100);
    station->Transmit({{Grant::NO_RECEIVER, 0, 1}}, Seconds(1));
    RunSlots(150);
    const AccessMetrics metrics = m_helper.GetController()->GetMetrics();
    EXPECT_EQ(metrics.pairs[0].successes, metrics.selections[1]);
    EXPECT_GT(metrics.pairs[0].successes, 30);
    // The jammer's first signal may arrive after the first slot's sensing.
    EXPECT_LE(metrics.pairs[0].collisions, 1);
}

TEST_F(AccessDevices, TcpCrossesTwoPairsWithGlobalRouting)
{
    CreateChannel(4);
    const NodeContainer nodes(CreateNodeAt(0), CreateNodeAt(10), CreateNodeAt(20));
    m_helper.SetScheduler("partition");
    m_helper.SetPrimary(CreateNodeAt(5), 20);
    const NetDeviceContainer devices =
        m_helper.Install({nodes.Get(0), nodes.Get(1)}, {nodes.Get(1), nodes.Get(2)});
    InternetStackHelper().Install(nodes);
    Ipv4AddressHelper("10.1.1.0", "255.255.255.0").Assign({devices.Get(0), devices.Get(1)});
    const InetSocketAddress remote(Ipv4AddressHelper("10.1.2.0", "255.255.255.0")
                                       .Assign({devices.Get(2), devices.Get(3)})
                                       .GetAddress(1),
                                   9);
    Ipv4GlobalRoutingHelper::PopulateRoutingTables();
    BulkSendHelper source("ns3::TcpSocketFactory", remote);
    source.SetAttribute("MaxBytes", UintegerValue(20000));
    source.Install(nodes.Get(0));
    const auto sink = DynamicCast<PacketSink>(
        PacketSinkHelper("ns3::TcpSocketFactory", remote).Install(nodes.Get(2)).Get(0));
    RunSlots(1000);
    EXPECT_EQ(sink->GetTotalRx(), 20000);
}

TEST_F(AccessDevices, InvalidUsageIsRefused)
{
    EXPECT_THAT(GetErrorMessage([&] { InstallPair(0, 10, 0); }), testing::HasSubstr("SetChannel"));
    CreateChannel(1);
    EXPECT_THAT(GetErrorMessage([&] { m_helper.Install(CreateNodeAt(0), NodeContainer()); }),
                testing::HasSubstr("equal counts"));
    m_helper.SetDeviceAttribute("SwitchingDelay", TimeValue(MilliSeconds(1)));
    EXPECT_THAT(GetErrorMessage([&] { InstallPair(0, 10, 0); }),
                testing::HasSubstr("shorter than the slot"));
}

} // namespace

} // namespace support
