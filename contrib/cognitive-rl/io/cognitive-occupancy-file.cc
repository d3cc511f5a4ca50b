// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-occupancy-file.h"

#include <algorithm>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <map>
#include <optional>
#include <set>
#include <span>

namespace ns3::cognitive
{

namespace
{

std::optional<bool>
ParseBusy(const std::string& cell)
{
    if (cell == "0" || cell == "1")
    {
        return cell == "1";
    }
    if (boost::iequals(cell, "true") || boost::iequals(cell, "false"))
    {
        return cell.size() == 4;
    }
    const auto number = ParseDecimal(cell);
    if (number && (*number == 0 || *number == 1))
    {
        return *number == 1;
    }
    return std::nullopt;
}

bool
IsBusyValue(const std::string& cell)
{
    return ParseBusy(cell).has_value();
}

/// Whether a row above the data is a title or a header. Headers may number their channels.
bool
IsHeading(const std::vector<std::string>& cells)
{
    const bool indexed = cells.size() > 1;
    const auto channels = cells.begin() + (indexed ? 1 : 0);

    if (std::none_of(channels, cells.end(), IsBusyValue))
    {
        return !IsBusyValue(cells[0]);
    }
    // Numbered channels: 0, 1, 2 and so on, or 1, 2, 3. Two data cells can also be 0, 1.
    const auto first = ParseNumber(*channels);
    for (auto cell = channels; cell != cells.end(); ++cell)
    {
        if (!first || ParseNumber(*cell) != *first + static_cast<double>(cell - channels))
        {
            return false;
        }
    }
    const bool firstIsName =
        std::ranges::none_of(cells[0], boost::is_digit()) && !IsBusyValue(cells[0]);
    return firstIsName || !IsBusyValue(cells.back());
}

bool
IsIndexHeading(const std::string& heading)
{
    static const std::set<std::string> WORDS{"",
                                             "index",
                                             "idx",
                                             "id",
                                             "slot",
                                             "step",
                                             "row",
                                             "sample",
                                             "t",
                                             "time",
                                             "timestamp",
                                             "date",
                                             "datetime"};
    const std::string name = NormalizeHeading(heading);
    return WORDS.contains(name.substr(0, name.find('_')));
}

/// Parses a table with a column per channel. The columns are classified after the last row.
class OccupancyParser
{
  public:
    explicit OccupancyParser(std::vector<std::string> heading)
        : m_heading(std::move(heading))
    {
    }

    void Add(const CsvRow& row)
    {
        if (m_columns.empty())
        {
            InitializeColumns(row);
        }
        if (row.cells.size() > m_columns.size())
        {
            throw row.MakeError("{} columns, but the table has {}",
                                row.cells.size(),
                                m_columns.size());
        }

        for (size_t i = 0; i < m_columns.size(); ++i)
        {
            const std::string& cell = row.GetCell(i);
            const auto busy = ParseBusy(cell);
            Column& column = m_columns[i];
            m_cells.push_back(busy.value_or(false));
            column.binaryCells += busy ? 1 : 0;
            if (busy)
            {
                continue;
            }
            column.hasText = column.hasText || (!cell.empty() && !ParseNumber(cell));
            if (column.error.empty())
            {
                column.error = row.MakeError("column {} is {}, not 0 or 1",
                                             i + 1,
                                             cell.empty() ? "empty" : Quote(cell))
                                   .what();
            }
        }
    }

    Occupancy Finish(const std::string& path, std::vector<std::string>& notes) const
    {
        Occupancy occupancy;
        std::vector<bool> isChannel;
        for (size_t i = 0; i < m_columns.size(); ++i)
        {
            const Column& column = m_columns[i];
            const bool isText =
                !IsIndex(i) && !column.name.empty() && column.hasText && column.binaryCells == 0;
            isChannel.push_back(!IsIndex(i) && !isText);
            if (isChannel.back() && !column.error.empty())
            {
                throw Error(column.error);
            }
            if (isText)
            {
                NoteIgnoredColumns(path, {column.name}, notes);
            }
            occupancy.channels += isChannel.back() ? 1 : 0;
        }
        if (occupancy.channels == 0)
        {
            throw Error("{}: no rows of 0 and 1", path);
        }
        if (occupancy.channels > MAX_OCCUPANCY_CHANNELS)
        {
            throw Error("{}: more than the limit of {} channels", path, MAX_OCCUPANCY_CHANNELS);
        }
        for (size_t cell = 0; cell < m_cells.size(); ++cell)
        {
            if (isChannel[cell % m_columns.size()])
            {
                occupancy.busy.push_back(m_cells[cell]);
            }
        }
        return occupancy;
    }

