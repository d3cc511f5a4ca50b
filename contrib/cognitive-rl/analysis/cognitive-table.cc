// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-table.h"

#include "ns3/cognitive-error.h"
#include "ns3/cognitive-output-file.h"

#include <boost/algorithm/string/replace.hpp>
#include <filesystem>
#include <iomanip>
#include <nlohmann/json.hpp>

namespace ns3::cognitive
{

namespace
{

std::string
FormatCsvRow(const std::vector<std::string>& row)
{
    std::string line;
    for (size_t i = 0; i < row.size(); ++i)
    {
        // The apostrophe keeps a spreadsheet from evaluating the cell as a formula.
        const bool looksLikeFormula =
            row[i].find_first_of("=+-@") == 0 && !ParseNumber(row[i]) && row[i] != "-inf";
        const std::string& cell = looksLikeFormula ? "'" + row[i] : row[i];
        line += cell.find_first_of(",\"\r\n") == std::string::npos
                    ? cell
                    : '"' + boost::replace_all_copy(cell, "\"", "\"\"") + '"';
        line += i + 1 < row.size() ? ',' : '\n';
    }
    return line;
}

} // namespace

Table
Table::FromJson(const nlohmann::ordered_json& objects)
{
    Table table;
    for (const auto& object : objects)
    {
        auto& row = table.rows.emplace_back();
        for (const auto& [key, value] : object.items())
        {
            const auto column =
                static_cast<size_t>(std::ranges::find(table.header, key) - table.header.begin());
            if (column == table.header.size())
            {
                table.header.push_back(key);
            }
            const std::string text = value.is_string() ? value.get<std::string>() : value.dump();
            row.resize(table.header.size());
            row[column] = text == "null" ? "" : text;
        }
    }
    for (auto& row : table.rows)
    {
        row.resize(table.header.size());
    }
    return table;
}

void
Table::Print(std::ostream& out) const
{
    std::vector<std::vector<std::string>> lines{header};
    lines.insert(lines.end(), rows.begin(), rows.end());
    std::vector<int> widths(header.size());
    for (const auto& line : lines)
    {
        for (size_t i = 0; i < line.size(); ++i)
        {
            widths[i] = std::max(widths[i], static_cast<int>(line[i].size()));
        }
    }
    for (const auto& line : lines)
    {
        for (size_t i = 0; i < line.size(); ++i)
        {
            out << (i == 0 ? std::left : std::right) << std::setw(widths[i] + (i == 0 ? 0 : 2))
                << line[i];
        }
        out << '\n';
    }
}

void
Table::WriteCsv(const std::string& path) const
{
    std::string text = FormatCsvRow(header);
    for (const auto& row : rows)
    {
        text += FormatCsvRow(row);
    }
    WriteFileAtomically(path, text);
}

void
PrintComparison(std::ostream& out, const Table& table, const std::vector<std::string>& findings)
{
    table.Print(out);
    out << '\n';
    for (const std::string& finding : findings)
    {
        out << finding << '\n';
    }
}

CsvWriter::CsvWriter(const std::string& path,
                     const std::vector<std::string>& header,
                     uint64_t resumeOffset)
    : m_path(path)
{
    if (resumeOffset == 0)
    {
        m_file.open(path);
        Add(header);
        return;
    }
    if (!std::filesystem::exists(path) || std::filesystem::file_size(path) < resumeOffset)
    {
        throw Error("{}: missing, or shorter than the {} bytes recorded in the checkpoint",
                    path,
                    resumeOffset);
    }
    std::filesystem::resize_file(path, resumeOffset);
    m_file.open(path, std::ios::app);
}

uint64_t
CsvWriter::Flush()
{
    if (!m_file.flush())
    {
        Close();
    }
    // The rows must be durable before a checkpoint refers to them.
    SyncFile(m_path);
    return std::filesystem::file_size(m_path);
}

void
CsvWriter::Add(const std::vector<std::string>& row)
{
    if (!(m_file << FormatCsvRow(row)))
    {
        Close();
    }
}

void
CsvWriter::Close()
{
    m_file.close();
    if (!m_file)
    {
        throw Error("{}: writing failed; is the disk full?", m_path);
    }
}

} // namespace ns3::cognitive
