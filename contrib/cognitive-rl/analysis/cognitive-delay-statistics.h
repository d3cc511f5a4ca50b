// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-histogram.h"

#include <optional>
#include <string>

namespace ns3::cognitive
{

/// Steady-state estimates from one run's delays, after warm-up removal.
struct DelayStatistics
{
    LogHistogram delaysS;
    uint64_t warmUpPackets = 0;

    /// Half-width of the mean's 95% interval, by batch means. Empty for 64 packets or fewer.
    std::optional<double> marginS;

    /// Effective sample size: the number of independent delays with the same variance of the mean.
    double effectivePackets = 0;

    /// Why the mean and its interval are unreliable; empty if they are reliable.
    std::string shortRunReason;

    /// @return The quantile in s; empty unless 10 effective samples lie beyond it.
    std::optional<double> GetQuantileS(double probability) const;

    /// @return A one-sided 95% upper confidence bound on the miss ratio, valid also for 0 misses.
    double GetMissRatioUpperBound(uint64_t misses, uint64_t packets) const;
};

/// Records delays in bounded memory: up to 64 batches, whose length doubles when all are full.
class DelayRecorder
{
  public:
    /// Appends the delay of the next delivered packet.
    void Add(double delayS);

    /// @return The estimates from the delays recorded so far.
    DelayStatistics Analyze() const;

  private:
    std::vector<LogHistogram> m_batches;
    uint64_t m_batchLength = 1;
};

} // namespace ns3::cognitive
