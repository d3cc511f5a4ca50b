// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-scenario.h"

#include <generator>
#include <vector>

namespace ns3::cognitive
{

/// Episodes of equal length that a VectorEnvironment runs together, one per environment.
struct EpisodeGroup
{
    std::vector<EpisodePlan> plans;
    bool canCheckpoint;   ///< Whether a training can resume after this group.
    bool isShapeRepeated; ///< Whether the next group has as many episodes, of the same length.
};

/// Distributes a training's episodes over at most `environmentCount` environments. An episode that
/// allows no checkpoint passes state to the next one, which therefore gets the same environment.
std::generator<const EpisodeGroup&> GroupEpisodes(std::generator<EpisodePlan> plans,
                                                  size_t environmentCount);

} // namespace ns3::cognitive
