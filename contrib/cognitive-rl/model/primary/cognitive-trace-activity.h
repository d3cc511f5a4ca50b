// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-occupancy.h"
#include "ns3/cognitive-primary-activity.h"
#include "ns3/cognitive-trace-split.h"

#include <memory>

namespace ns3::cognitive
{

/**
 * Replays measured occupancy cyclically.
 *
 * Training episodes start at a random row in the first Split of the trace and stay within that
 * part. The evaluation starts at the first row of the remainder. With a Split of 0 both use the
 * whole trace.
 */
class TraceActivity : public PrimaryActivity
{
  public:
    static TypeId GetTypeId();

    /// @param slotsPerRow Slots for which each row is held.
    /// @param episodeSlots If positive, each evaluation episode continues where the previous one
    /// ended.
    explicit TraceActivity(Occupancy occupancy,
                           uint32_t slotsPerRow = 1,
                           uint32_t episodeSlots = 0);

    Ptr<PrimaryActivity> Clone() const override
    {
        return CopyObject<TraceActivity>(this);
    }

    const Occupancy& GetOccupancy() const
    {
        return *m_occupancy;
    }

    TraceSplit GetSplit() const
    {
        return {m_occupancy->GetSlotCount(), m_split};
    }

  private:
    void DoStart(uint32_t channels,
                 uint32_t users,
                 const Episode& episode,
                 const Random& random) override;
    void DoNext(uint64_t slot, std::vector<uint8_t>& busy) override;

    std::shared_ptr<const Occupancy> m_occupancy; ///< Shared among clones.
    uint32_t m_slotsPerRow;
    uint32_t m_episodeSlots;
    double m_split = 0;
    TraceCursor m_cursor;
};

} // namespace ns3::cognitive
