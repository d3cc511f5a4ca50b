// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-outcome.h"

#include <array>
#include <vector>

namespace ns3::cognitive
{

/**
 * Estimates the true gains from delayed or noisy channel state information (CSI).
 *
 * In the log domain, an estimate is the link's running mean, plus one coefficient times the
 * deviation common to its channels, plus another times the channel's own deviation. The two
 * coefficients are fitted online, by least squares, to the SINRs of the SUs' past grants. The
 * observation is passed through until such an SINR differs from its prediction.
 */
class GainEstimator
{
  public:
    /// @return `observation`, or a copy with estimated gains that is valid until the next call.
    const Observation& Estimate(const Observation& observation);

    /// Call it after each slot, with the observation that Estimate received.
    void RecordOutcome(const Observation& observation, const Outcome& outcome);

    /// @return The standard deviation of the natural logarithm of true over estimated SINR.
    double GetErrorDeviation() const;

  private:
    /// Natural logarithms.
    struct LinkState
    {
        double mean = 0;
        double commonDeviation = 0; ///< In the current slot.
    };

    void UpdateLink(PerChannel& gain, uint32_t channelCount, LinkState& state) const;
    void AddSample(const std::array<double, 2>& deviations, double target);

    bool m_isActive = false;
    uint64_t m_slotCount = 0; ///< Since it became active.
    Observation m_estimated;
    std::vector<LinkState> m_links; ///< Two per SU, and then three per pair.
    std::array<double, 2> m_coefficients{1, 1};
    std::array<double, 2> m_squareSums{};
    std::array<double, 2> m_productSums{};
    double m_errorSum = 0;
    double m_squaredErrorSum = 0;
    double m_sampleCount = 0;
};

} // namespace ns3::cognitive
