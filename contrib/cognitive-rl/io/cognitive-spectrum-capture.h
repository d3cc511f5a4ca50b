// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-csv-reader.h"
#include "ns3/cognitive-occupancy.h"

#include <optional>

namespace ns3::cognitive
{

/// Parameters of the conversion from an rtl_power or hackrf_sweep capture to occupancy.
struct CaptureSettings
{
    uint32_t channels = 1;                              ///< Equal parts of the range.
    std::optional<std::pair<double, double>> rangeHz{}; ///< By default the whole capture.
    std::optional<double> thresholdDb{};
    double marginDb = 10; ///< Above the noise floor, without a threshold.
};

/// A thresholded capture.
struct SpectrumCapture
{
    Occupancy occupancy; ///< A row per complete sweep.
    std::pair<double, double> rangeHz;
    double noiseFloorDb = 0; ///< The lower quartile of all the file's levels.
    double thresholdDb = 0;
    uint64_t partialSweeps = 0; ///< Number of skipped sweeps.
    uint64_t deadBins = 0;      ///< Bins that are NaN even in the most complete sweep.
};

/// Whether a file's rows are date, time, lowest Hz, highest Hz, bin width, samples and levels in
/// dB.
bool IsSpectrumCapture(const CsvFile& file);

/// A channel is busy in a sweep if its bins' mean power is above the threshold. The file is read
/// twice, and only a bit per channel and sweep is kept.
SpectrumCapture ReadSpectrumCapture(const CsvFile& file, const CaptureSettings& settings);

} // namespace ns3::cognitive
