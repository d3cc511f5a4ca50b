// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-battery.h"

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-error.h"
#include "ns3/cognitive-log.h"
#include "ns3/cognitive-units.h"
#include "ns3/simulator.h"

#include <utility>

namespace ns3::cognitive
{

COGNITIVE_LOG_DEFINE(Battery);
NS_OBJECT_ENSURE_REGISTERED(Battery);

TypeId
Battery::GetTypeId()
{
    static TypeId tid =
        AttributeBuilder<Battery>(MakeTypeId<Battery, EnergySource>("Battery").AddTraceSource(
                                      "RemainingEnergy",
                                      "Remaining battery energy in J, at each update",
                                      MakeTraceSourceAccessor(&Battery::m_remainingJ),
                                      "ns3::TracedValueCallback::Double"))
            .AddDouble("Capacity",
                       "Battery capacity in J",
                       {0.5, 1e-12, 1e9},
                       &Battery::m_capacityJ)
            .AddDouble("InitialEnergy",
                       "Initial battery energy in J",
                       {0, 0, 1e9},
                       &Battery::m_initialJ)
            .AddDouble("Voltage",
                       "Supply voltage in V, which converts the device models' currents to power",
                       {3, 1e-3, 1e6},
                       &Battery::m_voltage);
    return tid;
}

void
Battery::NotifyConstructionCompleted()
{
    m_lastUpdate = Now().GetNanoSeconds();
}

void
Battery::DoInitialize()
{
    UpdateEnergySource();
}

void
Battery::DoDispose()
{
    m_depletionEvent.Cancel();
    BreakDeviceEnergyModelRefCycle();
}

void
Battery::Reset()
{
    if (m_initialJ > m_capacityJ)
    {
        throw Error("Battery: InitialEnergy ({:g}) exceeds Capacity ({:g})",
                    m_initialJ,
                    m_capacityJ);
    }
    m_lastUpdate = m_store ? Now().GetNanoSeconds() : m_lastUpdate;
    m_store.emplace(m_capacityJ, m_initialJ);
}

double
Battery::GetRemainingEnergy()
{
    UpdateEnergySource();
    return m_store->GetLevel();
}

double
Battery::GetEnergyFraction()
{
    return GetRemainingEnergy() / m_capacityJ;
}

double
Battery::GetSpilledEnergy()
{
    UpdateEnergySource();
    return m_store->GetSpilledEnergy();
}

void
Battery::UpdateEnergySource()
{
    if (!m_store)
    {
        Reset();
    }
    const Nanos now = Now().GetNanoSeconds();
    m_store->Add(-CalculateTotalCurrent() * m_voltage *
                 ToSeconds(now - std::exchange(m_lastUpdate, now)));
    const bool changed = m_remainingJ != m_store->GetLevel();
    m_remainingJ = m_store->GetLevel();
    // Models call this before they change their current, so the prediction is deferred.
    if (!std::exchange(m_schedulePending, true))
    {
        Simulator::ScheduleNow(&Battery::ScheduleDepletion, Ptr<Battery>(this));
    }
    const bool empty = m_store->GetLevel() == 0;
    if (std::exchange(m_empty, empty) != empty)
    {
        COGNITIVE_LOG(Battery, INFO, "{}", empty ? "depleted" : "recharged");
        empty ? NotifyEnergyDrained() : NotifyEnergyRecharged();
    }
    else if (changed)
    {
        NotifyEnergyChanged();
    }
}

void
Battery::ScheduleDepletion()
{
    constexpr double MAX_HORIZON_S = 1e9;
    m_schedulePending = false;
    // Removed, because a cancelled event in the far future would keep the simulation running.
    Simulator::Remove(m_depletionEvent);
    const double drainW = CalculateTotalCurrent() * m_voltage;
    if (m_store->GetLevel() > 0 && m_store->GetLevel() < drainW * MAX_HORIZON_S)
    {
        m_depletionEvent =
            Simulator::Schedule(NanoSeconds(ToNanos(m_store->GetLevel() / drainW) + 1),
                                &Battery::UpdateEnergySource,
                                this);
    }
}

} // namespace ns3::cognitive
