// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-conversion.h"
#include "ns3/cognitive-ns3-versions.h"
#include "ns3/cognitive-phy.h"
#include "ns3/cognitive-random.h"
#include "ns3/cognitive-units.h"
#include "ns3/event-id.h"
#include "ns3/traced-value.h"

namespace ns3::cognitive
{

/**
 * A time-switching harvester, which charges any EnergySource during the last fraction rho of each
 * slot.
 *
 * Idealized: switching takes no time. The input is either ambient power, uniform and independent in
 * each slot, or the RF power that a PHY receives.
 */
class TimeSwitchingHarvester : public EnergyHarvester
{
  public:
    static TypeId GetTypeId();

    /// Sets the source and the conversion. Calling the source's ConnectEnergyHarvester, before or
    /// after, is optional.
    void Install(const Ptr<EnergySource>& source, const Conversion& conversion = {});

    /// Harvests the total RF power at this receiver instead of ambient power.
    void SetRfReceiver(const Ptr<OfdmaPhy>& receiver);

    /// Sets a power in W that is stored in addition to the converted power, from the next StartSlot
    /// on.
    void SetReplayedPower(double powerW)
    {
        m_replayedW = powerW;
    }

    /// Starts a slot at the current time.
    /// @param rho The harvesting fraction, in [0, 1].
    void StartSlot(double rho, const Time& length);

    /// Stops harvesting. Also called at the end of the slot.
    void EndSlot();

    /// The stored power in W while harvesting, at the current input.
    double GetAvailablePower() const;

    /// The total converted energy in J, including the source's overflow.
    double GetHarvestedEnergy() const;

    /// Sets the stream of the ambient power. Returns the number of streams used.
    int64_t AssignStreams(int64_t stream, Seed seed = Seed::GetGlobal());

  private:
    void DoDispose() override;
    double DoGetPower() const override;
    void SetHarvesting(bool harvesting);
    void EnsureConnection();

    Conversion m_conversion;
    double m_ambientMaxW = 0;
    double m_ambientW = 0;
    double m_replayedW = 0;
    Random m_random{Random::ForStream(Random::AllocateStream())};
    Ptr<OfdmaPhy> m_receiver;
    bool m_harvesting = false;
    EventId m_startEvent;
    EventId m_endEvent;
    TracedValue<double> m_powerW;
    double m_harvestedJ = 0;
    Nanos m_lastUpdate = 0;
    uint32_t m_connectionCount = 1; ///< Occurrences in the source's list.
    mutable uint32_t m_pollCount = 0;
};

} // namespace ns3::cognitive
