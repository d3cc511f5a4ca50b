// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-multicell-simulation.h"

#include "ns3/cognitive-units.h"

#include <algorithm>
#include <cmath>

namespace ns3::cognitive
{

MulticellSimulation::MulticellSimulation(const MulticellSetup& setup)
    : m_setup(setup),
      m_maxPowerW(DbmToWatts(setup.maxPowerDbm)),
      m_metrics(setup),
      m_actions(setup.linkCount)
{
    m_state.cellCount = setup.cellCount;
    m_state.linkCount = setup.linkCount;
    m_state.subbandCount = setup.subbandCount;
    m_state.maxSinr = static_cast<float>(DbToLinear(setup.maxSinrDb));
    m_state.Allocate();
    if (setup.puCount > 0)
    {
        m_activity.emplace(setup.activity,
                           PuChannelMap{setup.subbandCount, setup.puCount},
                           setup.GetRandom(Purpose::ACTIVITY));
    }

    CellParameters& cell = m_observation.cell;
    cell.scenario = MULTICELL;
    cell.band.channels = setup.subbandCount;
    cell.band.channelHz = setup.subbandHz;
    cell.band.noiseW = DbmToWatts(setup.noiseDbm);
    cell.slotS = setup.slotS;
    cell.maxPowerW = m_maxPowerW;
    cell.primaryPowerW = DbmToWatts(setup.puPowerDbm);
    cell.inrLimit = DbToLinear(setup.inrLimitDb);
    m_observation.busy.resize(setup.subbandCount);
    AgentShape{setup.linkCount,
               LinkRow::CountValues(setup.subbandCount, setup.neighborCount),
               LinkAction::SIZE,
               m_state.CountValues()}
        .Allocate(m_observation);
    m_outcome.sus.resize(setup.linkCount);
    m_outcome.rewards.resize(setup.linkCount);
}

void
MulticellSimulation::Reset(const Episode& episode)
{
    m_metrics.FinishLayout();
    m_layout = MulticellLayout::Draw(m_setup, episode);
    m_meanSnrs.resize(m_layout.meanGains.size());
    std::ranges::transform(m_layout.meanGains, m_meanSnrs.begin(), [&](double gain) {
        return static_cast<float>(gain * m_maxPowerW / m_observation.cell.band.noiseW);
    });
    m_fading.emplace(m_setup.subbandCount * m_meanSnrs.size(),
                     JakesFading::ComputeCorrelation(m_setup.dopplerHz, m_setup.slotS),
                     m_setup.GetRandom(Purpose::FADING, episode.index));
    if (m_activity)
    {
        m_activity->Start(episode);
    }
    m_nextSlot = 0;
}

double
MulticellSimulation::GetGain(uint32_t subband, uint32_t transmitter, uint32_t receiver) const
{
    const size_t index = transmitter * m_layout.receivers.size() + receiver;
    return m_layout.meanGains[index] * m_fading->GetPowerGain(subband * m_meanSnrs.size() + index);
}

void
MulticellSimulation::UpdateState()
{
    float* snrs = m_state.snrs.data();
    for (uint32_t subband = 0; subband < m_setup.subbandCount; ++subband)
    {
        for (uint32_t cell = 0; cell < m_setup.cellCount; ++cell)
        {
            const size_t first = cell * m_layout.receivers.size();
            for (size_t index = first; index < first + m_setup.linkCount; ++index)
            {
                *snrs++ =
                    m_meanSnrs[index] * m_fading->GetPowerGain(subband * m_meanSnrs.size() + index);
            }
        }
    }
    if (m_activity)
    {
        m_observation.busy = m_activity->Next();
        ProtectPrimaryUsers();
    }
}

/// Each link gets an equal share of a PU's interference limit, so no link needs another's action.
void
MulticellSimulation::ProtectPrimaryUsers()
{
    const CellParameters& parameters = m_observation.cell;
    const double shareW = parameters.inrLimit * parameters.band.noiseW / m_setup.linkCount;
    m_state.Allocate();
    for (uint32_t subband = 0; subband < m_setup.subbandCount; ++subband)
    {
        if (m_observation.busy[subband] == 0)
        {
            continue;
        }
        const uint32_t pu = PuChannelMap{m_setup.subbandCount, m_setup.puCount}.GetPu(subband);
        for (uint32_t link = 0; link < m_setup.linkCount; ++link)
        {
            m_state.floors[subband * m_setup.linkCount + link] +=
                static_cast<float>(parameters.primaryPowerW / parameters.band.noiseW *
                                   GetGain(subband, m_setup.cellCount + pu, link));
        }
        for (uint32_t cell = 0; cell < m_setup.cellCount; ++cell)
        {
            const double limit =
                shareW / (m_maxPowerW * GetGain(subband, cell, m_setup.linkCount + pu));
            // Rounded down, so that the sum cannot exceed the limit.
            m_state.powerLimits[subband * m_setup.cellCount + cell] =
                limit >= 1 ? 1 : std::nextafter(static_cast<float>(limit), 0.0F);
        }
    }
}

const Observation&
MulticellSimulation::Observe()
{
    m_observation.slot = m_nextSlot++;
    ++m_observation.gainVersion;
    if (m_observation.slot > 0)
    {
        m_fading->Advance();
    }
    UpdateState();
    if (m_observation.slot == 0)
    {
        m_measurements.Reset(m_state, m_setup.neighborCount);
    }
    const MutableAgentRows rows(m_observation);
    m_measurements.WriteRows(m_state, rows);
    m_state.Write(rows.GetState());
    return m_observation;
}

void
MulticellSimulation::SetPresent(uint32_t link, bool isPresent)
{
    MutableAgentRows(m_observation).SetPresent(link, isPresent);
}

LinkAction
MulticellSimulation::EnforceLimits(uint32_t link, float subband, float power)
{
    Corrections& corrections = m_outcome.corrections;
    const int32_t index = ToChoiceIndex(subband, m_setup.subbandCount);
    if (index < 0 || !std::isfinite(power) || power < 0)
    {
        ++(index < 0 ? corrections.channel : corrections.invalidPower);
        return {};
    }
    const float limit = m_state.GetPowerLimit(index, m_state.GetCell(link));
    if (power > limit)
    {
        ++(limit < 1 ? corrections.interference : corrections.totalPower);
    }
    return {static_cast<uint32_t>(index), std::min(power, limit)};
}

void
MulticellSimulation::MeasurePrimaryUsers()
{
    const CellParameters& parameters = m_observation.cell;
    m_receptions.clear();
    for (uint32_t subband = 0; subband < m_setup.subbandCount; ++subband)
    {
        if (m_observation.busy[subband] == 0)
        {
            continue;
        }
        const uint32_t pu = PuChannelMap{m_setup.subbandCount, m_setup.puCount}.GetPu(subband);
        const uint32_t receiver = m_setup.linkCount + pu;
        double interferenceW = 0;
        for (uint32_t cell = 0; cell < m_setup.cellCount; ++cell)
        {
            interferenceW += m_maxPowerW * m_measurements.GetStationPower(subband, cell) *
                             GetGain(subband, cell, receiver);
        }
        const double signalW =
            parameters.primaryPowerW * GetGain(subband, m_setup.cellCount + pu, receiver);
        m_receptions.push_back(
            {signalW / parameters.band.noiseW, interferenceW / parameters.band.noiseW});
    }
}

const Outcome&
MulticellSimulation::Step(const Decision& decision)
{
    const AgentRows rows(m_observation);
    CheckAgentActions(decision, rows.GetShape());
    m_outcome.corrections = {};
    for (uint32_t link = 0; link < m_setup.linkCount; ++link)
    {
        const float* action = &decision.actions[size_t{link} * LinkAction::SIZE];
        m_actions[link] =
            rows.IsPresent(link) ? EnforceLimits(link, action[0], action[1]) : LinkAction{};
    }
    m_measurements.Measure(m_state, m_actions);
    double rateSum = 0;
    for (uint32_t link = 0; link < m_setup.linkCount; ++link)
    {
        const auto [subband, power] = m_actions[link];
        const float rate = m_measurements.GetRate(link);
        m_outcome.sus[link] = {power > 0 ? static_cast<int32_t>(subband) : NO_CHANNEL,
                               m_maxPowerW * power,
                               m_measurements.GetSinr(link),
                               m_setup.subbandHz * rate};
        m_outcome.rewards[link] = rate;
        rateSum += rate;
    }
    m_outcome.reward = rateSum / m_setup.linkCount;
    m_outcome.score = {m_outcome.reward, 0, m_outcome.reward};
    if (m_observation.slot >= m_setup.warmUpSlots)
    {
        MeasurePrimaryUsers();
        m_metrics.AddSlot(m_outcome, m_receptions);
    }
    return m_outcome;
}

void
MulticellSimulation::Evaluate(Evaluation& evaluation)
{
    m_metrics.Evaluate(evaluation);
}

std::unique_ptr<Simulation>
MulticellSimulation::Clone() const
{
    return std::make_unique<MulticellSimulation>(*this);
}

} // namespace ns3::cognitive
