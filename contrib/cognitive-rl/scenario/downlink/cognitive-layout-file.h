// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-layout.h"

#include <array>
#include <map>
#include <string>

namespace ns3::cognitive
{

/// An optional column of a layout file, and the attributes that hold its default per role.
struct ProfileColumn
{
    const char* name;
    const char* attribute; ///< Follows "Pu", "Embb" or "Urllc".
    const char* help;
    double UserProfile::* field;
    double unit; ///< Scale factor from the column to the field.
    double min;
    double max;
};

/// The traffic and QoS columns of a layout file.
inline constexpr std::array<ProfileColumn, 6> PROFILE_COLUMNS{{
    {"packets_per_s",
     "PacketsPerSecond",
     "mean arrival rate in packets/s",
     &UserProfile::packetsPerSecond,
     1,
     0,
     1e6},
    {"packet_bytes",
     "PacketBytes",
     "mean packet size in bytes, including headers",
     &UserProfile::packetBytes,
     1,
     28,
     65535},
    {"sigma_bytes",
     "SigmaBytes",
     "standard deviation of the packet size in bytes",
     &UserProfile::sigmaBytes,
     1,
     0,
     65535},
    {"deadline_ms", "DeadlineMs", "delay deadline in ms", &UserProfile::deadlineS, 1e-3, 1e-3, 1e7},
    {"min_rate_bps", "MinRateBps", "minimum rate in bit/s", &UserProfile::minRateBps, 1, 0, 1e12},
    {"on_time_share",
     "OnTimeShare",
     "required ratio of on-time packets in the URLLC formula; 0 tests the mean delay",
     &UserProfile::onTimeShare,
     1,
     0,
     0.999999999},
}};

/// A parsed layout file.
struct LayoutFile
{
    Layout layout;
    std::vector<std::string> ignoredColumns;
};

/// Reads the columns role, x, y and optionally z, in m unless their headings say km.
/// @param defaults Per role, the values of absent and empty optional cells.
/// @throws Error for a malformed row, or coordinates that look like degrees.
LayoutFile ReadLayout(const std::string& path, const std::map<Role, UserProfile>& defaults);

} // namespace ns3::cognitive
