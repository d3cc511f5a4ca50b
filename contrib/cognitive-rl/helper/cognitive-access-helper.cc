// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-access-helper.h"

#include "ns3/cognitive-access-scenario.h"
#include "ns3/cognitive-registry.h"
#include "ns3/simulator.h"

#include <algorithm>

namespace ns3::cognitive
{

AccessHelper::AccessHelper()
    : AccessHelper(
          CreateObjectWithAttributes<AccessScenario>("Users",
                                                     UintegerValue(AccessScenario::MAX_PAIRS))
              ->CreateSetup())
{
}

AccessHelper::AccessHelper(AccessSetup setup)
    : m_setup(std::move(setup))
{
}

void
AccessHelper::SetChannel(const Ptr<OfdmaChannel>& channel)
{
    m_channel = channel;
}

void
AccessHelper::SetDeviceAttribute(const std::string& name, const AttributeValue& value)
{
    m_deviceAttributes.emplace_back(name, value.Copy());
}

void
AccessHelper::SetScheduler(const std::string& name)
{
    m_schedulerName = name;
    m_scheduler.reset();
}

void
AccessHelper::SetScheduler(const Ptr<CellScheduler>& scheduler)
{
    m_scheduler = scheduler;
}

void
AccessHelper::SetPrimary(const Ptr<Node>& node, double powerDbm)
{
    m_primaryNode = node;
    m_primaryPowerDbm = powerDbm;
}

void
AccessHelper::SetSlotCount(uint64_t slotCount)
{
    m_slotCount = slotCount;
}

int64_t
AccessHelper::AssignStreams(int64_t stream)
{
    m_stream = stream;
    return 1;
}

NetDeviceContainer
AccessHelper::Install(const NodeContainer& transmitters, const NodeContainer& receivers)
{
    if (!m_channel)
    {
        throw Error("AccessHelper::Install requires a prior call of SetChannel");
    }
    if (transmitters.GetN() == 0 || transmitters.GetN() != receivers.GetN())
    {
        throw Error("AccessHelper::Install: {} transmitters and {} receivers; expected equal "
                    "counts above 0",
                    transmitters.GetN(),
                    receivers.GetN());
    }
    AccessSetup setup = m_setup;
    setup.pairCount = transmitters.GetN();
    setup.channelCount = m_channel->GetMedium().GetBand().channels;
    setup.channelHz = m_channel->GetMedium().GetBand().channelHz;
    setup.seed = setup.GetSeed();
    setup.stream = m_stream ? *std::exchange(m_stream, {}) : Random::AllocateStream();
    if (std::ranges::any_of(setup.sessions, [&](const AccessSession& session) {
            return session.pair >= setup.pairCount;
        }))
    {
        throw Error("AccessHelper::Install: AccessScenario::Sessions names a pair above {}",
                    setup.pairCount - 1);
    }
    const Ptr<CellScheduler> scheduler =
        m_scheduler ? *std::exchange(m_scheduler, {}) : CreateScheduler(m_schedulerName, ACCESS);

    NetDeviceContainer devices;
    const auto installDevice = [&](const Ptr<Node>& node, bool transmits) {
        const auto device = CreateObject<AccessNetDevice>(transmits);
        for (const auto& [name, value] : m_deviceAttributes)
        {
            if (!device->SetAttributeFailSafe(name, *value))
            {
                throw Error(
                    "AccessHelper::SetDeviceAttribute: '{}' is unknown or has an invalid value",
                    name);
            }
        }
        device->Install(node, m_channel);
        devices.Add(device);
        return device;
    };
    std::vector<Ptr<AccessNetDevice>> senders;
    for (uint32_t pair = 0; pair < setup.pairCount; ++pair)
    {
        senders.push_back(installDevice(transmitters.Get(pair), true));
        senders.back()->Connect(installDevice(receivers.Get(pair), false),
                                ToNanos(setup.slotS),
                                setup.sensor,
                                setup.GetRandom(Purpose::RECEPTION).For(0, pair));
    }
    AccessController::Primary primary{nullptr, DbmToWatts(m_primaryPowerDbm)};
    if (m_primaryNode)
    {
        primary.device = CreateObject<StationNetDevice>();
        primary.device->Install(std::exchange(m_primaryNode, nullptr), m_channel);
    }
    if (scheduler)
    {
        scheduler->Start(setup.stream, {}, *setup.seed);
    }
    constexpr double UNLIMITED_RUN_S = 1e9;
    m_controller = CreateObject<AccessController>(
        setup,
        senders,
        primary,
        scheduler,
        m_slotCount.value_or(static_cast<uint64_t>(UNLIMITED_RUN_S / setup.slotS)));
    // The event keeps the controller alive after the helper is destroyed.
    Simulator::ScheduleDestroy(&AccessController::Dispose, m_controller);
    return devices;
}

} // namespace ns3::cognitive
