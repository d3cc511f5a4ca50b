// SPDX-License-Identifier: GPL-2.0-only

#include "support/cell.h"
#include "support/files.h"

#include "ns3/cognitive-radio-helper.h"
#include "ns3/cognitive-slicing-helper.h"
#include "ns3/cognitive-station-config.h"
#include "ns3/internet-stack-helper.h"
#include "ns3/ipv4-address-helper.h"
#include "ns3/ipv4-global-routing-helper.h"
#include "ns3/ipv6-address-helper.h"
#include "ns3/mobility-helper.h"
#include "ns3/on-off-helper.h"
#include "ns3/packet-sink-helper.h"
#include "ns3/packet-sink.h"
#include "ns3/point-to-point-helper.h"
#include "ns3/spectrum-analyzer.h"
#include "ns3/waveform-generator.h"

#include <gmock/gmock.h>

namespace support
{

class RadioHelper : public Ns3Test
{
  public:
    void RecordSlot(const Observation& observation, const Outcome& outcome)
    {
        m_observations.push_back(observation);
        m_outcomes.push_back(outcome);
    }

    void RecordReport(Ptr<const SpectrumValue> psd)
    {
        m_report = psd->Copy();
    }

  protected:
    static Ptr<Node> CreateNodeAt(double x, double y = 0)
    {
        const auto node = CreateObject<Node>();
        MobilityHelper().Install(node);
        node->GetObject<MobilityModel>()->SetPosition({x, y, 0});
        InternetStackHelper().Install(node);
        return node;
    }

    void CreateChannel()
    {
        m_channel = m_radio.CreateChannel();
        m_channel->AddPropagationLossModel(CreateObject<LogDistancePropagationLossModel>());
        m_radio.SetChannel(m_channel);
    }

    /// A station at `x`, and a terminal 50 m from it.
    NetDeviceContainer InstallCell(double x)
    {
        NetDeviceContainer cell = m_radio.InstallStations(CreateNodeAt(x));
        cell.Add(m_radio.InstallTerminals(CreateNodeAt(x, 50), cell.Get(0)));
        return cell;
    }

    void TraceSlots(const Ptr<SlicingController>& controller)
    {
        controller->TraceConnectWithoutContext("Slot",
                                               MakeCallback(&RadioHelper::RecordSlot, this));
    }

    static void StartGenerator(const Ptr<SpectrumChannel>& channel,
                               const Ptr<MobilityModel>& mobility,
                               const Ptr<SpectrumValue>& psd)
    {
        const auto generator = CreateObject<WaveformGenerator>();
        generator->SetMobility(mobility);
        generator->SetChannel(channel);
        generator->SetTxPowerSpectralDensity(psd);
        generator->SetDutyCycle(1);
        generator->Start();
        // Its events do not own it.
        Simulator::ScheduleDestroy([generator] { generator->Dispose(); });
    }

    static Ptr<PacketSink> InstallUdpFlow(const Ptr<Node>& from,
                                          const Ptr<Node>& to,
                                          const Address& address,
                                          const char* rate)
    {
        OnOffHelper source("ns3::UdpSocketFactory", address);
        source.SetConstantRate(DataRate(rate), 472);
        source.Install(from);
        return DynamicCast<PacketSink>(
            PacketSinkHelper("ns3::UdpSocketFactory", address).Install(to).Get(0));
    }

    static void RunFor(double seconds)
    {
        Simulator::Stop(Seconds(seconds) + NanoSeconds(1));
        Simulator::Run();
    }

    static Ptr<MobilityModel> CreateMobilityAt(double x, double y = 0)
    {
        return CreateNodeAt(x, y)->GetObject<MobilityModel>();
    }

