// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-slicing-helper.h"

#include "ns3/channel-list.h"
#include "ns3/cognitive-error.h"
#include "ns3/cognitive-iot-install.h"
#include "ns3/cognitive-poisson-application.h"
#include "ns3/cognitive-radio-helper.h"
#include "ns3/cognitive-station-config.h"
#include "ns3/constant-position-mobility-model.h"
#include "ns3/double.h"
#include "ns3/inet-socket-address.h"
#include "ns3/ipv4.h"
#include "ns3/node-list.h"
#include "ns3/object-factory.h"
#include "ns3/packet-sink-helper.h"
#include "ns3/pointer.h"
#include "ns3/simulator.h"
#include "ns3/uinteger.h"

#include <set>

namespace ns3::cognitive
{

namespace
{

Ipv4Address
OffsetAddress(Ipv4Address address, uint32_t offset)
{
    return Ipv4Address(address.Get() + offset);
}

/// The offset of the first block of eight /16 subnets in which those of a cell are unused.
uint32_t
FindFreeAddressOffset()
{
    // Ipv4AddressGenerator::IsAddressAllocated has the opposite result in ns-3.37.
    std::set<uint32_t> subnets;
    for (auto node = NodeList::Begin(); node != NodeList::End(); ++node)
    {
        const auto ipv4 = (*node)->GetObject<Ipv4>();
        for (uint32_t i = 0; ipv4 && i < ipv4->GetNInterfaces(); ++i)
        {
            subnets.insert(
                ipv4->GetNAddresses(i) > 0 ? ipv4->GetAddress(i, 0).GetLocal().Get() >> 16 : 0);
        }
    }
    const uint32_t first = Ipv4Address("10.1.0.0").Get() >> 16;
    uint32_t offset = 0;
    while (subnets.lower_bound(first + offset) != subnets.upper_bound(first + offset + 4))
    {
        offset += 8;
    }
    return offset << 16;
}

/// @return The name of the first parameter in which two bands differ.
std::optional<const char*>
FindBandDifference(const Band& a, const Band& b)
{
    const auto getRateModel = [](const Band& band) {
        return band.rateModel ? band.rateModel->GetInstanceTypeId() : TypeId();
    };
    for (const auto& [name, differs] : {std::pair("number of channels", a.channels != b.channels),
                                        {"channel width", a.channelHz != b.channelHz},
                                        {"lowest frequency", a.lowestHz != b.lowestHz},
                                        {"noise power", a.noiseW != b.noiseW},
                                        {"symbols per block", a.blockSymbols != b.blockSymbols},
                                        {"rate model", getRateModel(a) != getRateModel(b)}})
    {
        if (differs)
        {
            return name;
        }
    }
    return std::nullopt;
}

/// Moves the users at the start of each slot. Its event precedes the controller's.
struct SlotMover
{
    std::shared_ptr<const SlicingSetup> setup;
    std::shared_ptr<const std::vector<Ptr<MobilityModel>>> users;
    Episode episode;
    uint64_t slots;
    uint64_t slot = 0;

