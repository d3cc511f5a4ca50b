// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-observation.h"

namespace ns3::cognitive
{

/// The partial decision of a scheduler that assigns one slot user by user.
struct Turn
{
    Turn(const Observation& slotObservation, std::vector<uint32_t> users)
        : observation(slotObservation),
          order(std::move(users)),
          decision(slotObservation),
          powerLeftW(slotObservation.cell.maxPowerW),
          taken(slotObservation.Channels()),
          freeChannels(slotObservation.Channels())
    {
    }

    const Observation& observation;
    std::vector<uint32_t> order; ///< The users that get a turn in this slot.
    size_t index = 0;            ///< Index of the current user in `order`.
    Decision decision;           ///< The grants so far.
    double powerLeftW;
    std::vector<uint8_t> taken; ///< Per channel, 1 if it is assigned.
    uint32_t freeChannels;

    /// Returns the current user.
    uint32_t Su() const
    {
        return order[index];
    }

    /// Returns the number of remaining users, including the current one.
    size_t UsersLeft() const
    {
        return order.size() - index;
    }

    /// Returns the remaining power in W, divided equally among the users that can still get an
    /// exclusive channel.
    double FairShareW() const
    {
        return powerLeftW / static_cast<double>(std::clamp<size_t>(freeChannels, 1, UsersLeft()));
    }

    /// Returns the maximum power in W on `channel`, within the power budget (C2) and the
    /// interference limit (C3).
    double MostPowerW(uint32_t channel) const
    {
        return std::min(powerLeftW, observation.capW[channel]);
    }

    /// Marks a channel as assigned.
    void AssignChannel(uint32_t channel)
    {
        freeChannels -= 1 - taken[channel];
        taken[channel] = 1;
    }

    /// Applies the current user's grant, if any, and advances to the next user.
    void Commit(const SuDecision& grant)
    {
        if (grant.channel != NO_CHANNEL && grant.powerW > 0)
        {
            decision.Add(Su(), grant);
            powerLeftW = std::max(0.0, powerLeftW - grant.powerW);
            AssignChannel(grant.channel);
        }
        ++index;
    }
};

} // namespace ns3::cognitive
