// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

namespace ns3::cognitive
{

/// Time in ns as a plain integer: ns3::Time takes a lock on every copy until the simulator has
/// started.
using Nanos = int64_t;

/// Index of a file in a content library.
using FileId = uint32_t;

constexpr Nanos NEVER = std::numeric_limits<Nanos>::max();
constexpr double UNLIMITED = std::numeric_limits<double>::infinity();

constexpr double BOLTZMANN = 1.380649e-23; ///< In J/K.

/// The lower limit of LinearToDb, which keeps results finite.
constexpr double FLOOR_DB = -300;

/// Relative tolerance of rate comparisons, since a solver's rate equals the threshold up to
/// rounding.
constexpr double RATE_TOLERANCE = 1e-6;

inline double
ToSeconds(Nanos time)
{
    return static_cast<double>(time) / 1e9;
}

inline Nanos
ToNanos(double seconds)
{
    return std::llround(seconds * 1e9);
}

inline double
DbToLinear(double db)
{
    return std::pow(10.0, db / 10);
}

inline double
LinearToDb(double ratio)
{
    return std::max(FLOOR_DB, 10 * std::log10(ratio));
}

inline double
DbmToWatts(double dbm)
{
    return DbToLinear(dbm - 30);
}

inline bool
MeetsRate(double rateBps, double requiredBps)
{
    return rateBps >= requiredBps * (1 - RATE_TOLERANCE);
}

/// The ratio part / whole, or 0 if `whole` is not positive.
template <typename Part, typename Whole>
double
Share(Part part, Whole whole)
{
    return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

} // namespace ns3::cognitive
