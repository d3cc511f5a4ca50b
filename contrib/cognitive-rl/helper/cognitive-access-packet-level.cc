// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-access-helper.h"
#include "cognitive-network.h"
#include "cognitive-packet-run.h"

#include "ns3/cognitive-access-scenario.h"
#include "ns3/cognitive-poisson-application.h"
#include "ns3/cognitive-scenario-registry.h"
#include "ns3/constant-position-mobility-model.h"
#include "ns3/double.h"
#include "ns3/ipv4-address-helper.h"
#include "ns3/neighbor-cache-helper.h"
#include "ns3/packet-sink-helper.h"
#include "ns3/pointer.h"
#include "ns3/propagation-loss-model.h"
#include "ns3/udp-socket-factory.h"

#include <cmath>
#include <numbers>

namespace ns3::cognitive
{

namespace
{

/// The transmitters lie on a circle around the PU, so that all detectors have the same SNR. By
/// default the receivers are next to the PU, where it and every transmitter interfere.
class AccessPacketLevel : public Simulation
{
  public:
    AccessPacketLevel(const AccessSetup& setup, const RunConfig& config)
        : m_run(config.files),
          m_payloadBytes(setup.packetBytes - HEADER_BYTES)
    {
        constexpr double REFERENCE_LOSS_DB = 37;
        constexpr double NOISE_FIGURE_DB = 7;
        const auto loss = CreateObjectWithAttributes<LogDistancePropagationLossModel>(
            "Exponent",
            DoubleValue(3),
            "ReferenceDistance",
            DoubleValue(1),
            "ReferenceLoss",
            DoubleValue(REFERENCE_LOSS_DB));
        const Band band{.channels = setup.channelCount,
                        .channelHz = setup.channelHz,
                        .noiseW = BOLTZMANN * 290 * setup.channelHz * DbToLinear(NOISE_FIGURE_DB)};
        const auto channel = CreateObject<OfdmaChannel>(band);
        channel->AddPropagationLossModel(loss);

        const Ptr<Node> primary = CreateNode(0, 0);
        NodeContainer transmitters;
        NodeContainer receivers;
        for (uint32_t pair = 0; pair < setup.pairCount; ++pair)
        {
            const double angle = 2 * std::numbers::pi * pair / setup.pairCount;
            transmitters.Add(CreateNode(setup.radiusM, angle));
            receivers.Add(CreateNode(setup.radiusM - setup.linkDistanceM, angle));
            EnsureIpStack(transmitters.Get(pair));
            EnsureIpStack(receivers.Get(pair));
        }
        // Before Install, so that the monitor starts before the first slot.
        m_run.MonitorFlows("flowmon.xml", NodeContainer(transmitters, receivers));

        const double detectorGainDb =
            loss->CalcRxPower(0,
                              primary->GetObject<MobilityModel>(),
                              transmitters.Get(0)->GetObject<MobilityModel>());
        AccessHelper helper(setup);
        helper.SetChannel(channel);
        helper.SetScheduler(Ptr<CellScheduler>());
        helper.SetPrimary(primary,
                          LinearToDb(setup.sensor.snr * band.noiseW) + 30 - detectorGainDb);
        helper.SetSlotCount(config.stepCount);
        helper.AssignStreams(setup.stream);
        const NetDeviceContainer devices = helper.Install(transmitters, receivers);
        m_controller = helper.GetController();
        m_controller->SetSlotStartHandler([this] { FillQueues(); });
        InstallTraffic(setup, devices);
    }

    void Reset(const Episode& episode) override
    {
        m_controller->StartEpisode(episode);
    }

    const Observation& Observe() override
    {
        return m_controller->Observe();
    }

    const Outcome& Step(const Decision& decision) override
    {
        return m_controller->Step(decision);
    }

    void Finish() override
    {
        m_run.Run(0);
    }

    void Evaluate(Evaluation& evaluation) override
    {
        m_controller->GetMetrics().FillEvaluation(evaluation);
    }

  private:
    static Ptr<Node> CreateNode(double radiusM, double angle)
    {
        const auto mobility = CreateObject<ConstantPositionMobilityModel>();
        mobility->SetPosition({radiusM * std::cos(angle), radiusM * std::sin(angle), 0});
        const auto node = CreateObject<Node>();
        node->AggregateObject(mobility);
        return node;
    }

    void InstallTraffic(const AccessSetup& setup, const NetDeviceContainer& devices)
    {
        constexpr uint16_t PORT = 9;
        Ipv4AddressHelper addresses("10.1.0.0", "255.255.255.252");
        NetDeviceContainer receivers;
        for (uint32_t pair = 0; pair < setup.pairCount; ++pair)
        {
            const auto transmitter = DynamicCast<AccessNetDevice>(devices.Get(2 * pair));
            const Ptr<NetDevice> receiver = devices.Get(2 * pair + 1);
            receivers.Add(receiver);
            const Ipv4InterfaceContainer interfaces =
                addresses.Assign(NetDeviceContainer(Ptr<NetDevice>(transmitter), receiver));
            addresses.NewNetwork();
            NeighborCacheHelper().PopulateNeighborCache(interfaces);
            const InetSocketAddress remote(interfaces.GetAddress(1), PORT);
            PacketSinkHelper("ns3::UdpSocketFactory", remote).Install(receiver->GetNode());
            if (setup.packetsPerSecond == 0)
            {
                const Ptr<Socket> socket =
                    Socket::CreateSocket(transmitter->GetNode(), UdpSocketFactory::GetTypeId());
                socket->Connect(remote);
                m_saturatedPairs.emplace_back(transmitter, socket);
                continue;
            }
            const auto size =
                CreateObjectWithAttributes<ConstantRandomVariable>("Constant",
                                                                   DoubleValue(setup.packetBytes));
            const auto source =
                CreateObjectWithAttributes<PoissonApplication>("Remote",
                                                               AddressValue(remote),
                                                               "PacketsPerSecond",
                                                               DoubleValue(setup.packetsPerSecond),
                                                               "Size",
                                                               PointerValue(size));
            source->AssignStreams(DeriveStream(setup.stream, Purpose::TRAFFIC, 0, pair),
                                  setup.GetSeed());
            transmitter->GetNode()->AddApplication(source);
        }
        m_run.CapturePackets("receivers.pcap", receivers);
    }

    void FillQueues()
    {
        for (const auto& [device, socket] : m_saturatedPairs)
        {
            // With an MTU below the packet size, one packet adds several fragments.
            for (uint32_t count = 0; count < device->GetQueueCapacity() &&
                                     device->GetQueueLength() < device->GetQueueCapacity();
                 ++count)
            {
                socket->Send(Create<Packet>(m_payloadBytes));
            }
        }
    }

    PacketRun m_run;
    uint32_t m_payloadBytes;
    Ptr<AccessController> m_controller;
    std::vector<std::pair<Ptr<AccessNetDevice>, Ptr<Socket>>> m_saturatedPairs;
};

const PacketLevelRegistration ACCESS_PACKET_LEVEL(
    {AccessScenario::GetTypeId()},
    [](const Scenario& scenario, const RunConfig& config) {
        return std::make_unique<AccessPacketLevel>(
            dynamic_cast<const AccessScenario&>(scenario).GetSetup(),
            config);
    });

} // namespace

} // namespace ns3::cognitive
