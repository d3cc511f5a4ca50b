// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <cmath>
#include <string>

namespace ns3::cognitive
{

enum class Role
{
    PU,
    EMBB,
    URLLC
};

/// "pu", "embb" or "urllc", as in layout files and results.
inline std::string
ToString(Role role)
{
    if (role == Role::PU)
    {
        return "pu";
    }
    return role == Role::EMBB ? "embb" : "urllc";
}

/// A user's slice, downlink traffic and QoS requirements.
struct UserProfile
{
    Role role = Role::EMBB;
    double packetsPerSecond = 0;
    double packetBytes = 0; ///< The mean size, headers included.
    double sigmaBytes = 0;
    double deadlineS = 1;
    double minRateBps = 0;
    /// Required on-time ratio for URLLC under the formulas; 0 constrains the mean delay.
    double onTimeShare = 0;

    double GetOfferedBps() const
    {
        return 8 * packetBytes * packetsPerSecond;
    }

    /// The minimum rate in bit/s that satisfies the user under the paper's formulas: Rmin, and for
    /// URLLC the rate at which the M/M/1 mean delay 1 / (R / L - lambda), or else the `onTimeShare`
    /// quantile, equals the deadline.
    double GetThresholdBps() const
    {
        const double quantileFactor = onTimeShare > 0 ? -std::log1p(-onTimeShare) : 1;
        const double delayRateBps =
            role == Role::URLLC ? 8 * packetBytes * (packetsPerSecond + quantileFactor / deadlineS)
                                : 0;
        return delayRateBps > minRateBps ? delayRateBps : minRateBps;
    }
};

} // namespace ns3::cognitive
