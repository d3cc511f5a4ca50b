// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "cognitive-channel-chain.h"

#include "ns3/cognitive-activity-process.h"
#include "ns3/cognitive-channel-sensor.h"
#include "ns3/cognitive-simulation.h"

namespace ns3::cognitive
{

inline constexpr const char* ACCESS = "access";

/// An interval of slots in which a pair is present.
struct AccessSession
{
    uint32_t pair = 0;
    uint64_t joinSlot = 0;
    uint64_t leaveSlot = UINT64_MAX; ///< The first slot without the pair.
};

/// The validated parameters of `access`, for both levels.
struct AccessSetup : ScenarioSetup
{
    uint32_t pairCount = 0;
    uint32_t channelCount = 0;
    double channelHz = 0;
    double slotS = 0;
    SensorConfig sensor;
    ThreadSafePtr<PrimaryActivity> activity;
    /// The true or fitted statistics. Channel k has chain k mod the number of chains.
    std::vector<ChannelChain> chains;
    /// For the evaluation. A pair without a session is always present.
    std::vector<AccessSession> sessions;

    // The scenario's own packet level.
    double radiusM = 0;
    double linkDistanceM = 0;
    double packetsPerSecond = 0; ///< Per pair; 0 for saturated queues.
    uint32_t packetBytes = 0;

    ActivityProcess CreateActivity() const
    {
        return {activity, {channelCount, channelCount}, GetRandom(Purpose::ACTIVITY)};
    }
};

} // namespace ns3::cognitive
