// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <chrono>
#include <cstdint>
#include <ostream>
#include <string>

namespace ns3::cognitive
{

/// A progress bar. On a terminal it is redrawn; in a log it grows along one line.
class ProgressBar
{
  public:
    /// Draws nothing if not `visible`, but still measures the time.
    ProgressBar(std::string label, uint64_t total, bool visible);

    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar();

    void Advance();
    double GetSeconds() const;

  private:
    std::string m_label;
    uint64_t m_total;
    bool m_visible;
    bool m_terminal;
    uint64_t m_done = 0;
    uint64_t m_percent = 0;
    std::chrono::steady_clock::time_point m_start = std::chrono::steady_clock::now();
};

} // namespace ns3::cognitive
