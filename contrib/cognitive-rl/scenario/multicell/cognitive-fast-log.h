// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <bit>
#include <cstdint>
#include <numbers>

namespace ns3::cognitive
{

/// log2 of a positive normal float, within 1e-5. Unlike std::log2, a loop over it vectorizes.
inline float
ApproximateLog2(float value)
{
    // value = 2^exponent * mantissa, with the mantissa in [sqrt(1/2), sqrt(2)).
    const auto bits = std::bit_cast<int32_t>(value);
    const int32_t exponent =
        (bits - std::bit_cast<int32_t>(std::numbers::sqrt2_v<float> / 2)) >> 23;
    const auto mantissa = std::bit_cast<float>(bits - (exponent << 23));
    // ln(mantissa) = 2 atanh(z).
    const float z = (mantissa - 1) / (mantissa + 1);
    return static_cast<float>(exponent) +
           2 * std::numbers::log2e_v<float> * z * (1 + z * z * (1.0F / 3 + z * z / 5));
}

} // namespace ns3::cognitive
