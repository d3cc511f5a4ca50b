// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-multicell-setup.h"
#include "ns3/vector.h"

namespace ns3::cognitive
{

/// One realization of `multicell`'s positions and shadowing. Positions are in m.
struct MulticellLayout
{
    std::vector<Vector2D> transmitters; ///< The stations, then the PUs' transmitters.
    std::vector<Vector2D> receivers;    ///< The links' receivers by cell, then the PUs'.
    /// The linear gain without fading, at transmitter * receivers.size() + receiver.
    std::vector<double> meanGains;

    static MulticellLayout Draw(const MulticellSetup& setup, const Episode& episode);
};

/// @return The centers of adjacent hexagons, breadth first from the origin. Each hexagon has two
/// edges parallel to the y axis.
std::vector<Vector2D> ComputeHexagonCenters(uint32_t count, double apothemM);

/// @return The offset of corner `index`, counterclockwise, from a hexagon's center.
Vector2D ComputeHexagonCorner(uint32_t index, double apothemM);

} // namespace ns3::cognitive
