// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-frequency-policies.h"
#include "ns3/cognitive-observation.h"
#include "ns3/cognitive-shadow-cache.h"

#include <functional>
#include <memory>

namespace ns3::cognitive
{

/**
 * Passes a slot's requests to each pair's CachePolicy, and writes a placement into the decision if
 * the policy asks for one.
 *
 * @param policies Per pair, a CachePolicy or a pointer to one. Empty in an episode's first slot.
 * @param createPolicy Returns an element of `policies` for a PairObservation.
 */
template <typename Element>
void
PlacePairCaches(const Observation& observation,
                Decision& decision,
                std::vector<Element>& policies,
                const auto& createPolicy)
{
    for (size_t i = 0; i < observation.pairs.size(); ++i)
    {
        if (policies.size() == i)
        {
            policies.push_back(createPolicy(observation.pairs[i]));
        }
        bool needsPlacement = false;
        for (const FileId file : observation.pairs[i].requests)
        {
            needsPlacement =
                std::invoke(&CachePolicy::RecordRequest, policies[i], file) || needsPlacement;
        }
        std::invoke(&CachePolicy::EndBatch, policies[i]);
        if (needsPlacement)
        {
            std::invoke(&CachePolicy::AppendRankedFiles, policies[i], decision.iot[i].cache);
        }
    }
}

/// Returns a pair's cache dimensions, with the fetch cost that the cell's reward implies.
/// @param primaryWeight Utility of a hit for the PU, relative to one for the pair's receiver.
CacheConfig CreatePairCacheConfig(const CellParameters& cell,
                                  const PairParameters& node,
                                  double primaryWeight = 0);

/// Creates the LearnedCache of `learned`.
std::unique_ptr<CachePolicy> CreateLearnedPairCache(const Observation& observation,
                                                    const PairObservation& pair,
                                                    double primaryWeight);

/// Creates the best hand-written rule, for `max-weight`: a HysteresisLfuPolicy for a fixed
/// popularity and equal sizes, and otherwise CreateRuleSelectingCache.
std::unique_ptr<CachePolicy> CreateRuleBasedPairCache(const Observation& observation,
                                                      const PairObservation& pair);

/// The rule of `cell-policy-gradient`, on which saved policies depend: a RequestPredictor on a
/// trace, and otherwise a HysteresisLfuPolicy in which a PU's request has `primaryWeight`.
std::unique_ptr<CachePolicy> CreatePairCachePolicy(const PairParameters& node,
                                                   double primaryWeight);

/// Places the caches of a cell's pairs by LFU or LRU, with a partition for the PU's files.
class LfuPlacement
{
  public:
    /// @param primaryFiles Capacity of the PU's partition, in files.
    /// @param lru Whether to use LRU instead of LFU.
    explicit LfuPlacement(uint32_t primaryFiles = 0, bool lru = false)
        : m_primaryFiles(primaryFiles),
          m_isLfu(!lru)
    {
    }

    /// Call it in each slot of one episode.
    void Place(const Observation& observation, Decision& decision);

  private:
    struct PartitionedPolicy final : CachePolicy
    {
        PartitionedPolicy(const PairParameters& node, uint32_t primaryCapacity, bool isLfu)
            : ownFileCount(node.ownFiles),
              own(node.Files(), node.cacheSize - primaryCapacity, isLfu, node.GetFileSizes()),
              primary(node.Files(), primaryCapacity, isLfu, node.GetFileSizes())
        {
        }

        bool RecordRequest(FileId file) override
        {
            return (file < ownFileCount ? own : primary).RecordRequest(file);
        }

        void AppendRankedFiles(std::vector<FileId>& files) const override
        {
            own.AppendRankedFiles(files);
            primary.AppendRankedFiles(files);
        }

        uint32_t ownFileCount;
        LruLfuPolicy own;
        LruLfuPolicy primary;
    };

    uint32_t m_primaryFiles;
    bool m_isLfu;
    std::vector<PartitionedPolicy> m_policies;
};

} // namespace ns3::cognitive
