// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-packet-link.h"

#include "ns3/cognitive-source-time-tag.h"
#include "ns3/simulator.h"

namespace ns3::cognitive
{

PacketLink::PacketLink(const LinkQueue::Config& config,
                       DeliveryHandler onDelivery,
                       FrameHandler onDrop)
    : m_queue(config,
              [this](bool delivered, Nanos delay) {
                  const Frame frame = std::move(m_frames.front());
                  m_frames.pop_front();
                  delivered ? m_onDelivery(frame, delay) : m_onDrop(frame);
              }),
      m_onDelivery(std::move(onDelivery)),
      m_onDrop(std::move(onDrop))
{
}

bool
PacketLink::Send(const Frame& frame)
{
    if (!m_queue.Enqueue(Now().GetNanoSeconds(),
                         frame.packet->GetSize(),
                         SourceTimeTag::GetAge(*frame.packet)))
    {
        m_onDrop(frame);
        return false;
    }
    m_frames.push_back(frame);
    ScheduleDeparture();
    return true;
}

void
PacketLink::SetRate(double rateBps, Nanos until)
{
    m_queue.SetRate(Now().GetNanoSeconds(), rateBps);
    m_rateExpiry = until;
    ScheduleDeparture();
}

const LinkQueue&
PacketLink::GetQueue()
{
    m_queue.AdvanceTo(Now().GetNanoSeconds());
    return m_queue;
}

void
PacketLink::ScheduleDeparture()
{
    // Events are never cancelled: an early one only schedules the next.
    const Nanos departure = m_queue.GetNextDeparture();
    if (departure < m_nextEventTime && departure <= m_rateExpiry)
    {
        m_nextEventTime = departure;
        Simulator::Schedule(NanoSeconds(departure - Now().GetNanoSeconds()),
                            &PacketLink::HandleDeparture,
                            Ptr<PacketLink>(this));
    }
}

void
PacketLink::HandleDeparture()
{
    const Nanos now = Now().GetNanoSeconds();
    if (now >= m_nextEventTime)
    {
        m_nextEventTime = NEVER;
    }
    m_queue.AdvanceTo(now);
    ScheduleDeparture();
}

} // namespace ns3::cognitive
