// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-csv-reader.h"

#include "ns3/cognitive-csv-separator.h"

#include <algorithm>
#include <csv.h>
#include <span>
#include <utility>

namespace ns3::cognitive
{

namespace
{

constexpr size_t MAX_CSV_COLUMNS = 3'000'000;

/// Whether `mark` could be a thousands separator in `text`, as in 1,234.
bool
IsGroupedNumber(std::string_view text, char mark)
{
    text.remove_prefix(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
    return text.size() >= 5 && text.size() <= 7 && text[text.size() - 4] == mark &&
           text[0] != '0' &&
           std::ranges::count_if(text, [](char c) { return c < '0' || c > '9'; }) == 1;
}

bool
HasDecimalMark(const std::vector<CsvRow>& rows, char mark)
{
    return std::ranges::any_of(rows, [&](const CsvRow& row) {
        return std::ranges::any_of(row.cells, [&](const std::string& cell) {
            return cell.contains(mark) && !IsGroupedNumber(cell, mark) && ParseDecimal(cell);
        });
    });
}

bool
IsBlankOrComment(std::string_view line)
{
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    return line.empty() || line == "#" || line.starts_with("# ");
}

/// Feeds libcsv one line at a time, so that each row has a line number.
class RowParser
{
  public:
    RowParser(CsvRow row,
              const std::string& separator,
              const std::function<void(const CsvRow&)>& onRow)
        : m_row(std::move(row)),
          m_separator(separator),
          m_isReplaced(separator == " " || separator.size() > 1),
          m_onRow(onRow)
    {
        csv_init(&m_parser, CSV_STRICT);
        csv_set_delim(&m_parser, m_isReplaced ? *NO_SEPARATOR : separator[0]);
    }

    RowParser(const RowParser&) = delete;
    RowParser& operator=(const RowParser&) = delete;

    ~RowParser()
    {
        csv_free(&m_parser);
    }

    void ParseLine(const TextLine& line)
    {
        if (!m_isInRow && IsBlankOrComment(line.text))
        {
            return;
        }
        m_row.line = m_isInRow ? m_row.line : line.number;
        m_row.isTerminated = line.isTerminated;
        m_rowBytes = line.text.size() + (m_isInRow ? m_rowBytes + 1 : 0);
        if (m_rowBytes > MAX_LINE_BYTES)
        {
            throw m_row.MakeError("a quoted cell exceeds the limit of {} MiB",
                                  MAX_LINE_BYTES >> 20);
        }
        m_isReplaced ? Feed(ReplaceSeparators(line.text, m_separator, m_isInRow)) : Feed(line.text);
        m_isInRow = true;
        Feed("\n");
        if (!m_isInRow)
        {
            EmitRow();
        }
    }

    void Finish() const
    {
        if (m_isInRow)
        {
            throw m_row.MakeError("a quotation mark is never closed");
        }
    }

  private:
    void Feed(std::string_view text)
    {
        if (csv_parse(&m_parser, text.data(), text.size(), OnCell, OnRowEnd, this) != text.size())
        {
            throw m_row.MakeError(
                "a quotation mark within a cell; quote the whole cell, and double the mark");
        }
    }

    // The two callbacks only store, since no exception may cross the C library.
    static void OnCell(void* text, size_t size, void* self)
    {
        // libcsv keeps the spaces within quotes.
        std::string_view cell(size > 0 ? static_cast<char*>(text) : "", size);
        cell.remove_prefix(std::min(cell.find_first_not_of(' '), size));
        if (auto& cells = static_cast<RowParser*>(self)->m_row.cells;
            cells.size() <= MAX_CSV_COLUMNS)
        {
            cells.emplace_back(cell.substr(0, cell.find_last_not_of(' ') + 1));
        }
    }

    static void OnRowEnd(int /*terminator*/, void* self)
    {
        static_cast<RowParser*>(self)->m_isInRow = false;
    }

    void EmitRow()
    {
        std::vector<std::string>& cells = m_row.cells;
        if (cells.size() > MAX_CSV_COLUMNS)
        {
            throw m_row.MakeError("more than the limit of {} columns", MAX_CSV_COLUMNS);
        }
        while (!cells.empty() && cells.back().empty())
        {
            cells.pop_back();
        }
        if (!cells.empty() && !cells[0].starts_with("# "))
        {
            m_onRow(m_row);
        }
        cells.clear();
    }

    csv_parser m_parser{};
    CsvRow m_row;
    const std::string& m_separator;
    bool m_isReplaced;
    const std::function<void(const CsvRow&)>& m_onRow;
    bool m_isInRow = false; ///< Between lines, whether a quoted cell is open.
    size_t m_rowBytes = 0;
};

} // namespace

CsvFile::CsvFile(const std::string& path, std::string separator)
    : m_text(path, MAX_CSV_BYTES),
      m_separator(std::move(separator))
{
    std::vector<std::string> lines;
    size_t bytes = 0;
    uint64_t lastLine = 0;
    m_text.ForEachLine([&](const TextLine& line) {
        if (!IsBlankOrComment(line.text))
        {
            bytes += lines.emplace_back(line.text).size();
            lastLine = line.number;
        }
        return lines.size() < 1000 && bytes < size_t{256} << 10;
    });
    if (m_separator.empty())
    {
        // `none` is for CsvColumn. The other tables of the same run need their columns.
        const std::string option = TableInput::GetSeparator();
        m_separator = DetectSeparator(path, std::move(lines), option == NO_SEPARATOR ? "" : option);
    }
    Parse(lastLine, [&](const CsvRow& row) { m_sample.push_back(row); });
    const bool hasDecimalCommas =
        m_separator == ";" || (m_separator != "," && HasDecimalMark(m_sample, ','));
    m_groupingMark = hasDecimalCommas && !HasDecimalMark(m_sample, '.') ? '.' : ',';
}

void
CsvFile::Parse(uint64_t lastLine, const std::function<void(const CsvRow&)>& onRow) const
{
    RowParser parser({m_text.GetPath(), m_groupingMark, 0, {}}, m_separator, onRow);
    bool isComplete = true;
    m_text.ForEachLine([&](const TextLine& line) {
        isComplete = line.number <= lastLine;
        if (isComplete)
        {
            parser.ParseLine(line);
        }
        return isComplete;
    });
    if (isComplete)
    {
        parser.Finish();
    }
}

void
CsvFile::ForEachRow(const std::function<void(const CsvRow&)>& onRow) const
{
    Parse(UINT64_MAX, onRow);
}

std::optional<size_t>
CsvFile::FindFirstDataRow(size_t referenceRows) const
{
    const auto reference =
        std::span(m_sample).last(std::min(referenceRows, (m_sample.size() + 1) / 2));
    std::vector<size_t> columns;
    for (size_t i = 0; !reference.empty() && i < std::min<size_t>(reference[0].cells.size(), 100);
         ++i)
    {
        if (std::ranges::all_of(reference, [i](const CsvRow& row) {
                return ParseDecimal(row.GetCell(i)).has_value();
            }))
        {
            columns.push_back(i);
        }
    }
    // A majority suffices, since data has missing values and titles have numbers.
    const auto first = std::ranges::find_if(m_sample, [&](const CsvRow& row) {
        const auto numbers = std::ranges::count_if(columns, [&](size_t i) {
            return row.GetCell(i) == "-" || ParseDecimal(row.GetCell(i));
        });
        const auto initial = static_cast<unsigned char>(row.cells[0][0]);
        return (initial != '#' || row.cells.size() == reference[0].cells.size()) &&
               2 * numbers + (std::isdigit(initial) != 0 ? 1 : 0) > std::ssize(columns);
    });
    return columns.empty() || first == m_sample.end()
               ? std::nullopt
               : std::optional<size_t>(first - m_sample.begin());
}

std::vector<std::string>
CsvFile::GetHeadings(const CsvRow& header) const
{
    std::vector<std::string> headings;
    for (const std::string& cell : header.cells)
    {
        if (m_separator == " " && !headings.empty() &&
            (cell.starts_with('(') || cell.starts_with('[')))
        {
            headings.back() += " " + cell;
        }
        else
        {
            headings.push_back(cell);
        }
    }
    return headings;
}

void
ReadCsv(const std::string& path, const std::function<void(const CsvRow&)>& onRow)
{
    CsvFile(path, ",").ForEachRow(onRow);
}

std::optional<double>
ParseDecimal(std::string_view text)
{
    if (const auto number = ParseNumber(text); number || !text.contains(','))
    {
        return number;
    }
    std::string replaced(text);
    std::ranges::replace(replaced, ',', '.');
    return ParseNumber(replaced);
}

std::string
NormalizeHeading(std::string_view heading)
{
    std::string name;
    for (const unsigned char c : heading)
    {
        if (std::isalnum(c) != 0 || c > 127)
        {
            name += static_cast<char>(std::tolower(c));
        }
        else if (!name.empty() && !name.ends_with('_'))
        {
            name += '_';
        }
    }
    return name.substr(0, name.find_last_not_of('_') + 1);
}

void
NoteIgnoredColumns(const std::string& path,
                   const std::vector<std::string>& columns,
                   std::vector<std::string>& notes)
{
    for (const std::string& column : columns)
    {
        notes.push_back(std::format("{}: the column {} is not used.", path, Quote(column)));
    }
}

const std::string&
CsvRow::GetCell(size_t column) const
{
    static const std::string EMPTY;
    return column < cells.size() ? cells[column] : EMPTY;
}

double
CsvRow::GetNumber(size_t column, std::string_view columnName) const
{
    const std::string& text = GetCell(column);
    if (text.empty())
    {
        throw MakeError("{} is empty", columnName);
    }
    if (IsGroupedNumber(text, groupingMark))
    {
        throw MakeError(
            "{} is {}, which is ambiguous; remove the thousands separator, or add a fourth decimal",
            columnName,
            Quote(text));
    }
    const auto value = ParseDecimal(text);
    if (!value)
    {
        throw MakeError("{} is {}, not a number", columnName, Quote(text));
    }
    return *value;
}

} // namespace ns3::cognitive
