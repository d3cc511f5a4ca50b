// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-random.h"
#include "ns3/cognitive-user-profile.h"
#include "ns3/vector.h"

#include <vector>

namespace ns3::cognitive
{

constexpr uint32_t MAX_USERS = 2000;

constexpr uint32_t MAX_PAIRS = 500;
constexpr uint32_t MAX_CELLS = 100;

struct PlacedPair
{
    Vector transmitter;
    Vector receiver;
};

struct PlacedUser
{
    Vector position;
    UserProfile profile;
};

/// The positions of the stations, users and IoT pairs, in m.
struct Layout
{
    Vector pbs;
    Vector cbs;
    std::vector<PlacedUser> pus;
    std::vector<PlacedUser> sus;
    std::vector<PlacedPair> pairs{};
    std::vector<Vector> otherCbss{}; ///< Only in the combined layout of several cells.

    /// Redraws the users' positions, uniformly in the rectangle between two corners.
    void Scatter(const Vector& low, const Vector& high, const Random& random);

    /// Redraws the users' positions within the nodes' bounding box, and calls ScatterPairs.
    void Scatter(const Random& random);

    /// Rotates each IoT transmitter about its nearer station, and its receiver about the
    /// transmitter, by random angles. Both distances change by up to a third.
    void ScatterPairs(const Random& random);

    /// Rotates the secondary nodes about the PBS into one of `count` equal sectors. Sector 0 is
    /// centred on the CBS.
    void MoveToSector(uint32_t index, uint32_t count);
};

} // namespace ns3::cognitive
