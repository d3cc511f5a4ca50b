// SPDX-License-Identifier: GPL-2.0-only

#include "support/cells.h"

#include "ns3/applications-module.h"
#include "ns3/cognitive-flowmon-comparison.h"
#include "ns3/cognitive-queue-comparison.h"
#include "ns3/error-model.h"
#include "ns3/flow-monitor-helper.h"
#include "ns3/internet-stack-helper.h"
#include "ns3/ipv4-address-helper.h"
#include "ns3/ipv6-address-helper.h"
#include "ns3/point-to-point-helper.h"
#include "ns3/pointer.h"
#include "ns3/string.h"
#include "ns3/uinteger.h"

namespace support
{

/// Runs FlowMonitor on a 1 Mbit/s link with 2 ms of propagation. A source sends one 125-byte IP
/// packet every 4 ms from 2 s on, so each has a delay of 3.016 ms and the run ends with one in
/// flight.
class FlowmonReport : public Ns3Test
{
  protected:
    std::vector<MonitoredFlow> Simulate(const std::list<uint32_t>& corruptedPackets,
                                        bool withIpv6 = false)
    {
        using namespace ns3;
        const NodeContainer nodes(2U);
        InternetStackHelper stack;
        stack.SetIpv6StackInstall(withIpv6);
        stack.Install(nodes);
        PointToPointHelper link;
        link.SetDeviceAttribute("DataRate", StringValue("1Mbps"));
        link.SetChannelAttribute("Delay", StringValue("2ms"));
        const NetDeviceContainer devices = link.Install(nodes);
        const auto errors = CreateObject<ReceiveListErrorModel>();
        errors->SetList(corruptedPackets);
        devices.Get(1)->SetAttribute("ReceiveErrorModel", PointerValue(errors));
        std::vector<Address> receivers{
            Ipv4AddressHelper("10.0.0.0", "255.255.255.0").Assign(devices).GetAddress(1)};
        if (withIpv6)
        {
            receivers.push_back(Ipv6AddressHelper().Assign(devices).GetAddress(1, 1));
        }
        for (const Address& receiver : receivers)
        {
            UdpClientHelper client(receiver, 9);
            client.SetAttribute("MaxPackets", UintegerValue(100000));
            client.SetAttribute("Interval", StringValue("4ms"));
            client.SetAttribute("PacketSize", UintegerValue(125 - 28));
            client.Install(nodes.Get(0)).Start(Seconds(2));
        }
        UdpServerHelper(9).Install(nodes.Get(1));
        FlowMonitorHelper monitor;
        monitor.InstallAll();
        Simulator::Stop(Seconds(2) + MilliSeconds(4 * 499 + 1));
        Simulator::Run();
        monitor.SerializeToXmlFile(m_directory / "flows.xml", true, false);
        Simulator::Destroy();
        return ReadFlowMonitorXml(m_directory / "flows.xml");
    }

    /// 1,000 packets in 10 s, all received after 3 ms.
    static MonitoredFlow CreateFlow(uint32_t id = 1)
    {
        return {id,
                "",
                false,
                0,
                10,
                10.003,
                0.003,
                3,
                125000,
                1000,
                1000,
                0,
                0,
                {0.001, {{3, 1000}}},
                {1, {{125, 1000}}}};
    }

    std::string GetVerdict(const MonitoredQueue& queue) const
    {
        return GetMm1Verdict(queue.mm1.value(),
                             *m_link.deadlineS,
                             queue.minMissRatio,
                             queue.maxMissRatio);
    }

