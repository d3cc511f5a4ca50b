// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-station-config.h"

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/node-list.h"
#include "ns3/simulator.h"

#include <algorithm>

namespace ns3::cognitive
{

NS_OBJECT_ENSURE_REGISTERED(StationConfig);

namespace
{

std::vector<Ptr<StationConfig>>
ListStationConfigs()
{
    std::vector<Ptr<StationConfig>> configs;
    for (auto node = NodeList::Begin(); node != NodeList::End(); ++node)
    {
        for (uint32_t i = 0; i < (*node)->GetNDevices(); ++i)
        {
            if (const auto config = (*node)->GetDevice(i)->GetObject<StationConfig>())
            {
                configs.push_back(config);
            }
        }
    }
    return configs;
}

} // namespace

bool
StationConfig::IsInUse(const Ptr<CellScheduler>& scheduler)
{
    return std::ranges::any_of(ListStationConfigs(),
                               [&](const auto& config) { return config->scheduler == scheduler; });
}

TypeId
StationConfig::GetTypeId()
{
    static TypeId tid = MakeTypeId<StationConfig, Object>("StationConfig");
    return tid;
}

void
StationConfig::DoDispose()
{
    if (controller && controller->GetObject<Node>() == nullptr)
    {
        controller->Dispose();
    }
    controller = nullptr;
    primary = nullptr;
    scheduler = nullptr;
    pairs.clear();
    Object::DoDispose();
}

Ptr<StationConfig>
StationConfig::Get(const Ptr<NetDevice>& device, bool isPrimary)
{
    const auto config = device ? device->GetObject<StationConfig>() : nullptr;
    if (!config || config->isPrimary != isPrimary)
    {
        throw Error("CognitiveRadioHelper: the station must be a device from {}",
                    isPrimary ? "InstallPrimaryStations" : "InstallStations");
    }
    return config;
}

void
StationConfig::RequireOpen() const
{
    if (m_hasStarted)
    {
        throw Error("CognitiveRadioHelper: the station on node {} has started; install its devices "
                    "and assign its streams before GetController and Simulator::Run",
                    GetDevice()->GetNode()->GetId());
    }
}

void
StationConfig::ScheduleStart()
{
    // A PBS waits one more event, in which the cells claim it.
    Simulator::ScheduleWithContext(GetDevice()->GetNode()->GetId(), Time(), [self = Ptr(this)] {
        self->isPrimary ? static_cast<void>(Simulator::ScheduleNow(&StationConfig::Start, self))
                        : self->Start();
    });
}

void
StationConfig::Start()
{
    if (!std::exchange(m_hasStarted, true))
    {
        isPrimary ? StartPrimary() : StartCell();
    }
}

Ptr<StationConfig>
StationConfig::FindNearestPrimary() const
{
    const Ptr<OfdmaPhy> phy = GetDevice()->GetPhy();
    Ptr<StationConfig> nearest;
    double minDistanceM = UNLIMITED;
    for (const auto& other : ListStationConfigs())
    {
        if (!other->isPrimary || other->GetDevice()->GetPhy()->GetChannel() != phy->GetChannel())
        {
            continue;
        }
        if (const double distanceM =
                phy->GetMobility()->GetDistanceFrom(other->GetDevice()->GetPhy()->GetMobility());
            distanceM < minDistanceM)
        {
            minDistanceM = distanceM;
            nearest = other;
        }
    }
    return nearest;
}

void
StationConfig::StartCell()
{
    const Ptr<StationNetDevice> device = GetDevice();
    primary = primary ? primary : FindNearestPrimary();
    const size_t users = device->GetNTerminals();
    if (setup.sensing.sensors > users + 1)
    {
        throw Error(
            "CognitiveRadioHelper: Sensors is {}, but the cell has only the CBS and {} terminals",
            setup.sensing.sensors,
            users);
    }
    setup.layout.sus.resize(users);
    setup.layout.pairs.resize(pairs.size());
    setup.layout.pus.clear();
    if (primary)
    {
        const SlicingSetup& theirs = primary->setup;
        if (theirs.cell.slotS != setup.cell.slotS)
        {
            throw Error("CognitiveRadioHelper: a cell's Slot is {:g} s, but its PBS's is {:g} s",
                        setup.cell.slotS,
                        theirs.cell.slotS);
        }
        setup.layout.pus = theirs.layout.pus;
        setup.layout.pus.resize(primary->GetDevice()->GetNTerminals());
        setup.activity = theirs.activity;
        setup.activityStream = theirs.stream;
        setup.cell.primaryPowerW = theirs.cell.primaryPowerW;
    }
    else
    {
        setup.activity = CreateObject<MarkovActivity>();
    }
    if (scheduler)
    {
        setup.StartScheduler(*scheduler, episode, setup.cellIndex);
    }
    controller =
        CreateObject<SlicingController>(setup,
                                        episode,
                                        primary ? primary->GetDevice() : nullptr,
                                        primary && !std::exchange(primary->m_hasStarted, true),
                                        device,
                                        scheduler,
                                        pairs);
    // On the node, Config paths reach its trace source.
    if (!device->GetNode()->GetObject<SlicingController>())
    {
        device->GetNode()->AggregateObject(controller);
    }
    controller->Start(slotCount);
}

void
StationConfig::StartPrimary()
{
    const Ptr<StationNetDevice> device = GetDevice();
    CellRadios radios;
    radios.pbs = device->GetPhy()->GetIndex();
    while (radios.pus.size() < device->GetNTerminals())
    {
        radios.pus.push_back(device->GetTerminal(radios.pus.size())->GetPhy()->GetIndex());
    }
    radios.RegisterPrimaryUsers(device->GetPhy()->GetChannel()->GetMedium(), setup);
    m_activity = setup.StartActivity(episode);
    RunPrimarySlot();
}

void
StationConfig::RunPrimarySlot()
{
    const Time slot = NanoSeconds(ToNanos(setup.cell.slotS));
    Simulator::Schedule(slot, &StationConfig::RunPrimarySlot, this);
    std::vector<Grant> grants;
    SlicingCell::AppendPrimaryGrants(setup.GetPuChannelMap(),
                                     m_activity->Next(),
                                     setup.cell.primaryPowerW,
                                     grants);
    GetDevice()->Transmit(grants, slot);
}

} // namespace ns3::cognitive
