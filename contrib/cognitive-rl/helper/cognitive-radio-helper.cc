// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-radio-helper.h"

#include "ns3/boolean.h"
#include "ns3/cognitive-capture.h"
#include "ns3/cognitive-cell-scenario.h"
#include "ns3/cognitive-iot-install.h"
#include "ns3/cognitive-network.h"
#include "ns3/cognitive-scheduler-copy.h"
#include "ns3/cognitive-source-time-tag.h"
#include "ns3/cognitive-station-config.h"
#include "ns3/cognitive-terminal-device.h"
#include "ns3/ipv4-l3-protocol.h"
#include "ns3/ipv6-l3-protocol.h"
#include "ns3/pointer.h"
#include "ns3/string.h"
#include "ns3/uinteger.h"

#include <set>

namespace ns3::cognitive
{

namespace
{

template <typename Header>
void
StampOutgoingPacket(const Header& /*header*/, Ptr<const Packet> packet, uint32_t /*interface*/)
{
    SourceTimeTag::Stamp(*packet);
}

void
RequireMobility(const Ptr<Node>& node)
{
    if (!node->GetObject<MobilityModel>())
    {
        throw Error("CognitiveRadioHelper: node {} has no MobilityModel; install one first",
                    node->GetId());
    }
}

} // namespace

CognitiveRadioHelper::CognitiveRadioHelper()
    : m_scheduler(CreateScheduler("max-weight", CELL))
{
    m_attributes = {{"TddPattern", Create<StringValue>("DDDU")},
                    {"DropExpired", Create<BooleanValue>(false)}};
    CreateSetup();
}

CognitiveRadioHelper::CognitiveRadioHelper(SlicingSetup setup, const Episode& episode)
    : m_hasGivenSetup(true),
      m_setup(std::move(setup)),
      m_episode(episode)
{
}

void
CognitiveRadioHelper::CreateSetup()
{
    // Enough users for any number of sensors; only their profiles are kept.
    const auto scenario = CreateObjectWithAttributes<CellScenario>("Pus",
                                                                   UintegerValue(1),
                                                                   "EmbbUsers",
                                                                   UintegerValue(99),
                                                                   "UrllcUsers",
                                                                   UintegerValue(1),
                                                                   "Cells",
                                                                   UintegerValue(1),
                                                                   "Layout",
                                                                   StringValue(""),
                                                                   "Mobility",
                                                                   StringValue(""));
    for (const auto& [name, value] : m_attributes)
    {
        SetAttributes(*scenario, name, *value);
    }
    m_setup = scenario->CreateSetup();
    m_profiles = {{Role::PU, m_setup.layout.pus[0].profile},
                  {Role::EMBB, m_setup.layout.sus[0].profile},
                  {Role::URLLC, m_setup.layout.sus.back().profile}};
    m_setup.layout = {};
    m_setup.hasContent = false;
}

void
CognitiveRadioHelper::SetAttribute(const std::string& name, const AttributeValue& value)
{
    static const std::set<std::string> SCRIPT_ATTRIBUTES{"Layout",
                                                         "LayoutRun",
                                                         "Mobility",
                                                         "Side",
                                                         "Pus",
                                                         "EmbbUsers",
                                                         "UrllcUsers",
                                                         "IotPairs",
                                                         "Cells",
                                                         "HarvestMetres",
                                                         "LinkMetres",
                                                         "LossAtOneMetreDb",
                                                         "LossExponent",
                                                         "ShadowingOnset",
                                                         "Fading",
                                                         "OwnFiles",
                                                         "PrimaryFiles",
                                                         "CacheSize",
                                                         "ReplacementCap",
                                                         "ZipfOwn",
                                                         "ZipfPrimary",
                                                         "PrimaryRequestsPerSecond",
                                                         "HistorySeconds",
                                                         "BackhaulBps",
                                                         "BackhaulDelaySeconds",
                                                         "PopularityLifetime",
                                                         "FileSizeSigma"};
    static const std::set<std::string> BAND_ATTRIBUTES{"Channels",
                                                       "ChannelHz",
                                                       "LowestHz",
                                                       "Noise",
                                                       "NoiseFigureDb",
                                                       "RateModel"};
    if (m_hasGivenSetup || SCRIPT_ATTRIBUTES.contains(name))
    {
        throw Error("CognitiveRadioHelper::SetAttribute: {} comes from the script's own nodes, "
                    "channel, applications or setup",
                    name);
    }
    if (m_channel && BAND_ATTRIBUTES.contains(name))
    {
        throw Error("CognitiveRadioHelper::SetAttribute: {} belongs to the channel; set it before "
                    "CreateChannel and SetChannel",
                    name);
    }
    CognitiveRadioHelper changed = *this;
    changed.m_attributes[name] = value.Copy();
    changed.CreateSetup();
    *this = changed;
}

Ptr<OfdmaChannel>
CognitiveRadioHelper::CreateChannel() const
{
    return CreateObject<OfdmaChannel>(m_setup.cell.band);
}

void
CognitiveRadioHelper::SetChannel(const Ptr<SpectrumChannel>& channel)
{
    if (!DynamicCast<OfdmaChannel>(channel))
    {
        throw Error("CognitiveRadioHelper::SetChannel requires an OfdmaChannel, as from "
                    "CreateChannel; any other SpectrumPhy can use that too");
    }
    m_channel = DynamicCast<OfdmaChannel>(channel);
}

void
CognitiveRadioHelper::SetScheduler(const Ptr<CellScheduler>& scheduler)
{
    m_scheduler = scheduler;
}

NetDeviceContainer
CognitiveRadioHelper::InstallStationDevices(const NodeContainer& nodes, bool isPrimary)
{
    if (!m_channel)
    {
        throw Error("CognitiveRadioHelper: call SetChannel before installing devices");
    }
    SlicingSetup setup = m_setup;
    setup.seed = setup.GetSeed();
    if (!m_hasGivenSetup)
    {
        setup.cell.band = m_channel->GetMedium().GetBand();
        setup.cell.primaryPowerW *= Share(m_setup.cell.band.channels, setup.cell.band.channels);
        setup.SetSensingTime(setup.sensing.seconds);
        m_channel->GetMedium().SetBlockSymbols(setup.cell.band.blockSymbols);
    }
    NetDeviceContainer devices;
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        RequireMobility(*node);
        const auto config = CreateObject<StationConfig>();
        config->isPrimary = isPrimary;
        config->setup = setup;
        config->episode = m_episode;
        config->setup.stream = m_hasGivenSetup ? setup.stream : Random::AllocateStream();
        if (!isPrimary)
        {
            // A scheduler has state per cell, so an object that already runs one is copied.
            config->scheduler = m_scheduler && StationConfig::IsInUse(m_scheduler)
                                    ? CopyScheduler(m_scheduler)
                                    : m_scheduler;
        }
        const auto device = CreateObject<StationNetDevice>();
        device->Install(*node, m_channel);
        if (!isPrimary)
        {
            // The sensor must not miss a signal that starts before the cell does.
            device->GetReversePhy();
        }
        device->AggregateObject(config);
        config->ScheduleStart();
        devices.Add(device);
    }
    return devices;
}

