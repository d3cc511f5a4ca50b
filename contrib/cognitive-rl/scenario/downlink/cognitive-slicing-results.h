// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-queue-comparison.h"
#include "ns3/cognitive-run-results.h"
#include "ns3/cognitive-slicing-metrics.h"

namespace ns3::cognitive
{

/// Evaluation::details in `slicing` and `cell`.
struct DownlinkDetails
{
    SlicingMetrics metrics;
    std::vector<QueueComparison> urllc; ///< At the packet level, for the run that writes files.
};

/// Stores `details`, and the metrics that follow from them.
void FillEvaluation(DownlinkDetails details, Evaluation& evaluation);

const SlicingMetrics& GetSlicingMetrics(const Evaluation& evaluation);

/// layout.csv, which --layout reads.
Table TabulateLayout(const Layout& layout);

} // namespace ns3::cognitive
