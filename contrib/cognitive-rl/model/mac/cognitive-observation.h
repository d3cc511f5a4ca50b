// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-iot.h"
#include "ns3/cognitive-link-queue.h"
#include "ns3/cognitive-medium.h"
#include "ns3/cognitive-pair.h"
#include "ns3/cognitive-pu-channel-map.h"
#include "ns3/cognitive-user-profile.h"

#include <string_view>
#include <vector>

namespace ns3::cognitive
{

/// The constant parameters of a cell.
struct CellParameters
{
    Band band;
    double slotS = 0;
    double maxPowerW = 0;     ///< The CBS's budget (C2).
    double primaryPowerW = 0; ///< The PBS's transmit power on each busy channel.
    double inrLimit = 0;      ///< Maximum linear interference-to-noise ratio at a PU (C3).
    double alpha = 0;         ///< The weight of spectral efficiency in the objective.

    uint32_t channelsPerSu = 1;  ///< Maximum channels per SU (C1).
    std::string_view scenario{}; ///< The name of the scenario that produces the observation.
    bool usesCellReward = false; ///< If set, the `cell` reward replaces the slicing objective.
    double backhaulWeight = 0;   ///< That reward's penalty per backhaul byte per requested byte.

    /// The time in s that remains of a slot after sensing.
    double GetDataSeconds() const
    {
        return band.dataFraction * slotS;
    }

    double Objective(double spectralEfficiency, double qoe) const
    {
        return alpha * spectralEfficiency + (1 - alpha) * qoe;
    }
};

/// The state of one secondary user (SU). Gains are linear.
struct SuObservation
{
    UserProfile profile;
    PerChannel gain;        ///< From the CBS.
    PerChannel primaryGain; ///< From the PBS.
    PerChannel foreignW;    ///< Measured power of foreign PHYs, other cells and their PBSs.
    QueueState queue;       ///< Empty unless Observation::hasQueues.
};

/// The scheduler's input at the start of a slot.
struct Observation
{
    CellParameters cell;
    uint64_t slot = 0; ///< From 0 in each episode.
                       /// False under Scoring::FORMULAS, where every user is always backlogged.
    bool hasQueues = false;
    /// Changes whenever a gain or the foreign interference does, so that work can be cached.
    uint64_t gainVersion = 0;
    /// In an uplink slot `sus` describes the terminals' links to the CBS. Each channel's `capW` is
    /// a terminal's maximum power. A terminal scales its power down where a PU requires it, and its
    /// `gain` includes that factor.
    bool isUplink = false;
    std::vector<uint8_t> busy; ///< Per channel, as sensed.
    std::vector<double>
        capW; ///< Per channel, the maximum power under C3; infinite without a limit.
    std::vector<double> puSinr; ///< Per PU, linear, without secondary interference; 0 if idle.
    std::vector<SuObservation> sus;
    std::vector<IotObservation> iot;    ///< The SWIPT link's node.
    std::vector<PairObservation> pairs; ///< The cell's IoT pairs.
    std::vector<float> values; ///< The whole observation, in a scenario defined on vectors.

    uint32_t Channels() const
    {
        return cell.band.channels;
    }

    uint32_t Users() const
    {
        return static_cast<uint32_t>(sus.size());
    }

    bool IsBacklogged(uint32_t su) const
    {
        return !hasQueues || sus[su].queue.packets > 0;
    }

    /// Noise plus interference at an SU in W, excluding the CBS's and the pairs' signals.
    double GetFloorW(uint32_t su, uint32_t channel) const
    {
        const double primaryW =
            busy[channel] != 0 ? cell.primaryPowerW * sus[su].primaryGain[channel] : 0;
        return primaryW + sus[su].foreignW[channel] + cell.band.noiseW;
    }

    /// The linear SINR per W of transmit power, for an SU that is alone on a channel.
    double SinrPerWatt(uint32_t su, uint32_t channel) const
    {
        return ComputeSinr(sus[su].gain[channel], GetFloorW(su, channel));
    }

    /// Which PU owns which channel.
    PuChannelMap GetPuChannelMap() const
    {
        return {Channels(), static_cast<uint32_t>(puSinr.size())};
    }

    /// The entry of `puSinr` for the PU that owns a channel; 0 in a cell without PUs.
    double GetPuSinr(uint32_t channel) const
    {
        return puSinr.empty() ? 0 : puSinr[GetPuChannelMap().GetPu(channel)];
    }
};

/// The channel and the transmit power requested for one SU.
struct SuDecision
{
    int32_t channel = NO_CHANNEL;
    double powerW = 0;
};

/// An additional channel for an SU, if CellParameters::channelsPerSu allows it.
struct ExtraGrant
{
    uint32_t su = 0;
    int32_t channel = NO_CHANNEL;
    double powerW = 0;
};

/// A scheduler's action. EnforceConstraints corrects any constraint violation.
struct Decision
{
    /// A decision without grants.
    explicit Decision(const Observation& observation)
        : sus(observation.sus.size()),
          iot(observation.iot.size() + observation.pairs.size())
    {
    }

    std::vector<SuDecision> sus;
    std::vector<IotDecision> iot;
    std::vector<ExtraGrant> extra;
    /// Optional, per SU and then per pair: a factor on the SINR for which the rate is chosen.
    std::vector<double> sinrFactors;
    std::vector<float> actions; ///< From -1 to 1, in a scenario defined on vectors.

    /// Adds a grant, as the SU's first channel or as an additional one.
    void Add(uint32_t su, const SuDecision& grant)
    {
        if (sus[su].channel == NO_CHANNEL)
        {
            sus[su] = grant;
        }
        else
        {
            extra.push_back({su, grant.channel, grant.powerW});
        }
    }
};

} // namespace ns3::cognitive