    TempDirectory m_directory;
    MonitoredLink m_link{1e6, 2, 0.002, 0.013};
};

TEST_F(FlowmonReport, CountsLossesThatFlowMonitorHasNotTimedOut)
{
    std::list<uint32_t> corrupted;
    for (uint32_t packet = 0; packet < 500; packet += 5)
    {
        corrupted.push_back(packet);
    }
    const auto flows = Simulate(corrupted);
    ASSERT_EQ(flows.at(0).lostPackets, 0);
    const MonitoredQueue queue(flows, m_link);
    EXPECT_DOUBLE_EQ(queue.missRatio.value(), 100.0 / 499);
    EXPECT_EQ(GetVerdict(queue), "MISLEADS");
    EXPECT_THAT(queue.notes, testing::Contains(testing::HasSubstr("101 of 500 packets")));
}

TEST_F(FlowmonReport, APacketInFlightIsNotAMiss)
{
    const auto flows = Simulate({});
    ASSERT_EQ(flows.at(0).txPackets - flows.at(0).rxPackets, 1);
    const MonitoredQueue queue(flows, m_link);
    EXPECT_EQ(queue.missRatio, 0);
    EXPECT_EQ(queue.maxMissRatio, 0);
    EXPECT_EQ(GetVerdict(queue), "satisfied");
}

TEST_F(FlowmonReport, RefusesIpv4AndIpv6FlowsThatFlowMonitorMerged)
{
    const auto flows = Simulate({}, true);
    ASSERT_EQ(flows.size(), 1U);
    EXPECT_EQ(flows[0].txPackets, 2 * 500);
    EXPECT_THAT(GetErrorMessage([&] { return MonitoredQueue(flows, m_link); }),
                testing::HasSubstr("flow 1 is both an IPv4 and an IPv6 flow"));
}

TEST_F(FlowmonReport, SeparatesPacketsInFlightFromAnOutage)
{
    // 100 packets/s continue for `seconds` after the last received one.
    const auto analyzeGap = [&](double seconds) {
        MonitoredFlow flow = CreateFlow();
        flow.lastTxS += seconds;
        flow.txPackets += 100 * seconds;
        return MonitoredQueue({flow}, m_link);
    };
    EXPECT_EQ(GetVerdict(analyzeGap(0.02)), "satisfied");
    EXPECT_EQ(analyzeGap(0.02).missRatio, 0);
    EXPECT_EQ(GetVerdict(analyzeGap(2.5)), "MISLEADS");
    EXPECT_NEAR(analyzeGap(2.5).missRatio.value(), 0.2, 0.001);
    m_link.deadlineS = 3;
    EXPECT_EQ(GetVerdict(analyzeGap(2.5)), "withheld");
    EXPECT_FALSE(analyzeGap(2.5).missRatio);
}

TEST_F(FlowmonReport, BoundsTheMissRatioWithoutHistograms)
{
    const auto analyzeMean = [&](double meanS) {
        MonitoredFlow flow = CreateFlow();
        flow.delaysS = {};
        flow.delaySumS = 1000 * meanS;
        return MonitoredQueue({flow}, m_link);
    };
    EXPECT_FALSE(analyzeMean(0.3).missRatio);
    EXPECT_NEAR(analyzeMean(0.3).minMissRatio, (0.3 - 0.015) / (10.003 - 0.015), 1e-12);
    EXPECT_EQ(GetVerdict(analyzeMean(0.3)), "MISLEADS");
    EXPECT_NEAR(analyzeMean(0.005).maxMissRatio, 0.005 / 0.015, 0.001);
    EXPECT_EQ(GetVerdict(analyzeMean(0.005)), "withheld");
    m_link.deadlineS = 1;
    EXPECT_EQ(GetVerdict(analyzeMean(0.005)), "satisfied");
}

TEST_F(FlowmonReport, AFlowWithNoReceivedPacketMissesEveryDeadline)
{
    const MonitoredFlow blocked{.id = 2,
                                .source = "",
                                .lastTxS = 10,
                                .txBytes = 125000,
                                .txPackets = 1000};
    const MonitoredQueue queue({blocked}, m_link);
    EXPECT_EQ(queue.missRatio, 1);
    EXPECT_EQ(GetVerdict(queue), "MISLEADS");
    EXPECT_EQ(MonitoredQueue({CreateFlow(), blocked}, m_link).missRatio, 0.5);
}

TEST_F(FlowmonReport, DoesNotAddHistogramsOfDifferentBinWidths)
{
    MonitoredFlow coarse = CreateFlow(2);
    coarse.delaysS = {0.01, {{0, 900}, {2, 100}}};
    coarse.sizes = {5, {{25, 1000}}};
    const MonitoredQueue queue({CreateFlow(), coarse}, m_link);
    EXPECT_EQ(queue.missRatio, 0.05);
    EXPECT_FALSE(queue.p99S);
    EXPECT_FALSE(queue.GetMg1DelayS());
    EXPECT_THAT(queue.notes,
                testing::Contains(testing::HasSubstr("different bin widths")).Times(2));
}

TEST_F(FlowmonReport, RefusesDuplicateIdsAndInconsistentBins)
{
    const auto getError = [&](const std::string& flows) {
        return GetErrorMessage([&] {
            ReadFlowMonitorXml(m_directory.Write("bad.xml",
                                                 "<FlowMonitor><FlowStats>" + flows +
                                                     "</FlowStats></FlowMonitor>"));
        });
    };
    const std::string flow = R"(<Flow flowId="1" timeFirstTxPacket="+0ns" timeLastTxPacket="+1ns"
        delaySum="+2ns" txBytes="9" txPackets="2" rxPackets="2" lostPackets="0" timesForwarded="0">)";
    EXPECT_THAT(getError(flow + "</Flow>" + flow + "</Flow>"),
                testing::HasSubstr("flow 1: duplicate flowId"));
    EXPECT_THAT(getError(flow + R"(<delayHistogram><bin index="0" width="1" count="1"/>
        <bin index="1" width="2" count="1"/></delayHistogram></Flow>)"),
                testing::HasSubstr("delayHistogram has a bin of width 2"));
}

TEST(QueueComparison, WithholdsTheVerdictUntilAPacketHasAnOutcome)
{
    LinkQueue queue({});
    queue.SetRate(0, 1e6);
    queue.Enqueue(ToNanos(1), 1000);
    queue.AdvanceTo(ToNanos(1.004));
    const QueueComparison comparison{"user", queue.GetStats(), {}, 1};
    EXPECT_EQ(TabulateComparisons({comparison}).rows.at(0).back(), "withheld");
    EXPECT_EQ(TabulateComparisonsForCsv({comparison}).rows.at(0).back(), "");
}

} // namespace support
