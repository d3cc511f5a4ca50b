// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ns3::cognitive
{

/// @return The finite number that the whole of `text` spells, if any.
std::optional<double> ParseNumber(std::string_view text);

/// @return `text` in quotes, truncated to fit a one-line message.
std::string Quote(const std::string& text);

/// For tables that people read. NaN becomes a dash.
std::string FormatDecimals(double value, int decimals);
std::string FormatPercent(double ratio, int decimals = 1);

/// For CSV fields, where NaN becomes an empty field: the shortest text that parses to the same
/// double, the same for a float, and four significant digits.
std::string FormatDouble(double value);
std::string FormatFloat(double value);
std::string FormatSignificant(double value);

} // namespace ns3::cognitive
