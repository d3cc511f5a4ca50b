// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-trace-split.h"

#include <vector>

namespace ns3::cognitive
{

/// Measured power at the output of a harvester.
struct HarvestTrace
{
    std::vector<double> watts;
    TraceSplit split;
    std::string unit; ///< Unit of the values in the file.
    uint32_t slotsPerRow = 1;
    uint64_t negativeRows = 0; ///< Number of small negative readings that were set to 0.
};

/// Parameters of ReadHarvestTrace.
struct HarvestSettings
{
    std::string column{}; ///< A heading or a number from 1; optional if one column names a power.
    std::string
        unit{}; ///< Required if the heading has no unit. Without a header, the default is W.
    double panelAreaM2 = 0;     ///< Required for irradiance.
    double panelEfficiency = 0; ///< Required for irradiance.
};

/// Reads a row per sample of power (W, mW, uW, nW or dBm) or irradiance (W/m2, mW/cm2 and so on).
/// @throws Error naming the line, or the option that the file needs.
HarvestTrace ReadHarvestTrace(const std::string& path, const HarvestSettings& settings = {});

} // namespace ns3::cognitive