  private:
    struct Column
    {
        std::string name;
        bool hasIndexHeading = false;
        uint64_t binaryCells = 0;
        bool hasText = false;
        std::string error; ///< Message for the first cell that is not 0 or 1.
    };

    void InitializeColumns(const CsvRow& row)
    {
        // A heading narrower than the data is a title.
        const bool named = m_heading.size() >= row.cells.size();
        m_columns.resize(named ? m_heading.size() : row.cells.size());
        if (m_columns.size() > MAX_OCCUPANCY_CHANNELS + 10)
        {
            throw row.MakeError("more than the limit of {} channels", MAX_OCCUPANCY_CHANNELS);
        }
        for (size_t i = 0; named && i < m_columns.size(); ++i)
        {
            m_columns[i].name = m_heading[i];
            m_columns[i].hasIndexHeading = IsIndexHeading(m_heading[i]);
        }
    }

    bool IsIndex(size_t i) const
    {
        // An index holds 0 and 1 once each at most, so one typo does not turn a channel into one.
        const Column& column = m_columns[i];
        const bool isCounter = !column.error.empty() && column.binaryCells <= 2;
        return m_columns.size() > 1 &&
               (i == 0 ? column.hasIndexHeading || isCounter : column.hasIndexHeading && isCounter);
    }

    std::vector<std::string> m_heading;
    std::vector<Column> m_columns;
    std::vector<bool> m_cells;
};

/// Numbers the distinct slots or channels of a table in long format.
class LabelIndex
{
  public:
    uint32_t Add(const std::string& label)
    {
        return m_indices.try_emplace(label, m_indices.size()).first->second;
    }

    uint32_t GetCount() const
    {
        return m_indices.size();
    }

    /// @return Each label's rank: by value if all are numbers, and else by first appearance.
    std::vector<uint32_t> ComputeRanks() const
    {
        const bool isNumeric = std::ranges::all_of(m_indices, [](const auto& entry) {
            return ParseDecimal(entry.first).has_value();
        });
        std::vector<std::pair<double, uint32_t>> keys;
        keys.reserve(m_indices.size());
        for (const auto& [label, index] : m_indices)
        {
            keys.emplace_back(isNumeric ? ParseDecimal(label).value_or(0) : 0, index);
        }
        std::ranges::sort(keys);
        std::vector<uint32_t> ranks(keys.size());
        for (uint32_t rank = 0; rank < keys.size(); ++rank)
        {
            ranks[keys[rank].second] = rank;
        }
        return ranks;
    }