    static void Run(SlotMover mover)
    {
        mover.setup->Move(*mover.users, mover.episode, mover.slot);
        if (++mover.slot < mover.slots)
        {
            Simulator::Schedule(NanoSeconds(ToNanos(mover.setup->cell.slotS)), &Run, mover);
        }
    }
};

} // namespace

SlicingHelper::SlicingHelper(SlicingSetup setup, const Episode& episode)
    : m_allCells(std::move(setup)),
      m_setup(m_allCells.CreateCell(0, episode)),
      m_layout(m_setup.GetLayout(episode)),
      m_episode(episode)
{
    m_setup.seed = m_allCells.seed = m_setup.GetSeed();
}

SlicingHelper
SlicingHelper::CreateNeighbor(uint32_t index) const
{
    SlicingHelper neighbor = *this;
    neighbor.m_setup = m_allCells.CreateCell(index, m_episode);
    neighbor.m_layout = neighbor.m_setup.layout;
    return neighbor;
}

SlicingNodes
SlicingHelper::CreateNodes() const
{
    const bool hasPrimary = m_setup.cellIndex == 0;
    SlicingNodes nodes{hasPrimary ? CreateObject<Node>() : nullptr, CreateObject<Node>(), {}, {}};
    nodes.pus.Create(hasPrimary ? m_setup.layout.pus.size() : 0);
    nodes.sus.Create(m_setup.layout.sus.size());
    nodes.iotTransmitters.Create(m_layout.pairs.size());
    nodes.iotReceivers.Create(m_layout.pairs.size());
    return nodes;
}

void
SlicingHelper::PlaceNode(const Ptr<Node>& node,
                         const Vector& position,
                         NodeKind kind,
                         uint32_t index) const
{
    if (!node->GetObject<MobilityModel>())
    {
        node->AggregateObject(CreateObject<ConstantPositionMobilityModel>());
        node->GetObject<MobilityModel>()->SetPosition(position);
    }
    m_setup.AssignRadioIdentity(node->GetObject<MobilityModel>(), m_episode, kind, index);
}

void
SlicingHelper::PlaceUsers(const NodeContainer& nodes, NodeKind kind) const
{
    const bool primary = kind == NodeKind::PU;
    const std::vector<PlacedUser>& placed = primary ? m_layout.pus : m_layout.sus;
    if (nodes.GetN() != placed.size())
    {
        throw Error("SlicingHelper::Install got {}{} nodes, but the layout has {}",
                    nodes.GetN(),
                    primary ? " PU" : " SU",
                    placed.size());
    }
    for (uint32_t user = 0; user < placed.size(); ++user)
    {
        PlaceNode(nodes.Get(user), placed[user].position, kind, user);
    }
}

void
SlicingHelper::InstallPairs(const SlicingNodes& nodes,
                            uint32_t addressOffset,
                            SlicingNetwork& network) const
{
    const PairSetup& pairs = m_setup.pairs;
    if (nodes.iotTransmitters.GetN() != m_layout.pairs.size() ||
        nodes.iotReceivers.GetN() != m_layout.pairs.size())
    {
        throw Error("SlicingHelper::Install requires a transmitter and a receiver for each of the "
                    "layout's {} IoT pairs",
                    m_layout.pairs.size());
    }
    if (m_layout.pairs.empty())
    {
        return;
    }
    const auto installServer = [&](const Ptr<Node>& node) {
        const auto server =
            CreateObjectWithAttributes<ContentServer>("ContentBytes",
                                                      UintegerValue(pairs.node.contentBytes));
        server->SetFileBytes(pairs.node.fileBytes);
        node->AddApplication(server);
    };
    Backhaul backhaul{CreateObject<Node>(),
                      pairs.backhaulBps,
                      pairs.backhaulDelayS,
                      m_setup.queuePackets,
                      OffsetAddress("10.3.0.0", addressOffset)};
    EnsureIpStack(backhaul.origin, m_withIpv6);
    installServer(backhaul.origin);
    const std::vector<uint32_t> partners = m_setup.FindPartners(m_episode);
    for (uint32_t i = 0; i < partners.size(); ++i)
    {
        const Ptr<Node> transmitter = nodes.iotTransmitters.Get(i);
        const Ptr<Node> receiver = nodes.iotReceivers.Get(i);
        PlaceNode(transmitter, m_layout.pairs[i].transmitter, NodeKind::IOT_TX, i);
        PlaceNode(receiver, m_layout.pairs[i].receiver, NodeKind::IOT_RX, i);
        const NetDeviceContainer devices =
            CognitiveRadioHelper::InstallIotPair(transmitter, receiver, network.secondary.station);
        PairParts& parts = StationConfig::Get(network.secondary.station, false)->pairs.back();
        NetDeviceContainer terminals(devices.Get(1));
        const Ptr<Node> partner =
            partners[i] != PairObservation::NO_PARTNER ? nodes.pus.Get(partners[i]) : nullptr;
        if (partner)
        {
            terminals.Add(
                InstallTerminal(partner, parts.station, m_setup.GetPairQueueConfig(true)));
        }
        const StationNetwork& subnet = network.pairs.emplace_back(
            StationNetwork::Connect(parts.station,
                                    terminals,
                                    OffsetAddress("10.4.0.0", addressOffset + 256 * i),
                                    "255.255.255.0",
                                    m_withIpv6));
        installServer(transmitter);
        parts.hits = InstallClient(receiver, subnet.stationAddress);
        parts.misses = InstallClient(receiver, backhaul.Connect(receiver));
        parts.refills = InstallClient(transmitter, backhaul.Connect(transmitter));
        parts.primaryHits = partner ? InstallClient(partner, subnet.stationAddress) : nullptr;
        network.pairParts.push_back(parts);
    }
    network.backhaul = backhaul.devices;
    network.iotNodes = {nodes.iotTransmitters, nodes.iotReceivers, NodeContainer(backhaul.origin)};
}

Ptr<OfdmaChannel>
SlicingHelper::FindOrCreateChannel() const
{
    for (auto other = ChannelList::Begin(); other != ChannelList::End(); ++other)
    {
        if (const auto channel = DynamicCast<OfdmaChannel>(*other);
            channel && channel->GetMedium().GetCellCount() > 0 &&
            !FindBandDifference(channel->GetMedium().GetBand(), m_setup.cell.band))
        {
            return channel;
        }
    }
    const auto channel = CreateObject<OfdmaChannel>(m_setup.cell.band);
    channel->AddPropagationLossModel(m_setup.loss);
    if (m_setup.fading)
    {
        m_setup.fading->SetAttribute("Block", TimeValue(NanoSeconds(ToNanos(m_setup.cell.slotS))));
        m_setup.fading->AssignStreams(
            DeriveStream(m_setup.stream, Purpose::FADING, m_episode.index),
            m_setup.GetSeed());
        channel->AddSpectrumPropagationLossModel(m_setup.fading);
    }
    return channel;
}

SlicingNetwork
SlicingHelper::Install(const SlicingNodes& nodes,
                       const Ptr<CellScheduler>& scheduler,
                       const Time& duration) const
{
    const Nanos slot = ToNanos(m_setup.cell.slotS);
    const uint64_t slots = (duration.GetNanoSeconds() + slot - 1) / slot;
    SlicingNetwork network;
    network.channel = m_channel ? m_channel : FindOrCreateChannel();
    if (const auto difference =
            FindBandDifference(network.channel->GetMedium().GetBand(), m_setup.cell.band))
    {
        throw Error("SlicingHelper: the channel's band differs from the setup's in its {}; create "
                    "the channel from setup.cell.band",
                    *difference);
    }
    InstallCell(nodes, scheduler, slots, network);
    for (uint32_t index = 1; index < m_setup.cellCount; ++index)
    {
        const SlicingHelper helper = CreateNeighbor(index);
        SlicingNetwork& neighbor = network.neighbors.emplace_back();
        neighbor.channel = network.channel;
        neighbor.primary = network.primary;
        helper.InstallCell(helper.CreateNodes(),
                           m_createPeer ? m_createPeer() : scheduler,
                           slots,
                           neighbor);
    }
    return network;
}

void
SlicingHelper::InstallCell(const SlicingNodes& nodes,
                           const Ptr<CellScheduler>& scheduler,
                           uint64_t slots,
                           SlicingNetwork& network) const
{
    CognitiveRadioHelper radio(m_setup, m_episode);
    radio.SetChannel(network.channel);
    radio.SetScheduler(scheduler);
    const uint32_t addressOffset = FindFreeAddressOffset();
    if (m_setup.cellIndex == 0)
    {
        PlaceNode(nodes.pbs, m_layout.pbs, NodeKind::PBS, 0);
        PlaceUsers(nodes.pus, NodeKind::PU);
        const Ptr<NetDevice> pbs = radio.InstallPrimaryStations(nodes.pbs).Get(0);
        NetDeviceContainer pus;
        for (uint32_t m = 0; m < nodes.pus.GetN(); ++m)
        {
            pus.Add(radio.InstallPrimaryUsers(nodes.pus.Get(m), pbs, m_layout.pus[m].profile));
        }
        network.primary = StationNetwork::Connect(pbs,
                                                  pus,
                                                  OffsetAddress("10.2.0.0", addressOffset),
                                                  "255.255.0.0",
                                                  m_withIpv6);
    }
    PlaceNode(nodes.cbs, m_layout.cbs, NodeKind::CBS, 0);
    PlaceUsers(nodes.sus, NodeKind::SU);
    const Ptr<NetDevice> cbs = radio.InstallStations(nodes.cbs).Get(0);
    NetDeviceContainer sus;
    for (uint32_t n = 0; n < nodes.sus.GetN(); ++n)
    {
        sus.Add(radio.InstallTerminals(nodes.sus.Get(n), cbs, m_layout.sus[n].profile));
    }
    network.secondary = StationNetwork::Connect(cbs,
                                                sus,
                                                OffsetAddress("10.1.0.0", addressOffset),
                                                "255.255.0.0",
                                                m_withIpv6);
    InstallPairs(nodes, addressOffset, network);
    const Ptr<StationConfig> config = StationConfig::Get(cbs, false);
    config->primary = StationConfig::Get(network.primary.station, true);
    config->slotCount = slots;
    if (m_setup.Moves(m_episode))
    {
        const auto users = std::make_shared<std::vector<Ptr<MobilityModel>>>();
        const NodeContainer moving(nodes.sus, nodes.pus);
        for (uint32_t user = 0; user < moving.GetN(); ++user)
        {
            users->push_back(moving.Get(user)->GetObject<MobilityModel>());
        }
        Simulator::ScheduleNow(
            &SlotMover::Run,
            SlotMover{std::make_shared<SlicingSetup>(m_setup), users, m_episode, slots});
    }
    network.controller = CognitiveRadioHelper::GetController(cbs);
}

ApplicationContainer
SlicingHelper::InstallTraffic(const SlicingNetwork& network) const
{
    ApplicationContainer senders;
    InstallCellTraffic(network, senders);
    for (uint32_t index = 1; index <= network.neighbors.size(); ++index)
    {
        CreateNeighbor(index).InstallCellTraffic(network.neighbors[index - 1], senders);
    }
    return senders;
}

void
SlicingHelper::InstallCellTraffic(const SlicingNetwork& network,
                                  ApplicationContainer& senders) const
{
    PacketSinkHelper sinks("ns3::UdpSocketFactory", InetSocketAddress(Ipv4Address::GetAny(), PORT));
    const auto installSender = [&](const Ptr<Node>& node,
                                   Ipv4Address destination,
                                   const UserProfile& profile,
                                   NodeKind kind,
                                   uint32_t user) {
        const auto sender = CreateObjectWithAttributes<PoissonApplication>(
            "Remote",
            AddressValue(InetSocketAddress(destination, PORT)),
            "PacketsPerSecond",
            DoubleValue(profile.packetsPerSecond),
            "Size",
            PointerValue(TrafficSource::CreateNormalSizes(profile)));
        sender->AssignStreams(m_setup.GetTrafficStream(m_episode, kind, user), m_setup.GetSeed());
        node->AddApplication(sender);
        senders.Add(sender);
    };
    const auto installFlow = [&](const StationNetwork& subnet, NodeKind kind, uint32_t user) {
        installSender(subnet.stationNode,
                      subnet.userAddresses.GetAddress(user),
                      (kind == NodeKind::PU ? m_layout.pus : m_layout.sus)[user].profile,
                      kind,
                      user);
        sinks.Install(subnet.userNodes.Get(user));
    };
    for (uint32_t su = 0; su < m_setup.layout.sus.size(); ++su)
    {
        installFlow(network.secondary, NodeKind::SU, su);
    }
    // A PU beyond the last channel owns none, and so has no traffic.
    for (uint32_t pu = 0; m_setup.cellIndex == 0 && pu < m_setup.GetPuChannelMap().GetOwnerCount();
         ++pu)
    {
        installFlow(network.primary, NodeKind::PU, pu);
    }
    if (m_setup.uplink.load > 0)
    {
        sinks.Install(network.secondary.stationNode);
        for (uint32_t su = 0; su < m_layout.sus.size(); ++su)
        {
            installSender(network.secondary.userNodes.Get(su),
                          network.secondary.stationAddress,
                          m_setup.uplink.GetProfile(m_layout.sus[su].profile),
                          NodeKind::SU_UPLINK,
                          su);
        }
    }
}

} // namespace ns3::cognitive
