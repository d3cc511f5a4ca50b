// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-spectrum-capture.h"

#include "ns3/cognitive-units.h"

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <cmath>
#include <numeric>
#include <unordered_set>
#include <utility>

namespace ns3::cognitive
{

namespace
{

constexpr size_t FIRST_LEVEL_COLUMN = 6;
constexpr double LEVEL_LIMIT_DB = 300;
constexpr size_t MAX_ROWS_PER_SWEEP = 1'000'000;
constexpr uint64_t MAX_CAPTURE_CELLS = 1'000'000'000;

bool
IsCaptureRow(const CsvRow& row)
{
    if (row.cells.size() <= FIRST_LEVEL_COLUMN || !row.cells[1].contains(':'))
    {
        return false;
    }
    // A 0/1 table may start with a date and a time too.
    return ParseDecimal(row.cells[3]).value_or(0) > 1;
}

/// hackrf_sweep writes messages such as "3 total sweeps completed, 4.00 sweeps/second" to stderr.
bool
IsStatusLine(const CsvRow& row)
{
    return row.cells.back().ends_with("sweeps/second") ||
           (row.cells.size() <= FIRST_LEVEL_COLUMN &&
            std::isalpha(static_cast<unsigned char>(row.cells[0][0])) != 0);
}

/// One row: the levels of adjacent bins.
struct CaptureRow
{
    double lowHz = 0;
    double binHz = 0;
    std::vector<double> levelsDb; ///< NaN for a bin without a measurement.
    size_t nanBins = 0;

    void Parse(const CsvRow& row)
    {
        lowHz = row.GetNumber(2, "the lowest frequency");
        const double highHz = row.GetNumber(3, "the highest frequency");
        const double widthHz = row.GetNumber(4, "the bin width");
        // rtl_power repeats its last level, so the frequencies determine the bin count.
        double bins = widthHz > 0 ? std::round((highHz - lowHz) / widthHz) : 0;
        if (lowHz < 0 || highHz > 1e15 || bins < 1)
        {
            throw row.MakeError("no bin of {:g} Hz fits from {:g} to {:g} Hz",
                                widthHz,
                                lowHz,
                                highHz);
        }
        // It also rounds the width to 0.01 Hz. Within that error, the level count is exact.
        const double levels = static_cast<double>(row.cells.size()) - FIRST_LEVEL_COLUMN;
        const double tolerance = bins * 0.005 / widthHz;
        if (tolerance >= 0.5 && levels != bins && levels > 1 &&
            std::abs(levels - 1 - bins) <= tolerance + 2)
        {
            bins = levels - 1;
        }
        if (levels < bins)
        {
            throw row.MakeError("fewer levels than the row's {:g} bins", bins);
        }
        binHz = (highHz - lowHz) / bins;
        levelsDb.resize(static_cast<size_t>(bins));
        nanBins = 0;
        for (size_t bin = 0; bin < levelsDb.size(); ++bin)
        {
            levelsDb[bin] = ParseLevel(row, FIRST_LEVEL_COLUMN + bin);
            nanBins += std::isnan(levelsDb[bin]) ? 1 : 0;
        }
        if (!row.isTerminated && levels == bins && IsTruncated(row.cells.back()))
        {
            throw row.MakeError("the last level is truncated");
        }
    }

    static double ParseLevel(const CsvRow& row, size_t column)
    {
        const std::string_view cell = row.cells[column];
        if (cell.empty() || cell.back() < '0' || cell.back() > '9')
        {
            // On Windows, NaN prints as -nan(ind), and -inf as -1.#J.
            if (boost::icontains(cell, "nan"))
            {
                return NAN;
            }
            if (boost::iequals(cell, "-inf") || boost::iequals(cell, "-1.#J"))
            {
                return -LEVEL_LIMIT_DB;
            }
        }
        return std::clamp(row.GetNumber(column, "a level"), -LEVEL_LIMIT_DB, LEVEL_LIMIT_DB);
    }

