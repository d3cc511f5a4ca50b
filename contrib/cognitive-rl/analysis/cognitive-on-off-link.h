// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <functional>
#include <optional>

namespace ns3::cognitive
{

/**
 * A FIFO queue with Poisson arrivals and general packet sizes, whose service rate is modulated by a
 * PU's two-state Markov chain. Idealized: no fading, no batch arrivals, an unbounded buffer.
 *
 * Solved numerically as an M/G/1-type Markov chain over the backlog and the PU's state at
 * departures. This is exact for slot-aligned service. Otherwise time is discretized into ticks of
 * at most 1% of the mean service time, and the PU's holding times become exponential.
 */
struct OnOffLink
{
    double arrivalsPerS = 0;
    std::function<double(double bits)> sizeCdf;
    double meanBits = 0;
    double idleRateBps = 0; ///< Service rate while the PU is idle.
    double busyRateBps = 0; ///< Service rate while the PU is busy.
    double slotS = 0;
    double turnOn = 0;    ///< Idle-to-busy transition probability per slot.
    double turnOff = 0;   ///< Busy-to-idle transition probability per slot.
    bool aligned = false; ///< Service starts and ends on slot boundaries.

    /// @return The mean delay in s; empty if the queue is unstable.
    std::optional<double> GetMeanDelayS() const;
};

} // namespace ns3::cognitive
