// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-error.h"
#include "ns3/cognitive-text-file.h"
#include "ns3/cognitive-text.h"

#include <optional>
#include <vector>

namespace ns3::cognitive
{

/// A non-empty row of a table. Cells are trimmed, and trailing empty cells are removed.
struct CsvRow
{
    std::string path;
    char groupingMark = ','; ///< The character that may be a thousands separator in this file.
    uint64_t line = 0;       ///< From 1.
    std::vector<std::string> cells;
    bool isTerminated = true; ///< False for a last row without a line terminator.

    /// @return An error that names the file and this line.
    template <typename... Args>
    Error MakeError(std::format_string<Args...> format, Args&&... args) const
    {
        return {"{}, line {}: {}", path, line, std::format(format, std::forward<Args>(args)...)};
    }

    /// @return The cell at the zero-based `column`, or an empty string if the row is shorter.
    const std::string& GetCell(size_t column) const;

    /// @return The number in a cell, with a decimal point or comma.
    /// @throws Error naming `columnName` if the cell is empty, ambiguous or not a number.
    double GetNumber(size_t column, std::string_view columnName) const;
};

/// Limit on the decompressed size of a table.
constexpr uintmax_t MAX_CSV_BYTES = uintmax_t{1} << 30;

/// A delimited text table. Comments (lines that start with "# ") and empty rows are skipped.
class CsvFile
{
  public:
    /// @param separator Empty to use TableInput's attribute, or else to detect the separator.
    explicit CsvFile(const std::string& path, std::string separator = "");

    /// Streams all rows, including titles and the header.
    void ForEachRow(const std::function<void(const CsvRow&)>& onRow) const;

    /// @return The first rows: up to 1,000 lines or 256 KiB.
    const std::vector<CsvRow>& GetSample() const
    {
        return m_sample;
    }

    /// Finds the end of the titles and the header, which have text in the numeric columns.
    /// @param referenceRows How many of the sample's last rows define the numeric columns.
    /// @return An index into the sample; none if no column is numeric.
    std::optional<size_t> FindFirstDataRow(size_t referenceRows) const;

    /// @return The cells of `header`, with "x (m)" rejoined if blanks separate the columns.
    std::vector<std::string> GetHeadings(const CsvRow& header) const;

    /// @return The separator in use; " " stands for runs of blanks.
    const std::string& GetSeparator() const
    {
        return m_separator;
    }

    /// @return The underlying text.
    const TextFile& GetText() const
    {
        return m_text;
    }

  private:
    void Parse(uint64_t lastLine, const std::function<void(const CsvRow&)>& onRow) const;

    TextFile m_text;
    std::string m_separator;
    char m_groupingMark = ',';
    std::vector<CsvRow> m_sample;
};

/// Streams the rows of a comma-separated file, such as those that this module writes.
void ReadCsv(const std::string& path, const std::function<void(const CsvRow&)>& onRow);

/// @return The number that `text` spells with a decimal point or comma, if any.
std::optional<double> ParseDecimal(std::string_view text);

/// @return `heading` in lower case, with one underscore between words: "X (m)" becomes "x_m".
std::string NormalizeHeading(std::string_view heading);

/// Appends a note for each of a file's `columns`, saying that it is ignored.
void NoteIgnoredColumns(const std::string& path,
                        const std::vector<std::string>& columns,
                        std::vector<std::string>& notes);

} // namespace ns3::cognitive
