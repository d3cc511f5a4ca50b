// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-units.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace ns3::cognitive
{

/**
 * Outer-loop link adaptation: an SINR offset per link that holds a target block error rate.
 *
 * A lost block lowers the offset by a step, and a delivered one raises it by target / (1 - target)
 * steps. Only a negative offset applies, so a link whose error rate is below the target is
 * unchanged.
 */
class OuterLoop
{
  public:
    /// @param targetErrorRate 0 disables the adaptation.
    OuterLoop(size_t linkCount, double targetErrorRate)
        : m_target(targetErrorRate),
          m_links(linkCount)
    {
    }

    /// The linear factor, at most 1, on a link's expected SINR.
    double GetFactor(size_t link) const
    {
        return m_links[link].offsetDb < 0 ? DbToLinear(m_links[link].offsetDb) : 1;
    }

    void RecordBlock(size_t link, bool isLost)
    {
        if (m_target > 0)
        {
            Adjust(m_links[link], isLost ? -STEP_DB : STEP_DB * m_target / (1 - m_target));
            m_links[link].idleSlots = 0;
        }
    }

    /// @return Whether a factor has changed since the last call.
    bool EndSlot()
    {
        // A link whose offset leaves it no rate sends no block, and would never recover.
        constexpr uint32_t RECOVERY_SLOTS = 200;
        for (Link& link : m_links)
        {
            if (link.offsetDb < 0 && ++link.idleSlots % RECOVERY_SLOTS == 0)
            {
                Adjust(link, STEP_DB / 2);
            }
        }
        return std::exchange(m_hasChanged, false);
    }

  private:
    static constexpr double STEP_DB = 0.5;
    static constexpr double MIN_OFFSET_DB = -30;
    /// Absorbs the occasional errors of a link that meets the target.
    static constexpr double MAX_OFFSET_DB = 3;

    struct Link
    {
        double offsetDb = MAX_OFFSET_DB;
        uint32_t idleSlots = 0;
    };

    void Adjust(Link& link, double stepDb)
    {
        m_hasChanged = m_hasChanged || link.offsetDb < 0 || link.offsetDb + stepDb < 0;
        link.offsetDb = std::clamp(link.offsetDb + stepDb, MIN_OFFSET_DB, MAX_OFFSET_DB);
    }

    double m_target;
    std::vector<Link> m_links;
    bool m_hasChanged = false;
};

} // namespace ns3::cognitive
