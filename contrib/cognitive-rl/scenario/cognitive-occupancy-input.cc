// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-occupancy-input.h"

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-csv-reader.h"
#include "ns3/cognitive-medium.h"
#include "ns3/cognitive-occupancy-file.h"
#include "ns3/cognitive-spectrum-capture.h"
#include "ns3/cognitive-trace-activity.h"
#include "ns3/cognitive-units.h"

#include <array>
#include <numeric>

namespace ns3::cognitive
{

NS_OBJECT_ENSURE_REGISTERED(OccupancyInput);

static_assert(MAX_OCCUPANCY_CHANNELS <= MAX_CHANNELS);

namespace
{

constexpr double DEFAULT_MARGIN_DB = 10;

std::optional<double>
ParseHertz(std::string_view text)
{
    const size_t prefix =
        text.empty() ? std::string::npos : std::string_view("kMG").find(text.back());
    const bool hasPrefix = prefix != std::string::npos;
    const auto number = ParseNumber(text.substr(0, text.size() - (hasPrefix ? 1 : 0)));
    return number && hasPrefix ? *number * std::pow(1e3, prefix + 1) : number;
}

std::pair<double, double>
ParseRange(std::string_view text)
{
    const size_t colon = text.find(':');
    const auto low = ParseHertz(text.substr(0, colon));
    const auto high = ParseHertz(text.substr(colon + 1));
    if (!low || !high || *low < 0 || *high <= *low || *high > 1e15)
    {
        throw Error("--captureRange={}: expected LOW:HIGH in Hz, such as 88M:108M", text);
    }
    return {*low, *high};
}

std::string
DescribeDutyCycles(const Occupancy& occupancy)
{
    std::vector<uint64_t> busy(occupancy.channels);
    for (auto cell = occupancy.busy.begin(); cell != occupancy.busy.end();)
    {
        for (uint64_t& count : busy)
        {
            count += *cell++ ? 1 : 0;
        }
    }
    std::string text = std::format(
        "{:.2f}% busy. Duty cycle per channel, in percent:",
        100 * Share(std::accumulate(busy.begin(), busy.end(), uint64_t{0}), occupancy.busy.size()));
    for (const uint64_t count : busy)
    {
        text += std::format(" {:.1f}", 100 * Share(count, occupancy.GetSlotCount()));
    }
    return text + ".";
}

/// Maximum-likelihood two-state chain, pooled over all channels.
Ptr<PrimaryActivity>
FitMarkov(const Occupancy& occupancy,
          uint64_t rows,
          uint32_t slotsPerRow,
          std::vector<std::string>& notes)
{
    std::array<double, 2> slotCounts{};
    std::array<double, 2> transitionCounts{};
    for (size_t cell = 0; cell < rows * occupancy.channels; ++cell)
    {
        const bool busy = occupancy.busy[cell];
        const bool hasNext = cell + occupancy.channels < rows * occupancy.channels;
        slotCounts.at(busy ? 1 : 0) += slotsPerRow - (hasNext ? 0 : 1);
        transitionCounts.at(busy ? 1 : 0) +=
            hasNext && occupancy.busy[cell + occupancy.channels] != busy ? 1 : 0;
    }
    // An unobserved state gets an exit probability of 1.
    const double turnOn = slotCounts[0] > 0 ? transitionCounts[0] / slotCounts[0] : 1;
    const double turnOff = slotCounts[1] > 0 ? transitionCounts[1] / slotCounts[1] : 1;
    if (turnOn + turnOff == 0 || slotCounts[0] + slotCounts[1] == 0)
    {
        throw Error("--fitMarkov: no channel changes state in the training part of the trace");
    }
    notes.push_back(std::format("The PUs follow a Markov chain fitted to rows 1 to {}: TurnOn {:g} "
                                "and TurnOff {:g} per slot.",
                                rows,
                                turnOn,
                                turnOff));
    return CreateObjectWithAttributes<MarkovActivity>("TurnOn",
                                                      DoubleValue(turnOn),
                                                      "TurnOff",
                                                      DoubleValue(turnOff));
}

} // namespace

TypeId
OccupancyInput::GetTypeId()
{
    using Self = OccupancyInput;
    static TypeId tid =
        AttributeBuilder<Self>(MakeTypeId<OccupancyInput, Object>("OccupancyInput"))
            .AddString("CaptureRange",
                       "Frequency range of a capture to divide into channels, in Hz, such as "
                       "88M:108M; empty for the whole capture",
                       &Self::m_range)
            .AddString("ThresholdDb",
                       "Level in dB above which a channel of a capture is busy; empty for the "
                       "noise floor plus MarginDb",
                       &Self::m_thresholdDb)
            .AddDouble("MarginDb",
                       "Margin in dB of the default busy threshold above a capture's noise floor",
                       {DEFAULT_MARGIN_DB, 0, 200},
                       &Self::m_marginDb)
            .AddInteger("SweepSlots",
                        "Duration in slots of a capture sweep or an occupancy table row",
                        {1, 1, 100000000},
                        &Self::m_sweepSlots)
            .AddBool("FlipOccupancy",
                     "Read 0 as busy and 1 as idle in an occupancy table",
                     &Self::m_flip)
            .AddBool(
                "FitMarkov",
                "Simulate a two-state Markov chain fitted to the occupancy instead of replaying it",
                &Self::m_fitMarkov);
    return tid;
}

Occupancy
OccupancyInput::ReadCapture(const CsvFile& file,
                            uint32_t channels,
                            std::vector<std::string>& notes) const
{
    const std::string& path = file.GetText().GetPath();
    const CaptureSettings settings{channels,
                                   m_range.empty() ? std::nullopt
                                                   : std::optional(ParseRange(m_range)),
                                   ParseNumber(m_thresholdDb),
                                   m_marginDb};
    if (!m_thresholdDb.empty() && std::abs(settings.thresholdDb.value_or(INFINITY)) > 300)
    {
        throw Error("--thresholdDb={}: expected a number from -300 to 300", m_thresholdDb);
    }
    if (!m_thresholdDb.empty() && m_marginDb != DEFAULT_MARGIN_DB)
    {
        throw Error("--marginDb has no effect: --thresholdDb gives the threshold");
    }
    if (m_flip)
    {
        throw Error("--flipOccupancy is for a 0/1 file, but {} is a capture", path);
    }
    SpectrumCapture capture = ReadSpectrumCapture(file, settings);
    notes.push_back(
        std::format("{}: a capture, read from {:g} to {:g} MHz. Its noise floor is {:g} dB, and a "
                    "channel is busy above {:g} dB. A sweep lasts {}{}{}",
                    path,
                    capture.rangeHz.first / 1e6,
                    capture.rangeHz.second / 1e6,
                    capture.noiseFloorDb,
                    capture.thresholdDb,
                    m_sweepSlots,
                    m_sweepSlots == 1 ? " slot (--sweepSlots)." : " slots.",
                    capture.partialSweeps > 0
                        ? std::format(" Partial sweeps skipped: {}.", capture.partialSweeps)
                        : ""));
    if (capture.deadBins > 0)
    {
        notes.push_back(
            std::format("{}: {} bins per sweep are nan; the other bins of their channels decide.",
                        path,
                        capture.deadBins));
    }
    return std::move(capture.occupancy);
}

std::optional<Occupancy>
OccupancyInput::Read(const std::string& path,
                     uint32_t channels,
                     std::vector<std::string>& notes) const
{
    const auto file = path.empty() ? std::nullopt : std::optional(CsvFile(path));
    if (file && IsSpectrumCapture(*file))
    {
        return ReadCapture(*file, channels, notes);
    }
    if (!m_range.empty() || !m_thresholdDb.empty() || m_marginDb != DEFAULT_MARGIN_DB)
    {
        throw Error("--captureRange, --marginDb and --thresholdDb need --occupancy with a capture "
                    "of rtl_power or hackrf_sweep");
    }
    if (!file && (m_flip || m_fitMarkov || m_sweepSlots > 1))
    {
        throw Error("--flipOccupancy, --fitMarkov and --sweepSlots need --occupancy");
    }
    if (!file)
    {
        return std::nullopt;
    }
    Occupancy occupancy = ReadOccupancy(*file, notes);
    if (m_flip)
    {
        occupancy.busy.flip();
    }
    return occupancy;
}

OccupancyInput::Result
OccupancyInput::Replay(Occupancy occupancy,
                       uint32_t episodeSlots,
                       std::vector<std::string>& notes) const
{
    const auto trace =
        CreateObject<TraceActivity>(std::move(occupancy), m_sweepSlots, episodeSlots);
    const Occupancy& rows = trace->GetOccupancy();
    const TraceSplit split = trace->GetSplit();
    const auto trainingCells = static_cast<ptrdiff_t>(split.training.count * rows.channels);
    Result result{trace,
                  rows.channels,
                  Share(std::count(rows.busy.begin(), rows.busy.begin() + trainingCells, true),
                        trainingCells)};
    notes.push_back(std::format("The occupancy has {} rows of {}{}{}",
                                rows.GetSlotCount(),
                                rows.channels,
                                rows.channels == 1 ? " channel, " : " channels, ",
                                DescribeDutyCycles(rows)));
    if (m_fitMarkov)
    {
        result.activity = FitMarkov(rows, split.training.count, m_sweepSlots, notes);
    }
    else
    {
        notes.push_back(split.Describe("the occupancy's rows"));
    }
    return result;
}

std::optional<OccupancyInput::Result>
OccupancyInput::Load(const std::string& path,
                     uint32_t channels,
                     std::vector<std::string>& notes) const
{
    std::optional<Occupancy> occupancy = Read(path, channels, notes);
    return occupancy ? std::optional(Replay(std::move(*occupancy), 0, notes)) : std::nullopt;
}

std::optional<OccupancyInput::Result>
OccupancyInput::LoadOneChannel(const std::string& path,
                               uint32_t channel,
                               uint32_t episodeSlots,
                               std::vector<std::string>& notes) const
{
    const std::optional<Occupancy> all = Read(path, 1, notes);
    if (!all)
    {
        return std::nullopt;
    }
    if (channel >= all->channels)
    {
        throw Error("--occupancyChannel={}: {} has channels 0 to {}",
                    channel,
                    path,
                    all->channels - 1);
    }
    if (all->channels > 1)
    {
        notes.push_back(
            std::format("{}: the link is on channel {} of 0 to {} (--occupancyChannel).",
                        path,
                        channel,
                        all->channels - 1));
    }
    Occupancy one{1, {}};
    for (size_t cell = channel; cell < all->busy.size(); cell += all->channels)
    {
        one.busy.push_back(all->busy[cell]);
    }
    return Replay(std::move(one), episodeSlots, notes);
}

} // namespace ns3::cognitive