  private:
    std::map<std::string, uint32_t> m_indices;
};

bool
IsChannelHeading(const std::string& heading)
{
    static const std::set<std::string> HEADINGS{"channel",
                                                "chan",
                                                "ch",
                                                "channel_id",
                                                "channel_index",
                                                "channel_number",
                                                "frequency",
                                                "freq",
                                                "frequency_hz",
                                                "frequency_mhz",
                                                "freq_hz",
                                                "freq_mhz"};
    return HEADINGS.contains(NormalizeHeading(heading));
}

/// Reads a row per slot and channel, in any order.
Occupancy
ReadLongFormat(const CsvFile& file, const CsvRow& header, std::vector<std::string>& notes)
{
    const std::vector<std::string> headings = file.GetHeadings(header);
    const size_t channelColumn =
        std::ranges::find_if(headings, IsChannelHeading) - headings.begin();
    const size_t slotColumn = std::ranges::find_if(headings, IsIndexHeading) - headings.begin();
    const size_t busyColumn =
        headings.size() == 3
            ? 3 - channelColumn - slotColumn
            : std::ranges::find(headings, "busy", NormalizeHeading) - headings.begin();
    if (std::max(slotColumn, busyColumn) >= headings.size())
    {
        throw header.MakeError("a table with a column {} is in long format, and needs the columns "
                               "slot, channel and busy",
                               Quote(headings[channelColumn]));
    }
    for (size_t i = 0; i < headings.size(); ++i)
    {
        if (i != slotColumn && i != channelColumn && i != busyColumn)
        {
            NoteIgnoredColumns(header.path, {headings[i]}, notes);
        }
    }
    LabelIndex slots;
    LabelIndex channels;
    std::vector<std::tuple<uint32_t, uint32_t, uint32_t, bool>> entries;
    file.ForEachRow([&](const CsvRow& row) {
        if (row.line <= header.line)
        {
            return;
        }
        const auto busy = ParseBusy(row.GetCell(busyColumn));
        if (!busy || row.cells.size() > headings.size() || row.GetCell(slotColumn).empty() ||
            row.GetCell(channelColumn).empty())
        {
            throw row.MakeError("expected a slot, a channel, and 0 or 1 in column {}",
                                busyColumn + 1);
        }
        entries.emplace_back(row.line,
                             slots.Add(row.cells[slotColumn]),
                             channels.Add(row.cells[channelColumn]),
                             *busy);
        if (channels.GetCount() > MAX_OCCUPANCY_CHANNELS)
        {
            throw row.MakeError("more than the limit of {} channels", MAX_OCCUPANCY_CHANNELS);
        }
    });
    if (uint64_t{slots.GetCount()} * channels.GetCount() > entries.size())
    {
        throw Error("{}: {} rows for {} slots and {} channels; long format needs a row for each "
                    "slot and channel",
                    header.path,
                    entries.size(),
                    slots.GetCount(),
                    channels.GetCount());
    }
    const std::vector<uint32_t> slotRanks = slots.ComputeRanks();
    const std::vector<uint32_t> channelRanks = channels.ComputeRanks();
    Occupancy occupancy{channels.GetCount(), std::vector<bool>(entries.size())};
    std::vector<bool> isSet(entries.size());
    for (const auto& [line, slot, channel, busy] : entries)
    {
        const size_t cell = (size_t{slotRanks[slot]} * occupancy.channels) + channelRanks[channel];
        if (isSet[cell])
        {
            throw Error("{}, line {}: a second row for the same slot and channel",
                        header.path,
                        line);
        }
        isSet[cell] = true;
        occupancy.busy[cell] = busy;
    }
    return occupancy;
}

/// Whether the first two of three columns are a composite key, as a slot and a channel are.
bool
HasCompositeKey(std::span<const CsvRow> rows)
{
    std::set<std::string> slots;
    std::set<std::pair<std::string, std::string>> keys;
    for (const CsvRow& row : rows)
    {
        slots.insert(row.cells[0]);
        if (row.cells.size() != 3 || !keys.emplace(row.cells[0], row.cells[1]).second)
        {
            return false;
        }
    }
    return slots.size() > 2 && 2 * slots.size() <= rows.size() + 1;
}

} // namespace

Occupancy
ReadOccupancy(const CsvFile& file, std::vector<std::string>& notes)
{
    const std::span rows(file.GetSample());
    const size_t firstNumeric = file.FindFirstDataRow(3).value_or(0);
    std::vector<std::string> headings;
    size_t start = 0;
    for (; start < rows.size(); ++start)
    {
        const std::vector<std::string>& cells = rows[start].cells;
        // Tested first, since a row in long format can resemble a header with numbered channels.
        const bool isHeader =
            file.GetSeparator() != " " && std::ranges::any_of(headings, IsIndexHeading);
        if (headings.size() > 2 && std::ranges::count_if(headings, IsChannelHeading) == 1 &&
            (isHeader ||
             (cells.size() == headings.size() && std::ranges::any_of(cells, IsBusyValue))))
        {
            return ReadLongFormat(file, rows[start - 1], notes);
        }
        const bool isTitle =
            start < firstNumeric && !ParseDecimal(cells[0]) && !IsBusyValue(cells[0]);
        if (!isTitle && !IsHeading(cells))
        {
            break;
        }
        headings = file.GetHeadings(rows[start]);
    }
    if (start == rows.size())
    {
        throw Error("{}: no rows of 0 and 1", file.GetText().GetPath());
    }
    if (HasCompositeKey(rows.subspan(start)))
    {
        throw rows[start].MakeError(
            "each value of column 1 repeats, as in long format; add the header slot,channel,busy, "
            "or remove column 1 if the others are two channels");
    }
    OccupancyParser parser(headings);
    file.ForEachRow([&](const CsvRow& row) {
        if (row.line >= rows[start].line)
        {
            parser.Add(row);
        }
    });
    return parser.Finish(file.GetText().GetPath(), notes);
}

} // namespace ns3::cognitive