NetDeviceContainer
CognitiveRadioHelper::InstallPrimaryStations(const NodeContainer& nodes)
{
    return InstallStationDevices(nodes, true);
}

NetDeviceContainer
CognitiveRadioHelper::InstallStations(const NodeContainer& nodes)
{
    return InstallStationDevices(nodes, false);
}

NetDeviceContainer
CognitiveRadioHelper::InstallUsers(const NodeContainer& nodes,
                                   const Ptr<NetDevice>& station,
                                   const UserProfile& qos,
                                   bool isPrimary)
{
    const Ptr<StationConfig> config = StationConfig::Get(station, isPrimary);
    config->RequireOpen();
    const bool isValid = qos.deadlineS > 0 && qos.minRateBps >= 0 && qos.GetOfferedBps() >= 0;
    if (!isValid)
    {
        throw Error("CognitiveRadioHelper: the QoS needs a positive deadlineS, and a minRateBps "
                    "and load that are not negative");
    }
    const auto device = DynamicCast<StationNetDevice>(station);
    SlicingSetup& setup = config->setup;
    std::vector<PlacedUser>& users = isPrimary ? setup.layout.pus : setup.layout.sus;
    NetDeviceContainer terminals;
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        RequireMobility(*node);
        terminals.Add(InstallTerminal(*node, device, setup.GetQueueConfig(qos)));
        const size_t user = device->GetNTerminals() - 1;
        users.resize(std::max(users.size(), user + 1));
        users[user].profile = qos;
        if (!isPrimary && setup.uplink.IsScheduled())
        {
            device->AddUplink(user, setup.GetQueueConfig(qos));
        }
    }
    return terminals;
}

NetDeviceContainer
CognitiveRadioHelper::InstallPrimaryUsers(const NodeContainer& nodes,
                                          const Ptr<NetDevice>& station,
                                          const std::optional<UserProfile>& qos) const
{
    return InstallUsers(nodes, station, qos ? *qos : GetQos(Role::PU), true);
}

NetDeviceContainer
CognitiveRadioHelper::InstallTerminals(const NodeContainer& nodes,
                                       const Ptr<NetDevice>& station,
                                       const std::optional<UserProfile>& qos) const
{
    if (!m_hasGivenSetup && qos && !(qos->GetOfferedBps() > 0))
    {
        throw Error("CognitiveRadioHelper: schedulers weight a user by its expected load, so "
                    "packetsPerSecond and packetBytes must be positive; start from GetQos");
    }
    return InstallUsers(nodes, station, qos ? *qos : GetQos(Role::EMBB), false);
}

