// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-random.h"

#include <span>
#include <vector>

namespace ns3::cognitive
{

/// Stationary popularity: file i, counted from 0, has probability proportional to (i + 1)^-skew.
class ZipfPopularity
{
  public:
    ZipfPopularity(uint32_t files, double skew);

    const std::vector<double>& GetProbabilities() const
    {
        return m_probabilities;
    }

    /// Samples a file in O(1), unlike ns-3's ZipfRandomVariable.
    uint32_t Draw(Random& random) const;

  private:
    /// Walker's alias table: a uniform column, then the column's own file or its alias.
    struct Column
    {
        double threshold;
        uint32_t alias;
    };

    std::vector<double> m_probabilities;
    std::vector<Column> m_columns;
};

/// Changes a popularity ranking by swapping the files at two uniformly drawn ranks, as a Poisson
/// process in request time. The probability of each rank stays the same.
class PopularityDrift
{
  public:
    /// @param lifetime Mean number of requests until a file's rank is redrawn; 0 for no drift.
    PopularityDrift(double lifetime, Random random);

    /// Applies the swaps of one request.
    /// @param byRank The files in descending order of popularity.
    void Advance(std::span<uint32_t> byRank);

  private:
    double m_lifetime;
    Random m_random;
    double m_untilNextSwap; ///< In mean intervals between swaps.
};

} // namespace ns3::cognitive
