// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-slicing-score.h"

#include "ns3/cognitive-cell-reward.h"
#include "ns3/cognitive-guard.h"
#include "ns3/cognitive-pair-link.h"

namespace ns3::cognitive
{

namespace
{

/// The pairs' interference in W on a channel, at a receiver whose gain from pair i is getGain(i).
template <typename GetGain>
double
SumPairInterference(const Observation& observation,
                    const Outcome& outcome,
                    int32_t channel,
                    GetGain getGain)
{
    double powerW = 0;
    for (uint32_t i = 0; i < observation.pairs.size(); ++i)
    {
        powerW += outcome.iot[i].channel == channel ? outcome.iot[i].powerW * getGain(i) : 0;
    }
    return powerW;
}

void
PredictPair(const Observation& observation, uint32_t index, Outcome& outcome)
{
    const PairObservation& pair = observation.pairs[index];
    IotOutcome& iot = outcome.iot[index];
    double receivedW = 0;
    for (uint32_t k = 0; k < observation.Channels(); ++k)
    {
        receivedW += outcome.channelPowerW[k] * pair.harvestFromCbs[k] +
                     observation.busy[k] * observation.cell.primaryPowerW * pair.harvestFromPbs[k];
    }
    iot.harvestedJ = iot.rho * observation.cell.GetDataSeconds() *
                     pair.node.conversion.ComputeStoredW(receivedW);
    if (iot.channel != NO_CHANNEL)
    {
        const PairLink link(observation, index, iot.channel, iot.cooperate);
        iot.rateBps = (1 - iot.rho) * link.RateBps(iot.sinr);
        iot.spentJ = link.ComputeSpentJ(iot.powerW, iot.rho);
    }
}

Score
ComputeScore(const Observation& observation, double totalRateBps, double satisfiedUsers)
{
    const double efficiency =
        totalRateBps / (observation.Channels() * observation.cell.band.channelHz);
    const double qoe = Share(satisfiedUsers, observation.Users());
    return {efficiency, qoe, observation.cell.Objective(efficiency, qoe)};
}

} // namespace

double
ComputeQoeCredit(const UserProfile& profile, const QueueState& queue, double rateBps)
{
    const double leftS = queue.headLeftBits / rateBps;
    if (queue.headAgeS + leftS <= profile.deadlineS &&
        MeetsRate(queue.headBits / (queue.headServiceS + leftS), profile.minRateBps))
    {
        return 1;
    }
    return MeetsRate(rateBps, profile.GetThresholdBps()) ? 0.5 : 0;
}

Score
ScoreByFormulas(const Observation& observation, const Outcome& outcome)
{
    double totalRateBps = 0;
    double satisfied = 0;
    for (uint32_t n = 0; n < observation.Users(); ++n)
    {
        totalRateBps += outcome.sus[n].rateBps;
        satisfied +=
            MeetsRate(outcome.sus[n].rateBps, observation.sus[n].profile.GetThresholdBps()) ? 1 : 0;
    }
    return ComputeScore(observation, totalRateBps, satisfied);
}

Score
ScoreOnQueues(const Observation& observation, const Outcome& outcome)
{
    double totalRateBps = 0;
    double satisfied = 0;
    for (uint32_t n = 0; n < observation.Users(); ++n)
    {
        const SuObservation& su = observation.sus[n];
        const double servedBps =
            std::min(outcome.sus[n].rateBps, su.queue.bits / observation.cell.slotS);
        if (servedBps > 0)
        {
            totalRateBps += servedBps;
            satisfied += ComputeQoeCredit(su.profile, su.queue, outcome.sus[n].rateBps) *
                         Share(servedBps, su.profile.GetOfferedBps());
        }
    }
    return ComputeScore(observation, totalRateBps, satisfied);
}

Score
ScoreSlot(const Observation& observation, const Outcome& outcome)
{
    Score score = observation.hasQueues ? ScoreOnQueues(observation, outcome) : outcome.score;
    score.objective =
        observation.cell.usesCellReward ? ScoreCellSlot(observation, outcome) : score.objective;
    return score;
}

void
PredictSinrs(const Observation& observation, Outcome& outcome)
{
    ForEachGrant(outcome, [&](uint32_t su, auto& grant) {
        const int32_t k = grant.channel;
        const double pairsW = SumPairInterference(observation, outcome, k, [&](uint32_t i) {
            return observation.pairs[i].gainToSus[su][k];
        });
        grant.sinr = ComputeDownlinkSinr(observation.sus[su].gain[k],
                                         grant.powerW,
                                         outcome.channelPowerW[k],
                                         observation.GetFloorW(su, k) + pairsW);
    });
    for (uint32_t pair = 0; pair < observation.pairs.size(); ++pair)
    {
        IotOutcome& iot = outcome.iot[pair];
        if (const int32_t k = iot.channel; k != NO_CHANNEL)
        {
            const double pairsW = SumPairInterference(observation, outcome, k, [&](uint32_t i) {
                return i == pair ? 0 : observation.pairs[i].gainToReceivers[pair][k];
            });
            iot.sinr = PairLink(observation, pair, k, iot.cooperate)
                           .Sinr(iot.powerW,
                                 pairsW + outcome.channelPowerW[k] *
                                              observation.pairs[pair].gainFromCbs[k]);
        }
    }
}

void
PredictOutcome(const Observation& observation, const Decision& decision, Outcome& outcome)
{
    EnforceConstraints(observation, decision, outcome);
    PredictSinrs(observation, outcome);
    ForEachGrant(outcome, [&](uint32_t su, const auto& grant) {
        outcome.sus[su].rateBps += observation.cell.band.RateBps(grant.sinr);
    });
    for (uint32_t i = 0; i < observation.pairs.size(); ++i)
    {
        PredictPair(observation, i, outcome);
    }
    outcome.score = ScoreByFormulas(observation, outcome);
}

} // namespace ns3::cognitive
