// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-plot.h"
#include "ns3/cognitive-table.h"

namespace ns3::cognitive
{

/// A self-contained HTML page. All text is escaped.
class HtmlReport
{
  public:
    explicit HtmlReport(std::string title);

    void AddHeading(const std::string& text);
    void AddParagraph(const std::string& text);
    void AddParagraphs(const std::vector<std::string>& texts);
    void AddTable(const Table& table);

    /// Adds a table that is collapsed under `label`.
    void AddCollapsibleTable(const std::string& label, const Table& table);

    /// Adds the plot as inline SVG, unless it has no series.
    void AddFigure(const Plot& plot, const std::string& caption);

    /// Writes the page atomically.
    void Write(const std::string& path) const;

  private:
    std::string m_title;
    std::string m_body;
};

} // namespace ns3::cognitive
