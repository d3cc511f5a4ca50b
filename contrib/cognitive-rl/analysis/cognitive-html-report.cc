// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-html-report.h"

#include "ns3/cognitive-error.h"
#include "ns3/cognitive-output-file.h"

#include <boost/algorithm/string/replace.hpp>

namespace ns3::cognitive
{

namespace
{

constexpr const char* REPORT_STYLE = R"(
body{font:15px/1.5 system-ui,sans-serif;color:#222;background:#fff;max-width:900px;margin:2em auto;padding:0 1em}
h2{margin-top:1.8em;border-bottom:1px solid #ddd}
.scroll{overflow-x:auto}
table{border-collapse:collapse;margin:.8em 0;font-variant-numeric:tabular-nums}
th,td{padding:.2em .6em;text-align:right;border-bottom:1px solid #e4e4e4}
th:first-child,td:first-child{text-align:left;white-space:nowrap}
figure{margin:1em 0}figcaption{color:#555}summary{cursor:pointer}
)";

std::string
FormatHtmlElement(const std::string& tag, std::string text)
{
    boost::replace_all(text, "&", "&amp;");
    boost::replace_all(text, "<", "&lt;");
    boost::replace_all(text, ">", "&gt;");
    return std::format("<{}>{}</{}>", tag, text, tag);
}

std::string
FormatHtmlRow(const std::string& tag, const std::vector<std::string>& cells)
{
    std::string row = "<tr>";
    for (const std::string& cell : cells)
    {
        row += FormatHtmlElement(tag, cell);
    }
    return row + "</tr>\n";
}

} // namespace

HtmlReport::HtmlReport(std::string title)
    : m_title(std::move(title))
{
}

void
HtmlReport::AddHeading(const std::string& text)
{
    m_body += FormatHtmlElement("h2", text) + "\n";
}

void
HtmlReport::AddParagraph(const std::string& text)
{
    m_body += FormatHtmlElement("p", text) + "\n";
}

void
HtmlReport::AddParagraphs(const std::vector<std::string>& texts)
{
    for (const std::string& text : texts)
    {
        AddParagraph(text);
    }
}

void
HtmlReport::AddTable(const Table& table)
{
    m_body += "<div class=\"scroll\"><table>\n" + FormatHtmlRow("th", table.header);
    for (const auto& row : table.rows)
    {
        m_body += FormatHtmlRow("td", row);
    }
    m_body += "</table></div>\n";
}

void
HtmlReport::AddCollapsibleTable(const std::string& label, const Table& table)
{
    m_body += "<details>" + FormatHtmlElement("summary", label);
    AddTable(table);
    m_body += "</details>\n";
}

void
HtmlReport::AddFigure(const Plot& plot, const std::string& caption)
{
    if (const std::string svg = plot.RenderSvg(); !svg.empty())
    {
        m_body += "<figure>" + svg + FormatHtmlElement("figcaption", caption) + "</figure>\n";
    }
}

void
HtmlReport::Write(const std::string& path) const
{
    WriteFileAtomically(path,
                        std::format("<!DOCTYPE html>\n<html lang=\"en\"><head><meta "
                                    "charset=\"utf-8\"><meta name=\"viewport\" "
                                    "content=\"width=device-width\">{}<style>{}</style></"
                                    "head><body>\n{}\n{}</body></html>\n",
                                    FormatHtmlElement("title", m_title),
                                    REPORT_STYLE,
                                    FormatHtmlElement("h1", m_title),
                                    m_body));
}

} // namespace ns3::cognitive
