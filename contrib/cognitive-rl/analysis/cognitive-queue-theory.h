// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <cstdint>
#include <optional>

namespace ns3::cognitive
{

// Closed forms for single-server FIFO queues with Poisson arrivals. A delay is the sojourn time in
// s, service included. Results are empty if the queue is unstable.

/// The M/M/1 queue.
struct Mm1
{
    double arrivalsPerS;
    double serviceS; ///< Mean service time.

    /// @return The utilization.
    double GetLoad() const
    {
        return arrivalsPerS * serviceS;
    }

    /// @return The mean delay.
    std::optional<double> GetMeanDelayS() const;
    /// @return The probability that a delay exceeds `delayS`.
    std::optional<double> GetDelayCcdf(double delayS) const;
    /// @return The delay that is not exceeded with `probability`.
    std::optional<double> GetDelayQuantileS(double probability) const;
};

/// The M/M/1/K queue, which is stable at any load.
struct Mm1k
{
    double arrivalsPerS;
    double serviceS;   ///< Mean service time.
    uint32_t capacity; ///< K, in packets, including the one in service.

    /// @return The probability that an arrival finds the queue full.
    double GetBlockingProbability() const;
    /// @return The mean delay of the admitted packets.
    double GetMeanDelayS() const;
};

/// The M/G/1 mean delay, by the Pollaczek-Khinchine formula.
/// @param serviceScv Squared coefficient of variation of the service time.
std::optional<double> Mg1MeanDelayS(double arrivalsPerS, double serviceS, double serviceScv);

/// The M/D/1 mean delay.
inline std::optional<double>
Md1MeanDelayS(double arrivalsPerS, double serviceS)
{
    return Mg1MeanDelayS(arrivalsPerS, serviceS, 0);
}

} // namespace ns3::cognitive
