// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-primary-activity.h"
#include "ns3/cognitive-simulation.h"
#include "ns3/cognitive-thread-safety.h"

#include <algorithm>
#include <cmath>

namespace ns3::cognitive
{

inline constexpr const char* MULTICELL = "multicell";

/// The parameters of `multicell`. MulticellScenario's attributes describe them.
struct MulticellSetup : ScenarioSetup
{
    uint32_t cellCount = 0;
    uint32_t linkCount = 0;
    uint32_t subbandCount = 0;
    uint32_t neighborCount = 0;
    uint32_t layoutCount = 0;
    uint32_t warmUpSlots = 0;
    double apothemM = 0;
    double minDistanceM = 0;
    double referenceLossDb = 0;
    double pathLossExponent = 0;
    double shadowingDb = 0;
    double dopplerHz = 0;
    double slotS = 0;
    double maxPowerDbm = 0;
    double noiseDbm = 0;
    double maxSinrDb = 0;

    uint32_t puCount = 0;
    double puDistanceM = 0;
    double puPowerDbm = 0;
    double inrLimitDb = 0;
    ThreadSafePtr<PrimaryActivity> activity; ///< Null without PUs.

    double subbandHz = 0;
    double packetsPerSecond = 0;
    uint32_t packetBytes = 0;
    uint32_t queuePackets = 0;
    bool mutesEmptyQueues = false;

    /// Distances below `minDistanceM` count as that.
    double ComputePathLossDb(double distanceM) const
    {
        return referenceLossDb +
               10 * pathLossExponent * std::log10(std::max(distanceM, minDistanceM) / 1000);
    }

    uint32_t GetLinksPerCell() const
    {
        return linkCount / cellCount;
    }
};

} // namespace ns3::cognitive
