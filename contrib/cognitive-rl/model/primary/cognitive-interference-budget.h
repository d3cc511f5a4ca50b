// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-spectrum-sensor.h"

#include <vector>

namespace ns3::cognitive
{

/**
 * One cell's part of the interference limit at each protected receiver on its medium.
 *
 * The cells divide a limit max-min fairly, by the interference that each could cause at full power.
 * All derive the same division from the gains, so the limit holds for their sum without signalling.
 * A receiver whose transmitter the cell cannot detect reliably counts as always active.
 */
class InterferenceBudget
{
  public:
    /// Call it after each change of the medium.
    /// @param pbs The transmitter index of the cell's own PBS.
    /// @param inrLimit The linear limit of receivers without one of their own.
    void Update(const RadioMedium& medium,
                uint32_t cell,
                uint32_t pbs,
                double inrLimit,
                const SpectrumSensor& sensor);

    /// The cell's fraction of the limit at the PU of its own PBS on a channel.
    double GetOwnPuFraction(uint32_t channel) const
    {
        return m_ownPuFractions[channel];
    }

    /// The fraction of the budget that 1 W from `tx` uses at the worst of the other receivers.
    /// @param busy Whether the channel is sensed busy.
    double GetLoadPerWatt(const RadioMedium& medium,
                          uint32_t tx,
                          uint32_t channel,
                          bool busy) const;

    /// Whether any receiver other than those PUs constrains the cell.
    bool HasOtherReceivers() const
    {
        return m_hasOtherReceivers;
    }

  private:
    struct Constraint
    {
        uint32_t rx;
        double budgetW;
        bool isAlwaysActive;
    };

    std::vector<double> m_ownPuFractions;
    std::vector<std::vector<Constraint>> m_constraints; ///< Per channel.
    bool m_hasOtherReceivers = false;
};

/// The most cells, `cell` among them, that must lower their power for one PU of a PBS. Any of them
/// can exceed that PU's limit by a missed detection.
uint32_t CountConstrainedCells(const RadioMedium& medium, uint32_t cell, double inrLimit);

} // namespace ns3::cognitive