    /// Both programs print two decimals.
    static bool IsTruncated(const std::string& level)
    {
        const size_t point = level.find_first_of(".,");
        return point == std::string::npos || level.size() - point < 3;
    }
};

struct SweepSize
{
    uint64_t measuredBins = 0;
    uint64_t nanBins = 0;
};

/// A sweep ends where a frequency repeats, since hackrf_sweep's rows have individual timestamps
/// and are out of order.
void
ForEachCaptureRow(const CsvFile& file,
                  const std::function<void(const CaptureRow&)>& onRow,
                  const std::function<void(const SweepSize&)>& onSweep)
{
    std::unordered_set<double> seen;
    CaptureRow parsed;
    SweepSize sweep;
    bool isStarted = false;
    bool isAfterStatus = false;
    // A malformed row is an error only if another follows, since the last may be truncated.
    std::string error;
    file.ForEachRow([&](const CsvRow& row) {
        isStarted = isStarted || IsCaptureRow(row);
        // With 2>&1, a status line can split a buffered row, whose remainder follows it.
        const bool isRemainder =
            std::exchange(isAfterStatus, IsStatusLine(row)) && !IsCaptureRow(row);
        if (!isStarted || isAfterStatus || isRemainder)
        {
            return;
        }
        if (!error.empty())
        {
            throw Error(error);
        }
        try
        {
            parsed.Parse(row);
        }
        catch (const Error& cause)
        {
            error = cause.what();
            return;
        }
        if (!seen.insert(parsed.lowHz).second)
        {
            onSweep(std::exchange(sweep, {}));
            seen = {parsed.lowHz};
        }
        if (seen.size() > MAX_ROWS_PER_SWEEP)
        {
            throw row.MakeError("a sweep has more than the limit of {} rows", MAX_ROWS_PER_SWEEP);
        }
        sweep.measuredBins += parsed.levelsDb.size() - parsed.nanBins;
        sweep.nanBins += parsed.nanBins;
        onRow(parsed);
    });
    if (seen.empty() && !error.empty())
    {
        throw Error(error);
    }
    onSweep(sweep);
}

/// The results of the first pass.
struct CaptureStatistics
{
    std::pair<double, double> spanHz{INFINITY, 0};
    SweepSize completeSweep; ///< The sweep with the most measured bins.
    uint64_t sweeps = 0;
    double noiseFloorDb = 0;

    explicit CaptureStatistics(const CsvFile& file)
    {
        constexpr double STEPS_PER_DB = 100;
        std::vector<uint64_t> counts(static_cast<size_t>(2 * LEVEL_LIMIT_DB * STEPS_PER_DB) + 1);
        ForEachCaptureRow(
            file,
            [&](const CaptureRow& row) {
                spanHz = {
                    std::min(spanHz.first, row.lowHz),
                    std::max(spanHz.second,
                             row.lowHz + (row.binHz * static_cast<double>(row.levelsDb.size())))};
                for (const double level : row.levelsDb)
                {
                    ++counts[std::isnan(level)
                                 ? 0
                                 : std::lround((level + LEVEL_LIMIT_DB) * STEPS_PER_DB)];
                }
            },
            [&](const SweepSize& sweep) {
                completeSweep =
                    sweep.measuredBins > completeSweep.measuredBins ? sweep : completeSweep;
                ++sweeps;
            });
        // NaN and zero power are excluded from the noise floor.
        counts[0] = 0;
        std::partial_sum(counts.begin(), counts.end(), counts.begin());
        if (counts.back() == 0)
        {
            throw Error("{}: no finite levels of rtl_power or hackrf_sweep",
                        file.GetText().GetPath());
        }
        const auto quartile = std::ranges::upper_bound(counts, counts.back() / 4) - counts.begin();
        noiseFloorDb = (static_cast<double>(quartile) / STEPS_PER_DB) - LEVEL_LIMIT_DB;
    }
};

/// One sweep's power per channel. A bin is weighted by its overlap with the channel.
class ChannelPowers
{
  public:
    ChannelPowers(const std::pair<double, double>& rangeHz, uint32_t channels)
        : m_lowHz(rangeHz.first),
          m_channelHz((rangeHz.second - rangeHz.first) / channels),
          m_power(channels),
          m_covered(channels)
    {
    }

