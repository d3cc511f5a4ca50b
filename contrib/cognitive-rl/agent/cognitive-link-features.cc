// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-link-features.h"

#include "ns3/cognitive-max-weight.h"
#include "ns3/cognitive-pair-link.h"

#include <algorithm>
#include <cmath>

namespace ns3::cognitive
{

namespace
{

constexpr double SERVICE_DECAY = 0.999;
constexpr double RATE_SMOOTHING = 0.02;

/// The natural logarithm of `part / whole`, limited to [-limit, limit].
float
ComputeLogRatio(double part, double whole, float limit)
{
    return whole > 0 ? std::clamp(std::log(static_cast<float>(part / whole)), -limit, limit)
                     : limit;
}

} // namespace

std::vector<std::string>
LinkFeatures::GetNames()
{
    return {"constant",
            "head_age",
            "head_progress",
            "queue_packets",
            "rate_over_mean",
            "mean_rate",
            "head_load",
            "head_is_infeasible",
            "service_ratio",
            "contention",
            "head_completes/battery",
            "slot_fill/cbs_isolation"};
}

double
LinkFeatures::GetServiceRatio(size_t link) const
{
    const LinkHistory& history = m_links[link];
    return history.offeredBits > 0 ? std::clamp(history.servedBits / history.offeredBits, 0.05, 1.0)
                                   : 1;
}

void
LinkFeatures::StartSlot(const Observation& observation)
{
    // The history starts as if all traffic of this many slots had been served.
    constexpr double PRIOR_SLOTS = 100;
    while (m_links.size() < observation.sus.size() + observation.pairs.size())
    {
        const size_t link = m_links.size();
        const double offeredBps =
            link < observation.Users()
                ? observation.sus[link].profile.GetOfferedBps()
                : observation.pairs[link - observation.Users()].node.GetOfferedBps();
        const double bits = PRIOR_SLOTS * offeredBps * observation.cell.slotS;
        m_links.push_back({.servedBits = bits, .offeredBits = bits});
    }
    const auto isBacklogged = [](const auto& link) { return link.queue.packets > 0; };
    const auto backlogged = std::ranges::count_if(observation.sus, isBacklogged) +
                            std::ranges::count_if(observation.pairs, isBacklogged);
    m_contention =
        ComputeLogRatio(static_cast<double>(backlogged + 1),
                        2 * static_cast<double>(std::ranges::count(observation.busy, 0) + 1),
                        1.5);
}

LinkFeatures::Values
LinkFeatures::ExtractCommon(const Observation& observation,
                            size_t link,
                            const QueueState& queue,
                            double deadlineS,
                            double bestRateBps,
                            double load)
{
    double& meanBps = m_links[link].bestRateBps;
    meanBps += (meanBps > 0 ? RATE_SMOOTHING : 1) * (bestRateBps - meanBps);
    return {1,
            static_cast<float>(3 * std::min(1.0, queue.headAgeS / deadlineS) - 1),
            static_cast<float>(3 * (1 - queue.headLeftBits / queue.headBits) - 1),
            ComputeLogRatio(queue.packets, 1.5, 1.5),
            ComputeLogRatio(bestRateBps, meanBps, 1.5),
            2 * ComputeLogRatio(meanBps, 3 * observation.cell.band.channelHz, 1),
            static_cast<float>(3 * std::min(1.0, load) - 1.5),
            load > 1 ? 3.0F : 0.0F,
            static_cast<float>(4 * (GetServiceRatio(link) - 0.8)),
            m_contention};
}

LinkFeatures::Values
LinkFeatures::ExtractSu(const Observation& observation, uint32_t su)
{
    const CellParameters& cell = observation.cell;
    const SuObservation& user = observation.sus[su];
    double bestSinr = 0;
    for (uint32_t k = 0; k < observation.Channels(); ++k)
    {
        // About half of the channels are in use at a time, and share the budget.
        const double powerW =
            std::min(observation.capW[k],
                     cell.maxPowerW /
                         std::max(1U, std::min(observation.Users(), observation.Channels()) / 2));
        bestSinr = std::max(bestSinr, powerW * user.gain[k] / observation.GetFloorW(su, k));
    }
    const double rateBps = cell.band.RateBps(bestSinr);
    const double capacityBits = rateBps * GetHeadTimeLeftS(user.profile, user.queue);
    Values values =
        ExtractCommon(observation,
                      su,
                      user.queue,
                      user.profile.deadlineS,
                      rateBps,
                      capacityBits > 0 ? user.queue.headLeftBits / capacityBits : UNLIMITED);
    values[10] = user.queue.headLeftBits <= rateBps * cell.slotS ? 1 : -1;
    values[11] =
        static_cast<float>(3 * std::min(1.0, Share(user.queue.bits, rateBps * cell.slotS)) - 2.5);
    return values;
}

LinkFeatures::Values
LinkFeatures::ExtractPair(const Observation& observation, uint32_t pair)
{
    const PairObservation& state = observation.pairs[pair];
    const size_t link = observation.Users() + pair;
    const LinkHistory& history = m_links[link];
    double bestSinr = 0;
    for (uint32_t k = 0; k < observation.Channels(); ++k)
    {
        const PairLink budget(observation, pair, k, false);
        bestSinr = std::max(bestSinr, budget.Sinr(budget.MostPowerW()));
    }
    const double rateBps = observation.cell.band.RateBps(bestSinr);
    // The head packet is limited by the rate, or by the energy that the pair will have.
    const double timeLeftS = state.node.deadlineS - state.queue.headAgeS;
    const double availableJ = state.batteryJ + history.harvestW * timeLeftS;
    const double capacityBits =
        std::min(rateBps * timeLeftS,
                 history.spentJ > 0 ? availableJ * history.servedBits / history.spentJ : UNLIMITED);
    Values values =
        ExtractCommon(observation,
                      link,
                      state.queue,
                      state.node.deadlineS,
                      rateBps,
                      capacityBits > 0 ? state.queue.headLeftBits / capacityBits : UNLIMITED);
    values[10] = static_cast<float>(3 * state.batteryJ / state.node.batteryMaxJ - 1.5);
    values[11] = ComputeLogRatio(state.node.maxPowerW * state.gain[0],
                                 observation.cell.maxPowerW * state.gainFromCbs[0] / 100,
                                 5) /
                 5;
    return values;
}

void
LinkFeatures::RecordOutcome(const Observation& observation, const Outcome& outcome)
{
    const double slotS = observation.cell.slotS;
    const auto recordService =
        [&](LinkHistory& history, const QueueState& queue, double rateBps, double offeredBps) {
            history.servedBits =
                SERVICE_DECAY * history.servedBits + std::min(queue.bits, rateBps * slotS);
            history.offeredBits = SERVICE_DECAY * history.offeredBits + offeredBps * slotS;
        };
    for (uint32_t su = 0; su < observation.Users(); ++su)
    {
        const SuObservation& user = observation.sus[su];
        recordService(m_links[su],
                      user.queue,
                      outcome.sus[su].rateBps,
                      user.profile.GetOfferedBps());
    }
    for (size_t pair = 0; pair < observation.pairs.size(); ++pair)
    {
        const PairObservation& state = observation.pairs[pair];
        const IotOutcome& iot = outcome.iot[pair];
        LinkHistory& history = m_links[observation.Users() + pair];
        recordService(history, state.queue, iot.rateBps, state.node.GetOfferedBps());
        history.spentJ = SERVICE_DECAY * history.spentJ + iot.spentJ;
        history.harvestW += RATE_SMOOTHING * (iot.harvestedJ / slotS - history.harvestW);
    }
}

} // namespace ns3::cognitive
