// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-csv-reader.h"

#include <span>

namespace ns3::cognitive
{

/// Selects a column of a table.
struct ColumnChoice
{
    std::string option; ///< The option that sets `name`, for error messages.
    std::string
        name; ///< A heading, a number from 1, or empty for a default heading or the only column.
    std::function<bool(const std::string& heading)> isDefault; ///< Recognizes default headings.
    bool isNumeric = false;                                    ///< Whether all values are numbers.

    /// @return Whether `heading`, with or without its bracketed unit, is the requested one.
    bool Matches(const std::string& heading) const;
};

/// One column of a table, below any titles and the header.
class CsvColumn
{
  public:
    /// @throws Error naming `choice.option` unless exactly one column matches.
    CsvColumn(const std::string& path, const ColumnChoice& choice);

    /// @return The zero-based index of the column.
    size_t GetIndex() const
    {
        return m_index;
    }

    /// @return The headings of all columns; empty without a header.
    const std::vector<std::string>& GetHeadings() const
    {
        return m_headings;
    }

    /// @return The column's heading; empty without a header.
    std::string GetHeading() const
    {
        return m_headings.empty() ? "" : m_headings[m_index];
    }

    /// @return The first data rows; never empty.
    std::span<const CsvRow> GetSample() const
    {
        return std::span(m_file.GetSample()).subspan(m_firstRow);
    }

    /// Streams the comments, titles and header.
    void ForEachPreambleLine(const std::function<void(const TextLine&)>& onLine) const;

    /// Streams the data rows. Their cell at GetIndex() is never empty.
    void ForEachRow(const std::function<void(const CsvRow&)>& onRow) const;

  private:
    bool IsSingleColumn(const ColumnChoice& choice) const;
    bool FindByHeading(const ColumnChoice& choice);
    void FindByNumber(const ColumnChoice& choice);

    CsvFile m_file;
    std::vector<std::string> m_headings;
    size_t m_index = 0;
    size_t m_maxWidth = SIZE_MAX;
    size_t m_firstRow = 0; ///< Index of the first data row in the file's sample.
};

} // namespace ns3::cognitive
