// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-multicell-layout.h"

#include "ns3/cognitive-units.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace ns3::cognitive
{

namespace
{

Vector2D
ConvertPolarOffset(double radiusM, double angle)
{
    return {radiusM * std::cos(angle), radiusM * std::sin(angle)};
}

/// @return A uniform offset within a hexagon, at least MinDistance from its center.
Vector2D
DrawHexagonOffset(const MulticellSetup& setup, Random& random)
{
    using std::numbers::sqrt3;
    while (true)
    {
        const Vector2D offset{setup.apothemM * (2 * random.Uniform() - 1),
                              setup.apothemM * (2 * random.Uniform() - 1) * 2 / sqrt3};
        if (std::abs(offset.x) + sqrt3 * std::abs(offset.y) <= 2 * setup.apothemM &&
            offset.GetLength() >= setup.minDistanceM)
        {
            return offset;
        }
    }
}

} // namespace

std::vector<Vector2D>
ComputeHexagonCenters(uint32_t count, double apothemM)
{
    // Axial coordinates are integers, so visited hexagons compare exactly.
    using Axial = std::pair<int, int>;
    constexpr std::array<Axial, 6> DIRECTIONS{{{1, 0}, {0, 1}, {-1, 1}, {-1, 0}, {0, -1}, {1, -1}}};
    std::vector<Axial> visited{{0, 0}};
    std::vector<Vector2D> centers;
    while (centers.size() < count)
    {
        const auto [q, r] = visited[centers.size()];
        centers.emplace_back(apothemM * (2 * q + r), apothemM * std::numbers::sqrt3 * r);
        for (const auto& [stepQ, stepR] : DIRECTIONS)
        {
            if (const Axial next{q + stepQ, r + stepR}; !std::ranges::contains(visited, next))
            {
                visited.push_back(next);
            }
        }
    }
    return centers;
}

Vector2D
ComputeHexagonCorner(uint32_t index, double apothemM)
{
    return ConvertPolarOffset(2 * apothemM / std::numbers::sqrt3,
                              std::numbers::pi * (index + 0.5) / 3);
}

MulticellLayout
MulticellLayout::Draw(const MulticellSetup& setup, const Episode& episode)
{
    MulticellLayout layout{ComputeHexagonCenters(setup.cellCount, setup.apothemM), {}, {}};
    Random positions = setup.GetRandom(Purpose::POSITIONS, episode.index);
    for (uint32_t link = 0; link < setup.linkCount; ++link)
    {
        layout.receivers.push_back(layout.transmitters[link / setup.GetLinksPerCell()] +
                                   DrawHexagonOffset(setup, positions));
    }
    for (uint32_t pu = 0; pu < setup.puCount; ++pu)
    {
        const Vector2D center = layout.transmitters[positions.UniformInteger(setup.cellCount)];
        layout.receivers.push_back(center + DrawHexagonOffset(setup, positions));
        layout.transmitters.push_back(
            layout.receivers.back() +
            ConvertPolarOffset(setup.puDistanceM, 2 * std::numbers::pi * positions.Uniform()));
    }
    for (size_t index = 0; index < layout.transmitters.size(); ++index)
    {
        Random shadowing = setup.GetRandom(Purpose::SHADOWING, episode.index, index);
        for (const Vector2D& receiver : layout.receivers)
        {
            const double lossDb =
                setup.ComputePathLossDb(CalculateDistance(layout.transmitters[index], receiver));
            layout.meanGains.push_back(DbToLinear(setup.shadowingDb * shadowing.Normal() - lossDb));
        }
    }
    return layout;
}

} // namespace ns3::cognitive
