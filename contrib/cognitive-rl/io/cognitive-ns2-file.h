// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ns3::cognitive
{

/// One line of an ns-2 mobility trace. An absent coordinate is unchanged. Coordinates are in m.
struct Ns2Command
{
    uint32_t node = 0;
    double seconds = -1; ///< Negative for an initial position.
    std::optional<double> x{};
    std::optional<double> y{};
    std::optional<double> z{};
    double speed = INFINITY; ///< In m/s; infinite for a `set` command.
};

/// Reads the syntax of Ns2MobilityHelper.
/// @throws Error for a malformed line, which Ns2MobilityHelper would ignore.
std::vector<Ns2Command> ReadNs2Mobility(const std::string& path);

} // namespace ns3::cognitive
