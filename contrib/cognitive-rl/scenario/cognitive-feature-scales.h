// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-units.h"

#include <algorithm>
#include <cmath>

namespace ns3::cognitive
{

/// Returns a linear power ratio in units of 20 dB, clamped to -40 to 120 dB.
inline float
ScaleToLog(double ratio)
{
    return std::log10(static_cast<float>(std::clamp(ratio, 1e-4, 1e12))) / 2;
}

/// Returns numerator / denominator, at most `limit`.
inline float
ClampRatio(double numerator, double denominator, double limit = 1)
{
    return static_cast<float>(std::min(Share(numerator, denominator), limit));
}

/// Maps a count to (-1, 1), with the highest resolution near 0.
inline float
ApplySoftsign(double count)
{
    return static_cast<float>(count / (3 + std::abs(count)));
}

} // namespace ns3::cognitive
