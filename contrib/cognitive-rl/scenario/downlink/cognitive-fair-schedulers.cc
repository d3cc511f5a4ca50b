// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-fair-schedulers.h"

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-registry.h"

#include <algorithm>
#include <queue>

namespace ns3::cognitive
{

const SchedulerName PROPORTIONAL_FAIR_NAME(SLICING,
                                           "proportional-fair",
                                           ProportionalFairScheduler::GetTypeId());
const SchedulerName M_LWDF_NAME(SLICING, "m-lwdf", MLwdfScheduler::GetTypeId());
// In `cell` they do not schedule the IoT pairs.
const SchedulerName CELL_FAIR_NAME(CELL,
                                   "proportional-fair",
                                   ProportionalFairScheduler::GetTypeId());
const SchedulerName CELL_M_LWDF_NAME(CELL, "m-lwdf", MLwdfScheduler::GetTypeId());

/// Allocates equal powers, and redistributes the excess over a channel's cap.
void
ProportionalFairScheduler::AllocateEqualPower(const Observation& observation,
                                              std::vector<Bid> winners,
                                              Decision& decision)
{
    std::ranges::stable_sort(winners, {}, [&](const Bid& b) {
        return observation.capW[b.channel];
    });
    double leftW = observation.cell.maxPowerW;
    auto remainingUsers = static_cast<double>(winners.size());
    for (const Bid& winner : winners)
    {
        const double powerW = std::min(leftW / remainingUsers--, observation.capW[winner.channel]);
        decision.Add(winner.bidder, {static_cast<int32_t>(winner.channel), powerW});
        leftW -= powerW;
    }
}

TypeId
ProportionalFairScheduler::GetTypeId()
{
    static TypeId tid =
        AttributeBuilder<ProportionalFairScheduler>(
            MakeTypeId<ProportionalFairScheduler, CellScheduler>("ProportionalFairScheduler"))
            .AddDouble("WindowSlots",
                       "Time constant of a user's moving average rate, in slots",
                       {100, 1, 1e9},
                       &ProportionalFairScheduler::m_windowSlots);
    return tid;
}

void
ProportionalFairScheduler::StartEpisode()
{
    m_history.clear();
    m_reverseHistory.clear();
}

double
ProportionalFairScheduler::ComputeUrgency(const SuObservation& /*su*/, double /*waitS*/) const
{
    return 1;
}

std::optional<ProportionalFairScheduler::Bid>
ProportionalFairScheduler::BidForPair(const Observation& /*observation*/,
                                      uint32_t /*pair*/,
                                      const std::vector<uint8_t>& /*taken*/,
                                      IotDecision& /*action*/) const
{
    return std::nullopt;
}

std::optional<ProportionalFairScheduler::Bid>
ProportionalFairScheduler::BidForSu(const Observation& observation,
                                    uint32_t su,
                                    const std::vector<uint8_t>& taken,
                                    double equalPowerW) const
{
    Bid best{0, su, 0};
    double bestSinr = 0;
    for (uint32_t k = 0; k < observation.Channels(); ++k)
    {
        if (const double sinr = taken[k] != 0 ? 0
                                              : std::min(equalPowerW, observation.capW[k]) *
                                                    observation.SinrPerWatt(su, k);
            sinr > bestSinr)
        {
            bestSinr = sinr;
            best.channel = k;
        }
    }
    const double rateBps = observation.cell.band.RateBps(bestSinr);
    const double waitS = observation.hasQueues ? observation.sus[su].queue.headAgeS
                                               : m_history[su].unservedS + observation.cell.slotS;
    // The floor of 1 bit/s keeps the metric finite for a user that was never served.
    best.metric = ComputeUrgency(observation.sus[su], waitS) /
                  std::max(m_history[su].averageBps, 1.0) * rateBps;
    return rateBps > 0 ? std::optional(best) : std::nullopt;
}

Decision
ProportionalFairScheduler::Decide(const Observation& observation)
{
    const uint32_t users = observation.Users();
    if (std::exchange(m_isUplink, observation.isUplink) != observation.isUplink)
    {
        m_history.swap(m_reverseHistory);
    }
    m_history.resize(users);
    std::vector<uint32_t> channelsLeft(users);
    uint64_t requestedChannels = 0;
    for (uint32_t n = 0; n < users; ++n)
    {
        requestedChannels += channelsLeft[n] =
            observation.IsBacklogged(n) ? observation.cell.channelsPerSu : 0;
    }
    const double equalPowerW = Share(observation.cell.maxPowerW,
                                     std::min<uint64_t>(requestedChannels, observation.Channels()));
    std::vector<uint8_t> taken(observation.Channels());
    std::vector<IotDecision> action(observation.pairs.size());
    const auto isWorse = [](const Bid& a, const Bid& b) {
        return std::tie(a.metric, b.bidder) < std::tie(b.metric, a.bidder);
    };
    std::priority_queue<Bid, std::vector<Bid>, decltype(isWorse)> bids(isWorse);
    const auto bid = [&](uint32_t bidder) {
        if (const auto best =
                bidder < users
                    ? BidForSu(observation, bidder, taken, equalPowerW)
                    : BidForPair(observation, bidder - users, taken, action[bidder - users]))
        {
            bids.push(*best);
        }
    };
    for (uint32_t bidder = 0; bidder < users + observation.pairs.size(); ++bidder)
    {
        if (bidder >= users || channelsLeft[bidder] > 0)
        {
            bid(bidder);
        }
    }

    // The heap holds each bidder's best bid, which is recomputed if its channel is taken.
    Decision decision(observation);
    std::vector<Bid> winners;
    std::vector<double> grantedBits(users);
    for (uint32_t freeChannels = observation.Channels(); freeChannels > 0 && !bids.empty();)
    {
        const Bid top = bids.top();
        bids.pop();
        if (std::exchange(taken[top.channel], 1) != 0)
        {
            bid(top.bidder);
            continue;
        }
        --freeChannels;
        if (top.bidder >= users)
        {
            decision.iot[top.bidder - users] = action[top.bidder - users];
            continue;
        }
        winners.push_back(top);
        if (--channelsLeft[top.bidder] > 0)
        {
            grantedBits[top.bidder] +=
                observation.cell.slotS *
                observation.cell.band.RateBps(std::min(equalPowerW, observation.capW[top.channel]) *
                                              observation.SinrPerWatt(top.bidder, top.channel));
            if (!observation.hasQueues ||
                grantedBits[top.bidder] < observation.sus[top.bidder].queue.bits)
            {
                bid(top.bidder);
            }
        }
    }
    AllocateEqualPower(observation, winners, decision);
    return decision;
}

void
ProportionalFairScheduler::Feedback(const Observation& observation, const Outcome& outcome)
{
    for (uint32_t n = 0; n < m_history.size(); ++n)
    {
        const double backlogBps = observation.hasQueues
                                      ? observation.sus[n].queue.bits / observation.cell.slotS
                                      : UNLIMITED;
        const double servedBps = std::min(outcome.sus[n].rateBps, backlogBps);
        m_history[n].averageBps += (servedBps - m_history[n].averageBps) / GetWindowSlots();
        m_history[n].unservedS =
            servedBps > 0 ? 0 : m_history[n].unservedS + observation.cell.slotS;
    }
}

TypeId
MLwdfScheduler::GetTypeId()
{
    static TypeId tid = AttributeBuilder<MLwdfScheduler>(
                            MakeTypeId<MLwdfScheduler, ProportionalFairScheduler>("MLwdfScheduler"))
                            .AddDouble("UrllcMissShare",
                                       "Target deadline miss ratio of URLLC packets",
                                       {1e-5, 1e-300, 0.999},
                                       &MLwdfScheduler::m_urllcMissRatio)
                            .AddDouble("EmbbMissShare",
                                       "Target deadline miss ratio of eMBB packets",
                                       {0.05, 1e-300, 0.999},
                                       &MLwdfScheduler::m_embbMissRatio);
    return tid;
}

double
MLwdfScheduler::ComputeUrgency(const SuObservation& su, double waitS) const
{
    return -std::log(su.profile.role == Role::URLLC ? m_urllcMissRatio : m_embbMissRatio) * waitS /
           su.profile.deadlineS;
}

} // namespace ns3::cognitive
