// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-channel-history.h"

#include <algorithm>

namespace ns3::cognitive
{

namespace
{

/// A feature decays in each slot. A result on its channel then moves it `step` of the way to a
/// target.
struct HistoryTrace
{
    const char* name;
    float retention;
    float step;
    /// After a busy channel, a collision and a success. KEEP leaves the feature unchanged.
    std::array<float, 3> targets;

    static constexpr float KEEP = 2;
};

constexpr std::array<HistoryTrace, ChannelHistory::FEATURE_COUNT> HISTORY_TRACES{{
    {"idle_2", 0.5F, 1, {0, 1, 1}},
    {"idle_10", 0.9F, 1, {0, 1, 1}},
    {"busy_2", 0.5F, 1, {1, 0, 0}},
    {"busy_5", 0.8F, 1, {1, 0, 0}},
    {"busy_20", 0.95F, 1, {1, 0, 0}},
    {"collision_2", 0.5F, 1, {0, 1, 0}},
    {"collision_10", 0.9F, 1, {HistoryTrace::KEEP, 1, 0}},
    {"successes_50", 0.98F, 0.1F, {HistoryTrace::KEEP, HistoryTrace::KEEP, 1}},
    {"successes_500", 0.998F, 0.01F, {HistoryTrace::KEEP, HistoryTrace::KEEP, 1}},
    {"collisions_100", 0.99F, 0.2F, {HistoryTrace::KEEP, 1, HistoryTrace::KEEP}},
    {"collisions_2000", 0.9995F, 0.05F, {HistoryTrace::KEEP, 1, HistoryTrace::KEEP}},
    {"ack_ratio_4", 0.9999F, 0.25F, {HistoryTrace::KEEP, -1, 1}},
    {"ack_ratio_20", 0.9999F, 0.05F, {HistoryTrace::KEEP, -1, 1}},
    {"sensed_200", 0.995F, 1, {1, 1, 1}},
    {"sensed_5000", 0.9998F, 1, {1, 1, 1}},
    {"collision_ratio_50", 0.9999F, 0.02F, {0, 1, 0}},
}};

} // namespace

std::vector<std::string>
ChannelHistory::GetFeatureNames()
{
    std::vector<std::string> names(FEATURE_COUNT);
    std::ranges::transform(HISTORY_TRACES, names.begin(), &HistoryTrace::name);
    return names;
}

ChannelHistory::ChannelHistory(uint32_t channelCount)
    : m_features(channelCount * FEATURE_COUNT),
      m_collisionEvidence(channelCount)
{
}

void
ChannelHistory::Update(const AccessResult& result)
{
    static constexpr auto RETENTIONS = [] {
        std::array<float, FEATURE_COUNT> retentions{};
        std::ranges::transform(HISTORY_TRACES, retentions.begin(), &HistoryTrace::retention);
        return retentions;
    }();
    // Adding and subtracting it rounds a small trace to 0, which avoids denormal numbers.
    constexpr float ROUNDING_OFFSET = 1e-3F;
    for (size_t first = 0; first < m_features.size(); first += FEATURE_COUNT)
    {
        float* features = &m_features[first];
        for (size_t index = 0; index < FEATURE_COUNT; ++index)
        {
            features[index] =
                (features[index] * RETENTIONS[index] + ROUNDING_OFFSET) - ROUNDING_OFFSET;
        }
    }
    constexpr float EVIDENCE_RETENTION = 1 - 1.0F / 80000;
    for (float& evidence : m_collisionEvidence)
    {
        evidence = (evidence * EVIDENCE_RETENTION + ROUNDING_OFFSET) - ROUNDING_OFFSET;
    }
    constexpr float COLLISION_STEP = 0.1F;
    const bool collided = result.sensedIdle && !result.acknowledged;
    m_collisionRate =
        (m_collisionRate + COLLISION_STEP * (static_cast<float>(collided) - m_collisionRate) +
         ROUNDING_OFFSET) -
        ROUNDING_OFFSET;
    m_context[1] = NO_CHANNEL;
    if (result.channel == NO_CHANNEL)
    {
        return;
    }
    if (result.sensedIdle)
    {
        m_context[0] = result.channel;
    }
    else
    {
        m_context[1] = static_cast<int32_t>(m_features.size() / FEATURE_COUNT) + result.channel;
    }
    constexpr float EVIDENCE_STEP = 0.2F;
    m_collisionEvidence[result.channel] +=
        collided ? EVIDENCE_STEP * (1 - m_collisionEvidence[result.channel]) : 0;
    const size_t event =
        static_cast<size_t>(result.sensedIdle) + static_cast<size_t>(result.acknowledged);
    float* feature = &m_features[result.channel * FEATURE_COUNT];
    for (const HistoryTrace& trace : HISTORY_TRACES)
    {
        const float target = trace.targets.at(event);
        *feature += target == HistoryTrace::KEEP ? 0 : trace.step * (target - *feature);
        ++feature;
    }
}

} // namespace ns3::cognitive
