// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-access-controller.h"

#include "ns3/cognitive-attribute-builder.h"

namespace ns3::cognitive
{

NS_OBJECT_ENSURE_REGISTERED(AccessController);

TypeId
AccessController::GetTypeId()
{
    static TypeId tid = MakeTypeId<AccessController, SlotController>("AccessController");
    return tid;
}

AccessController::AccessController(const AccessSetup& setup,
                                   std::vector<Ptr<AccessNetDevice>> transmitters,
                                   Primary primary,
                                   const Ptr<CellScheduler>& scheduler,
                                   uint64_t slotCount)
    : SlotController(scheduler, setup.slotS),
      m_state(setup, slotCount),
      m_transmitters(std::move(transmitters)),
      m_primary(std::move(primary)),
      m_busy(setup.channelCount)
{
    if (m_primary.device)
    {
        m_activity = setup.CreateActivity();
    }
    StartEpisode({});
    StartClock(m_transmitters.at(0)->GetNode()->GetId(), slotCount);
}

void
AccessController::DoDispose()
{
    m_transmitters.clear();
    m_primary = {};
    m_slotStartHandler = {};
    SlotController::DoDispose();
}

void
AccessController::StartEpisode(const Episode& episode)
{
    m_state.Reset(episode);
    if (m_activity)
    {
        m_activity->Start(episode);
    }
}

const Observation&
AccessController::BeginSlot()
{
    if (m_slotStartHandler)
    {
        m_slotStartHandler();
    }
    std::vector<AccessState::DeviceStatus> devices;
    devices.reserve(m_transmitters.size());
    for (const Ptr<AccessNetDevice>& device : m_transmitters)
    {
        devices.push_back({device->IsEnabled(), device->GetQueueLength() > 0});
    }
    return m_state.BeginSlot(devices);
}

void
AccessController::ApplyDecision(const Decision& decision)
{
    const std::span<const AccessResult> results = m_state.SelectChannels(decision);
    if (m_activity)
    {
        m_busy = m_activity->Next();
        std::vector<Grant> grants;
        for (uint32_t channel = 0; channel < m_busy.size(); ++channel)
        {
            if (m_busy[channel] != 0)
            {
                grants.push_back({Grant::NO_RECEIVER, channel, m_primary.powerW});
            }
        }
        m_primary.device->Transmit(grants, NanoSeconds(m_slotLength));
    }
    for (size_t pair = 0; pair < results.size(); ++pair)
    {
        m_transmitters[pair]->StartSlot(results[pair].channel);
    }
}

const Outcome&
AccessController::EndSlot()
{
    for (size_t pair = 0; pair < m_transmitters.size(); ++pair)
    {
        m_state.GetResults()[pair] = m_transmitters[pair]->FinishSlot();
    }
    return m_state.EndSlot(m_busy);
}

AccessMetrics
AccessController::GetMetrics() const
{
    AccessMetrics metrics = m_state.GetMetrics();
    for (const Ptr<AccessNetDevice>& device : m_transmitters)
    {
        metrics.packets.push_back(device->GetStats());
    }
    return metrics;
}

} // namespace ns3::cognitive
