// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/cognitive-packet-run.h"
#include "ns3/cognitive-scenario-registry.h"
#include "ns3/cognitive-swipt-helper.h"
#include "ns3/cognitive-swipt-results.h"

namespace ns3::cognitive
{

namespace
{

/// UDP and IPv4 take most of a slot's time, and only FlowMonitor and the captures observe them.
void
BypassIpStacks(const SwiptNetwork& network)
{
    const auto connect = [](const Ptr<NetDevice>& serverDevice,
                            const Ptr<ContentClient>& client,
                            const Ptr<NetDevice>& clientDevice) {
        DynamicCast<ContentServer>(serverDevice->GetNode()->GetApplication(0))
            ->BypassIpStacks(serverDevice, *client, clientDevice);
    };
    connect(network.iot.station, network.parts.hits, network.iot.terminals.Get(0));
    connect(network.iot.station, network.parts.primaryHits, network.iot.terminals.Get(1));
    connect(network.primary.station, network.parts.primaryMisses, network.primary.terminals.Get(0));
    connect(network.backhaul.Get(0), network.parts.misses, network.backhaul.Get(1));
}

/// Installs the link of `swipt` with its captures, for all of a run's episodes.
class SwiptPacketLevel : public Simulation
{
  public:
    SwiptPacketLevel(const SwiptSetup& setup, const RunConfig& config)
        : m_run(config.files),
          m_setup(setup)
    {
        const SwiptNetwork network = InstallSwipt(setup,
                                                  nullptr,
                                                  config.stepCount,
                                                  config.learner != nullptr,
                                                  config.firstStep);
        m_controller = network.controller;
        if (config.files.directory.empty())
        {
            BypassIpStacks(network);
        }
        m_run.MonitorFlows("flowmon.xml", network.nodes);
        m_run.CapturePackets("iot-transmitter.pcap", NetDeviceContainer(network.iot.station));
        m_run.CapturePackets(
            "iot-receiver.pcap",
            NetDeviceContainer(network.iot.terminals.Get(0), network.backhaul.Get(1)));
        m_run.CapturePackets(
            "primary-receiver.pcap",
            NetDeviceContainer(network.iot.terminals.Get(1), network.primary.terminals));
    }

    /// The controller starts each episode itself.
    void Reset(const Episode& /*episode*/) override
    {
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
        FillEvaluation(m_setup, m_controller->GetMetrics(), evaluation);
    }

  private:
    PacketRun m_run;
    SwiptSetup m_setup;
    Ptr<SwiptController> m_controller;
};

const PacketLevelRegistration SWIPT_PACKET_LEVEL(
    {SwiptScenario::GetTypeId()},
    [](const Scenario& scenario, const RunConfig& config) {
        return std::make_unique<SwiptPacketLevel>(
            dynamic_cast<const SwiptScenario&>(scenario).GetSetup(),
            config);
    });

} // namespace

} // namespace ns3::cognitive
