// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/cognitive-cell-scenario.h"
#include "ns3/cognitive-packet-run.h"
#include "ns3/cognitive-queue-probe.h"
#include "ns3/cognitive-registry.h"
#include "ns3/cognitive-scenario-registry.h"
#include "ns3/cognitive-slicing-helper.h"
#include "ns3/cognitive-slicing-results.h"

namespace ns3::cognitive
{

namespace
{

/// Installs the cell of `slicing` or `cell` with its traffic and captures, for a run's one episode.
class DownlinkPacketLevel : public Simulation
{
  public:
    DownlinkPacketLevel(const SlicingSetup& setup, const RunConfig& config)
        : m_run(config.files),
          m_setup(setup),
          m_config(config)
    {
    }

    void Reset(const Episode& episode) override
    {
        const Time duration =
            NanoSeconds(static_cast<Nanos>(m_config.stepCount - m_config.firstStep) *
                        ToNanos(m_setup.cell.slotS));
        SlicingHelper helper(m_setup, episode);
        helper.SetIpv6StackInstall(false);
        helper.SetPeerFactory(m_config.createPeer ? m_config.createPeer : [&] {
            return CreateScheduler("max-weight", std::string(m_setup.cell.scenario));
        });
        const SlicingNetwork network = helper.Install(helper.CreateNodes(), nullptr, duration);
        helper.InstallTraffic(network).Stop(duration);
        m_controller = network.controller;
        for (const SlicingNetwork& neighbor : network.neighbors)
        {
            m_peerControllers.push_back(neighbor.controller);
        }
        InstallCaptures(network);
        for (uint32_t su = 0; !m_config.files.directory.empty() && su < m_setup.layout.sus.size();
             ++su)
        {
            if (m_setup.layout.sus[su].profile.role == Role::URLLC)
            {
                m_probedSus.push_back(su);
            }
        }
        if (!m_probedSus.empty())
        {
            m_probe.emplace(network.secondary.station, m_probedSus);
        }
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
        std::vector<QueueComparison> urllc;
        for (const uint32_t su : m_probedSus)
        {
            QueueComparison& comparison = urllc.emplace_back(m_probe.value().Compare(su));
            comparison.name = std::format("su{}", su);
            if (const double share = m_setup.layout.sus[su].profile.onTimeShare; share > 0)
            {
                comparison.onTimeShare = share;
            }
        }
        SlicingMetrics metrics = m_controller->GetMetrics();
        for (const auto& peer : m_peerControllers)
        {
            metrics.Merge(peer->GetMetrics());
        }
        FillEvaluation({std::move(metrics), std::move(urllc)}, evaluation);
    }

  private:
    void InstallCaptures(const SlicingNetwork& network)
    {
        NodeContainer secondaryNodes;
        NodeContainer otherNodes = network.primary.GetNodes();
        std::map<std::string, NetDeviceContainer> captures{
            {"pbs.pcap", NetDeviceContainer(network.primary.station)},
            {"primary-users.pcap", network.primary.terminals}};
        const auto addCell = [&](const SlicingNetwork& cell) {
            secondaryNodes.Add(cell.secondary.GetNodes());
            otherNodes.Add(cell.iotNodes);
            captures["cbs.pcap"].Add(cell.secondary.station);
            captures["secondary-users.pcap"].Add(cell.secondary.terminals);
            for (const StationNetwork& pair : cell.pairs)
            {
                captures["iot-transmitters.pcap"].Add(pair.station);
                captures["iot-receivers.pcap"].Add(pair.terminals);
            }
            for (uint32_t end = 0; end < cell.backhaul.GetN(); end += 2)
            {
                captures["origin.pcap"].Add(cell.backhaul.Get(end));
            }
        };
        addCell(network);
        std::ranges::for_each(network.neighbors, addCell);
        // A file per network keeps its totals separate. A packet can have only one monitor, so the
        // pairs share one with the PUs that they serve.
        m_run.MonitorFlows("flowmon.xml", secondaryNodes);
        m_run.MonitorFlows(network.pairs.empty() ? "flowmon-primary.xml" : "flowmon-others.xml",
                           otherNodes);
        for (const auto& [name, devices] : captures)
        {
            m_run.CapturePackets(name, devices);
        }
    }

    PacketRun m_run;
    SlicingSetup m_setup;
    RunConfig m_config;
    Ptr<SlicingController> m_controller;
    std::vector<Ptr<SlicingController>> m_peerControllers;
    std::vector<uint32_t> m_probedSus;
    std::optional<QueueProbe> m_probe;
};

const PacketLevelRegistration DOWNLINK_PACKET_LEVEL(
    {SlicingScenario::GetTypeId(), CellScenario::GetTypeId()},
    [](const Scenario& scenario, const RunConfig& config) {
        return std::make_unique<DownlinkPacketLevel>(
            dynamic_cast<const SlicingScenario&>(scenario).GetSetup(),
            config);
    });

} // namespace

} // namespace ns3::cognitive