NetDeviceContainer
CognitiveRadioHelper::InstallIotPair(const Ptr<Node>& transmitter,
                                     const Ptr<Node>& receiver,
                                     const Ptr<NetDevice>& station)
{
    const Ptr<StationConfig> config = StationConfig::Get(station, false);
    config->RequireOpen();
    RequireMobility(transmitter);
    RequireMobility(receiver);
    const Ptr<OfdmaChannel> channel =
        DynamicCast<StationNetDevice>(station)->GetPhy()->GetChannel();
    const auto device = CreateObject<StationNetDevice>();
    device->Install(transmitter, channel);
    const NetDeviceContainer devices(
        NetDeviceContainer(device),
        NetDeviceContainer(
            InstallTerminal(receiver, device, config->setup.GetPairQueueConfig(false))));
    const PairSetup& pairs = config->setup.pairs;
    config->pairs.push_back({device,
                             InstallEnergy(transmitter,
                                           pairs.node.batteryMaxJ,
                                           pairs.batteryStartFraction * pairs.node.batteryMaxJ,
                                           pairs.node.conversion,
                                           channel)});
    return devices;
}

void
CognitiveRadioHelper::CountDeadlinesFrom(const NodeContainer& sources)
{
    for (auto node = sources.Begin(); node != sources.End(); ++node)
    {
        const auto ipv4 = (*node)->GetObject<Ipv4L3Protocol>();
        const auto ipv6 = (*node)->GetObject<Ipv6L3Protocol>();
        if (!ipv4 && !ipv6)
        {
            throw Error("CognitiveRadioHelper::CountDeadlinesFrom: node {} has no IP stack",
                        (*node)->GetId());
        }
        if (ipv4)
        {
            ipv4->TraceConnectWithoutContext("SendOutgoing",
                                             MakeCallback(&StampOutgoingPacket<Ipv4Header>));
        }
        if (ipv6)
        {
            ipv6->TraceConnectWithoutContext("SendOutgoing",
                                             MakeCallback(&StampOutgoingPacket<Ipv6Header>));
        }
    }
}

int64_t
CognitiveRadioHelper::AssignStreams(const NetDeviceContainer& devices, int64_t stream)
{
    int64_t count = 0;
    for (auto device = devices.Begin(); device != devices.End(); ++device)
    {
        if (const auto config = (*device)->GetObject<StationConfig>())
        {
            config->RequireOpen();
            config->setup.stream = stream + count++;
        }
    }
    return count;
}

Ptr<SlicingController>
CognitiveRadioHelper::GetController(const Ptr<NetDevice>& station)
{
    const Ptr<StationConfig> config = StationConfig::Get(station, false);
    config->Start();
    return config->controller;
}

void
CognitiveRadioHelper::EnablePcapInternal(std::string prefix,
                                         Ptr<NetDevice> device,
                                         bool /*promiscuous*/,
                                         bool explicitFilename)
{
    if (DynamicCast<CognitiveNetDevice>(device))
    {
        // The device's trace keeps the file open.
        const PcapCapture capture(
            explicitFilename ? prefix : PcapHelper().GetFilenameFromDevice(prefix, device),
            NetDeviceContainer(device));
    }
}

void
CognitiveRadioHelper::EnableAsciiInternal(Ptr<OutputStreamWrapper> stream,
                                          std::string prefix,
                                          Ptr<NetDevice> device,
                                          bool explicitFilename)
{
    if (!DynamicCast<CognitiveNetDevice>(device))
    {
        return;
    }
    Packet::EnablePrinting();
    AsciiTraceHelper ascii;
    stream = stream ? stream
                    : ascii.CreateFileStream(
                          explicitFilename ? prefix : ascii.GetFilenameFromDevice(prefix, device));
    const std::string path =
        std::format("/NodeList/{}/DeviceList/{}/$ns3::cognitive::CognitiveNetDevice/",
                    device->GetNode()->GetId(),
                    device->GetIfIndex());
    device->TraceConnect(
        "MacTx",
        path + "MacTx",
        MakeBoundCallback(&AsciiTraceHelper::DefaultEnqueueSinkWithContext, stream));
    device->TraceConnect(
        "MacRx",
        path + "MacRx",
        MakeBoundCallback(&AsciiTraceHelper::DefaultReceiveSinkWithContext, stream));
    PointerValue queue;
    device->GetAttribute("TxQueue", queue);
    queue.GetObject()->TraceConnect(
        "Drop",
        path + "TxQueue/Drop",
        MakeBoundCallback(&AsciiTraceHelper::DefaultDropSinkWithContext, stream));
}

} // namespace ns3::cognitive
