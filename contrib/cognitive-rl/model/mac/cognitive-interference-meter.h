// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-medium.h"

#include <map>
#include <vector>

namespace ns3::cognitive
{

/// The moving average, per receiver and channel, of the power from other cells and other PBSs.
class InterferenceMeter
{
  public:
    /// Adds one slot's sample at a receiver of `cell`, whose own PBS is `pbs`.
    void Sample(const RadioMedium& medium, uint32_t rx, uint32_t cell, uint32_t pbs)
    {
        constexpr double AVERAGE_SLOTS = 8;
        m_sampleW.assign(medium.GetBand().channels, 0);
        medium.AddReceivedPowers(rx, m_sampleW, [&](uint32_t tx) {
            return tx != pbs && medium.GetCell(tx) != cell;
        });
        std::vector<double>& meansW = m_meansW.try_emplace(rx, m_sampleW).first->second;
        for (size_t k = 0; k < meansW.size(); ++k)
        {
            meansW[k] += (m_sampleW[k] - meansW[k]) / AVERAGE_SLOTS;
        }
    }

    /// That average plus the present power of foreign PHYs, in W.
    PerChannel GetPower(const RadioMedium& medium, uint32_t rx) const
    {
        const auto found = m_meansW.find(rx);
        if (found == m_meansW.end())
        {
            return medium.GetForeignPower(rx);
        }
        std::vector<double> powersW = found->second;
        for (uint32_t k = 0; k < powersW.size(); ++k)
        {
            powersW[k] += medium.GetForeignPower(rx)[k];
        }
        return {1, std::move(powersW)};
    }

  private:
    std::map<uint32_t, std::vector<double>> m_meansW;
    std::vector<double> m_sampleW;
};

} // namespace ns3::cognitive
