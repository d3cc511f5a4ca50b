// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <cstdint>
#include <vector>

namespace ns3::cognitive
{

/// A histogram of positive values with logarithmic bins (1.2% wide), so memory is independent of
/// the sample count.
class LogHistogram
{
  public:
    struct Point
    {
        double value;
        double ratioAbove;
    };

    void Add(double value);
    void Merge(const LogHistogram& other);

    uint64_t GetCount() const
    {
        return m_count;
    }

    /// Exact, except for the quantile. NaN for an empty histogram.
    double GetMean() const;
    double GetVariance() const;
    double GetMax() const;
    double GetQuantile(double probability) const;

    /// The complementary CDF at the lower edge of each non-empty bin.
    std::vector<Point> GetTail() const;

    /// Passes the state to `archive`, which saves or restores it.
    template <typename Archive>
    void Serialize(Archive& archive)
    {
        archive(m_bins, m_firstBin, m_count, m_sum, m_sumOfSquares, m_max);
    }

  private:
    void AddToBin(int32_t bin, uint64_t count);

    std::vector<uint64_t> m_bins;
    int32_t m_firstBin = 0;
    uint64_t m_count = 0;
    double m_sum = 0;
    double m_sumOfSquares = 0;
    double m_max = 0;
};

} // namespace ns3::cognitive
