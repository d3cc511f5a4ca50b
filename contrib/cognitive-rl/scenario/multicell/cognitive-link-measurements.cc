// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-link-measurements.h"

#include "ns3/cognitive-medium.h"

#include <algorithm>
#include <cmath>

namespace ns3::cognitive
{

void
LinkMeasurements::Ranking::Reset(uint32_t capacity)
{
    m_entries.resize(capacity);
    m_size = 0;
}

inline void
LinkMeasurements::Ranking::Add(float key, uint32_t link)
{
    if (m_size < m_entries.size())
    {
        ++m_size;
    }
    else if (key <= m_entries.back().key)
    {
        return;
    }
    size_t index = m_size - 1;
    for (; index > 0 && m_entries[index - 1].key < key; --index)
    {
        m_entries[index] = m_entries[index - 1];
    }
    m_entries[index] = {key, link};
}

void
LinkMeasurements::Reset(const MulticellState& state, uint32_t neighborCount)
{
    m_neighborCount = neighborCount;
    m_cells.resize(state.linkCount);
    for (uint32_t link = 0; link < state.linkCount; ++link)
    {
        m_cells[link] = state.GetCell(link);
    }
    m_sinrs.resize(state.linkCount);
    m_rates.resize(state.linkCount);
    m_meanSnrs.resize(size_t{state.cellCount} * state.linkCount);
    // A silent slot with the first gains fills the link's own entries; it does not count.
    m_slotCount = 0;
    Measure(state, std::vector<LinkAction>(state.linkCount));
    m_slotCount = 0;
}

void
LinkMeasurements::ComputeInterference(const MulticellState& state,
                                      std::vector<double>& interference) const
{
    interference.assign_range(state.floors);
    for (uint32_t subband = 0; subband < state.subbandCount; ++subband)
    {
        double* sums = &interference[size_t{subband} * state.linkCount];
        for (uint32_t cell = 0; cell < state.cellCount; ++cell)
        {
            const double power = GetStationPower(subband, cell);
            const std::span<const float> snrs = state.GetSnrs(subband, cell);
            for (size_t link = 0; power > 0 && link < snrs.size(); ++link)
            {
                sums[link] += power * snrs[link];
            }
        }
    }
    for (uint32_t link = 0; link < state.linkCount; ++link)
    {
        const auto [subband, power] = m_actions[link];
        double& sum = interference[subband * state.linkCount + link];
        sum = std::max(1.0, sum - double{power} * state.GetSnrs(subband, m_cells[link])[link]);
    }
}

void
LinkMeasurements::Measure(const MulticellState& state, std::span<const LinkAction> actions)
{
    m_state = state;
    m_actions.assign_range(actions);
    m_stationPowers.assign(size_t{state.subbandCount} * state.cellCount, 0);
    for (uint32_t link = 0; link < state.linkCount; ++link)
    {
        m_stationPowers[actions[link].subband * state.cellCount + m_cells[link]] +=
            actions[link].power;
    }
    ComputeInterference(state, m_interference);
    for (uint32_t link = 0; link < state.linkCount; ++link)
    {
        const auto [subband, power] = actions[link];
        m_sinrs[link] = ComputeSinr(double{power} * state.GetSnrs(subband, m_cells[link])[link],
                                    m_interference[subband * state.linkCount + link]);
        m_rates[link] =
            static_cast<float>(std::log2(1 + std::min<double>(m_sinrs[link], state.maxSinr)));
    }
    for (uint32_t subband = 0; subband < state.subbandCount; ++subband)
    {
        const float weight = 1 / static_cast<float>(m_slotCount * state.subbandCount + subband + 1);
        const float* snrs = state.GetSnrs(subband, 0).data();
        for (size_t index = 0; index < m_meanSnrs.size(); ++index)
        {
            m_meanSnrs[index] = (1 - weight) * m_meanSnrs[index] + weight * snrs[index];
        }
    }
    ++m_slotCount;
}

/// Lists each cell's strongest transmitters. No weaker one can be among a link's strongest
/// interferers, so RankInterferers takes time proportional to the number of cells.
void
LinkMeasurements::RankTransmitters(uint32_t subband)
{
    const uint32_t linksPerCell = m_state.linkCount / m_state.cellCount;
    m_transmitters.clear();
    for (uint32_t first = 0; first < m_state.linkCount; first += linksPerCell)
    {
        m_interferers.Reset(m_neighborCount + 1);
        for (uint32_t link = first; link < first + linksPerCell; ++link)
        {
            if (const float power = GetPower(subband, link); power > 0)
            {
                m_interferers.Add(power, link);
            }
        }
        for (const Ranking::Entry& entry : m_interferers.GetEntries())
        {
            m_transmitters.push_back(entry.link);
        }
    }
}

void
LinkMeasurements::RankInterferers(uint32_t subband, uint32_t link)
{
    m_interferers.Reset(m_neighborCount + 1);
    for (const uint32_t other : m_transmitters)
    {
        if (other != link)
        {
            m_interferers.Add(m_actions[other].power *
                                  m_state.GetSnrs(subband, m_cells[other])[link],
                              other);
        }
    }
}

/// Ranks receivers by the station's SNR over the rest of their interference. That does not depend
/// on which of the cell's links transmits.
void
LinkMeasurements::RankVictims(uint32_t subband, uint32_t cell)
{
    m_victims.Reset(m_neighborCount + 1);
    const std::span<const float> snrs = m_state.GetSnrs(subband, cell);
    const double stationPower = GetStationPower(subband, cell);
    const double* interference = &m_interference[size_t{subband} * m_state.linkCount];
    for (uint32_t link = 0; m_slotCount > 0 && link < m_state.linkCount; ++link)
    {
        const double ownPower = m_cells[link] == cell ? GetPower(subband, link) : 0;
        const auto rest =
            static_cast<float>(interference[link] - snrs[link] * (stationPower - ownPower));
        m_victims.Add(snrs[link] / std::max(1.0F, rest), link);
    }
}

void
LinkMeasurements::WriteReports(uint32_t subband,
                               uint32_t link,
                               const Ranking& senders,
                               float* values) const
{
    const uint32_t linkCount = m_state.linkCount;
    const uint32_t cell = m_cells[link];
    const float* snrs = m_state.GetSnrs(subband, 0).data();
    uint32_t count = 0;
    const auto append = [&](const LinkRow::Report& report) {
        std::memcpy(values + size_t{count++} * LinkRow::SIZE<LinkRow::Report>,
                    &report,
                    sizeof(report));
    };
    for (const auto& [key, sender] : senders.GetEntries())
    {
        if (sender != link && count < m_neighborCount)
        {
            const uint32_t senderCell = m_cells[sender];
            append({static_cast<float>(sender),
                    senderCell == cell ? 1.0F : 0.0F,
                    GetPower(subband, sender),
                    m_rates[sender],
                    snrs[senderCell * linkCount + sender],
                    m_meanSnrs[senderCell * linkCount + sender],
                    static_cast<float>(m_interference[subband * linkCount + sender]),
                    snrs[cell * linkCount + sender],
                    m_meanSnrs[cell * linkCount + sender],
                    snrs[senderCell * linkCount + link]});
        }
    }
    while (count < m_neighborCount)
    {
        append({});
    }
}

void
LinkMeasurements::WriteRows(const MulticellState& state, const MutableAgentRows& rows)
{
    const uint32_t linkCount = state.linkCount;
    ComputeInterference(state, m_currentInterference);
    for (uint32_t link = 0; link < linkCount; ++link)
    {
        const LinkRow::Summary summary{static_cast<float>(m_actions[link].subband),
                                       m_actions[link].power,
                                       m_rates[link],
                                       m_meanSnrs[m_cells[link] * linkCount + link]};
        std::memcpy(rows.GetRow(link).data(), &summary, sizeof(summary));
    }
    const size_t listSize = size_t{m_neighborCount} * LinkRow::SIZE<LinkRow::Report>;
    for (uint32_t subband = 0; subband < state.subbandCount; ++subband)
    {
        RankTransmitters(subband);
        for (uint32_t link = 0; link < linkCount; ++link)
        {
            const uint32_t cell = m_cells[link];
            if (link == 0 || cell != m_cells[link - 1])
            {
                RankVictims(subband, cell);
            }
            RankInterferers(subband, link);
            const LinkRow::Subband own{
                state.GetSnrs(subband, cell)[link],
                m_state.GetSnrs(subband, cell)[link],
                static_cast<float>(m_currentInterference[subband * linkCount + link]),
                static_cast<float>(m_interference[subband * linkCount + link]),
                state.GetPowerLimit(subband, cell)};
            float* values = &rows.GetRow(link)[LinkRow::CountValues(subband, m_neighborCount)];
            std::memcpy(values, &own, sizeof(own));
            values += LinkRow::SIZE<LinkRow::Subband>;
            WriteReports(subband, link, m_interferers, values);
            WriteReports(subband, link, m_victims, values + listSize);
        }
    }
}

} // namespace ns3::cognitive
