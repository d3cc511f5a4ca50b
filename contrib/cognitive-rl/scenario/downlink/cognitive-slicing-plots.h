// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-slicing-results.h"

namespace ns3::cognitive
{

/// Plots the positions of the stations, users and IoT pairs, in m.
Plot PlotLayout(const Layout& layout);
/// Plots PU occupancy and grants per channel over the first slots.
Plot PlotChannelUse(const SlicingMetrics& metrics);
/// Plots each scheduler's delay CCDF for one slice; undelivered packets count as infinite delay.
Plot PlotDelays(const RunResults& results, Role slice);
/// Plots the battery levels of up to 6 IoT pairs.
Plot PlotBatteries(const SlicingMetrics& metrics);
/// Plots the maximum INR at a busy PU over time, with its limit.
Plot PlotInterference(const SlicingMetrics& metrics);

} // namespace ns3::cognitive
