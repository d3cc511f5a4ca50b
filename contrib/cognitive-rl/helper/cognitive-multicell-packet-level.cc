// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/cognitive-multicell-scenario.h"
#include "ns3/cognitive-multicell-simulation.h"
#include "ns3/cognitive-network.h"
#include "ns3/cognitive-packet-run.h"
#include "ns3/cognitive-poisson-application.h"
#include "ns3/cognitive-rate-model.h"
#include "ns3/cognitive-run-results.h"
#include "ns3/cognitive-scenario-registry.h"
#include "ns3/constant-position-mobility-model.h"
#include "ns3/double.h"
#include "ns3/inet-socket-address.h"
#include "ns3/packet-sink-helper.h"
#include "ns3/pointer.h"
#include "ns3/simulator.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace ns3::cognitive
{

namespace
{

/// Shannon's rate up to a maximum SINR, without block errors.
class CappedShannonRate : public RateModel
{
  public:
    explicit CappedShannonRate(double maxSinr)
        : m_maxSinr(maxSinr)
    {
    }

    double Choose(double sinr, double /*symbols*/) const override
    {
        return std::log2(1 + std::min(sinr, m_maxSinr));
    }

    double ErrorRate(double /*efficiency*/, double /*sinr*/, double /*symbols*/) const override
    {
        return 0;
    }

  private:
    double m_maxSinr;
};

/**
 * The packet level of `multicell`: one StationNetwork per cell and per PU on one OfdmaChannel, with
 * a UDP flow to each receiver.
 *
 * The slot level supplies the gains, the observations and the corrected actions. The devices serve
 * their queues at the SINRs that the channel computes from those. A new layout moves the nodes,
 * which keep their queues.
 */
class MulticellPacketLevel : public Simulation
{
  public:
    MulticellPacketLevel(const MulticellSetup& setup, const RunConfig& config)
        : m_run(config.files),
          m_setup(setup),
          m_slotLevel(setup),
          m_isTraining(config.learner != nullptr)
    {
        m_channel = CreateObject<OfdmaChannel>(
            Band{.channels = setup.subbandCount,
                 .channelHz = setup.subbandHz,
                 .noiseW = DbmToWatts(setup.noiseDbm),
                 .rateModel = CreateObject<CappedShannonRate>(DbToLinear(setup.maxSinrDb))});
        for (uint32_t index = 0; index < setup.cellCount + setup.puCount; ++index)
        {
            InstallNetwork(index < setup.cellCount ? setup.GetLinksPerCell() : 1);
        }
        CaptureNetworks(std::span(m_networks).first(setup.cellCount), "flowmon.xml", "");
        if (setup.puCount > 0)
        {
            CaptureNetworks(std::span(m_networks).last(setup.puCount),
                            "flowmon-others.xml",
                            "primary-");
        }
    }

    void Reset(const Episode& episode) override
    {
        m_slotLevel.Reset(episode);
        const MulticellLayout& layout = m_slotLevel.GetLayout();
        const auto moveNodes = [](const auto& phys, const std::vector<Vector2D>& positions) {
            for (const auto& [phy, position] : std::views::zip(phys, positions))
            {
                phy->GetMobility()->SetPosition({position.x, position.y, 0});
            }
        };
        moveNodes(m_transmitters, layout.transmitters);
        moveNodes(m_receivers, layout.receivers);
    }

    const Observation& Observe() override
    {
        for (uint32_t link = 0; m_setup.mutesEmptyQueues && link < m_setup.linkCount; ++link)
        {
            const uint32_t linksPerCell = m_setup.GetLinksPerCell();
            const LinkQueue& queue =
                m_networks[link / linksPerCell].station->GetQueue(link % linksPerCell);
            m_slotLevel.SetPresent(link, queue.GetState().packets > 0);
        }
        m_observation = &m_slotLevel.Observe();
        return *m_observation;
    }

    const Outcome& Step(const Decision& decision) override
    {
        const Outcome& outcome = m_slotLevel.Step(decision);
        const Time slot = NanoSeconds(ToNanos(m_setup.slotS));
        CopyGains();
        for (uint32_t index = 0; index < m_networks.size(); ++index)
        {
            m_networks[index].station->Transmit(
                index < m_setup.cellCount ? CreateCellGrants(index, outcome)
                                          : CreatePrimaryGrants(index - m_setup.cellCount),
                slot);
        }
        Simulator::Stop(slot);
        Simulator::Run();
        return outcome;
    }

    void Finish() override
    {
        m_run.Run(0);
    }

    void Evaluate(Evaluation& evaluation) override
    {
        m_slotLevel.Evaluate(evaluation);
        const FlowStats links = SumFlows(std::span(m_networks).first(m_setup.cellCount));
        nlohmann::ordered_json& metrics = evaluation.metrics;
        metrics["throughput_bps"] = Share(links.deliveredBits, Simulator::Now().GetSeconds());
        metrics["delivery_ratio"] = Share(links.delivered, links.sent);
        metrics["mean_delay_ms"] = 1e3 * links.delayS.GetMean();
        metrics["packets_sent"] = links.sent;
        metrics["packets_delivered"] = links.delivered;
        metrics["packets_dropped"] = links.dropped;
        if (m_setup.puCount > 0)
        {
            const FlowStats pus = SumFlows(std::span(m_networks).last(m_setup.puCount));
            metrics["pu_delivery_ratio"] = Share(pus.delivered, pus.sent);
        }
    }

  private:
    /// Installs the next transmitter and its receivers, in the subnet 10.0.0.0/20 + its index.
    void InstallNetwork(uint32_t receiverCount)
    {
        constexpr uint32_t FIRST_SUBNET = 10U << 24;
        constexpr uint32_t SUBNET_SIZE = 1U << 12;
        const auto station = CreateObject<Node>();
        NodeContainer receivers;
        receivers.Create(receiverCount);
        const NodeContainer nodes(NodeContainer(station), receivers);
        for (uint32_t index = 0; index < nodes.GetN(); ++index)
        {
            nodes.Get(index)->AggregateObject(CreateObject<ConstantPositionMobilityModel>());
        }
        const auto subnet = static_cast<uint32_t>(FIRST_SUBNET + SUBNET_SIZE * m_networks.size());
        const StationNetwork& network = m_networks.emplace_back(StationNetwork::Install(
            m_channel,
            station,
            receivers,
            std::vector(receiverCount, LinkQueue::Config{.capacity = m_setup.queuePackets}),
            Ipv4Address(subnet),
            Ipv4Mask(~(SUBNET_SIZE - 1))));
        m_transmitters.push_back(network.station->GetPhy());
        for (uint32_t user = 0; user < receiverCount; ++user)
        {
            InstallFlow(network, user);
            m_receivers.push_back(network.station->GetTerminal(user)->GetPhy());
        }
    }

    void InstallFlow(const StationNetwork& network, uint32_t user) const
    {
        constexpr uint16_t PORT = 5000;
        const auto sender = CreateObjectWithAttributes<PoissonApplication>(
            "Remote",
            AddressValue(InetSocketAddress(network.userAddresses.GetAddress(user), PORT)),
            "PacketsPerSecond",
            DoubleValue(m_setup.packetsPerSecond),
            "Size",
            PointerValue(CreateObjectWithAttributes<ConstantRandomVariable>(
                "Constant",
                DoubleValue(m_setup.packetBytes))));
        sender->AssignStreams(DeriveStream(m_setup.stream,
                                           Purpose::TRAFFIC,
                                           m_isTraining ? 1 : 0,
                                           m_receivers.size()),
                              m_setup.GetSeed());
        network.stationNode->AddApplication(sender);
        PacketSinkHelper("ns3::UdpSocketFactory", InetSocketAddress(Ipv4Address::GetAny(), PORT))
            .Install(network.userNodes.Get(user));
    }

    void CaptureNetworks(std::span<const StationNetwork> networks,
                         const std::string& flowFile,
                         const std::string& pcapPrefix)
    {
        NodeContainer nodes;
        NetDeviceContainer stations;
        NetDeviceContainer terminals;
        for (const StationNetwork& network : networks)
        {
            nodes.Add(network.GetNodes());
            stations.Add(network.station);
            terminals.Add(network.terminals);
        }
        m_run.MonitorFlows(flowFile, nodes);
        m_run.CapturePackets(pcapPrefix + "stations.pcap", stations);
        m_run.CapturePackets(pcapPrefix + "receivers.pcap", terminals);
    }

    void CopyGains()
    {
        // The channel updates its gains once per instant, so it does not overwrite these.
        m_channel->UpdateGains();
        std::vector<double> gains(m_setup.subbandCount);
        for (uint32_t transmitter = 0; transmitter < m_transmitters.size(); ++transmitter)
        {
            for (uint32_t receiver = 0; receiver < m_receivers.size(); ++receiver)
            {
                for (uint32_t subband = 0; subband < gains.size(); ++subband)
                {
                    gains[subband] = m_slotLevel.GetGain(subband, transmitter, receiver);
                }
                m_channel->GetMedium().SetGain(m_transmitters[transmitter]->GetIndex(),
                                               m_receivers[receiver]->GetIndex(),
                                               {1, gains});
            }
        }
    }

    std::vector<Grant> CreateCellGrants(uint32_t cell, const Outcome& outcome) const
    {
        std::vector<Grant> grants;
        for (uint32_t user = 0; user < m_setup.GetLinksPerCell(); ++user)
        {
            const SuOutcome& link = outcome.sus[cell * m_setup.GetLinksPerCell() + user];
            if (link.channel != NO_CHANNEL)
            {
                grants.push_back({user, static_cast<uint32_t>(link.channel), link.powerW});
            }
        }
        return grants;
    }

    std::vector<Grant> CreatePrimaryGrants(uint32_t pu) const
    {
        std::vector<Grant> grants;
        PuChannelMap{m_setup.subbandCount, m_setup.puCount}.ForEachChannel(
            pu,
            [&](uint32_t subband) {
                if (m_observation->busy[subband] != 0)
                {
                    grants.push_back({0, subband, m_observation->cell.primaryPowerW});
                }
            });
        return grants;
    }

    static FlowStats SumFlows(std::span<const StationNetwork> networks)
    {
        FlowStats sum;
        for (const StationNetwork& network : networks)
        {
            for (uint32_t user = 0; user < network.station->GetNTerminals(); ++user)
            {
                sum.Merge(network.station->GetQueue(user).GetStats());
            }
        }
        return sum;
    }

    PacketRun m_run;
    MulticellSetup m_setup;
    MulticellSimulation m_slotLevel;
    bool m_isTraining;
    const Observation* m_observation = nullptr;
    Ptr<OfdmaChannel> m_channel;
    // The cells, then the PUs, as in MulticellLayout.
    std::vector<StationNetwork> m_networks;
    std::vector<Ptr<OfdmaPhy>> m_transmitters;
    std::vector<Ptr<OfdmaPhy>> m_receivers;
};

const PacketLevelRegistration MULTICELL_PACKET_LEVEL(
    {MulticellScenario::GetTypeId()},
    [](const Scenario& scenario, const RunConfig& config) {
        return std::make_unique<MulticellPacketLevel>(
            dynamic_cast<const MulticellScenario&>(scenario).GetSetup(),
            config);
    });

} // namespace

} // namespace ns3::cognitive
