// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace ns3::cognitive
{

/// The time to a file's next request, in eight consecutive intervals from now. Time is counted in
/// requests. The file is kept until that request, but at most to the end of each interval.
struct ReuseForecast
{
    static constexpr size_t INTERVAL_COUNT = 8;
    using PerInterval = std::array<float, INTERVAL_COUNT>;

    /// Returns the time scale of a cache's forecasts: its capacity, but at least 8.
    static float GetTimeUnit(uint32_t capacity);

    /// Returns the intervals' lengths, which grow geometrically from a quarter of `timeUnit`.
    static PerInterval ComputeIntervalLengths(float timeUnit);

    /// Returns the forecast for a hazard rate that is constant within each interval.
    static ReuseForecast FromHazardRates(const PerInterval& rates, const PerInterval& lengths);

    PerInterval hitProbability;
    PerInterval residenceTime; ///< Expected, in requests.
};

/// Returns exp(x) for each x, clamped to [-40, 40], with a relative error under 1e-5. Unlike calls
/// of std::exp, the loops vectorize.
ReuseForecast::PerInterval ApproximateExp(ReuseForecast::PerInterval values);

/// sum += factor * values. `values` is a copy, so that the compiler rules out aliasing.
template <size_t N>
void
AddScaledArray(std::array<float, N>& sum, float factor, const std::array<float, N> values)
{
#pragma GCC unroll 16
    for (size_t i = 0; i < N; ++i)
    {
        sum[i] += factor * values[i];
    }
}

} // namespace ns3::cognitive
