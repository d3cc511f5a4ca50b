// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-pair-candidates.h"

#include "ns3/cognitive-pair-link.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ns3::cognitive
{

namespace
{

constexpr int MIN_PAIR_LEVELS = 14;
constexpr int MAX_PAIR_LEVELS = 50;
constexpr double PAIR_LEVEL_RATIO = 0.7244; // -1.4 dB

/// Noise plus interference in W at a pair's receiver, without other secondaries.
double
GetPairFloorW(const Observation& observation, uint32_t pair, uint32_t channel)
{
    return observation.pairs[pair].gain[channel] /
           PairLink(observation, pair, channel, false).Sinr(1);
}

/// The spectral efficiency in bit/s/Hz that a PU loses while `pair` serves it in overlay.
double
ComputeOverlayLoss(const Observation& observation,
                   const PairObservation& pair,
                   uint32_t channel,
                   double powerW)
{
    const double fraction = 1 - 1 / pair.node.overlayDivisor;
    const double snr = fraction * powerW * pair.gainToPu[channel] / observation.cell.band.noiseW;
    return std::log2(1 + observation.GetPuSinr(channel)) - fraction * std::log2(1 + snr);
}

} // namespace

PairCandidates::Candidate
PairCandidates::FindCandidate(const Context& context, uint32_t pair, const Access& access)
{
    const Observation& observation = context.observation;
    const PairObservation& state = observation.pairs[pair];
    const PairParameters& node = state.node;
    const PairControl& control = context.controls.pairs[pair];
    const PairLink link(observation, pair, access.channel, access.isOverlay);
    const double packetsPerJ =
        control.energyFactor * (access.interferenceW > 0 ? control.sharedFactor : 1) *
        context.batteryWorth * (1 - state.batteryJ / node.batteryMaxJ) / node.batteryMaxJ;
    const double weightPerPacket =
        Share(control.priority * (access.isOverlay ? control.overlayFactor : 1) * context.iotCredit,
              static_cast<double>(observation.pairs.size()) * node.requestsPerSecond *
                  observation.cell.slotS);
    const double harmPerWatt = context.channels.harmAtLimit[access.channel] * link.GetLoadPerWatt();
    const double minPowerW = access.isOverlay ? link.GetMinOverlayPowerW() : 0;
    const double sinrPerWatt = link.Sinr(1, access.interferenceW);
    Candidate best;
    double nextPowerW = std::min(access.maxPowerW, link.MostPowerW());
    for (int level = 0; level < MAX_PAIR_LEVELS && nextPowerW >= minPowerW; ++level)
    {
        const double powerW = std::exchange(nextPowerW, nextPowerW * PAIR_LEVEL_RATIO);
        // Far below the circuit power, a lower power saves almost no energy.
        if (level >= MIN_PAIR_LEVELS && powerW < node.circuitW / 3)
        {
            break;
        }
        const double sinr = powerW * sinrPerWatt;
        const double slotBits = link.RateBps(sinr) * observation.cell.slotS;
        // Lower powers carry no more bits, even at no cost.
        if (weightPerPacket * slotBits / (8 * node.contentBytes) <= best.weight)
        {
            break;
        }
        const double harm =
            access.isOverlay ? context.controls.harmPrice *
                                   ComputeOverlayLoss(observation, state, access.channel, powerW) /
                                   observation.Channels()
                             : harmPerWatt * powerW;
        // The weight is linear in rho until the queue is empty, so only two values can be best.
        const double minRho = link.ComputeRhoToEmptyQueue(powerW, sinr);
        for (const double rho : {minRho, minRho + node.rho.step})
        {
            const double packets =
                std::min(state.queue.bits, (1 - rho) * slotBits) / (8 * node.contentBytes);
            const double weight =
                weightPerPacket * (packets - packetsPerJ * link.ComputeSpentJ(powerW, rho)) -
                (1 - rho) * harm;
            best = rho < 1 && weight > best.weight
                       ? Candidate{weight, powerW, rho, access.isOverlay}
                       : best;
        }
    }
    return best;
}

void
PairCandidates::AddCandidates(const Context& context, uint32_t pair)
{
    const PairObservation& state = context.observation.pairs[pair];
    Candidate* candidates = &m_candidates[size_t{pair} * m_channelCount];
    for (uint32_t k = 0; k < m_channelCount; ++k)
    {
        const uint32_t first = context.channels.firstEquivalent[k];
        const bool isBusy = context.observation.busy[k] != 0;
        const bool isEquivalent = first != k && state.gain[k] == state.gain[first] &&
                                  state.foreignW[k] == state.foreignW[first] &&
                                  (!isBusy || (state.gainFromPbs[k] == state.gainFromPbs[first] &&
                                               state.gainToPu[k] == state.gainToPu[first]));
        candidates[k] = isEquivalent && !candidates[first].isOverlay
                            ? candidates[first]
                            : FindCandidate(context, pair, {k});
        if (isBusy && context.controls.pairs[pair].overlayFactor > 0 &&
            state.primaryQueue.packets > 0)
        {
            const Candidate overlay =
                FindCandidate(context, pair, {.channel = k, .isOverlay = true});
            candidates[k] = overlay.weight > candidates[k].weight ? overlay : candidates[k];
        }
        m_bestChannels[pair] = candidates[k].weight > candidates[m_bestChannels[pair]].weight
                                   ? k
                                   : m_bestChannels[pair];
    }
}

bool
PairCandidates::CanJoinRow(const Context& context, uint32_t pair, size_t row) const
{
    const Observation& observation = context.observation;
    const uint32_t k = m_bestChannels[pair];
    const auto isTolerated = [&](uint32_t from, uint32_t to) {
        const Candidate& candidate = GetCandidate(from, k);
        return candidate.weight > 0 && !candidate.isOverlay &&
               candidate.powerW * observation.pairs[from].gainToReceivers[to][k] <
                   context.controls.sharingTolerance * GetPairFloorW(observation, to, k);
    };
    for (uint32_t other = 0; other < pair; ++other)
    {
        if (m_rows[other] == row && !(isTolerated(pair, other) && isTolerated(other, pair)))
        {
            return false;
        }
    }
    return true;
}

void
PairCandidates::Update(const Context& context)
{
    const size_t pairCount = context.observation.pairs.size();
    m_channelCount = context.observation.Channels();
    m_candidates.assign(pairCount * m_channelCount, {});
    m_bestChannels.assign(pairCount, 0);
    m_rows.assign(pairCount, SIZE_MAX);
    m_firstPairs.clear();
    m_weights.clear();
    for (uint32_t pair = 0; pair < pairCount; ++pair)
    {
        if (context.observation.pairs[pair].queue.packets > 0)
        {
            AddCandidates(context, pair);
        }
        if (GetCandidate(pair, m_bestChannels[pair]).weight <= 0)
        {
            continue;
        }
        size_t row = context.controls.sharingTolerance > 0 ? 0 : m_firstPairs.size();
        while (row < m_firstPairs.size() && !CanJoinRow(context, pair, row))
        {
            ++row;
        }
        if (row == m_firstPairs.size())
        {
            m_firstPairs.push_back(pair);
            m_weights.resize(m_weights.size() + m_channelCount);
        }
        m_rows[pair] = row;
        for (uint32_t k = 0; k < m_channelCount; ++k)
        {
            m_weights[row * m_channelCount + k] += GetCandidate(pair, k).weight;
        }
    }
}

void
PairCandidates::Grant(size_t row, int32_t channel, Decision& decision) const
{
    const uint32_t pair = m_firstPairs[row];
    if (const Candidate& candidate = GetCandidate(pair, channel); candidate.weight > 0)
    {
        decision.iot[pair] = {candidate.rho, candidate.isOverlay, candidate.powerW, {}, channel};
    }
}

PairCandidates::Access
PairCandidates::GetSharedAccess(const Context& context,
                                const Decision& decision,
                                uint32_t pair,
                                uint32_t channel)
{
    const Observation& observation = context.observation;
    const PairObservation& state = observation.pairs[pair];
    Access access{channel};
    double load = 0;
    const auto protect = [&](double floorW, double gain) {
        access.maxPowerW =
            std::min(access.maxPowerW, context.controls.sharingTolerance * floorW / gain);
    };
    const auto addSu = [&](uint32_t su, const auto& grant) {
        if (std::cmp_equal(grant.channel, channel))
        {
            access.interferenceW += grant.powerW * state.gainFromCbs[channel];
            load += grant.powerW / observation.capW[channel];
            protect(observation.GetFloorW(su, channel), state.gainToSus[su][channel]);
        }
    };
    for (uint32_t su = 0; su < decision.sus.size(); ++su)
    {
        addSu(su, decision.sus[su]);
    }
    std::ranges::for_each(decision.extra, [&](const ExtraGrant& grant) { addSu(grant.su, grant); });
    for (uint32_t other = 0; other < observation.pairs.size(); ++other)
    {
        if (const IotDecision& iot = decision.iot[other]; std::cmp_equal(iot.channel, channel))
        {
            access.interferenceW +=
                iot.powerW * observation.pairs[other].gainToReceivers[pair][channel];
            load += iot.powerW * PairLink(observation, other, channel, false).GetLoadPerWatt();
            protect(iot.cooperate ? 0 : GetPairFloorW(observation, other, channel),
                    state.gainToReceivers[other][channel]);
        }
    }
    if (const double loadPerWatt = PairLink(observation, pair, channel, false).GetLoadPerWatt();
        loadPerWatt > 0)
    {
        access.maxPowerW = std::min(access.maxPowerW, std::max(0.0, 1 - load) / loadPerWatt);
    }
    return access;
}

void
PairCandidates::ShareChannels(const Context& context, Decision& decision) const
{
    for (uint32_t pair = 0; pair < m_rows.size(); ++pair)
    {
        if (m_rows[pair] == SIZE_MAX || decision.iot[pair].channel != NO_CHANNEL)
        {
            continue;
        }
        double bestWeight = 0;
        IotDecision best;
        for (uint32_t k = 0; k < m_channelCount; ++k)
        {
            // Interference cannot raise a weight.
            if (GetCandidate(pair, k).weight <= bestWeight)
            {
                continue;
            }
            const Access access = GetSharedAccess(context, decision, pair, k);
            const Candidate candidate = access.maxPowerW == UNLIMITED || access.interferenceW == 0
                                            ? GetCandidate(pair, k)
                                            : FindCandidate(context, pair, access);
            if (candidate.weight > bestWeight && candidate.powerW <= access.maxPowerW)
            {
                bestWeight = candidate.weight;
                best = {candidate.rho,
                        candidate.isOverlay,
                        candidate.powerW,
                        {},
                        static_cast<int32_t>(k)};
            }
        }
        decision.iot[pair] = best;
    }
}

} // namespace ns3::cognitive
