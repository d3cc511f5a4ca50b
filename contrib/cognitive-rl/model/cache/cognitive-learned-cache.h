// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-guarded-cache.h"
#include "ns3/cognitive-network-cache.h"

namespace ns3::cognitive
{

/// The learned cache: a NetworkCache that falls back on LRU, and with a fetch cost on the decaying
/// LFUs too. It is a copyable value, learns from its own requests, and has no saved state.
class LearnedCache final : public GuardedCache
{
  public:
    /// @param initialStepRate See ReuseModel.
    explicit LearnedCache(const CacheConfig& config,
                          double initialStepRate = ReuseModel::MAX_STEP_RATE)
        : GuardedCache(config, config.fetchCost > 0, NetworkCache(config, initialStepRate))
    {
    }
};

} // namespace ns3::cognitive
