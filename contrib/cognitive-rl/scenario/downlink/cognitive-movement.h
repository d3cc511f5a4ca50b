// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-layout.h"

#include <functional>
#include <string>

namespace ns3::cognitive
{

/// Piecewise linear user trajectories from an ns-2 mobility trace, whose nodes are the SUs and
/// then the PUs.
class Movement
{
  public:
    /// A user without an initial position in the trace starts at its position in `layout`.
    Movement(const std::string& path, const Layout& layout);

    /// Calls `onUser` with the position in m at trace time `traceS`, up to the highest node id.
    void ForEachUser(
        double traceS,
        const std::function<void(uint32_t user, const Vector& position)>& onUser) const;

    /// @return The trace time in s, `seconds` into an episode. Training starts at a random time in
    /// its part and wraps around. The evaluation starts at the end of that part and does not wrap.
    double GetTraceSeconds(const Episode& episode, Random random, double seconds) const;

    /// Appends to `notes` the split, and a warning if nodes are far from the stations of `layout`.
    void Describe(const Layout& layout, std::vector<std::string>& notes) const;

  private:
    struct Waypoint
    {
        double seconds;
        Vector position;
    };

    using Path = std::vector<Waypoint>;

    static Vector InterpolatePosition(const Path& path, double seconds);

    std::vector<Path> m_paths;
    double m_lengthS = 0; ///< Time of the last command.
    double m_splitS = 0;
};

} // namespace ns3::cognitive
