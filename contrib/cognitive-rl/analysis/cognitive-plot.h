// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <array>
#include <string>
#include <vector>

namespace ns3::cognitive
{

/// A colorblind-safe palette, as gnuplot strings.
namespace color
{
constexpr const char* BLUE = "'#0072b2'";
constexpr const char* ORANGE = "'#e69f00'";
constexpr const char* GREEN = "'#009e73'";
constexpr const char* RED = "'#d55e00'";
constexpr const char* GREY = "'#888888'";
constexpr const char* LIGHT_GREY = "'#d9d9d9'";
constexpr const char* BLACK = "'#222222'";

constexpr std::array SERIES{BLUE, ORANGE, GREEN, RED, "'#cc79a7'", "'#56b4e9'"};

/// @return The color of series `index`: 0 for the evaluated scheduler, then the references.
inline const char*
GetSeriesColor(size_t index)
{
    return SERIES.at(index % SERIES.size());
}
} // namespace color

/// A figure rendered by gnuplot.
class Plot
{
  public:
    using Rows = std::vector<std::vector<double>>;

    /// @param height In pixels, at a width of 860.
    Plot(const std::string& xLabel, const std::string& yLabel, int height = 380);

    /// Appends "set `command`". The command is not escaped, so it must not contain user input.
    Plot& Set(const std::string& command);

    /// Adds a series, unless it has no finite point.
    /// @param style A gnuplot style, such as "lines lw 2".
    /// @param title Legend text, which is escaped.
    /// @param columns A gnuplot "using" specification.
    Plot& Add(const Rows& rows,
              const std::string& style,
              const std::string& title = "",
              const std::string& columns = "1:2");

    /// Labels y = 0, 1, ... from top to bottom.
    Plot& SetRowLabels(const std::vector<std::string>& names);

    /// @return An svg element; empty if there is no series.
    std::string RenderSvg() const;

    void WritePdf(const std::string& path) const;

    /// @return The line style of series `index`; the dash type changes when the colors repeat.
    static std::string GetSeriesStyle(size_t index);

    /// @throws Error if gnuplot cannot be run.
    static void CheckAvailable();

  private:
    std::string Render(const std::string& terminal) const;

    int m_height;
    std::string m_script;
    std::vector<std::string> m_series;
};

} // namespace ns3::cognitive
