// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-guard.h"

#include "ns3/cognitive-log.h"
#include "ns3/cognitive-pair-link.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace ns3::cognitive
{

COGNITIVE_LOG_DEFINE(Guard);

namespace
{

/// Excess from a scheduler's rounding errors is corrected, but not counted as a violation.
constexpr double GUARD_TOLERANCE = 1 + 1e-9;

/// Keeps a scaled sum below its limit despite rounding.
constexpr double GUARD_MARGIN = 1 - 1e-12;

/// Far above any budget, and low enough that no sum overflows.
constexpr double MAX_FINITE_POWER_W = 1e100;

void
SumPerChannel(Outcome& outcome)
{
    std::ranges::fill(outcome.channelPowerW, 0);
    ForEachGrant(outcome, [&](uint32_t /*su*/, const auto& grant) {
        outcome.channelPowerW[grant.channel] += grant.powerW;
    });
}

/// Copies the valid requests, and returns their total power in W.
double
CopyValidRequests(const Observation& observation, const Decision& decision, Outcome& outcome)
{
    double totalW = 0;
    const auto isValid = [&](size_t su, int32_t channel, double powerW) {
        if (channel == NO_CHANNEL)
        {
            return false;
        }
        if (su >= outcome.sus.size() || static_cast<uint32_t>(channel) >= observation.Channels())
        {
            ++outcome.corrections.channel;
            return false;
        }
        const bool isValidPower = std::isfinite(powerW) && powerW >= 0;
        outcome.corrections.invalidPower += isValidPower ? 0 : 1;
        return isValidPower && powerW > 0;
    };
    for (size_t su = 0; su < decision.sus.size(); ++su)
    {
        if (const auto [channel, powerW] = decision.sus[su]; isValid(su, channel, powerW))
        {
            outcome.sus[su] = {channel, std::min(powerW, MAX_FINITE_POWER_W)};
            totalW += outcome.sus[su].powerW;
        }
    }
    std::map<uint32_t, std::set<int32_t>> extraChannels;
    for (const auto& [su, channel, requestedW] : decision.extra)
    {
        if (!isValid(su, channel, requestedW))
        {
            continue;
        }
        const double powerW = std::min(requestedW, MAX_FINITE_POWER_W);
        if (outcome.sus[su].channel == NO_CHANNEL)
        {
            outcome.sus[su] = {channel, powerW};
        }
        else if (channel != outcome.sus[su].channel &&
                 extraChannels[su].size() + 1 < observation.cell.channelsPerSu &&
                 extraChannels[su].insert(channel).second)
        {
            outcome.extra.push_back({su, channel, powerW});
        }
        else
        {
            ++outcome.corrections.channel;
            continue;
        }
        totalW += powerW;
    }
    return totalW;
}

/// Returns, per channel, the CBS power in W that would cause the same interference at the PU as the
/// pairs; empty without pairs.
std::vector<double>
GuardPairs(const Observation& observation, const Decision& decision, Outcome& outcome)
{
    std::vector<double> equivalentW(observation.pairs.empty() ? 0 : observation.Channels());
    std::set<int32_t> overlayChannels;
    for (uint32_t i = 0; i < observation.pairs.size(); ++i)
    {
        IotOutcome& iot = outcome.iot[i];
        iot = {};
        if (i >= decision.iot.size() || decision.iot[i].channel == NO_CHANNEL)
        {
            continue;
        }
        const IotDecision& request = decision.iot[i];
        const PairObservation& pair = observation.pairs[i];
        const bool exists = static_cast<uint32_t>(request.channel) < observation.Channels();
        const bool isValidPower = request.rho >= 0 && request.rho <= 1 && request.powerW >= 0 &&
                                  std::isfinite(request.powerW);
        outcome.corrections.channel += exists ? 0 : 1;
        outcome.corrections.invalidPower += isValidPower ? 0 : 1;
        iot.refused = !exists || !isValidPower;
        const double rho = iot.refused ? 1 : pair.node.rho.Round(request.rho);
        if (rho > 1 - 1e-9 || request.powerW == 0)
        {
            continue;
        }
        const double powerW = std::min(request.powerW, pair.node.maxPowerW);
        const PairLink underlay(observation, i, request.channel, false);
        iot.refused = underlay.ComputeSpentJ(powerW, rho) > pair.batteryJ * GUARD_TOLERANCE;
        if (iot.refused)
        {
            continue;
        }
        iot.channel = request.channel;
        iot.rho = rho;
        iot.powerW = powerW;
        iot.cooperate = request.cooperate && powerW >= underlay.GetMinOverlayPowerW() &&
                        overlayChannels.insert(request.channel).second;
        if (!iot.cooperate && underlay.GetLoadPerWatt() > 0)
        {
            equivalentW[iot.channel] += powerW * underlay.GetLoadPerWatt() *
                                        std::min(observation.capW[iot.channel], MAX_FINITE_POWER_W);
        }
    }
    return equivalentW;
}

void
GuardIotNode(const Observation& observation,
             const IotObservation& iot,
             const IotDecision& request,
             IotOutcome& outcome)
{
    const bool valid = request.rho >= 0 && request.rho <= 1 && request.powerW >= 0 &&
                       std::isfinite(request.powerW);
    const bool busy = observation.busy[iot.channel] != 0;
    const double powerW = valid ? iot.node.powerW.Round(request.powerW) : 0;
    outcome.rho = valid ? iot.node.rho.Round(request.rho) : 1;
    outcome.cooperate = request.cooperate;
    const bool interferes = busy && !request.cooperate && outcome.rho < 1 && powerW > iot.GetCapW();
    outcome.refused = !valid || interferes ||
                      !CanAfford(iot.node,
                                 iot.batteryJ,
                                 (1 - outcome.rho) * observation.cell.slotS * powerW,
                                 busy && request.cooperate);
    outcome.powerW = outcome.refused ? 0 : powerW;
    outcome.underlayPowerW = std::min(outcome.powerW, GUARD_MARGIN * iot.GetCapW());
}

} // namespace

void
EnforceConstraints(const Observation& observation, const Decision& decision, Outcome& outcome)
{
    outcome.sus.assign(observation.Users(), {});
    outcome.channelPowerW.resize(observation.Channels());
    outcome.corrections = {};
    outcome.requestedInr = 0;
    outcome.score = {};

    outcome.extra.clear();
    outcome.iot.resize(observation.iot.size() + observation.pairs.size());
    const IotDecision noRequest;
    for (size_t i = 0; i < observation.iot.size(); ++i)
    {
        GuardIotNode(observation,
                     observation.iot[i],
                     i < decision.iot.size() ? decision.iot[i] : noRequest,
                     outcome.iot[i]);
    }

    const double totalW = CopyValidRequests(observation, decision, outcome);
    const double budgetW = observation.cell.maxPowerW;
    const double budgetScale = totalW > budgetW ? GUARD_MARGIN * budgetW / totalW : 1;
    outcome.corrections.totalPower = totalW > budgetW * GUARD_TOLERANCE ? 1 : 0;

    SumPerChannel(outcome);
    const std::vector<double> pairsW = GuardPairs(observation, decision, outcome);
    // C2 does not apply to the pairs, so their power is divided by its scale factor.
    const auto requestedW = [&](int32_t k) {
        return outcome.channelPowerW[k] + (pairsW.empty() ? 0 : pairsW[k] / budgetScale);
    };
    const auto capW = [&](int32_t k) {
        return pairsW.empty() || pairsW[k] == 0 ? observation.capW[k]
                                                : std::min(observation.capW[k], MAX_FINITE_POWER_W);
    };
    const auto scale = [&](int32_t k) {
        return std::min(budgetScale, GUARD_MARGIN * capW(k) / requestedW(k));
    };
    for (int32_t k = 0; std::cmp_less(k, observation.Channels()); ++k)
    {
        const double load = requestedW(k) / capW(k);
        outcome.requestedInr = std::max(outcome.requestedInr, load * observation.cell.inrLimit);
        outcome.corrections.interference += load * budgetScale > GUARD_TOLERANCE ? 1 : 0;
    }
    ForEachGrant(outcome,
                 [&](uint32_t /*su*/, auto& grant) { grant.powerW *= scale(grant.channel); });
    for (size_t i = 0; i < observation.pairs.size(); ++i)
    {
        if (IotOutcome& iot = outcome.iot[i]; iot.channel != NO_CHANNEL && !iot.cooperate)
        {
            iot.powerW *= scale(iot.channel) / budgetScale;
        }
    }
    SumPerChannel(outcome);
    COGNITIVE_LOG(Guard,
                  DEBUG,
                  "slot {}: corrections C1 {}, C2 {}, C3 {}",
                  observation.slot,
                  outcome.corrections.channel,
                  outcome.corrections.totalPower,
                  outcome.corrections.interference);
}

} // namespace ns3::cognitive
