// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-iot-pairs.h"

#include "ns3/cognitive-pair-link.h"

namespace ns3::cognitive
{

IotPairs::IotPairs(const SlicingSetup& setup, const Episode& episode, Observation& observation)
    : m_planned(setup.layout.pairs.size()),
      m_sensingEnd(ToNanos(setup.sensing.seconds)),
      m_hasContent(setup.hasContent),
      m_harvest(setup.pairs.traces.harvest)
{
    const std::vector<uint32_t> partners =
        setup.layout.pairs.empty() ? std::vector<uint32_t>() : setup.FindPartners(episode);
    for (uint32_t i = 0; i < partners.size(); ++i)
    {
        const Random random =
            setup.GetSeed().GetStream(setup.GetTrafficStream(episode, NodeKind::IOT_RX, i));
        // The evaluation spreads the pairs evenly over its part of a trace.
        const auto start = [&](const TraceSplit& split, uint32_t stepsPerRow) {
            return split.Start(episode,
                               random.For(2),
                               split.evaluation.count * i / partners.size() * stepsPerRow,
                               stepsPerRow);
        };
        const auto& requests = setup.pairs.traces.requests;
        State& state =
            m_states.emplace_back(State{{setup.pairs,
                                         partners[i] != PairObservation::NO_PARTNER,
                                         random,
                                         requests ? start(requests->split, 1) : TraceCursor{}}});
        state.harvestTrace =
            m_harvest ? start(m_harvest->split, m_harvest->slotsPerRow) : TraceCursor{};
        state.partner = partners[i];
        state.energy.levelJ = setup.pairs.batteryStartFraction * setup.pairs.node.batteryMaxJ;
        PairObservation& pair = observation.pairs.emplace_back();
        pair.node = setup.pairs.node;
        pair.partner = partners[i];
        pair.batteryJ = state.energy.levelJ;
        pair.requests = m_hasContent ? state.content.DrawHistory() : std::vector<FileId>();
    }
}

void
IotPairs::CopyGains(const RadioMedium& medium,
                    const CellRadios& radios,
                    const InterferenceMeter& meter,
                    Observation& observation)
{
    for (size_t i = 0; i < radios.pairs.size(); ++i)
    {
        const uint32_t transmitter = radios.pairs[i].transmitter;
        const uint32_t receiver = radios.pairs[i].receiver;
        PairObservation& pair = observation.pairs[i];
        pair.gain = medium.GetGain(transmitter, receiver);
        // The CBS is silent in an uplink slot.
        pair.gainFromCbs =
            observation.isUplink ? PerChannel() : medium.GetGain(radios.cbs, receiver);
        pair.gainFromPbs = radios.GetGainFromPbs(medium, receiver);
        pair.foreignW = meter.GetPower(medium, receiver);
    }
}

void
IotPairs::CopyCrossGains(const RadioMedium& medium,
                         const CellRadios& radios,
                         Observation& observation)
{
    for (size_t i = 0; i < radios.pairs.size(); ++i)
    {
        const uint32_t transmitter = radios.pairs[i].transmitter;
        const uint32_t harvester = radios.pairs[i].harvester;
        PairObservation& pair = observation.pairs[i];
        pair.harvestFromCbs =
            observation.isUplink ? PerChannel() : medium.GetGain(radios.cbs, harvester);
        pair.harvestFromPbs = radios.GetGainFromPbs(medium, harvester);
        pair.gainToPu.assign(observation.Channels(), 0);
        for (uint32_t k = 0; !radios.pus.empty() && k < observation.Channels(); ++k)
        {
            pair.gainToPu[k] =
                medium.GetGain(transmitter, radios.pus[observation.GetPuChannelMap().GetPu(k)])[k];
        }
        pair.gainToSus.resize(radios.sus.size());
        for (size_t n = 0; n < radios.sus.size(); ++n)
        {
            pair.gainToSus[n] =
                medium.GetGain(transmitter,
                               observation.isUplink ? radios.cbsReceiver : radios.sus[n]);
        }
        pair.gainToReceivers.resize(radios.pairs.size());
        for (size_t other = 0; other < radios.pairs.size(); ++other)
        {
            pair.gainToReceivers[other] = medium.GetGain(transmitter, radios.pairs[other].receiver);
        }
    }
}

void
IotPairs::CopyLimits(const RadioMedium& medium,
                     const CellRadios& radios,
                     const InterferenceBudget& budget,
                     Observation& observation)
{
    for (size_t i = 0; i < radios.pairs.size(); ++i)
    {
        PairObservation& pair = observation.pairs[i];
        pair.puLimitFractions.resize(observation.Channels());
        pair.otherLoadsPerWatt.resize(observation.Channels());
        for (uint32_t k = 0; k < observation.Channels(); ++k)
        {
            pair.puLimitFractions[k] = budget.GetOwnPuFraction(k);
            pair.otherLoadsPerWatt[k] = budget.GetLoadPerWatt(medium,
                                                              radios.pairs[i].transmitter,
                                                              k,
                                                              observation.busy[k] != 0);
        }
    }
}

void
IotPairs::Admit(const Observation& observation,
                const Decision& decision,
                const std::vector<uint8_t>& busy,
                const Random& blockErrors,
                Outcome& outcome)
{
    const std::vector<FileId> unchanged;
    const double dataS = ToSeconds(ToNanos(observation.cell.slotS) - m_sensingEnd);
    for (uint32_t i = 0; i < Size(); ++i)
    {
        const PairObservation& pair = observation.pairs[i];
        State& state = m_states[i];
        IotOutcome& iot = outcome.iot[i];
        if (m_hasContent)
        {
            state.content.RunSlot(i < decision.iot.size() ? decision.iot[i].cache : unchanged,
                                  observation.cell.slotS,
                                  pair.partner != PairObservation::NO_PARTNER &&
                                      busy[PuChannelMap::GetFirstChannel(pair.partner)] != 0,
                                  iot);
        }
        state.sendingEnd = m_sensingEnd + ToNanos((1 - iot.rho) * dataS);
        state.drawW = iot.powerW + pair.node.circuitW;
        state.replayedW =
            m_harvest ? m_harvest->watts[state.harvestTrace.GetRow(observation.slot)] : 0;
        state.ratesBps = {};
        iot.rateBps = 0;
        m_planned[i].clear();
        if (iot.channel == NO_CHANNEL)
        {
            continue;
        }
        const auto channel = static_cast<uint32_t>(iot.channel);
        const double own = PairLink(observation, i, channel, iot.cooperate).GetOwnFraction();
        Random draws = blockErrors.For(i);
        m_planned[i].push_back(
            {RECEIVER, channel, own * iot.powerW, own, iot.sinr, draws.Uniform()});
        if (own < 1)
        {
            m_planned[i].push_back(
                {PARTNER, channel, (1 - own) * iot.powerW, 1 - own, NAN, draws.Uniform()});
        }
    }
}

void
IotPairs::EnterPhase(Nanos offset)
{
    for (uint32_t i = 0; i < Size(); ++i)
    {
        m_states[i].grants.clear();
        if (offset >= m_sensingEnd && offset < m_states[i].sendingEnd)
        {
            m_states[i].grants = m_planned[i];
        }
    }
}

void
IotPairs::Measure(const RadioMedium& medium,
                  const CellRadios& radios,
                  double remainingFraction,
                  Outcome& outcome)
{
    for (uint32_t i = 0; i < Size(); ++i)
    {
        State& state = m_states[i];
        const double beforeBps = std::exchange(state.ratesBps, {})[RECEIVER];
        for (const Grant& grant : state.grants)
        {
            const bool own = grant.user == RECEIVER;
            const double sinr =
                medium.GetSinr(radios.pairs[i].transmitter,
                               own ? radios.pairs[i].receiver : radios.pus[state.partner],
                               grant);
            state.ratesBps.at(grant.user) = medium.GetBand().ComputeGrantRateBps(grant, sinr);
            outcome.iot[i].sinr = own ? sinr : outcome.iot[i].sinr;
        }
        outcome.iot[i].rateBps += (state.ratesBps[RECEIVER] - beforeBps) * remainingFraction;
    }
}

void
IotPairs::Finish(uint32_t pair, const EnergyAccount& energy, IotOutcome& outcome)
{
    const EnergyAccount before = std::exchange(m_states[pair].energy, energy);
    outcome.harvestedJ = energy.harvestedJ - before.harvestedJ;
    outcome.spentJ = energy.spentJ - before.spentJ;
    outcome.batteryJ = energy.levelJ;
}

void
IotPairs::UpdateObservation(const Outcome& last, Observation& observation) const
{
    for (size_t i = 0; i < last.iot.size(); ++i)
    {
        PairObservation& pair = observation.pairs[i];
        pair.batteryJ = m_states[i].energy.levelJ;
        pair.requests.clear();
        for (const auto* requests : {&last.iot[i].ownRequests, &last.iot[i].primaryRequests})
        {
            for (const ContentRequest& request : *requests)
            {
                pair.requests.push_back(request.file);
            }
        }
    }
}

} // namespace ns3::cognitive
