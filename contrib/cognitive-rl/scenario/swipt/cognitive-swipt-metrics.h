// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-content-applications.h"
#include "ns3/cognitive-swipt-link.h"

namespace ns3::cognitive
{

/// Sums over slots, and the paper's metrics per episode derived from them.
struct SwiptTotals
{
    uint64_t episodes = 0;
    uint64_t slots = 0;
    uint64_t busySlots = 0;
    uint64_t refused = 0;
    uint64_t replacements = 0;
    uint64_t requests = 0; ///< The node's own.
    uint64_t hits = 0;
    double reward = 0;
    double rate = 0;
    double ownHitRatio = 0;
    double requestRatio = 0; ///< Requests over those of a full slot, summed; less at a trace's end.
    double primaryHitRatio = 0;
    double spentJ = 0;

    void Add(const Observation& observation, const IotOutcome& outcome);

    double Reward() const
    {
        return Share(reward, episodes);
    }

    double SumRate() const
    {
        return Share(rate, episodes);
    }

    double Chr() const
    {
        return Share(ownHitRatio, requestRatio);
    }

    double Pcr() const
    {
        return Share(primaryHitRatio, busySlots);
    }

    double Refused() const
    {
        return Share(refused, episodes);
    }

    /// NaN if nothing was sent.
    double DelayMs() const
    {
        return rate > 0 ? 1000 / SumRate() : NAN;
    }

    double EnergyEfficiency() const
    {
        return Share(rate, spentJ);
    }
};

/// Packet-level statistics.
struct SwiptPackets
{
    ContentClient::Stats hits;   ///< Over the radio, from the cache.
    ContentClient::Stats misses; ///< Over the backhaul.
    ContentClient::Stats primaryHits;
    ContentClient::Stats primaryMisses; ///< From the PU's own transmitter.
    FlowStats radio;                    ///< The IoT link's queue.
};

struct SwiptMetrics
{
    /// One slot of the first episode.
    struct SlotRecord
    {
        bool busy;
        double batteryJ; ///< At its start.
        IotOutcome outcome;
    };

    SwiptTotals totals;
    double rewardSquares = 0; ///< Over episodes.
    double episodeReward = 0;
    double maxInterferenceW = 0; ///< At the PU's receiver, in underlay.
    std::vector<SlotRecord> firstEpisode;
    std::vector<uint64_t> slotsCached; ///< Per file, in the first episodes.
    uint64_t slotsSampled = 0;
    std::optional<SwiptPackets> packets;
    std::optional<double> solverValue; ///< The solver's expected reward; NaN if it is not optimal.

    /// Adds a finished slot.
    void Record(const SwiptLink& link, const IotOutcome& outcome);

    /// Half the width of the mean reward's 95% confidence interval; NaN for a single episode.
    double GetRewardMargin() const;
};

} // namespace ns3::cognitive
