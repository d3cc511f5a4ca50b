// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-swipt-choices.h"

#include <array>

namespace ns3::cognitive
{

/// The optimal value function, by backward induction over (idle slots left, busy slots left,
/// battery). Gains and harvests are integrated by quasi-Monte Carlo.
class SwiptValues
{
  public:
    SwiptValues(const SwiptSetup& setup, const SwiptChoices& choices);

    /// Whether an episode of this length is within the solver's limit.
    static bool CanSolve(const SwiptSetup& setup);

    /// The value before a slot is observed, with these numbers of idle and busy slots remaining.
    double GetValue(uint32_t idleLeft, uint32_t busyLeft, double batteryJ) const;

    /// The expectation of GetValue over the harvest of the preceding slot.
    double GetValueAfterHarvest(uint32_t idleLeft,
                                uint32_t busyLeft,
                                double batteryJ,
                                double rho,
                                bool harvestIsInBusySlot) const;

  private:
    using Rewards = std::vector<std::vector<float>>; ///< Per sample of the gains, per action.

    void SampleHarvests(const SwiptSetup& setup);
    Rewards SampleRewards(const SwiptSetup& setup,
                          const SwiptChoices& choices,
                          bool busy,
                          uint32_t samples) const;
    std::vector<float> MaximizeOverActions(const SwiptChoices& choices,
                                           const Rewards& rewards,
                                           uint32_t idleLeft,
                                           uint32_t busyLeft,
                                           bool busy) const;
    double Interpolate(const std::vector<float>& values, double batteryJ) const;

    IotParameters m_node;
    double m_slotS;
    uint32_t m_busySlots;
    uint32_t m_levels = 0;
    double m_stepJ = 0;
    std::array<std::vector<double>, 2> m_harvestsJ; ///< At rho = 1, in idle and in busy slots.
    std::vector<std::vector<float>> m_values; ///< Per (idle left, busy left), per battery level.
};

} // namespace ns3::cognitive
