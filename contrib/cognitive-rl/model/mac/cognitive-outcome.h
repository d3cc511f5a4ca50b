// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-observation.h"

#include <vector>

namespace ns3::cognitive
{

/// Counts of the guard's corrections.
struct Corrections
{
    uint64_t channel = 0;      ///< C1: requests for a channel or a user that does not exist.
    uint64_t invalidPower = 0; ///< Requests with a negative, infinite or NaN power.
    uint64_t totalPower = 0;   ///< C2: slots scaled down.
    uint64_t interference = 0; ///< C3: channels scaled down.

    Corrections& operator+=(const Corrections& other)
    {
        channel += other.channel;
        invalidPower += other.invalidPower;
        totalPower += other.totalPower;
        interference += other.interference;
        return *this;
    }
};

/// One SU's first grant, with its linear SINR.
struct SuOutcome
{
    int32_t channel = NO_CHANNEL;
    double powerW = 0;
    double sinr = 0;
    double rateBps = 0; ///< The mean over the slot, on all its channels.
};

/// The result of an ExtraGrant.
struct ExtraOutcome
{
    uint32_t su = 0;
    int32_t channel = NO_CHANNEL;
    double powerW = 0;
    double sinr = 0;
};

/// The objective and its two parts.
struct Score
{
    double spectralEfficiency = 0;
    double qoe = 0;
    double objective = 0;
};

/// A slot's transmissions after the guard, and their results.
struct Outcome
{
    std::vector<SuOutcome> sus;
    std::vector<IotOutcome> iot;
    std::vector<ExtraOutcome> extra;
    std::vector<double> channelPowerW; ///< The CBS's transmit power per channel.
    Corrections corrections;
    /// The maximum linear INR at a PU that the uncorrected decision would have caused.
    double requestedInr = 0;
    Score score;       ///< By the paper's formulas.
    double reward = 0; ///< Set by a scenario that does not override Scenario::GetReward.
};

/// Calls visit(su, grant) for each of the CBS's grants, an SuOutcome or an ExtraOutcome.
template <typename OutcomeType, typename Visit>
void
ForEachGrant(OutcomeType& outcome, Visit visit)
{
    for (uint32_t su = 0; su < outcome.sus.size(); ++su)
    {
        if (outcome.sus[su].channel != NO_CHANNEL)
        {
            visit(su, outcome.sus[su]);
        }
    }
    for (auto& extra : outcome.extra)
    {
        visit(extra.su, extra);
    }
}

} // namespace ns3::cognitive
