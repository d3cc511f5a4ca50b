// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-on-off-link.h"
#include "ns3/cognitive-queue-comparison.h"

namespace ns3::cognitive
{

/// Packet size distribution.
enum class SizeDistribution
{
    EXPONENTIAL,
    NORMAL,
    FIXED
};

/// A link that relaxes some of M/M/1's assumptions. Its mean rate is rateBps in every case.
struct QueueCase
{
    static constexpr double SLOT_S = 1e-3;
    static constexpr double FADING_BLOCK_S = 10e-3;
    static constexpr double PU_TRANSITION_PROBABILITY = 0.1; ///< Per slot.
    static constexpr double IDLE_SINR = 15;                  ///< Linear; gives 4 bit/s/Hz.
    static constexpr double PU_INR = 14;   ///< Linear; reduces the rate to 1 bit/s/Hz.
    static constexpr double SIZE_CV = 0.1; ///< Coefficient of variation of normal sizes.
    static constexpr uint32_t UNBOUNDED_BUFFER = 1'000'000;

    double load = 0.6; ///< Offered rate over rateBps.
    double rateBps = 720e3;
    double packetBytes = 1000;
    SizeDistribution sizes = SizeDistribution::EXPONENTIAL;
    bool aligned = false; ///< Service starts and ends on slot boundaries.
    bool primary = false; ///< A PU interferes half of the time.
    bool fading = false;
    double burst = 1;                   ///< Mean packets per arrival, geometrically distributed.
    uint32_t buffer = UNBOUNDED_BUFFER; ///< In packets.
    double deadlineS = 0.1;
    uint64_t packets = 0; ///< Number of packets to send.

    /// @return The CDF of the packet size, after rounding to whole bytes and clamping.
    double GetSizeCdf(double bytes) const;

    /// @return The channel bandwidth at which the mean rate equals rateBps.
    double GetBandwidthHz() const;
};

/// Analytical mean delays of a case, in s; empty where the model is unstable.
struct QueuePrediction
{
    Mm1 mm1;
    std::optional<double> mg1S;
    std::optional<double> onOffS; ///< Only with PU activity.
    std::optional<Mm1k> mm1k;     ///< Only with a finite buffer.

    explicit QueuePrediction(const QueueCase& link);
};

/// The predictions and measurements of one case.
struct QueueResult
{
    std::string variant;
    QueueCase link;
    QueuePrediction predicted;
    QueueComparison measured;

    /// @return Whether the buffer is finite, or both the nominal and the measured load are below 1.
    bool IsStable() const;

    /// @return The measured mean delay in s; empty if unstable or if no packet was delivered.
    std::optional<double> GetMeanDelayS() const;
};

} // namespace ns3::cognitive
