// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-swipt-metrics.h"

#include "ns3/cognitive-confidence.h"

#include <utility>

namespace ns3::cognitive
{

void
SwiptTotals::Add(const Observation& observation, const IotOutcome& outcome)
{
    episodes += observation.slot == 0 ? 1 : 0;
    ++slots;
    busySlots += observation.busy[0];
    refused += outcome.refused ? 1 : 0;
    replacements += outcome.replacements;
    reward += outcome.reward;
    rate += outcome.rate;
    ownHitRatio += outcome.ownHitRatio;
    const uint32_t perSlot = observation.iot[0].node.requests;
    requests += outcome.ownRequests.size();
    hits += std::lround(outcome.ownHitRatio * perSlot);
    requestRatio += Share(outcome.ownRequests.size(), perSlot);
    primaryHitRatio += outcome.primaryHitRatio;
    spentJ += outcome.spentJ;
}

void
SwiptMetrics::Record(const SwiptLink& link, const IotOutcome& outcome)
{
    constexpr uint64_t SAMPLED_SLOTS = 3000;
    const Observation& observation = link.GetObservation();
    const IotObservation& iot = observation.iot[0];
    const bool busy = observation.busy[0] != 0;
    totals.Add(observation, outcome);
    episodeReward += outcome.reward;
    if (observation.slot + 1 == iot.node.episodeSlots)
    {
        rewardSquares += std::pow(std::exchange(episodeReward, 0), 2);
    }
    if (busy && outcome.rho < 1)
    {
        maxInterferenceW = std::max(maxInterferenceW, outcome.underlayPowerW * iot.gainToPrimary);
    }
    if (totals.episodes == 1)
    {
        firstEpisode.push_back({busy, iot.batteryJ, outcome});
    }
    if (slotsSampled < SAMPLED_SLOTS)
    {
        slotsCached.resize(iot.node.Files());
        for (const FileId file : link.GetCachedFiles())
        {
            ++slotsCached[file];
        }
        ++slotsSampled;
    }
}

double
SwiptMetrics::GetRewardMargin() const
{
    if (totals.episodes < 2)
    {
        return NAN;
    }
    const auto count = static_cast<double>(totals.episodes);
    const double variance =
        std::max(0.0, rewardSquares - count * std::pow(totals.Reward(), 2)) / (count - 1);
    return ComputeCiHalfWidth95(count, variance / count);
}

} // namespace ns3::cognitive
