// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-lfu-placement.h"

#include "ns3/cognitive-learned-cache.h"
#include "ns3/cognitive-request-predictor.h"

namespace ns3::cognitive
{

void
LfuPlacement::Place(const Observation& observation, Decision& decision)
{
    PlacePairCaches(observation, decision, m_policies, [&](const PairObservation& pair) {
        const bool servesPrimary =
            pair.partner != PairObservation::NO_PARTNER && pair.node.primaryFiles > 0;
        return PartitionedPolicy(pair.node,
                                 servesPrimary ? std::min(m_primaryFiles, pair.node.cacheSize) : 0,
                                 m_isLfu);
    });
}

CacheConfig
CreatePairCacheConfig(const CellParameters& cell, const PairParameters& node, double primaryWeight)
{
    // A hit saves a fetch. About three in four hits are also served in time, which counts in one of
    // the reward's three parts.
    constexpr double SERVICE_REWARD = 0.25;
    return {.fileCount = node.Files(),
            .capacity = node.cacheSize,
            .sizes = node.GetFileSizes(),
            .replacementsPerBatch = node.replacementsPerSlot,
            .fetchCost = cell.backhaulWeight / (cell.backhaulWeight + SERVICE_REWARD),
            .ownFileCount = node.ownFiles,
            .primaryWeight = primaryWeight};
}

std::unique_ptr<CachePolicy>
CreateLearnedPairCache(const Observation& observation,
                       const PairObservation& pair,
                       double primaryWeight)
{
    return std::make_unique<LearnedCache>(
        CreatePairCacheConfig(observation.cell, pair.node, primaryWeight));
}

std::unique_ptr<CachePolicy>
CreateRuleBasedPairCache(const Observation& observation, const PairObservation& pair)
{
    const PairParameters& node = pair.node;
    if (!node.replaysRequests && !node.popularityDrifts && !node.fileBytes)
    {
        return CreatePairCachePolicy(node, 0);
    }
    return std::make_unique<GuardedCache>(
        CreateRuleSelectingCache(CreatePairCacheConfig(observation.cell, node)));
}

std::unique_ptr<CachePolicy>
CreatePairCachePolicy(const PairParameters& node, double primaryWeight)
{
    if (node.replaysRequests)
    {
        return std::make_unique<RequestPredictor>(node.Files(), node.cacheSize);
    }
    return std::make_unique<HysteresisLfuPolicy>(node.Files(),
                                                 node.cacheSize,
                                                 node.ownFiles,
                                                 primaryWeight);
}

} // namespace ns3::cognitive
