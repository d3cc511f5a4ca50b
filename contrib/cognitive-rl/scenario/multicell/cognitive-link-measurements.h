// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-link-row.h"
#include "ns3/cognitive-multicell-state.h"

namespace ns3::cognitive
{

/// What the links of `multicell` measured in the previous slot, and the exchange of their reports.
/// Units are LinkRow's.
class LinkMeasurements
{
  public:
    /// Starts an episode, in whose first slot `state` holds and there are no reports.
    void Reset(const MulticellState& state, uint32_t neighborCount);

    /// Measures a slot in which the links transmit `actions`.
    void Measure(const MulticellState& state, std::span<const LinkAction> actions);

    /// Writes each link's LinkRow for the slot after the last measured one, which has `state`.
    void WriteRows(const MulticellState& state, const MutableAgentRows& rows);

    /// @return The linear SINR, before the cap.
    double GetSinr(uint32_t link) const
    {
        return m_sinrs[link];
    }

    float GetRate(uint32_t link) const
    {
        return m_rates[link];
    }

    /// @return The sum of the powers of a cell's links.
    double GetStationPower(uint32_t subband, uint32_t cell) const
    {
        return m_stationPowers[subband * m_state.cellCount + cell];
    }

  private:
    /// The links with the highest keys, in descending order.
    class Ranking
    {
      public:
        struct Entry
        {
            float key;
            uint32_t link;
        };

        /// Empties the ranking. `capacity` must be positive.
        void Reset(uint32_t capacity);
        void Add(float key, uint32_t link);

        std::span<const Entry> GetEntries() const
        {
            return std::span(m_entries).first(m_size);
        }

      private:
        std::vector<Entry> m_entries;
        size_t m_size = 0;
    };

    /// Sets `interference` by subband and link, for the gains of `state` and the measured powers.
    void ComputeInterference(const MulticellState& state, std::vector<double>& interference) const;

    void RankTransmitters(uint32_t subband);
    void RankVictims(uint32_t subband, uint32_t cell);
    void RankInterferers(uint32_t subband, uint32_t link);
    void WriteReports(uint32_t subband, uint32_t link, const Ranking& senders, float* values) const;

    float GetPower(uint32_t subband, uint32_t link) const
    {
        return m_actions[link].subband == subband ? m_actions[link].power : 0;
    }

    MulticellState m_state;
    uint32_t m_neighborCount = 0;
    uint64_t m_slotCount = 0;
    std::vector<uint32_t> m_cells; ///< By link.
    std::vector<LinkAction> m_actions;
    std::vector<double> m_sinrs;
    std::vector<float> m_rates;
    std::vector<float> m_meanSnrs;       ///< By cell and link.
    std::vector<double> m_stationPowers; ///< By subband and cell.
    std::vector<double> m_interference;  ///< By subband and link.

    // Buffers of WriteRows.
    std::vector<double> m_currentInterference;
    std::vector<uint32_t> m_transmitters;
    Ranking m_victims;
    Ranking m_interferers;
};

} // namespace ns3::cognitive
