// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-histogram.h"
#include "ns3/cognitive-units.h"

#include <deque>
#include <functional>

namespace ns3::cognitive
{

/// The queue state that a scheduler observes.
struct QueueState
{
    uint32_t packets = 0;
    double bits = 0;         ///< The backlog.
    double headAgeS = 0;     ///< Time since the arrival of the head-of-line packet.
    double headServiceS = 0; ///< Time since its first bit was sent; 0 before that.
    double headBits = 0;     ///< Size of the head-of-line packet.
    double headLeftBits = 0;
};

/// A link's packet statistics: sent = delivered + dropped + queued.
struct FlowStats
{
    uint64_t sent = 0;
    uint64_t delivered = 0;
    uint64_t dropped = 0;
    uint64_t queued = 0;
    uint64_t satisfied = 0; ///< Delivered within the deadline and at the minimum rate.
    uint64_t resolved = 0;  ///< All packets except queued ones whose deadline has not passed.
    double sentBits = 0;
    double sentBitsSquared = 0;
    double deliveredBits = 0;
    double servedBits = 0; ///< Includes the bits of unfinished and expired packets.
    double backloggedS = 0;
    double elapsedS = 0; ///< Since time 0.
    LogHistogram delayS;

    void Merge(const FlowStats& other);
};

/**
 * A bounded FIFO queue that is served in continuous time at a piecewise constant rate.
 *
 * Idealized: no bit is lost, and a packet is delivered with its last bit. At a constant rate this
 * is exactly a G/G/1/K queue. It stores only sizes and times, and is used at both levels.
 */
class LinkQueue
{
  public:
    struct Config
    {
        uint32_t capacity = 100; ///< In packets, the one in service included.
        Nanos deadline = ToNanos(1);
        double minRateBps = 0;
        bool dropExpired = false;
        Nanos alignment = 0; ///< If set, service starts and ends on multiples of it.
    };

    /// Called for each packet that leaves the head: delivered, or else dropped as expired.
    using DepartureHandler = std::function<void(bool delivered, Nanos delay)>;

    explicit LinkQueue(const Config& config, DepartureHandler onDeparture = {});

    /// Returns false if the packet was dropped because the queue is full.
    /// @param age The time since the packet left its source, which counts toward its delay.
    bool Enqueue(Nanos now, uint32_t bytes, Nanos age = 0);
    void SetRate(Nanos now, double rateBps);

    double GetRate() const
    {
        return m_rateBps;
    }

    /// Serves the queue until `now`, which must not decrease.
    void AdvanceTo(Nanos now);

    /// The time of the next departure at the current rate, or NEVER.
    Nanos GetNextDeparture() const;

    const Config& GetConfig() const
    {
        return m_config;
    }

    /// Both refer to the time of the last update.
    QueueState GetState() const;
    FlowStats GetStats() const;

    /// GetState without the packets that were enqueued in the last `reportDelay` ns.
    QueueState GetReportedState(Nanos reportDelay) const;

  private:
    struct Record
    {
        uint32_t bytes;
        Nanos arrival; ///< At the source, if the deadline counts from there.
        Nanos enqueued;
    };

    Nanos AlignTime(Nanos time) const;
    Nanos GetServiceStart() const;
    Nanos GetLastBitTime() const;
    Nanos GetExpiryTime() const;
    void ServeUntil(Nanos time);
    void Depart(bool delivered);
    void StartHead();

    Config m_config;
    DepartureHandler m_onDeparture;
    std::deque<Record> m_records;
    uint64_t m_bytes = 0;
    Nanos m_now = 0;
    double m_rateBps = 0;
    Nanos m_headReady = 0;
    Nanos m_headFirstBit = NEVER;
    double m_headLeftBits = 0;
    FlowStats m_stats;
};

} // namespace ns3::cognitive
