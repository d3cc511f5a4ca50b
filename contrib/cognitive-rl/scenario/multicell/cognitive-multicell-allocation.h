// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-multicell-state.h"

namespace ns3::cognitive
{

/// All links' actions in one MulticellState, and the effect on the sum rate of changing one of
/// them. Rates are in bit/s/Hz.
class MulticellAllocation
{
  public:
    /// @param state Must outlive the use of this object.
    void Assign(const MulticellState& state, std::span<const LinkAction> actions);

    /// Changes one link's action.
    void Move(uint32_t link, const LinkAction& action);

    /// @return The noise plus the interference from all other links at the receiver of `link`.
    double ComputeInterference(uint32_t link, uint32_t subband) const;

    /**
     * Computes the sum rate with `link` at each subband and power level, less the sum rate with
     * `link` silent. The other links keep their actions.
     * @param gains Receives the results, by subband and index in MULTICELL_POWER_LEVELS.
     */
    void EvaluateMoves(uint32_t link, std::span<float> gains) const;

    const std::vector<LinkAction>& GetActions() const
    {
        return m_actions;
    }

  private:
    /// A link that transmits.
    struct Receiver
    {
        uint32_t link;
        float signal;
        double interference;
    };

    using Levels = std::array<float, MULTICELL_POWER_LEVELS.size()>;

    Levels EvaluateSubband(uint32_t link, uint32_t subband) const;
    void AddPower(uint32_t cell, uint32_t subband, double power);
    void AddReceiver(uint32_t link);

    const MulticellState* m_state = nullptr;
    std::vector<LinkAction> m_actions;
    std::vector<double> m_stationPowers;            ///< By subband and cell.
    std::vector<std::vector<Receiver>> m_receivers; ///< By subband.
};

} // namespace ns3::cognitive
