// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <cstdint>
#include <vector>

namespace ns3::cognitive
{

/// Maximum number of channels in an occupancy file.
constexpr uint32_t MAX_OCCUPANCY_CHANNELS = 2000;

/// The busy or idle state of each channel in each slot.
struct Occupancy
{
    uint32_t channels = 0;
    std::vector<bool> busy; ///< Indexed by slot * channels + channel.

    /// @return The number of slots.
    uint64_t GetSlotCount() const
    {
        return channels > 0 ? busy.size() / channels : 0;
    }
};

} // namespace ns3::cognitive
