// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-text.h"

#include <algorithm>
#include <fstream>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

namespace ns3::cognitive
{

/// Rows of text, for the terminal, a report or a CSV file.
struct Table
{
    std::vector<std::string> header;
    std::vector<std::vector<std::string>> rows;

    /// Converts an array of flat objects. Null, NaN and absent keys become empty cells.
    static Table FromJson(const nlohmann::ordered_json& objects);

    /// Prints aligned columns.
    void Print(std::ostream& out) const;
    /// Writes the file atomically.
    void WriteCsv(const std::string& path) const;
};

/// Prints a run's result table, then one finding per line.
void PrintComparison(std::ostream& out,
                     const Table& table,
                     const std::vector<std::string>& findings);

/// Writes a CSV file row by row.
class CsvWriter
{
  public:
    /// @param resumeOffset If positive, truncates the existing file to this many bytes and appends.
    CsvWriter(const std::string& path,
              const std::vector<std::string>& header,
              uint64_t resumeOffset = 0);

    void Add(const std::vector<std::string>& row);

    /// Syncs all rows to disk.
    /// @return The file size in bytes.
    uint64_t Flush();

    /// @throws Error if any write failed.
    void Close();

  private:
    std::string m_path;
    std::ofstream m_file;
};

} // namespace ns3::cognitive
