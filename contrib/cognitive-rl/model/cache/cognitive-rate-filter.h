// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-reuse-forecast.h"

#include <array>
#include <cstdint>

namespace ns3::cognitive
{

/**
 * A Bayesian filter for a file's request rate, under a Markov-modulated Poisson process: the rate
 * has one of several levels, and is redrawn from a prior after an exponential lifetime. The prior
 * is common to all files, and is learned by online expectation-maximization.
 *
 * Unlike a decayed count, it trusts a burst at once, and a long history while requests confirm it.
 */
class RateFilter
{
  public:
    static constexpr size_t LEVEL_COUNT = 8;
    using PerLevel = std::array<float, LEVEL_COUNT>;

    /// Times and rates are relative to the time unit.
    struct Parameters
    {
        float lifetime;       ///< Mean time until a file's rate is redrawn.
        float maxRate = 4;    ///< Of the first level.
        float levelRatio = 3; ///< Between the rates of adjacent levels.
    };

    /// @param timeUnit See ReuseForecast::GetTimeUnit.
    RateFilter(float timeUnit, const Parameters& parameters);

    const PerLevel& GetPrior() const
    {
        return m_prior;
    }

    /// Conditions a file's `posterior` on a request that follows `gap` requests for other files.
    void RecordRequest(PerLevel& posterior, int64_t gap);

    /// @param age The number of requests since `posterior` was computed.
    ReuseForecast Predict(const PerLevel& posterior, int64_t age) const;

  private:
    using Matrix = std::array<PerLevel, LEVEL_COUNT>;

    /// Returns, per level, the probability to be there after `duration` requests for other files.
    PerLevel Propagate(PerLevel distribution, float duration) const;
    void UpdateTransitions();
    void UpdateLevelForecasts();

    float m_stepLength; ///< The resolution of durations, in requests.
    float m_lifetime;
    ReuseForecast::PerInterval m_intervalLengths;
    PerLevel m_rates{};
    PerLevel m_requestRatios{}; ///< The mean posterior at a request.
    PerLevel m_prior{};
    /// At [n][i][k], the probability to go from level i to k in 2^n steps without a request.
    std::array<Matrix, 16> m_transitions{};
    std::array<ReuseForecast, LEVEL_COUNT> m_levelForecasts{};
    int64_t m_requestCount = 0;
    int64_t m_nextUpdate = 0; ///< The request count at which the tables are recomputed.
};

} // namespace ns3::cognitive
