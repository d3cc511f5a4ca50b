// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-channel-chain.h"

#include "ns3/cognitive-attribute-builder.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace ns3::cognitive
{

NS_OBJECT_ENSURE_REGISTERED(ChainActivity);

namespace
{

/// Bit i of a state is 1 if the channel with the i-th highest belief is idle. The myopic policy
/// senses bit 0, and the result alone determines the next order (Zhao, Krishnamachari and Liu
/// 2008).
uint32_t
ReorderByBelief(uint32_t state, uint32_t channelCount, bool isPersistent)
{
    const uint32_t sensed = state & 1U;
    uint32_t others = state >> 1U;
    if (!isPersistent)
    {
        uint32_t reversed = 0;
        for (uint32_t i = 1; i < channelCount; ++i, others >>= 1U)
        {
            reversed = (reversed << 1U) | (others & 1U);
        }
        others = reversed;
    }
    return (sensed == 1) == isPersistent ? (others << 1U) | sensed
                                         : others | (sensed << (channelCount - 1));
}

/// Applies one transition of every channel to a distribution over the joint states.
void
AdvanceJointDistribution(const ChannelChain& chain, std::vector<double>& probabilities)
{
    for (size_t bit = 1; bit < probabilities.size(); bit *= 2)
    {
        for (size_t block = 0; block < probabilities.size(); block += 2 * bit)
        {
            for (size_t state = block; state < block + bit; ++state)
            {
                const double busy = probabilities[state];
                const double idle = probabilities[state + bit];
                probabilities[state + bit] = busy * chain.becomeIdle + idle * chain.stayIdle;
                probabilities[state] = busy + idle - probabilities[state + bit];
            }
        }
    }
}

} // namespace

double
ChannelChain::ComputeWhittleIndex(double belief) const
{
    if (belief <= std::min(stayIdle, becomeIdle) || belief >= std::max(stayIdle, becomeIdle))
    {
        return belief;
    }
    const double stationary = GetStationaryBelief();
    const double drift = belief - PredictBelief(belief);
    if (stayIdle < becomeIdle)
    {
        const double afterIdle = PredictBelief(stayIdle);
        return belief < stationary ? (becomeIdle + drift) / (1 + becomeIdle - afterIdle - drift)
                                   : becomeIdle / (1 + becomeIdle - std::max(belief, afterIdle));
    }
    if (belief >= stationary)
    {
        return belief / (1 - stayIdle + belief);
    }
    // The slots until the belief of a channel that was sensed busy exceeds `belief`, and its value
    // then.
    const double correlation = stayIdle - becomeIdle;
    const double slots = std::floor(std::log((stationary - belief) / (stationary - becomeIdle)) /
                                    std::log(correlation)) +
                         1;
    const double crossing = stationary - (stationary - becomeIdle) * std::pow(correlation, slots);
    return (drift * (slots + 1) + crossing) / (1 - stayIdle + drift * slots + crossing);
}

std::vector<ChannelChain>
FitChannelChains(const Occupancy& occupancy, uint64_t rowCount, uint32_t slotsPerRow)
{
    // By channel, then by 2 * busy + next busy.
    std::vector<std::array<double, 4>> counts(occupancy.channels);
    for (uint64_t cell = 0; cell < rowCount * occupancy.channels; ++cell)
    {
        auto& count = counts[cell % occupancy.channels];
        const size_t busy = occupancy.busy[cell] ? 1 : 0;
        count.at(3 * busy) += slotsPerRow - 1;
        if (const uint64_t next = cell + occupancy.channels; next < rowCount * occupancy.channels)
        {
            ++count.at(2 * busy + (occupancy.busy[next] ? 1 : 0));
        }
    }
    std::vector<ChannelChain> chains;
    for (const auto& [idleIdle, idleBusy, busyIdle, busyBusy] : counts)
    {
        // One pseudo-observation at the channel's idle ratio covers a state that never occurs.
        const double prior =
            (idleIdle + busyIdle + 0.5) / (idleIdle + idleBusy + busyIdle + busyBusy + 1);
        chains.push_back({(idleIdle + prior) / (idleIdle + idleBusy + 1),
                          (busyIdle + prior) / (busyIdle + busyBusy + 1)});
    }
    return chains;
}

std::optional<double>
ComputeOptimalSuccessRate(const ChannelChain& chain, uint32_t channelCount)
{
    constexpr uint64_t MAX_STATE_UPDATES = 20'000'000;
    constexpr double TOLERANCE = 1e-10;
    const bool isPersistent = chain.stayIdle >= chain.becomeIdle;
    if (channelCount == 0 || channelCount > (isPersistent ? MAX_EXACT_CHANNELS : 3))
    {
        return std::nullopt;
    }
    const double stationary = chain.GetStationaryBelief();
    std::vector<double> probabilities(1U << channelCount);
    probabilities[0] = 1;
    AdvanceJointDistribution({stationary, stationary}, probabilities);
    std::vector<double> next(probabilities.size());
    for (uint64_t updates = 0; updates < MAX_STATE_UPDATES; updates += next.size())
    {
        std::ranges::fill(next, 0);
        for (uint32_t state = 0; state < next.size(); ++state)
        {
            next[ReorderByBelief(state, channelCount, isPersistent)] += probabilities[state];
        }
        AdvanceJointDistribution(chain, next);
        double distance = 0;
        double successRate = 0;
        for (uint32_t state = 0; state < next.size(); ++state)
        {
            distance += std::abs(next[state] - probabilities[state]);
            successRate += (state & 1U) * next[state];
        }
        if (distance < TOLERANCE)
        {
            return successRate;
        }
        probabilities.swap(next);
    }
    return std::nullopt;
}

TypeId
ChainActivity::GetTypeId()
{
    static TypeId tid = MakeTypeId<ChainActivity, PrimaryActivity>("ChainActivity");
    return tid;
}

ChainActivity::ChainActivity(std::vector<ChannelChain> chains)
    : m_chains(std::move(chains))
{
    if (m_chains.empty())
    {
        throw Error("ChainActivity requires at least one chain");
    }
}

void
ChainActivity::DoStart(uint32_t channels,
                       uint32_t /*users*/,
                       const Episode& /*episode*/,
                       const Random& random)
{
    m_channels.clear();
    for (uint32_t channel = 0; channel < channels; ++channel)
    {
        const ChannelChain& chain = m_chains[channel % m_chains.size()];
        m_channels.push_back(
            {{chain.stayIdle, chain.becomeIdle}, chain.GetStationaryBelief(), random.For(channel)});
    }
}

void
ChainActivity::DoNext(uint64_t slot, std::vector<uint8_t>& busy)
{
    uint8_t* flag = busy.data();
    for (ChannelState& channel : m_channels)
    {
        const double idleProbability =
            slot == 0 ? channel.stationaryBelief : channel.idleProbabilities[*flag];
        *flag++ = channel.random.Uniform() < idleProbability ? 0 : 1;
    }
}

} // namespace ns3::cognitive
