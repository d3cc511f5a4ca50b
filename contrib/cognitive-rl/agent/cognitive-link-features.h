// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-outcome.h"

#include <array>
#include <string>
#include <vector>

namespace ns3::cognitive
{

constexpr size_t LINK_FEATURE_COUNT = 12;

/// The inputs of `weight-policy`'s networks, and the running statistics of one episode that they
/// need. Links are indexed by SU, and then by pair. All values are dimensionless and of order 1.
class LinkFeatures
{
  public:
    using Values = std::array<float, LINK_FEATURE_COUNT>;

    /// "A/B" is A for an SU, and B for a pair.
    static std::vector<std::string> GetNames();

    void StartSlot(const Observation& observation);

    /// Call them at most once per slot and backlogged link.
    Values ExtractSu(const Observation& observation, uint32_t su);
    Values ExtractPair(const Observation& observation, uint32_t pair);

    void RecordOutcome(const Observation& observation, const Outcome& outcome);

    /// @return The recent served bits over the offered bits, from 0.05 to 1.
    double GetServiceRatio(size_t link) const;

  private:
    /// Exponential moving averages.
    struct LinkHistory
    {
        double bestRateBps = 0;
        double servedBits = 0;
        double offeredBits = 0;
        double spentJ = 0;
        double harvestW = 0;
    };

    /// The features that SUs and pairs have in common. `load` is the time that the head packet
    /// needs over the time that it has.
    Values ExtractCommon(const Observation& observation,
                         size_t link,
                         const QueueState& queue,
                         double deadlineS,
                         double bestRateBps,
                         double load);

    std::vector<LinkHistory> m_links;
    float m_contention = 0;
};

} // namespace ns3::cognitive
