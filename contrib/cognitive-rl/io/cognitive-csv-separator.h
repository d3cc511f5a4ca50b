// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-attribute-usage.h"
#include "ns3/object.h"

#include <string>
#include <vector>

namespace ns3::cognitive
{

/// The separator of a table with one column: ASCII's unit separator, which text does not contain.
constexpr const char* NO_SEPARATOR = "\x1F";

/// Holds the attribute behind --separator, whose default applies to all input tables.
class TableInput : public Object
{
  public:
    static TypeId GetTypeId();

    /// @return The attribute's default as literal text, " " for runs of blanks, NO_SEPARATOR, or
    /// an empty string for automatic detection.
    static std::string GetSeparator();

    /// Declares the attribute as used if it applies to one of the tables in `paths`.
    /// @param allowsOneColumn Whether NO_SEPARATOR applies to these tables.
    static void DeclareUsage(AttributeUsage& usage,
                             const std::vector<std::string>& paths,
                             bool allowsOneColumn = false);

  private:
    std::string m_separator;
};

/// Determines the column separator of a table: ",", ";", "\t", "|", "::" or " ".
/// @param lines The first lines, without comments and blank lines.
/// @param preferred Overrides the detection, unless the data rows have only another separator.
/// @throws Error naming --separator if several separators fit.
std::string DetectSeparator(const std::string& path,
                            std::vector<std::string> lines,
                            const std::string& preferred);

/// Replaces `separator` outside quotes by NO_SEPARATOR, since libcsv splits at one character only.
/// @param isQuoted Whether `line` starts within a quoted cell.
std::string ReplaceSeparators(std::string_view line, std::string_view separator, bool isQuoted);

} // namespace ns3::cognitive
