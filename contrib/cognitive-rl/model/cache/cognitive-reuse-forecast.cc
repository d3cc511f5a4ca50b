// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-reuse-forecast.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace ns3::cognitive
{

ReuseForecast::PerInterval
ApproximateExp(ReuseForecast::PerInterval values)
{
    for (float& x : values)
    {
        x = x < -40 ? -40 : x;
    }
    for (float& x : values)
    {
        x = x > 40 ? 40 : x;
    }
    for (float& x : values)
    {
        const auto exponent = static_cast<int32_t>(x * std::numbers::log2e_v<float> + 127.5F);
        const float r = x - static_cast<float>(exponent - 127) * std::numbers::ln2_v<float>;
        x = std::bit_cast<float>(exponent << 23) *
            (1 + r * (1 + r * (0.5F + r * (1.F / 6 + r * (1.F / 24 + r * (1.F / 120))))));
    }
    return values;
}

float
ReuseForecast::GetTimeUnit(uint32_t capacity)
{
    return static_cast<float>(std::max(capacity, 8U));
}

ReuseForecast::PerInterval
ReuseForecast::ComputeIntervalLengths(float timeUnit)
{
    PerInterval lengths{};
    for (size_t b = 0; b < INTERVAL_COUNT; ++b)
    {
        lengths[b] = timeUnit / 4 * std::pow(3.F, static_cast<float>(std::max<size_t>(b, 1) - 1));
    }
    return lengths;
}

ReuseForecast
ReuseForecast::FromHazardRates(const PerInterval& rates, const PerInterval& lengths)
{
    PerInterval exposures{};
    for (size_t b = 0; b < INTERVAL_COUNT; ++b)
    {
        // The offset keeps 1 - exp(-x) accurate in single precision.
        exposures[b] = -rates[b] * lengths[b] - 1e-5F;
    }
    const PerInterval survivals = ApproximateExp(exposures);
    ReuseForecast forecast{};
    double survival = 1;
    double residenceTime = 0;
    for (size_t b = 0; b < INTERVAL_COUNT; ++b)
    {
        residenceTime += survival * (survivals[b] - 1) / exposures[b] * lengths[b];
        survival *= survivals[b];
        forecast.hitProbability[b] = static_cast<float>(1 - survival);
        forecast.residenceTime[b] = static_cast<float>(residenceTime);
    }
    return forecast;
}

} // namespace ns3::cognitive
