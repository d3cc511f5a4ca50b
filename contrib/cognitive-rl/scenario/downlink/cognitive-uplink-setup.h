// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-user-profile.h"

#include <cstdint>
#include <string>

namespace ns3::cognitive
{

/// The TDD frame and the terminals' transmitters.
struct UplinkSetup
{
    std::string tddPattern = "D"; ///< One letter per slot, D or U, repeated.
    double load = 0;              ///< A user's uplink packet rate over its downlink packet rate.
    double terminalPowerW = 0.2;
    uint32_t reportSlots = 1; ///< The delay of a buffer report.

    bool IsScheduled() const
    {
        return tddPattern.contains('U');
    }

    bool IsUplinkSlot(uint64_t slot) const
    {
        return tddPattern[slot % tddPattern.size()] == 'U';
    }

    /// A user's uplink profile. Without a load, a script's own traffic has the downlink's.
    UserProfile GetProfile(UserProfile downlink) const
    {
        downlink.packetsPerSecond *= load > 0 ? load : 1;
        return downlink;
    }
};

} // namespace ns3::cognitive
