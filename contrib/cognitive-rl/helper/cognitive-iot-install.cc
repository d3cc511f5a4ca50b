// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-iot-install.h"

#include "ns3/cognitive-traffic-source.h"
#include "ns3/double.h"
#include "ns3/ipv4-address-helper.h"
#include "ns3/point-to-point-helper.h"
#include "ns3/queue-size.h"
#include "ns3/uinteger.h"

namespace ns3::cognitive
{

EnergyParts
InstallEnergy(const Ptr<Node>& node,
              double capacityJ,
              double initialJ,
              const Conversion& conversion,
              const Ptr<OfdmaChannel>& channel)
{
    EnergyParts parts;
    parts.battery = CreateObjectWithAttributes<Battery>("Capacity",
                                                        DoubleValue(capacityJ),
                                                        "InitialEnergy",
                                                        DoubleValue(initialJ));
    parts.battery->SetNode(node);
    parts.radio = CreateObject<RadioEnergyModel>();
    parts.radio->SetEnergySource(parts.battery);
    parts.harvester = CreateObject<TimeSwitchingHarvester>();
    parts.harvester->Install(parts.battery, conversion);
    if (channel)
    {
        parts.rectenna = CreateObject<OfdmaPhy>(false);
        parts.rectenna->SetMobility(node->GetObject<MobilityModel>());
        parts.rectenna->SetChannel(channel);
        parts.harvester->SetRfReceiver(parts.rectenna);
    }
    return parts;
}

Ipv4Address
Backhaul::Connect(const Ptr<Node>& node)
{
    EnsureIpStack(origin);
    PointToPointHelper link;
    link.SetDeviceAttribute("DataRate", DataRateValue(DataRate(std::llround(rateBps))));
    link.SetDeviceAttribute("Mtu", UintegerValue(MAX_PACKET_BYTES));
    link.SetChannelAttribute("Delay", TimeValue(NanoSeconds(ToNanos(delayS))));
    link.SetQueue("ns3::DropTailQueue",
                  "MaxSize",
                  QueueSizeValue(QueueSize(PACKETS, queuePackets)));
    // Otherwise ns-3 would install a CoDel queue disc before the drop-tail queue.
    link.DisableFlowControl();
    const Ipv4Address linkSubnet(subnet.Get() + 2 * devices.GetN());
    const NetDeviceContainer ends = link.Install(origin, node);
    devices.Add(ends);
    const Ipv4InterfaceContainer interfaces =
        Ipv4AddressHelper(linkSubnet, "255.255.255.252").Assign(ends);
    // Distinct metrics: global routing does not support paths of equal cost into a broadcast
    // subnet.
    for (const uint32_t end : {0, 1})
    {
        const auto [ipv4, index] = interfaces.Get(end);
        ipv4->SetMetric(index, 10 + devices.GetN());
    }
    return interfaces.GetAddress(0);
}

Ptr<ContentClient>
InstallClient(const Ptr<Node>& node, Ipv4Address server)
{
    const auto client = CreateObject<ContentClient>(server);
    node->AddApplication(client);
    return client;
}

} // namespace ns3::cognitive
