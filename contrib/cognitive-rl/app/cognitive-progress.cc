// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-progress.h"

#include "ns3/cognitive-table.h"

#include <iostream>
#include <unistd.h>

namespace ns3::cognitive
{

namespace
{

constexpr uint64_t PERCENT_PER_MARK = 4;
constexpr size_t LABEL_WIDTH = 26;

} // namespace

ProgressBar::ProgressBar(std::string label, uint64_t total, bool visible)
    : m_label(std::move(label)),
      m_total(total),
      m_visible(visible),
      m_terminal(isatty(STDERR_FILENO) != 0)
{
    m_label.resize(std::max(m_label.size() + 1, LABEL_WIDTH), ' ');
    if (m_visible)
    {
        std::cerr << m_label << '[';
    }
}

ProgressBar::~ProgressBar()
{
    if (m_visible)
    {
        std::cerr << (m_terminal ? "" : "] " + FormatDecimals(GetSeconds(), 1) + " s") << '\n';
    }
}

void
ProgressBar::Advance()
{
    const uint64_t percent = 100 * ++m_done / m_total;
    if (!m_visible || percent <= m_percent)
    {
        return;
    }
    const uint64_t marks = percent / PERCENT_PER_MARK;
    if (m_terminal)
    {
        std::cerr << '\r' << m_label << '[' << std::string(marks, '#')
                  << std::string(100 / PERCENT_PER_MARK - marks, '.') << "] " << percent << "% "
                  << FormatDecimals(GetSeconds(), 1) << " s";
    }
    else
    {
        std::cerr << std::string(marks - m_percent / PERCENT_PER_MARK, '#');
    }
    m_percent = percent;
}

double
ProgressBar::GetSeconds() const
{
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - m_start).count();
}

} // namespace ns3::cognitive
