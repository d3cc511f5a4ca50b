// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-link-queue.h"

#include "ns3/cognitive-log.h"

namespace ns3::cognitive
{

COGNITIVE_LOG_DEFINE(LinkQueue);

void
FlowStats::Merge(const FlowStats& other)
{
    sent += other.sent;
    delivered += other.delivered;
    dropped += other.dropped;
    queued += other.queued;
    satisfied += other.satisfied;
    resolved += other.resolved;
    sentBits += other.sentBits;
    sentBitsSquared += other.sentBitsSquared;
    deliveredBits += other.deliveredBits;
    servedBits += other.servedBits;
    backloggedS += other.backloggedS;
    elapsedS = std::max(elapsedS, other.elapsedS);
    delayS.Merge(other.delayS);
}

LinkQueue::LinkQueue(const Config& config, DepartureHandler onDeparture)
    : m_config(config),
      m_onDeparture(std::move(onDeparture))
{
}

bool
LinkQueue::Enqueue(Nanos now, uint32_t bytes, Nanos age)
{
    AdvanceTo(now);
    ++m_stats.sent;
    m_stats.sentBits += 8.0 * bytes;
    m_stats.sentBitsSquared += 64.0 * bytes * bytes;
    if (m_records.size() >= m_config.capacity)
    {
        COGNITIVE_LOG(LinkQueue, INFO, "queue full at {} ns: dropped {} bytes", now, bytes);
        ++m_stats.dropped;
        return false;
    }
    m_records.push_back({bytes, now - age, now});
    m_bytes += bytes;
    if (m_records.size() == 1)
    {
        StartHead();
    }
    return true;
}

void
LinkQueue::SetRate(Nanos now, double rateBps)
{
    AdvanceTo(now);
    m_rateBps = rateBps;
}

void
LinkQueue::AdvanceTo(Nanos now)
{
    // Most queues wait in most slots, and then no departure time is needed.
    if (m_rateBps == 0 && m_headLeftBits > 0 && !m_records.empty() && GetExpiryTime() > now)
    {
        ServeUntil(now);
        return;
    }
    while (!m_records.empty())
    {
        const Nanos delivery = AlignTime(GetLastBitTime());
        const Nanos departure = std::min(delivery, GetExpiryTime());
        if (departure > now)
        {
            ServeUntil(now);
            break;
        }
        ServeUntil(departure);
        Depart(departure == delivery);
    }
    m_now = now;
}

Nanos
LinkQueue::GetNextDeparture() const
{
    return m_records.empty() ? NEVER : std::min(AlignTime(GetLastBitTime()), GetExpiryTime());
}

Nanos
LinkQueue::AlignTime(Nanos time) const
{
    const Nanos step = m_config.alignment;
    return step == 0 || time == NEVER ? time : (time + step - 1) / step * step;
}

Nanos
LinkQueue::GetServiceStart() const
{
    return std::max(m_now, m_headReady);
}

Nanos
LinkQueue::GetLastBitTime() const
{
    constexpr double MAX_SERVICE_NS = 3e18;
    // A tolerance of 1 fs keeps rounding from moving an exact fit into the next slot.
    const double neededNs = m_headLeftBits > 0 ? m_headLeftBits / m_rateBps * 1e9 - 1e-6 : 0;
    return neededNs < MAX_SERVICE_NS ? GetServiceStart() + static_cast<Nanos>(std::ceil(neededNs))
                                     : NEVER;
}

Nanos
LinkQueue::GetExpiryTime() const
{
    return m_config.dropExpired ? std::max(m_now, m_records.front().arrival + m_config.deadline)
                                : NEVER;
}

void
LinkQueue::ServeUntil(Nanos time)
{
    const Nanos start = GetServiceStart();
    if (time > start && m_rateBps > 0)
    {
        m_headFirstBit = std::min(m_headFirstBit, start);
        const double bits = std::min(m_headLeftBits, m_rateBps * ToSeconds(time - start));
        m_headLeftBits -= bits;
        m_stats.servedBits += bits;
    }
    m_stats.backloggedS += ToSeconds(time - m_now);
    m_now = time;
}

void
LinkQueue::Depart(bool delivered)
{
    const Record head = m_records.front();
    if (delivered)
    {
        const double bits = 8.0 * head.bytes;
        const Nanos delay = m_now - head.arrival;
        // The departure time is rounded up to 1 ns, which must not reduce the measured rate.
        const double serviceS =
            ToSeconds(std::max<Nanos>(0, m_now - 1 - std::min(m_headFirstBit, m_now)));
        ++m_stats.delivered;
        m_stats.deliveredBits += bits;
        m_stats.delayS.Add(ToSeconds(delay));
        m_stats.satisfied +=
            delay <= m_config.deadline && MeetsRate(bits, m_config.minRateBps * serviceS) ? 1 : 0;
    }
    else
    {
        ++m_stats.dropped;
    }
    COGNITIVE_LOG(LinkQueue,
                  DEBUG,
                  "{} bytes {} at {} ns",
                  head.bytes,
                  delivered ? "delivered" : "expired",
                  m_now);
    m_bytes -= head.bytes;
    m_records.pop_front();
    if (!m_records.empty())
    {
        StartHead();
    }
    if (m_onDeparture)
    {
        m_onDeparture(delivered, m_now - head.arrival);
    }
}

void
LinkQueue::StartHead()
{
    m_headReady = AlignTime(m_now);
    m_headFirstBit = NEVER;
    m_headLeftBits = 8.0 * m_records.front().bytes;
}

QueueState
LinkQueue::GetState() const
{
    if (m_records.empty())
    {
        return {};
    }
    const Record& head = m_records.front();
    return {static_cast<uint32_t>(m_records.size()),
            8 * static_cast<double>(m_bytes - head.bytes) + m_headLeftBits,
            ToSeconds(m_now - head.arrival),
            ToSeconds(m_now - std::min(m_headFirstBit, m_now)),
            8.0 * head.bytes,
            m_headLeftBits};
}

FlowStats
LinkQueue::GetStats() const
{
    FlowStats stats = m_stats;
    stats.elapsedS = ToSeconds(m_now);
    stats.queued = m_records.size();
    stats.resolved = stats.delivered + stats.dropped;
    for (const Record& record : m_records)
    {
        stats.resolved += m_now - record.arrival > m_config.deadline ? 1 : 0;
    }
    return stats;
}

QueueState
LinkQueue::GetReportedState(Nanos reportDelay) const
{
    QueueState state = GetState();
    for (auto record = m_records.rbegin();
         record != m_records.rend() && record->enqueued > m_now - reportDelay;
         ++record)
    {
        --state.packets;
        state.bits -= 8.0 * record->bytes;
    }
    return state.packets > 0 ? state : QueueState{};
}

} // namespace ns3::cognitive
