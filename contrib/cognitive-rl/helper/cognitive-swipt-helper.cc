// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-swipt-helper.h"

#include "ns3/cognitive-iot-install.h"
#include "ns3/double.h"

namespace ns3::cognitive
{

SwiptNetwork
InstallSwipt(SwiptSetup setup,
             const Ptr<CellScheduler>& scheduler,
             uint64_t episodes,
             bool training,
             uint64_t firstEpisode)
{
    setup.seed = setup.GetSeed();
    const auto createRadioNode = [&](SwiptNode role) {
        const auto node = CreateObject<Node>();
        node->AggregateObject(setup.CreateMobility(role));
        return node;
    };
    const Ptr<Node> primaryTx = createRadioNode(SwiptNode::PRIMARY_TX);
    const Ptr<Node> primaryRx = createRadioNode(SwiptNode::PRIMARY_RX);
    const Ptr<Node> iotTx = createRadioNode(SwiptNode::IOT_TX);
    const Ptr<Node> iotRx = createRadioNode(SwiptNode::IOT_RX);
    const auto origin = CreateObject<Node>();
    const LinkQueue::Config queue{setup.queuePackets};

    SwiptNetwork network;
    network.nodes = NodeContainer(primaryTx, primaryRx, iotTx, iotRx, origin);
    network.channel = CreateObject<OfdmaChannel>(setup.cell.band);
    network.channel->AddPropagationLossModel(setup.CreateLoss());
    network.channel->AddSpectrumPropagationLossModel(setup.CreateFading(training));
    network.primary = StationNetwork::Install(network.channel,
                                              primaryTx,
                                              NodeContainer(primaryRx),
                                              {queue},
                                              "10.2.0.0");
    network.iot = StationNetwork::Install(network.channel,
                                          iotTx,
                                          NodeContainer(iotRx, primaryRx),
                                          {queue, queue},
                                          "10.1.0.0");
    Backhaul backhaul{origin,
                      setup.weights.backhaulRate * setup.cell.band.channelHz,
                      setup.backhaulDelayS,
                      setup.queuePackets};
    const Ipv4Address originAddress = backhaul.Connect(iotRx);
    network.backhaul = backhaul.devices;

    SwiptParts& parts = network.parts;
    parts.primary = network.primary.station;
    parts.iot = network.iot.station;
    const EnergyParts energy = InstallEnergy(iotTx,
                                             setup.node.batteryMaxJ,
                                             setup.batteryStartJ,
                                             setup.conversion,
                                             setup.harvestsRf ? network.channel : nullptr);
    energy.harvester->SetAttribute("AmbientMax", DoubleValue(setup.GetAmbientMaxW()));
    parts.battery = energy.battery;
    parts.radio = energy.radio;
    parts.harvester = energy.harvester;
    for (const Ptr<Node>& server : {primaryTx, iotTx, origin})
    {
        server->AddApplication(CreateObject<ContentServer>());
    }
    parts.hits = InstallClient(iotRx, network.iot.stationAddress);
    parts.misses = InstallClient(iotRx, originAddress);
    parts.primaryHits = InstallClient(primaryRx, network.iot.stationAddress);
    parts.primaryMisses = InstallClient(primaryRx, network.primary.stationAddress);

    network.controller = CreateObject<SwiptController>(setup, parts, scheduler);
    // The node keeps the controller alive, and disposes of it at Simulator::Destroy.
    iotTx->AggregateObject(network.controller);
    network.controller->Start(episodes, training, firstEpisode);
    return network;
}

} // namespace ns3::cognitive
