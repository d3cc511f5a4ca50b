// SPDX-License-Identifier: GPL-2.0-only

#pragma once

// An IoT node's part of the Observation, the Decision and the Outcome.

#include "ns3/cognitive-units.h"

#include <cmath>
#include <vector>

namespace ns3::cognitive
{

constexpr int32_t NO_CHANNEL = -1;

/// Evenly spaced values from 0 to a maximum. A step of 0 is continuous.
struct Grid
{
    double maxValue = 1;
    double step = 0;

    double Round(double value) const
    {
        return step > 0 ? std::min(GetMaxValue(), std::round(value / step) * step)
                        : std::min(value, maxValue);
    }

    /// The highest value on the grid.
    double GetMaxValue() const
    {
        return step > 0 ? std::min(maxValue, std::floor(maxValue / step + 1e-9) * step) : maxValue;
    }

    /// All values if there are at most `limit`, else `limit` evenly spread ones.
    std::vector<double> Values(uint32_t limit) const
    {
        const uint32_t steps =
            HasAtMost(limit) ? static_cast<uint32_t>(std::lround(GetMaxValue() / step)) : limit - 1;
        std::vector<double> values{0};
        for (uint32_t i = 1; i <= steps; ++i)
        {
            values.push_back(Round(GetMaxValue() * i / steps));
        }
        return values;
    }

    /// Whether the grid has at most `limit` values.
    bool HasAtMost(uint32_t limit) const
    {
        return step > 0 && GetMaxValue() / step < limit - 0.5;
    }
};

/// The parameters known to the SWIPT node. They exclude popularities and channel statistics.
struct IotParameters
{
    uint32_t episodeSlots = 0;
    double batteryMaxJ = 0;
    double interferenceLimitW = 0;
    double overlayDivisor = 1; ///< In overlay the node uses 1 / overlayDivisor of the band.
    /// Whether serving the PU consumes the transmit energy a second time.
    bool chargeForServing = false;
    Grid rho;
    Grid powerW;
    uint32_t ownFiles = 0;     ///< Files 0 to ownFiles - 1.
    uint32_t primaryFiles = 0; ///< The files that follow the own files.
    uint32_t cacheSize = 0;
    uint32_t requests = 0; ///< Per library and slot.
    /// Whether requests come from a trace. The cache then persists across episodes.
    bool replaysRequests = false;

    uint32_t Files() const
    {
        return ownFiles + primaryFiles;
    }
};

/// The SWIPT node's state at the start of a slot.
struct IotObservation
{
    IotParameters node;
    uint32_t channel = 0;
    double batteryJ = 0;
    double lastHarvestW = 0;    ///< The power that was available to the harvester in the last slot.
    double gain = 0;            ///< g_ss: linear gain to the IoT receiver.
    double gainFromPrimary = 0; ///< g_ps: from the PU's transmitter to the IoT receiver.
    double gainToPrimary = 0;   ///< g_sp: to the PU's receiver.
    double foreignW = 0;        ///< At its receiver, from transmitters outside the scenario.
    bool startsEmpty = false;   ///< Whether the cache was emptied before this slot.
    /// With startsEmpty in a trace's evaluation: the requests before its part of the trace.
    std::vector<FileId> earlierRequests;

    /// The maximum underlay power in W.
    double GetCapW() const
    {
        return node.interferenceLimitW / gainToPrimary;
    }
};

/// The action of the SWIPT node or of one IoT pair.
struct IotDecision
{
    double rho = 1; ///< The fraction of the slot used for harvesting.
    /// I: whether the cache serves the PU. In `cell`, whether to transmit in overlay.
    bool cooperate = false;
    double powerW = 0;
    /// The files to cache, highest priority first. In `swipt` the PU's files count only with
    /// `cooperate`. In `cell` an empty list keeps the cache unchanged.
    std::vector<FileId> cache;
    int32_t channel = NO_CHANNEL; ///< Only in `cell`.
    /// Only in `swipt` on a request trace, and read when the cache starts empty: whether the node
    /// ignores `cache` and runs a LearnedCache, which is updated after each request.
    bool usesLearnedCache = false;
};

struct ContentRequest
{
    FileId file;
    bool hit;
};

/// The result of an IotDecision, after the guard.
struct IotOutcome
{
    double rho = 1; ///< Rounded to its grid, as is the power.
    bool cooperate = false;
    bool refused = false;
    double powerW = 0;         ///< 0 if refused.
    double underlayPowerW = 0; ///< Within the interference limit.
    std::vector<ContentRequest> ownRequests;
    std::vector<ContentRequest> primaryRequests; ///< None if the PU is idle.
    double ownHitRatio = 0;                      ///< h_s: hit ratio of the own requests.
    /// h_p: the PU's hit ratio, and the fraction of the transmit time in overlay.
    double primaryHitRatio = 0;
    uint32_t replacements = 0;
    double rate = 0; ///< R of equation (8).
    double spentJ = 0;
    double harvestedJ = 0;
    double harvestW = 0; ///< While harvesting.
    double batteryJ = 0; ///< At the end of the slot.
    double reward = 0;
    // Only in `cell`.
    int32_t channel = NO_CHANNEL;
    double sinr = 0;
    double rateBps = 0; ///< To its receiver; the mean over the slot.
};

} // namespace ns3::cognitive
