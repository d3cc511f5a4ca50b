// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-plot.h"

#include "ns3/cognitive-error.h"
#include "ns3/cognitive-output-file.h"
#include "ns3/cognitive-process.h"

#include <algorithm>
#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>

namespace ns3::cognitive
{

namespace
{

/// Single quotes disable gnuplot's backquote and macro substitution.
std::string
QuoteForGnuplot(std::string text)
{
    std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
    return "'" + boost::replace_all_copy(text, "'", "''") + "'";
}

std::string
RunGnuplot(const std::string& script)
{
    // -d skips the user's initialization files.
    const ProcessResult result = RunProcess({"gnuplot", "-d"}, {script});
    if (!result.succeeded)
    {
        throw Error("gnuplot failed to draw a figure: {}", result.errors);
    }
    return result.output;
}

} // namespace

Plot::Plot(const std::string& xLabel, const std::string& yLabel, int height)
    : m_height(height),
      m_script(std::format(
          "set encoding utf8\nset xlabel {}\nset ylabel {}\nset key outside right top Left reverse "
          "samplen 2\nset grid lc '#bbbbbb'\nset border 3\nset tics nomirror\n",
          QuoteForGnuplot(xLabel),
          QuoteForGnuplot(yLabel)))
{
}

Plot&
Plot::Set(const std::string& command)
{
    m_script += "set " + command + "\n";
    return *this;
}

Plot&
Plot::Add(const Rows& rows,
          const std::string& style,
          const std::string& title,
          const std::string& columns)
{
    // gnuplot fails on a figure that has no point to draw.
    if (std::ranges::none_of(rows, [](const std::vector<double>& row) {
            return std::isfinite(row.at(0) + row.at(1));
        }))
    {
        return *this;
    }
    m_script += std::format("$data{} << END\n", m_series.size());
    for (const auto& row : rows)
    {
        for (const double value : row)
        {
            std::format_to(std::back_inserter(m_script), "{:.9g} ", value);
        }
        m_script += '\n';
    }
    m_script += "END\n";
    m_series.push_back(
        std::format("$data{} using {} with {}{}",
                    m_series.size(),
                    columns,
                    style,
                    title.empty() ? " notitle" : " title " + QuoteForGnuplot(title)));
    return *this;
}

Plot&
Plot::SetRowLabels(const std::vector<std::string>& names)
{
    std::string tics;
    for (size_t row = 0; row < names.size(); ++row)
    {
        tics += std::format("{}{} {}", row > 0 ? ", " : "", QuoteForGnuplot(names[row]), row);
    }
    return Set("ytics (" + tics + ")").Set(std::format("yrange [{}-0.4:-0.6]", names.size()));
}

std::string
Plot::RenderSvg() const
{
    if (m_series.empty())
    {
        return "";
    }
    const std::string svg =
        Render(std::format("svg size 860,{} dynamic noenhanced font 'sans-serif,13'", m_height));
    return svg.substr(svg.find("<svg"));
}

void
Plot::WritePdf(const std::string& path) const
{
    WriteFileAtomically(
        path,
        Render(std::format("pdfcairo size 6.5in,{:g}in noenhanced font 'sans-serif,11'",
                           6.5 * m_height / 760)));
}

std::string
Plot::Render(const std::string& terminal) const
{
    return RunGnuplot("set terminal " + terminal + "\n" + m_script + "plot " +
                      boost::join(m_series, ", ") + "\n");
}

std::string
Plot::GetSeriesStyle(size_t index)
{
    return std::format("lw 2 dt {} lc {}",
                       1 + index / color::SERIES.size(),
                       color::GetSeriesColor(index));
}

void
Plot::CheckAvailable()
{
    RunGnuplot("\n");
}

} // namespace ns3::cognitive
