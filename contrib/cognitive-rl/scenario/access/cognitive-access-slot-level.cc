// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-access-slot-level.h"

#include <algorithm>

namespace ns3::cognitive
{

AccessSlotLevel::AccessSlotLevel(const AccessSetup& setup, uint64_t slotCount)
    : m_state(setup, slotCount),
      m_activity(setup.CreateActivity()),
      m_sensor(setup.sensor, setup.channelHz),
      m_sensorStream(setup.GetRandom(Purpose::RECEPTION)),
      m_sensorRandoms(setup.pairCount, Random(0)),
      m_transmitterCounts(setup.channelCount)
{
}

void
AccessSlotLevel::Reset(const Episode& episode)
{
    m_state.Reset(episode);
    m_activity.Start(episode);
    for (size_t pair = 0; pair < m_sensorRandoms.size(); ++pair)
    {
        m_sensorRandoms[pair] = m_sensorStream.For(episode.index, pair);
    }
}

const Observation&
AccessSlotLevel::Observe()
{
    return m_state.BeginSlot();
}

const Outcome&
AccessSlotLevel::Step(const Decision& decision)
{
    const std::span<AccessResult> results = m_state.SelectChannels(decision);
    const std::vector<uint8_t>& busy = m_activity.Next();
    std::ranges::copy(busy, m_transmitterCounts.begin());
    for (size_t pair = 0; pair < results.size(); ++pair)
    {
        if (AccessResult& result = results[pair]; result.channel != NO_CHANNEL)
        {
            result.sensedIdle = !m_sensor.SenseBusy(busy[result.channel] * m_sensor.GetConfig().snr,
                                                    m_sensorRandoms[pair]);
            m_transmitterCounts[result.channel] += static_cast<uint32_t>(result.sensedIdle);
        }
    }
    for (AccessResult& result : results)
    {
        if (result.channel != NO_CHANNEL)
        {
            // Both conditions in one comparison, which compiles without a branch.
            result.acknowledged =
                m_transmitterCounts[result.channel] * static_cast<uint32_t>(result.sensedIdle) == 1;
        }
    }
    return m_state.EndSlot(busy);
}

void
AccessSlotLevel::Evaluate(Evaluation& evaluation)
{
    m_state.GetMetrics().FillEvaluation(evaluation);
}

std::unique_ptr<Simulation>
AccessSlotLevel::Clone() const
{
    return std::make_unique<AccessSlotLevel>(*this);
}

} // namespace ns3::cognitive
