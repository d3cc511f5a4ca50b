// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-plot.h"
#include "ns3/cognitive-queue-case.h"

namespace ns3::cognitive
{

/// Plots each variant's measured mean delay against the load, with the analytical curves.
Plot PlotMeanDelays(const std::vector<QueueResult>& results);

/// Plots the delay CCDFs of cases at one load, with M/M/1's.
Plot PlotDelayCcdfs(const std::vector<QueueResult>& results);

/// Sets the axes of a CCDF plot (delay in ms, probability down to `minRatio`), and adds M/M/1's
/// CCDF.
void AddMm1Ccdf(Plot& plot, const Mm1& mm1, double minRatio);

} // namespace ns3::cognitive
