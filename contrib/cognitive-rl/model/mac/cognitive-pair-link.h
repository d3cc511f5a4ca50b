// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-observation.h"

namespace ns3::cognitive
{

/// The link budget of an IoT pair on one channel, without other secondaries on that channel.
class PairLink
{
  public:
    PairLink(const Observation& observation, uint32_t pair, uint32_t channel, bool overlay)
        : m_observation(observation),
          m_pair(observation.pairs[pair]),
          m_channel(channel),
          m_overlay(overlay)
    {
    }

    /// The fraction of the band, and of the pair's power, that serves its own receiver.
    double GetOwnFraction() const
    {
        return m_overlay ? 1 / m_pair.node.overlayDivisor : 1;
    }

    /// The linear SINR at a transmit power. `secondaryW` is the interference from other
    /// secondaries.
    double Sinr(double powerW, double secondaryW = 0) const;

    /// The mean rate in bit/s over a slot without harvesting.
    double RateBps(double sinr) const
    {
        return GetOwnFraction() * m_observation.cell.band.RateBps(sinr);
    }

    /// The fraction of C3's limit used per W; 0 in overlay, where it carries the PU's signal.
    double GetLoadPerWatt() const;

    /// The maximum power in W under the pair's own limit and C3.
    double MostPowerW() const
    {
        return std::min(m_pair.node.maxPowerW, 1 / GetLoadPerWatt());
    }

    /// The minimum power in W for overlay; infinite unless the channel belongs to the partner, is
    /// busy, and the partner has a queued hit.
    double GetMinOverlayPowerW() const;

    /// The energy in J that a slot consumes at this power and harvesting fraction.
    double ComputeSpentJ(double powerW, double rho) const;

    /// The highest rho on the grid that empties the queue, or else the lowest that the battery
    /// allows.
    double ComputeRhoToEmptyQueue(double powerW, double sinr) const;

  private:
    const Observation& m_observation;
    const PairObservation& m_pair;
    uint32_t m_channel;
    bool m_overlay;
};

/// The minimum power in W that gives a pair's partner `overlaySnr` on a channel.
double ComputePartnerPowerW(const CellParameters& cell,
                            const PairObservation& pair,
                            uint32_t channel);

} // namespace ns3::cognitive
