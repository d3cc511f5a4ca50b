// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-trace-activity.h"

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-error.h"

namespace ns3::cognitive
{

NS_OBJECT_ENSURE_REGISTERED(TraceActivity);

TypeId
TraceActivity::GetTypeId()
{
    static TypeId tid =
        AttributeBuilder<TraceActivity>(MakeTypeId<TraceActivity, PrimaryActivity>("TraceActivity"))
            .AddDouble("Split",
                       "Fraction of every input trace that is reserved for training; 0 trains and "
                       "evaluates on the whole trace",
                       {0.7, 0, 0.999},
                       &TraceActivity::m_split);
    return tid;
}

TraceActivity::TraceActivity(Occupancy occupancy, uint32_t slotsPerRow, uint32_t episodeSlots)
    : m_occupancy(std::make_shared<Occupancy>(std::move(occupancy))),
      m_slotsPerRow(slotsPerRow),
      m_episodeSlots(episodeSlots)
{
    if (m_occupancy->GetSlotCount() == 0 || slotsPerRow == 0)
    {
        throw Error("TraceActivity requires at least one row of occupancy and slotsPerRow > 0");
    }
}

void
TraceActivity::DoStart(uint32_t channels,
                       uint32_t /*users*/,
                       const Episode& episode,
                       const Random& random)
{
    if (channels != m_occupancy->channels)
    {
        throw Error("the occupancy trace has {} channels, but the band has {}",
                    m_occupancy->channels,
                    channels);
    }
    m_cursor = GetSplit().Start(episode, random, episode.Number() * m_episodeSlots, m_slotsPerRow);
}

void
TraceActivity::DoNext(uint64_t slot, std::vector<uint8_t>& busy)
{
    const uint64_t row = m_cursor.GetRow(slot);
    for (size_t channel = 0; channel < busy.size(); ++channel)
    {
        busy[channel] = m_occupancy->busy[row * busy.size() + channel] ? 1 : 0;
    }
}

} // namespace ns3::cognitive
