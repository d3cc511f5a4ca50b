// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-run-results.h"
#include "ns3/cognitive-swipt-metrics.h"

#include <array>

namespace ns3::cognitive
{

/// One of the paper's six training curves.
struct SwiptMeasure
{
    const char* key;
    const char* label;
    double (SwiptTotals::*get)() const;
};

inline constexpr std::array<SwiptMeasure, 6> SWIPT_MEASURES{{
    {"reward", "reward", &SwiptTotals::Reward},
    {"sum_rate", "sum rate", &SwiptTotals::SumRate},
    {"chr", "CHR", &SwiptTotals::Chr},
    {"pcr", "PCR", &SwiptTotals::Pcr},
    {"delay_ms", "delay ms", &SwiptTotals::DelayMs},
    {"energy_efficiency", "rate per J", &SwiptTotals::EnergyEfficiency},
}};

/// The factor of the exponential moving average in the paper's equation (22).
constexpr double SWIPT_SMOOTHING = 0.01;

/// Stores `metrics` as the details, and the keys of summary.json that follow from them.
void FillEvaluation(const SwiptSetup& setup, SwiptMetrics metrics, Evaluation& evaluation);

/// @return "idle", "overlay", "underlay", "harvest" or "refused".
std::string DescribeMode(const SwiptMetrics::SlotRecord& record);

} // namespace ns3::cognitive
