// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-csv-column.h"

#include "ns3/cognitive-csv-separator.h"

#include <algorithm>
#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <cmath>
#include <set>

namespace ns3::cognitive
{

namespace
{

bool
IsTotal(const std::string& label)
{
    static const std::set<std::string> LABELS{"total",
                                              "totals",
                                              "grand_total",
                                              "sum",
                                              "mean",
                                              "average"};
    return label.size() < 12 && std::isalpha(static_cast<unsigned char>(label[0])) != 0 &&
           LABELS.contains(NormalizeHeading(label));
}

/// Object ids can be numbers by chance, so they need more evidence.
std::optional<size_t>
FindDataStart(const CsvFile& file, const ColumnChoice& choice)
{
    return file.FindFirstDataRow(10).or_else(
        [&] { return choice.isNumeric ? file.FindFirstDataRow(1) : std::nullopt; });
}

/// Whether comma-separated rows are single numbers, and not an increasing index and a value.
bool
AreDecimalCommaValues(std::span<const CsvRow> rows)
{
    const auto getIndex = [](const CsvRow& row) { return ParseNumber(row.cells[0]); };
    return std::ranges::any_of(rows, [](const CsvRow& row) { return row.cells.size() == 2; }) &&
           std::ranges::all_of(rows,
                               [](const CsvRow& row) {
                                   return ParseDecimal(boost::join(row.cells, ",")).has_value();
                               }) &&
           (rows.size() < 3 ||
            std::ranges::adjacent_find(rows, std::greater_equal(), getIndex) != rows.end());
}

} // namespace

bool
ColumnChoice::Matches(const std::string& heading) const
{
    if (name.empty() || ParseNumber(name))
    {
        return isDefault(heading);
    }
    const std::string stem = heading.substr(0, heading.find_first_of("(["));
    return boost::iequals(heading, name) ||
           boost::iequals(stem.substr(0, stem.find_last_not_of(' ') + 1), name);
}

CsvColumn::CsvColumn(const std::string& path, const ColumnChoice& choice)
    : m_file(path, TableInput::GetSeparator() == NO_SEPARATOR ? NO_SEPARATOR : "")
{
    if (m_file.GetSample().empty())
    {
        throw Error("{}: no rows", path);
    }
    if (IsSingleColumn(choice))
    {
        m_file = CsvFile(path, NO_SEPARATOR);
    }
    if (ParseNumber(choice.name) || !FindByHeading(choice))
    {
        FindByNumber(choice);
    }
    if (GetSample().empty())
    {
        throw Error("{}: no rows below the header", path);
    }
}

/// Below a header with one heading, blanks and decimal commas are part of the values.
bool
CsvColumn::IsSingleColumn(const ColumnChoice& choice) const
{
    const std::span rows(m_file.GetSample());
    const size_t start = std::max<size_t>(FindDataStart(m_file, choice).value_or(1), 1);
    const std::string& separator = m_file.GetSeparator();
    return separator != TableInput::GetSeparator() && ParseNumber(choice.name).value_or(1) == 1 &&
           rows[start - 1].cells.size() == 1 && choice.Matches(rows[start - 1].cells[0]) &&
           (separator == " " || (separator == "," && AreDecimalCommaValues(rows.subspan(start))));
}

bool
CsvColumn::FindByHeading(const ColumnChoice& choice)
{
    constexpr size_t MAX_TEXT_TITLES = 20;
    const auto matches = [&](const std::string& heading) { return choice.Matches(heading); };
    const std::vector<CsvRow>& rows = m_file.GetSample();
    const auto start = FindDataStart(m_file, choice);
    // Titles can match too, so the last match above the numbers is the header. In a table without
    // numbers, data can match as well, so it is the last of the first consecutive matches.
    const size_t end = std::min(start ? std::max<size_t>(*start, 1) : MAX_TEXT_TITLES, rows.size());
    for (size_t i = 0; i < end && (start || m_headings.empty() || i == m_firstRow); ++i)
    {
        if (auto headings = m_file.GetHeadings(rows[i]); std::ranges::any_of(headings, matches))
        {
            m_headings = std::move(headings);
            m_firstRow = i + 1;
        }
    }
    if (m_headings.empty())
    {
        return false;
    }
    if (std::ranges::count_if(m_headings, matches) > 1)
    {
        throw rows[m_firstRow - 1].MakeError(
            "several columns match; give the heading or the number of one with {}",
            choice.option);
    }
    m_index = std::ranges::find_if(m_headings, matches) - m_headings.begin();
    m_maxWidth = m_headings.size();
    return true;
}

void
CsvColumn::FindByNumber(const ColumnChoice& choice)
{
    const std::vector<CsvRow>& rows = m_file.GetSample();
    const size_t width = rows.back().cells.size();
    const double number =
        ParseNumber(choice.name).value_or(choice.name.empty() && width == 1 ? 1 : 0);
    const auto isFullWidth = [&](const CsvRow& row) { return row.cells.size() >= width; };
    if (number < 1 || number > static_cast<double>(width) || number != std::floor(number))
    {
        const CsvRow& first = *std::ranges::find_if(rows, isFullWidth);
        throw first.MakeError("{} in {}; give a heading or a number from 1 to {} with {}, or "
                              "--separator=none if each line is one value",
                              choice.name.empty() ? "several columns"
                                                  : "no column " + Quote(choice.name),
                              Quote(boost::join(first.cells, " | ")),
                              width,
                              choice.option);
    }
    m_index = static_cast<size_t>(number) - 1;
    m_maxWidth = choice.name.empty() ? 1 : SIZE_MAX;
    const auto start = FindDataStart(m_file, choice);
    m_firstRow = start.value_or(
        std::ranges::find_if(rows, [&](const CsvRow& row) { return row.cells.size() > m_index; }) -
        rows.begin());
    m_firstRow += !start && choice.Matches(rows[m_firstRow].cells[m_index]) ? 1 : 0;
    if (m_firstRow == 0)
    {
        return;
    }
    // Any other row above the data is a title.
    auto headings = m_file.GetHeadings(rows[m_firstRow - 1]);
    if (m_file.GetSeparator() == " "
            ? headings.size() == width
            : headings.size() > m_index && (headings.size() > 1 || width == 1))
    {
        m_headings = std::move(headings);
    }
}

void
CsvColumn::ForEachPreambleLine(const std::function<void(const TextLine&)>& onLine) const
{
    m_file.GetText().ForEachLine([&](const TextLine& line) {
        const bool isPreamble = line.number < GetSample()[0].line;
        if (isPreamble)
        {
            onLine(line);
        }
        return isPreamble;
    });
}

void
CsvColumn::ForEachRow(const std::function<void(const CsvRow&)>& onRow) const
{
    const uint64_t firstLine = GetSample()[0].line;
    const std::string heading = GetHeading();
    // Blanks cannot delimit an empty cell, so a missing cell would shift the others.
    const size_t minWidth = m_file.GetSeparator() == " " && m_maxWidth != SIZE_MAX ? m_maxWidth : 0;
    bool hasRows = false;
    m_file.ForEachRow([&](const CsvRow& row) {
        const std::string& cell = row.GetCell(m_index);
        // Concatenated files repeat their header.
        if (row.line < firstLine || (cell == heading && !cell.empty()))
        {
            return;
        }
        if (row.cells.size() > m_maxWidth || row.cells.size() < minWidth)
        {
            throw row.MakeError("{} columns, but the table has {}; quote cells that contain the "
                                "separator, such as a decimal comma, or see --separator",
                                row.cells.size(),
                                m_maxWidth);
        }
        if (cell.empty() || cell == "-")
        {
            throw row.MakeError("column {} is empty", m_index + 1);
        }
        if (m_index > 0 && IsTotal(row.cells[0]))
        {
            throw row.MakeError("{} looks like a row of totals; remove it", Quote(row.cells[0]));
        }
        hasRows = true;
        onRow(row);
    });
    if (!hasRows)
    {
        throw Error("{}: no rows below the header", m_file.GetText().GetPath());
    }
}

} // namespace ns3::cognitive