    void Add(const CaptureRow& row)
    {
        const auto channels = static_cast<double>(m_power.size());
        for (size_t bin = 0; bin < row.levelsDb.size(); ++bin)
        {
            if (std::isnan(row.levelsDb[bin]))
            {
                continue;
            }
            const double lowHz = row.lowHz + row.binHz * static_cast<double>(bin) - m_lowHz;
            const double from = std::clamp(lowHz / m_channelHz, 0.0, channels);
            const double to = std::clamp((lowHz + row.binHz) / m_channelHz, 0.0, channels);
            for (auto k = static_cast<uint32_t>(from); from < to && k < to; ++k)
            {
                const double overlap = std::min<double>(to, k + 1) - std::max<double>(from, k);
                m_power[k] += overlap * DbToLinear(row.levelsDb[bin]);
                m_covered[k] += overlap;
            }
        }
    }

    void ApplyThreshold(const std::string& path, double thresholdDb, std::vector<bool>& busy) const
    {
        const double threshold = DbToLinear(thresholdDb);
        for (uint32_t k = 0; k < m_power.size(); ++k)
        {
            if (m_covered[k] < 0.5)
            {
                throw Error(
                    "{}: more than half of the channel from {:g} to {:g} MHz is nan or outside the "
                    "sweeps; see --captureRange and --channels, and keep the rows in time order",
                    path,
                    (m_lowHz + k * m_channelHz) / 1e6,
                    (m_lowHz + (k + 1) * m_channelHz) / 1e6);
            }
            busy.push_back(m_power[k] > threshold * m_covered[k]);
        }
    }

    void Clear()
    {
        std::ranges::fill(m_power, 0);
        std::ranges::fill(m_covered, 0);
    }

  private:
    double m_lowHz;
    double m_channelHz;
    std::vector<double> m_power;
    std::vector<double> m_covered;
};

} // namespace

bool
IsSpectrumCapture(const CsvFile& file)
{
    return std::ranges::any_of(file.GetSample(), IsCaptureRow);
}

SpectrumCapture
ReadSpectrumCapture(const CsvFile& file, const CaptureSettings& settings)
{
    const std::string& path = file.GetText().GetPath();
    const CaptureStatistics statistics(file);
    if (statistics.sweeps * settings.channels > MAX_CAPTURE_CELLS)
    {
        throw Error("{}: sweeps times channels exceed the limit of {}", path, MAX_CAPTURE_CELLS);
    }
    SpectrumCapture capture{
        {settings.channels, {}},
        settings.rangeHz.value_or(statistics.spanHz),
        statistics.noiseFloorDb,
        settings.thresholdDb.value_or(statistics.noiseFloorDb + settings.marginDb)};
    if (capture.rangeHz.second - capture.rangeHz.first < settings.channels)
    {
        throw Error("{}: the range has less than 1 Hz per channel", path);
    }
    ChannelPowers powers(capture.rangeHz, settings.channels);
    ForEachCaptureRow(
        file,
        [&](const CaptureRow& row) { powers.Add(row); },
        [&](const SweepSize& sweep) {
            if (sweep.measuredBins == statistics.completeSweep.measuredBins)
            {
                powers.ApplyThreshold(path, capture.thresholdDb, capture.occupancy.busy);
            }
            else
            {
                ++capture.partialSweeps;
            }
            powers.Clear();
        });
    if (2 * capture.occupancy.GetSlotCount() < capture.partialSweeps)
    {
        throw Error("{}: only {} of {} sweeps are complete, and the others have missing rows or "
                    "nan; keep the rows in time order, and one capture per file",
                    path,
                    capture.occupancy.GetSlotCount(),
                    statistics.sweeps);
    }
    capture.deadBins = statistics.completeSweep.nanBins;
    return capture;
}

} // namespace ns3::cognitive
