// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-multi-agent.h"

#include <array>

namespace ns3::cognitive
{

/**
 * The global state of one `multicell` slot, which centralized references and training read.
 *
 * Received powers are relative to the noise, and transmit powers are fractions of the maximum. So a
 * gain is stored as the linear SNR at full power.
 */
struct MulticellState
{
    uint32_t cellCount = 0;
    uint32_t linkCount = 0;
    uint32_t subbandCount = 0;
    float maxSinr = 0;
    std::vector<float> snrs;        ///< By subband, cell and link.
    std::vector<float> floors;      ///< Noise plus the PUs' interference, by subband and link.
    std::vector<float> powerLimits; ///< Per link, to protect the PUs, by subband and cell.

    /// Sizes the tables for the three counts, without PUs.
    void Allocate();

    /// Copies the state to or from AgentRows::GetState.
    void Write(std::span<float> values) const;
    void Read(const Observation& observation);
    uint32_t CountValues() const;

    uint32_t GetCell(uint32_t link) const
    {
        return link / (linkCount / cellCount);
    }

    /// @return Per link, the SNR from the station of `cell`.
    std::span<const float> GetSnrs(uint32_t subband, uint32_t cell) const
    {
        return {snrs.data() + (size_t{subband} * cellCount + cell) * linkCount, linkCount};
    }

    float GetFloor(uint32_t subband, uint32_t link) const
    {
        return floors[subband * linkCount + link];
    }

    float GetPowerLimit(uint32_t subband, uint32_t cell) const
    {
        return powerLimits[subband * cellCount + cell];
    }
};

/// One link's action.
struct LinkAction
{
    static constexpr uint32_t SIZE = 2; ///< Entries in Decision::actions.

    uint32_t subband = 0;
    float power = 0; ///< A fraction of the maximum.
};

/// @return The decision with one of `actions` per link.
Decision CreateLinkDecision(const Observation& observation, std::span<const LinkAction> actions);

/// The non-zero powers among which `solver` and `learned` select, relative to the power limit. Each
/// is half the previous one.
inline constexpr auto MULTICELL_POWER_LEVELS = [] {
    std::array<float, 16> levels{};
    for (size_t index = 0; index < levels.size(); ++index)
    {
        levels[index] = 1.0F / static_cast<float>(1U << index);
    }
    return levels;
}();

/// @throws Error unless `observation` is `multicell`'s.
void RequireMulticell(const Observation& observation);

} // namespace ns3::cognitive
