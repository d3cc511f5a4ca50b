// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-plot.h"

#include <cstdint>

namespace ns3::cognitive
{

/// A training series of any length, averaged into 60 bins of equal width.
class LearningCurve
{
  public:
    /// @param steps The largest step that Add will receive.
    explicit LearningCurve(uint64_t steps = 0);

    void Add(uint64_t step, double value);

    /// @return (mean step, mean value) of each non-empty bin.
    Plot::Rows GetPoints() const;

    /// @return The step sum, value sum and count of each bin, for a checkpoint.
    std::vector<double> GetSums() const;
    /// Restores the result of GetSums.
    void SetSums(const std::vector<double>& sums);

  private:
    struct Bin
    {
        double stepSum = 0;
        double valueSum = 0;
        double count = 0;
    };

    uint64_t m_stepsPerPoint;
    std::vector<Bin> m_bins;
};

} // namespace ns3::cognitive
