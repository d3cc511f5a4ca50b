// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-access-device.h"

#include <array>
#include <span>
#include <string>
#include <vector>

namespace ns3::cognitive
{

/// One pair's memory of its own results: exponential traces per channel, at several time scales.
class ChannelHistory
{
  public:
    static constexpr size_t FEATURE_COUNT = 16;

    static std::vector<std::string> GetFeatureNames();

    explicit ChannelHistory(uint32_t channelCount);

    /// Advances by one slot.
    void Update(const AccessResult& result);

    /// @return FEATURE_COUNT values per channel.
    std::span<const float> GetFeatures() const
    {
        return m_features;
    }

    /// @return The channel last sensed idle; and the channel count plus the channel just sensed, if
    /// that was busy. Each is negative if there is none.
    std::array<int32_t, 2> GetContext() const
    {
        return m_context;
    }

    /// Per channel, from 0 to 1: the weight of the collisions there, which decays slowly.
    std::span<const float> GetCollisionEvidence() const
    {
        return m_collisionEvidence;
    }

    /// The moving average of unacknowledged transmissions per slot.
    float GetCollisionRate() const
    {
        return m_collisionRate;
    }

  private:
    std::vector<float> m_features;
    std::vector<float> m_collisionEvidence;
    std::array<int32_t, 2> m_context{NO_CHANNEL, NO_CHANNEL};
    float m_collisionRate = 0;
};

} // namespace ns3::cognitive
