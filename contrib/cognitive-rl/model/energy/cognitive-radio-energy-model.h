// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-ns3-versions.h"
#include "ns3/cognitive-units.h"

namespace ns3::cognitive
{

/// Draws a radio's transmit power from any EnergySource.
///
/// Idealized: the amplifier is lossless, and an idle radio draws no power.
class RadioEnergyModel : public DeviceEnergyModel
{
  public:
    static TypeId GetTypeId();

    /// Sets the source, once. Calling its AppendDeviceEnergyModel, before or after, is optional.
    void SetEnergySource(Ptr<EnergySource> source) override;

    /// Draws `powerW` until the next change or until the source is depleted.
    void SetTransmitPower(double powerW);

    double GetTotalEnergyConsumption() const override;

    /// State 0 is idle; any other state resumes the last transmit power.
    void ChangeState(int state) override;

    void HandleEnergyDepletion() override;

    void HandleEnergyRecharged() override
    {
    }

    void HandleEnergyChanged() override
    {
    }

  private:
    void DoDispose() override;
    double DoGetCurrentA() const override;
    void SetDrawnPower(double powerW);
    uint32_t CountRegistrations() const;

    Ptr<EnergySource> m_source;
    double m_transmitW = 0;
    double m_drawnW = 0;
    double m_consumedJ = 0;
    Nanos m_lastUpdate = 0;
};

} // namespace ns3::cognitive