    CognitiveRadioHelper m_radio;
    Ptr<OfdmaChannel> m_channel;
    std::vector<Observation> m_observations;
    std::vector<Outcome> m_outcomes;
    Ptr<SpectrumValue> m_report;
};

TEST_F(RadioHelper, SinrEqualsTheStockChannelsWithAJammerAndANeighborCell)
{
    m_radio.SetAttribute("TddPattern", StringValue("D"));
    CreateChannel();
    m_radio.SetScheduler(CreateGrantScheduler({{2, 1}}));
    const NetDeviceContainer cell = InstallCell(0);
    m_radio.SetScheduler(CreateGrantScheduler({{2, 3}}));
    InstallCell(400);
    const auto jamming = Create<SpectrumValue>(Create<SpectrumModel>(Bands{{8e8, 9e8, 1e9}}));
    *jamming = 1e-6;
    StartGenerator(m_channel, CreateMobilityAt(-200), jamming);
    TraceSlots(CognitiveRadioHelper::GetController(cell.Get(0)));

    const auto stock = CreateObject<MultiModelSpectrumChannel>();
    stock->AddPropagationLossModel(CreateObject<LogDistancePropagationLossModel>());
    const auto analyzer =
        CreateObjectWithAttributes<SpectrumAnalyzer>("NoisePowerSpectralDensity", DoubleValue(0));
    analyzer->SetMobility(CreateMobilityAt(0, 50));
    analyzer->SetRxSpectrumModel(m_channel->GetSpectrumModel());
    analyzer->TraceConnectWithoutContext(
        "AveragePowerSpectralDensityReport",
        MakeCallback(&RadioHelper::RecordReport, static_cast<RadioHelper*>(this)));
    stock->AddRx(analyzer);
    analyzer->Start();
    const auto startStation = [&](double x, double powerW) {
        const auto psd = Create<SpectrumValue>(m_channel->GetSpectrumModel());
        (*psd)[2] = powerW / 180e3;
        StartGenerator(stock, CreateMobilityAt(x), psd);
    };
    startStation(400, 3);
    StartGenerator(stock, CreateMobilityAt(-200), jamming);
    RunFor(0.1);
    const double interferenceW = (*m_report)[2] * 180e3;
    startStation(0, 1);
    RunFor(0.1);
    const double signalW = (*m_report)[2] * 180e3 - interferenceW;
    const double noiseW = m_channel->GetMedium().GetBand().noiseW;
    EXPECT_NEAR(LinearToDb(m_outcomes.back().sus[0].sinr),
                LinearToDb(signalW / (interferenceW + noiseW)),
                0.001);
    EXPECT_NEAR(m_observations.back().sus[0].foreignW[2] / interferenceW, 1, 1e-3)
        << "the observation has both interferers";
}

TEST_F(RadioHelper, AJammerIsSensedOnItsChannelAndARegisteredReceiverIsProtected)
{
    CreateChannel();
    m_radio.SetScheduler(CreateGrantScheduler({{3, 1}}));
    const NetDeviceContainer cell = InstallCell(0);
    const auto psd = Create<SpectrumValue>(m_channel->GetSpectrumModel());
    (*psd)[3] = 1e-9;
    StartGenerator(m_channel, CreateMobilityAt(10), psd);
    const auto victim = CreateObject<SpectrumAnalyzer>();
    victim->SetMobility(CreateMobilityAt(30));
    victim->SetRxSpectrumModel(m_channel->GetSpectrumModel());
    m_channel->Protect(victim, -3);
    const auto controller = CognitiveRadioHelper::GetController(cell.Get(0));
    TraceSlots(controller);
    RunFor(2);
    const auto getBusyRatio = [&](uint32_t k) {
        return Share(std::ranges::count(m_observations,
                                        1,
                                        [&](const Observation& slot) { return slot.busy[k]; }),
                     m_observations.size());
    };
    EXPECT_EQ(getBusyRatio(3), 1);
    EXPECT_NEAR(getBusyRatio(4), 1 - std::pow(0.99, 6), 0.035)
        << "a false alarm, and five slots of hold-off";
    ASSERT_EQ(controller->GetMetrics().foreignPus.size(), 1U);
    EXPECT_EQ(controller->GetMetrics().foreignPus[0].activeSlots, 2000U);
    EXPECT_NEAR(controller->GetMetrics().GetMaxInrDb(), -3, 1e-6) << "in both directions";
}

TEST_F(RadioHelper, ACellProtectsAPrimaryNetworkThatItCannotSense)
{
    m_radio.SetAttribute("PbsPowerDbm", DoubleValue(-60));
    CreateChannel();
    const auto hidden = m_radio.InstallPrimaryStations(CreateNodeAt(900));
    m_radio.InstallPrimaryUsers(CreateNodeAt(100), hidden.Get(0));
    m_radio.SetAttribute("PbsPowerDbm", DoubleValue(36));
    m_radio.InstallPrimaryStations(CreateNodeAt(-200));
    const NetDeviceContainer cell = InstallCell(0);
    TraceSlots(CognitiveRadioHelper::GetController(cell.Get(0)));
    RunFor(0.05);
    const double gain = DbToLinear(-46.6777 - 60);
    EXPECT_THAT(m_observations.at(40).capW,
                testing::Each(testing::DoubleNear(
                    DbToLinear(5) * m_channel->GetMedium().GetBand().noiseW / gain,
                    1e-9)));
}

TEST_F(RadioHelper, CellsThatReachOnePuDivideItsViolationBound)
{
    m_radio.SetAttribute("PbsPowerDbm", DoubleValue(-10));
    CreateChannel();
    const auto primary = m_radio.InstallPrimaryStations(CreateNodeAt(900));
    m_radio.InstallPrimaryUsers(CreateNodeAt(100), primary.Get(0));
    const NetDeviceContainer cell = InstallCell(0);
    InstallCell(50);
    InstallCell(200);
    InstallCell(1e6);
    RunFor(0.5);
    const auto sensing = CognitiveRadioHelper::GetController(cell.Get(0))->GetMetrics().sensing;
    EXPECT_NEAR(Share(sensing.missSum, sensing.idle + sensing.busy), 1e-3 / (8 * 3), 1e-9)
        << "eight channels, and three cells in range";
}

TEST_F(RadioHelper, OneSchedulerObjectNeverRunsTwoCells)
{
    CreateChannel();
    const Ptr<CellScheduler> scheduler = CreateScheduler("m-lwdf", CELL);
    std::set<Ptr<CellScheduler>> installed;
    for (const double x : {0, 400, 800})
    {
        m_radio.SetScheduler(scheduler);
        installed.insert(StationConfig::Get(InstallCell(x).Get(0), false)->scheduler);
    }
    EXPECT_EQ(installed.size(), 3U);
    EXPECT_TRUE(installed.contains(scheduler));
}

TEST_F(RadioHelper, SlicingHelperRefusesAChannelWithAnotherBand)
{
    const SlicingSetup setup = MakeCell();
    Band band = setup.cell.band;
    band.noiseW *= 2;
    SlicingHelper helper(setup);
    helper.SetChannel(CreateObject<OfdmaChannel>(band));
    EXPECT_THAT(
        GetErrorMessage([&] {
            helper.Install(helper.CreateNodes(), CreateScheduler("max-weight", CELL), Seconds(1));
        }),
        testing::HasSubstr("noise power"));
}

TEST_F(RadioHelper, DeadlinesCountFromTheSourceOnRequest)
{
    CreateChannel();
    const NetDeviceContainer cell = InstallCell(0);
    Ipv4AddressHelper addresses("10.1.0.0", "/24");
    const InetSocketAddress user(addresses.Assign(cell).GetAddress(1), 9);
    const auto host = CreateNodeAt(0);
    PointToPointHelper link;
    link.SetDeviceAttribute("DataRate", StringValue("1Gbps"));
    link.SetChannelAttribute("Delay", StringValue("300ms"));
    Ipv4AddressHelper("10.2.0.0", "/24").Assign(link.Install(host, cell.Get(0)->GetNode()));
    Ipv4GlobalRoutingHelper::PopulateRoutingTables();
    InstallUdpFlow(host, cell.Get(1)->GetNode(), user, "100kbps");
    RunFor(1);
    const FlowStats before =
        CognitiveRadioHelper::GetController(cell.Get(0))->GetMetrics().GetPackets();
    EXPECT_LT(before.delayS.GetMax(), 0.02);
    EXPECT_GT(before.satisfied, 10U);
    CognitiveRadioHelper::CountDeadlinesFrom(host);
    RunFor(2);
    const FlowStats after =
        CognitiveRadioHelper::GetController(cell.Get(0))->GetMetrics().GetPackets();
    EXPECT_NEAR(after.delayS.GetMax(), 0.31, 0.01);
    EXPECT_NEAR(static_cast<double>(after.delivered - after.satisfied), 1.7 * 100e3 / (8 * 472), 2)
        << "the deadline is 200 ms";
}

TEST_F(RadioHelper, AnIotPairCarriesTheScriptsTrafficOnHarvestedEnergy)
{
    CreateChannel();
    const NetDeviceContainer cell = InstallCell(0);
    const NetDeviceContainer pair =
        CognitiveRadioHelper::InstallIotPair(CreateNodeAt(1), CreateNodeAt(20), cell.Get(0));
    const auto sink = InstallUdpFlow(
        pair.Get(0)->GetNode(),
        pair.Get(1)->GetNode(),
        InetSocketAddress(Ipv4AddressHelper("10.1.0.0", "/24").Assign(pair).GetAddress(1), 9),
        "40kbps");
    RunFor(2);
    EXPECT_NEAR(static_cast<double>(sink->GetTotalRx()), 10000, 600);
    const auto metrics = CognitiveRadioHelper::GetController(cell.Get(0))->GetMetrics().pairs.at(0);
    EXPECT_GT(metrics.energy.harvestedJ, 0);
    EXPECT_EQ(metrics.misses, 0U);
}

TEST_F(RadioHelper, MisuseIsAnErrorThatNamesTheCause)
{
    using testing::HasSubstr;
    EXPECT_THAT(GetErrorMessage([&] { InstallCell(0); }), HasSubstr("SetChannel"));
    EXPECT_THAT(
        GetErrorMessage([&] { m_radio.SetChannel(CreateObject<MultiModelSpectrumChannel>()); }),
        HasSubstr("OfdmaChannel"));
    EXPECT_THAT(GetErrorMessage([&] { m_radio.SetAttribute("LossExponent", DoubleValue(2)); }),
                HasSubstr("LossExponent"));
    EXPECT_THAT(GetErrorMessage([&] { m_radio.SetAttribute("TddPattern", StringValue("DSU")); }),
                HasSubstr("DSU"));
    EXPECT_THAT(GetErrorMessage([&] { m_radio.SetScheduler("m-lwdf", "Window", DoubleValue(2)); }),
                HasSubstr("Window"));
    CreateChannel();
    EXPECT_THAT(GetErrorMessage([&] { m_radio.InstallStations(CreateObject<Node>()); }),
                HasSubstr("MobilityModel"));
    const NetDeviceContainer cell = InstallCell(0);
    EXPECT_THAT(GetErrorMessage([&] { m_radio.InstallTerminals(CreateNodeAt(1), cell.Get(1)); }),
                HasSubstr("InstallStations"));
    RunFor(0.01);
    EXPECT_THAT(GetErrorMessage([&] { m_radio.InstallTerminals(CreateNodeAt(1), cell.Get(0)); }),
                HasSubstr("has started"));
}

TEST_F(RadioHelper, SlicingHelperWorksWithGlobalRoutingAndIpv6)
{
    const SlicingHelper helper(MakeCell());
    const SlicingNetwork cell =
        helper.Install(helper.CreateNodes(), CreateScheduler("max-weight", CELL), Seconds(3));
    const auto host = CreateNodeAt(0);
    PointToPointHelper link;
    link.SetDeviceAttribute("DataRate", StringValue("1Gbps"));
    Ipv4AddressHelper("192.168.0.0", "/24").Assign(link.Install(host, cell.secondary.stationNode));
    Ipv4GlobalRoutingHelper::PopulateRoutingTables();
    const auto addresses =
        Ipv6AddressHelper("2001:db8::", 64)
            .Assign({NetDeviceContainer(cell.secondary.station), cell.secondary.terminals});
    const Ptr<Node> user = cell.secondary.userNodes.Get(0);
    const auto ipv4 =
        InstallUdpFlow(host,
                       user,
                       InetSocketAddress(cell.secondary.userAddresses.GetAddress(0), 9),
                       "40kbps");
    const auto ipv6 = InstallUdpFlow(cell.secondary.stationNode,
                                     user,
                                     Inet6SocketAddress(addresses.GetAddress(1, 1), 9),
                                     "40kbps");
    RunFor(3);
    EXPECT_GT(ipv4->GetTotalRx(), 13000U);
    EXPECT_GT(ipv6->GetTotalRx(), 7000U);
}

TEST_F(RadioHelper, TheIdealFeedbackLinkIsLimitedToTheBandsRate)
{
    const SlicingHelper helper(MakeCell({{"IotPairs", "0"}}));
    const StationNetwork cell =
        helper.Install(helper.CreateNodes(), CreateScheduler("max-weight", CELL), Seconds(1))
            .secondary;
    std::vector<Ptr<PacketSink>> sinks(4);
    for (uint16_t user = 0; user < 4; ++user)
    {
        sinks[user] = InstallUdpFlow(cell.userNodes.Get(user),
                                     cell.stationNode,
                                     InetSocketAddress(cell.stationAddress, 9 + user),
                                     "10Mbps");
    }
    RunFor(0.5);
    double bits = 0;
    for (const auto& sink : sinks)
    {
        bits += 8.0 * static_cast<double>(sink->GetTotalRx()) * 500 / 472;
    }
    EXPECT_NEAR(bits / 0.5, 8 * 700e3, 30e3);
}

TEST_F(RadioHelper, TwoDistantCellsEachGiveTheSingleCellsResult)
{
    // Without the limit, interference of 1e-12 times the noise would break ties between channels.
    Config::SetDefault("ns3::SpectrumChannel::MaxLossDb", DoubleValue(200));
    const SlicingSetup setup = MakeCell({{"IotPairs", "0"}});
    const double alone = RunPackets(setup, CreateScheduler("heuristic", CELL), 1000).GetReward();
    const auto scheduler = CreateScheduler("heuristic", CELL);
    std::vector<SlicingNetwork> cells;
    for (const double shiftM : {0.0, 1e7})
    {
        const SlicingHelper helper(setup);
        const SlicingNodes nodes = helper.CreateNodes();
        helper.InstallTraffic(cells.emplace_back(helper.Install(nodes, scheduler, Seconds(1))));
        const NodeContainer all(NodeContainer(nodes.pbs, nodes.cbs),
                                nodes.pus,
                                nodes.sus,
                                nodes.iotTransmitters,
                                nodes.iotReceivers);
        for (auto node = all.Begin(); node != all.End(); ++node)
        {
            const auto mobility = (*node)->GetObject<MobilityModel>();
            mobility->SetPosition(mobility->GetPosition() + Vector(shiftM, 0, 0));
        }
    }
    RunFor(1);
    EXPECT_EQ(cells[0].channel, cells[1].channel);
    EXPECT_NEAR(cells[0].controller->GetMetrics().GetReward(),
                cells[1].controller->GetMetrics().GetReward(),
                1e-9);
    EXPECT_NEAR(cells[0].controller->GetMetrics().GetReward(), alone, 1e-9);
}

} // namespace support
