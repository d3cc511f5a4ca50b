// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <algorithm>
#include <cstdint>

namespace ns3::cognitive
{

/// The assignment of channels to primary users (PUs): channel k belongs to PU k mod `puCount`.
struct PuChannelMap
{
    static constexpr uint32_t NO_PU = UINT32_MAX;

    uint32_t channelCount = 0;
    uint32_t puCount = 0;

    /// The PU that owns a channel, or NO_PU in a cell without PUs.
    uint32_t GetPu(uint32_t channel) const
    {
        return puCount > 0 ? channel % puCount : NO_PU;
    }

    /// The number of PUs that own a channel. They have the lowest indices.
    uint32_t GetOwnerCount() const
    {
        return std::min(puCount, channelCount);
    }

    /// The lowest channel of a PU whose index is below GetOwnerCount.
    static uint32_t GetFirstChannel(uint32_t pu)
    {
        return pu;
    }

    /// All channels in a cell without PUs.
    uint32_t GetMaxChannelsPerPu() const
    {
        return puCount > 0 ? (channelCount + puCount - 1) / puCount : channelCount;
    }

    /// Calls visit(channel) for each channel of a PU, in ascending order.
    template <typename Visit>
    void ForEachChannel(uint32_t pu, Visit visit) const
    {
        for (uint32_t channel = GetFirstChannel(pu); channel < channelCount; channel += puCount)
        {
            visit(channel);
        }
    }
};

} // namespace ns3::cognitive
