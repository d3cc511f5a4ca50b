// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-energy-store.h"
#include "ns3/cognitive-ns3-versions.h"
#include "ns3/cognitive-units.h"
#include "ns3/event-id.h"
#include "ns3/traced-value.h"

#include <optional>

namespace ns3::cognitive
{

/**
 * An EnergySource whose energy is bounded by 0 and a capacity, and which may start empty.
 *
 * Idealized: a constant voltage, and no loss in charging, storage or discharging. Device models are
 * notified at the exact time of depletion, and at the first update after a recharge.
 */
class Battery : public EnergySource
{
  public:
    static TypeId GetTypeId();

    double GetSupplyVoltage() const override
    {
        return m_voltage;
    }

    double GetInitialEnergy() const override
    {
        return m_initialJ;
    }

    double GetRemainingEnergy() override;
    /// The remaining energy divided by the capacity.
    double GetEnergyFraction() override;
    void UpdateEnergySource() override;

    /// The energy in J that was discarded at full capacity since the last Reset.
    double GetSpilledEnergy();

    /// Restores the initial energy, as for a new episode.
    void Reset();

  private:
    void NotifyConstructionCompleted() override;
    void DoInitialize() override;
    void DoDispose() override;
    void ScheduleDepletion();

    double m_capacityJ = 0;
    double m_initialJ = 0;
    double m_voltage = 0;
    std::optional<EnergyStore> m_store; ///< Created at the first use, after the attributes are set.
    Nanos m_lastUpdate = 0;
    bool m_empty = false;
    bool m_schedulePending = false;
    EventId m_depletionEvent;
    TracedValue<double> m_remainingJ;
};

} // namespace ns3::cognitive
