// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-text.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <format>

namespace ns3::cognitive
{

std::optional<double>
ParseNumber(std::string_view text)
{
    text.remove_prefix(text.starts_with('+') ? 1 : 0);
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value))
    {
        return std::nullopt;
    }
    return value;
}

std::string
Quote(const std::string& text)
{
    constexpr size_t MAX_LENGTH = 40;
    std::string prefix = text.substr(0, MAX_LENGTH);
    std::ranges::replace_if(prefix, [](unsigned char c) { return c < ' '; }, ' ');
    return std::format("'{}{}'", prefix, text.size() > MAX_LENGTH ? "..." : "");
}

std::string
FormatDecimals(double value, int decimals)
{
    return std::isnan(value) ? "-" : std::format("{:.{}f}", value, decimals);
}

std::string
FormatPercent(double ratio, int decimals)
{
    return std::isnan(ratio) ? "-" : std::format("{:.{}f}%", 100 * ratio, decimals);
}

std::string
FormatDouble(double value)
{
    return std::isnan(value) ? "" : std::format("{}", value);
}

std::string
FormatFloat(double value)
{
    return std::isnan(value) ? "" : std::format("{}", static_cast<float>(value));
}

std::string
FormatSignificant(double value)
{
    return std::isnan(value) ? "" : std::format("{:.4g}", value);
}

} // namespace ns3::cognitive
