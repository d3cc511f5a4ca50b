// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-agent-codec.h"

#include <cstring>

namespace ns3::cognitive
{

/**
 * A view of one link's observation row in `multicell`: a Summary, and then for each subband a
 * Subband, the Reports of the strongest interferers, and those of the links that this one
 * interferes with most.
 *
 * All values are linear. An SNR is at full power, interference includes the noise and is relative
 * to it, a power is a fraction of the maximum, and a rate is in bit/s/Hz.
 */
class LinkRow
{
  public:
    static constexpr uint32_t MAX_NEIGHBOR_COUNT = 10;

    struct Summary
    {
        float lastSubband;
        float lastPower;
        float lastRate;
        float meanSnr; ///< The mean of Subband::snr over all subbands and the earlier slots.
    };

    struct Subband
    {
        float snr;
        float lastSnr;
        float interference; ///< With the current gains and the previous slot's powers.
        float lastInterference;
        float powerLimit; ///< Below 1 while it protects an active PU.
    };

    /// What another link measured on one subband in the previous slot.
    struct Report
    {
        float link = -1; ///< The sender's index; -1 if there is no report.
        float isSameCell = 0;
        float power = 0; ///< 0 if it was on another subband.
        float rate = 0;  ///< On whichever subband it used.
        float snr = 0;
        float meanSnr = 0;
        float interference = 0;
        float crossSnr = 0; ///< From this link's transmitter at the sender's receiver.
        float meanCrossSnr = 0;
        float incomingSnr = 0; ///< From the sender's transmitter at this link's receiver.
    };

    /// The number of floats in a Summary, a Subband or a Report.
    template <typename Part>
    static constexpr uint32_t SIZE = sizeof(Part) / sizeof(float);

    static uint32_t CountValues(uint32_t subbandCount, uint32_t neighborCount)
    {
        return SIZE<Summary> + subbandCount * (SIZE<Subband> + 2 * neighborCount * SIZE<Report>);
    }

    /// The names and the scaling of the row's entries, and the link's actions.
    static AgentSpaces CreateSpaces(const Observation& observation);

    LinkRow(std::span<const float> row, uint32_t subbandCount)
        : m_row(row),
          m_subbandSize(static_cast<uint32_t>(row.size() - SIZE<Summary>) / subbandCount)
    {
    }

    /// @return The length of each of a subband's two lists of reports.
    uint32_t GetNeighborCount() const
    {
        return (m_subbandSize - SIZE<Subband>) / (2 * SIZE<Report>);
    }

    Summary GetSummary() const
    {
        return ReadPart<Summary>(0);
    }

    Subband GetSubband(uint32_t subband) const
    {
        return ReadPart<Subband>(SIZE<Summary> + subband * m_subbandSize);
    }

    /// @param rank From 0 for the strongest.
    Report GetInterferer(uint32_t subband, uint32_t rank) const
    {
        return ReadPart<Report>(SIZE<Summary> + subband * m_subbandSize + SIZE<Subband> +
                                rank * SIZE<Report>);
    }

    Report GetVictim(uint32_t subband, uint32_t rank) const
    {
        return GetInterferer(subband, GetNeighborCount() + rank);
    }

  private:
    template <typename Part>
    Part ReadPart(size_t offset) const
    {
        Part part;
        std::memcpy(static_cast<void*>(&part), &m_row[offset], sizeof(Part));
        return part;
    }

    std::span<const float> m_row;
    uint32_t m_subbandSize;
};

} // namespace ns3::cognitive
