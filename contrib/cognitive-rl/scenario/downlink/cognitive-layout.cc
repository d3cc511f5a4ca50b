// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-layout.h"

#include <algorithm>
#include <complex>
#include <map>
#include <numbers>

namespace ns3::cognitive
{

void
Layout::Scatter(const Vector& low, const Vector& high, const Random& random)
{
    // Indexed per role, so that adding users does not move the others.
    std::map<Role, uint32_t> roleCounts;
    for (auto* users : {&pus, &sus})
    {
        for (PlacedUser& user : *users)
        {
            Random stream = random.For(user.profile.role, roleCounts[user.profile.role]++);
            user.position.x = low.x + (high.x - low.x) * stream.Uniform();
            user.position.y = low.y + (high.y - low.y) * stream.Uniform();
        }
    }
}

void
Layout::Scatter(const Random& random)
{
    Vector low = pbs;
    Vector high = pbs;
    const auto extendBox = [&](const Vector& point) {
        low = {std::min(low.x, point.x), std::min(low.y, point.y), 0};
        high = {std::max(high.x, point.x), std::max(high.y, point.y), 0};
    };
    extendBox(cbs);
    for (const auto* users : {&pus, &sus})
    {
        for (const PlacedUser& user : *users)
        {
            extendBox(user.position);
        }
    }
    Scatter(low, high, random);
    ScatterPairs(random);
}

void
Layout::ScatterPairs(const Random& random)
{
    for (size_t i = 0; i < pairs.size(); ++i)
    {
        // Distinct from the users' streams, which are keyed by role and index.
        Random stream = random.For(UINT32_MAX, i);
        // Keeps the node's height, and perturbs its horizontal distance from `oldCenter`.
        const auto drawAround =
            [&](const Vector& center, const Vector& oldCenter, const Vector& node) {
                const double distanceM =
                    CalculateDistance(node, Vector(oldCenter.x, oldCenter.y, node.z));
                const double radius = distanceM * (2 + 2 * stream.Uniform()) / 3;
                const double angle = 2 * std::numbers::pi * stream.Uniform();
                return Vector(center.x, center.y, node.z) +
                       Vector(radius * std::cos(angle), radius * std::sin(angle), 0);
            };
        const auto [transmitter, receiver] = pairs[i];
        const Vector& station =
            CalculateDistance(transmitter, pbs) < CalculateDistance(transmitter, cbs) ? pbs : cbs;
        pairs[i].transmitter = drawAround(station, station, transmitter);
        pairs[i].receiver = drawAround(pairs[i].transmitter, transmitter, receiver);
    }
}

void
Layout::MoveToSector(uint32_t index, uint32_t count)
{
    const double width = 2 * std::numbers::pi / count;
    const auto getOffset = [&](const Vector& point) {
        return std::complex(point.x - pbs.x, point.y - pbs.y);
    };
    const auto rotate = [&](Vector& point, double sectors) {
        const std::complex offset = getOffset(point) * std::polar(1.0, sectors * width);
        point = {pbs.x + offset.real(), pbs.y + offset.imag(), point.z};
    };
    for (PlacedUser& user : sus)
    {
        rotate(user.position,
               index - std::round(std::arg(getOffset(user.position) * std::conj(getOffset(cbs))) /
                                  width));
    }
    for (PlacedPair& pair : pairs)
    {
        rotate(pair.transmitter, index);
        rotate(pair.receiver, index);
    }
    rotate(cbs, index);
}

} // namespace ns3::cognitive
