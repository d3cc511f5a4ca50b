// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-access-state.h"

#include "ns3/cognitive-run-results.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ns3::cognitive
{

namespace
{

void
WriteAccessRow(std::span<float> row, uint32_t channelCount, const AccessResult& result)
{
    constexpr float RETENTION = 0.8F;
    // Adding and subtracting it rounds a small trace to 0, which avoids denormal numbers.
    constexpr float ROUNDING_OFFSET = 1e-20F;
    const std::span<float> idleTraces = row.subspan(AccessRow::FIELD_COUNT, channelCount);
    for (float& trace : idleTraces)
    {
        trace = (trace * RETENTION + ROUNDING_OFFSET) - ROUNDING_OFFSET;
    }
    const auto sensedIdle = static_cast<float>(result.sensedIdle);
    const auto acknowledged = static_cast<float>(result.acknowledged);
    row[AccessRow::CHANNEL] = static_cast<float>(result.channel);
    row[AccessRow::SENSED_IDLE] = sensedIdle;
    row[AccessRow::ACKNOWLEDGED] = acknowledged;
    if (result.channel != NO_CHANNEL)
    {
        idleTraces[result.channel] = 2 * sensedIdle - 1;
        float& ackTrace = row.last(channelCount)[result.channel];
        ackTrace += sensedIdle * (1 - RETENTION) * (2 * acknowledged - 1 - ackTrace);
    }
}

} // namespace

AccessMetrics::PairCounts
AccessMetrics::GetTotals() const
{
    PairCounts totals;
    for (const PairCounts& pair : pairs)
    {
        totals.activeSlots += pair.activeSlots;
        totals.successes += pair.successes;
        totals.collisions += pair.collisions;
        totals.primaryCollisions += pair.primaryCollisions;
    }
    return totals;
}

double
AccessMetrics::GetJainIndex() const
{
    double count = 0;
    double sum = 0;
    double sumOfSquares = 0;
    for (const PairCounts& pair : pairs)
    {
        const double rate = Share(pair.successes, pair.activeSlots);
        count += pair.activeSlots > 0 ? 1 : 0;
        sum += rate;
        sumOfSquares += rate * rate;
    }
    return sum > 0 ? sum * sum / (count * sumOfSquares) : 1;
}

void
AccessMetrics::FillEvaluation(Evaluation& evaluation) const
{
    const PairCounts totals = GetTotals();
    const double successRate = Share(totals.successes, totals.activeSlots);
    evaluation.metrics = {
        {"success_rate", successRate},
        {"collision_rate", Share(totals.collisions, totals.activeSlots)},
        {"pu_collision_rate",
         Share(totals.primaryCollisions, std::reduce(busySlots.begin(), busySlots.end()))},
        {"jain_index", GetJainIndex()},
        {"normalized_throughput", successRate * dataFraction}};
    evaluation.details = *this;
    if (packets.empty())
    {
        return;
    }
    AccessNetDevice::Stats all;
    for (const AccessNetDevice::Stats& pair : packets)
    {
        all.delivered += pair.delivered;
        all.dropped += pair.dropped;
        all.deliveredBits += pair.deliveredBits;
        all.retransmissions += pair.retransmissions;
        all.delayS.Merge(pair.delayS);
    }
    evaluation.metrics.update(
        {{"throughput_bps", Share(all.deliveredBits, slotS * static_cast<double>(slotCount))},
         {"delivery_ratio", Share(all.delivered, all.delivered + all.dropped)},
         {"mean_delay_ms", 1e3 * all.delayS.GetMean()},
         {"retransmissions", all.retransmissions}});
}

AccessState::AccessState(const AccessSetup& setup, uint64_t slotCount)
    : m_sessions(setup.sessions),
      m_curveSlotCount(slotCount),
      m_isActive(setup.pairCount)
{
    const ChannelSensor sensor(setup.sensor, setup.channelHz);
    AccessModel model{{}, sensor.GetFalseAlarmProbability(), sensor.GetMissProbability()};
    for (uint32_t channel = 0; channel < setup.channelCount; ++channel)
    {
        model.chains.push_back(setup.chains[channel % setup.chains.size()]);
    }
    m_model = model.Encode();
    m_shape = {setup.pairCount,
               AccessRow::GetSize(setup.channelCount),
               1,
               static_cast<uint32_t>(m_model.size())};
    m_observation.cell.scenario = ACCESS;
    m_observation.cell.slotS = setup.slotS;
    m_observation.cell.band.channels = setup.channelCount;
    m_observation.cell.band.channelHz = setup.channelHz;
    m_outcome.rewards.resize(setup.pairCount);
    m_metrics.pairs.resize(setup.pairCount);
    m_metrics.busySlots.resize(setup.channelCount);
    m_metrics.selections.resize(size_t{setup.pairCount} * setup.channelCount);
    m_metrics.successCurve = LearningCurve(slotCount);
    m_metrics.dataFraction = 1 - setup.sensor.seconds / setup.slotS;
    m_metrics.slotS = setup.slotS;
    Reset({});
}

void
AccessState::Reset(const Episode& episode)
{
    m_isTraining = episode.IsTraining();
    m_nextSlot = 0;
    m_results.assign(m_shape.agentCount, {});
    m_shape.Allocate(m_observation);
    std::ranges::copy(m_model, MutableAgentRows(m_observation).GetState().begin());
}

void
AccessState::UpdatePresence(std::span<const DeviceStatus> devices)
{
    const MutableAgentRows rows(m_observation);
    for (uint32_t pair = 0; pair < m_shape.agentCount; ++pair)
    {
        rows.SetPresent(pair, true);
    }
    const auto sessions = std::span(m_sessions).first(m_isTraining ? 0 : m_sessions.size());
    for (const AccessSession& session : sessions)
    {
        rows.SetPresent(session.pair, false);
    }
    for (const AccessSession& session : sessions)
    {
        if (session.joinSlot <= m_observation.slot && m_observation.slot < session.leaveSlot)
        {
            rows.SetPresent(session.pair, true);
        }
    }
    for (uint32_t pair = 0; pair < devices.size(); ++pair)
    {
        rows.SetPresent(pair, rows.IsPresent(pair) && devices[pair].isEnabled);
    }
}

const Observation&
AccessState::BeginSlot(std::span<const DeviceStatus> devices)
{
    m_observation.slot = m_nextSlot++;
    if (!m_sessions.empty() || !devices.empty())
    {
        UpdatePresence(devices);
    }
    const MutableAgentRows rows(m_observation);
    for (uint32_t pair = 0; pair < m_shape.agentCount; ++pair)
    {
        const std::span<float> row = rows.GetRow(pair);
        const bool isPresent = rows.IsPresent(pair);
        if (!isPresent)
        {
            // A pair that joins again has no history.
            std::ranges::fill(row, 0);
            m_results[pair] = {};
        }
        WriteAccessRow(row, m_observation.Channels(), m_results[pair]);
        m_isActive[pair] = isPresent && (devices.empty() || devices[pair].isBacklogged) ? 1 : 0;
        row[AccessRow::BACKLOGGED] = m_isActive[pair];
    }
    return m_observation;
}

std::span<AccessResult>
AccessState::SelectChannels(const Decision& decision)
{
    CheckAgentActions(decision, m_shape);
    for (uint32_t pair = 0; pair < m_shape.agentCount; ++pair)
    {
        m_results[pair] = {m_isActive[pair] != 0
                               ? ToChoiceIndex(decision.actions[pair], m_observation.Channels())
                               : NO_CHANNEL};
    }
    return m_results;
}

const Outcome&
AccessState::EndSlot(std::span<const uint8_t> busy)
{
    uint32_t activeCount = 0;
    uint32_t successCount = 0;
    for (uint32_t pair = 0; pair < m_shape.agentCount; ++pair)
    {
        // Arithmetic instead of branches, since the results are unpredictable.
        const AccessResult& result = m_results[pair];
        const auto transmitted = static_cast<uint32_t>(result.sensedIdle);
        const auto acknowledged = static_cast<uint32_t>(result.acknowledged);
        AccessMetrics::PairCounts& counts = m_metrics.pairs[pair];
        m_outcome.rewards[pair] = static_cast<float>(acknowledged);
        counts.activeSlots += m_isActive[pair];
        counts.successes += acknowledged;
        activeCount += m_isActive[pair];
        successCount += acknowledged;
        if (result.channel != NO_CHANNEL)
        {
            const uint32_t isBusy = busy[result.channel];
            counts.collisions += (transmitted - acknowledged) & (1 - isBusy);
            counts.primaryCollisions += transmitted & isBusy;
            ++m_metrics.selections[pair * busy.size() + result.channel];
        }
    }
    for (size_t channel = 0; channel < busy.size(); ++channel)
    {
        m_metrics.busySlots[channel] += busy[channel];
    }
    m_outcome.reward = Share(successCount, activeCount);
    if (activeCount > 0 && m_metrics.slotCount < m_curveSlotCount)
    {
        m_metrics.successCurve.Add(m_metrics.slotCount, m_outcome.reward);
    }
    ++m_metrics.slotCount;
    return m_outcome;
}

} // namespace ns3::cognitive
