// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-histogram.h"

#include <algorithm>
#include <cmath>

namespace ns3::cognitive
{

namespace
{

constexpr double BINS_PER_DECADE = 200;
constexpr double MIN_BINNED_VALUE = 1e-12;

double
GetBinEdge(double bin)
{
    return std::pow(10.0, bin / BINS_PER_DECADE);
}

} // namespace

void
LogHistogram::Add(double value)
{
    AddToBin(static_cast<int32_t>(
                 std::floor(BINS_PER_DECADE * std::log10(std::max(value, MIN_BINNED_VALUE)))),
             1);
    m_sum += value;
    m_sumOfSquares += value * value;
    m_max = std::max(m_max, value);
}

void
LogHistogram::Merge(const LogHistogram& other)
{
    for (size_t i = 0; i < other.m_bins.size(); ++i)
    {
        AddToBin(other.m_firstBin + static_cast<int32_t>(i), other.m_bins[i]);
    }
    m_sum += other.m_sum;
    m_sumOfSquares += other.m_sumOfSquares;
    m_max = std::max(m_max, other.m_max);
}

void
LogHistogram::AddToBin(int32_t bin, uint64_t count)
{
    if (m_bins.empty())
    {
        m_firstBin = bin;
    }
    if (bin < m_firstBin)
    {
        m_bins.insert(m_bins.begin(), m_firstBin - bin, 0);
        m_firstBin = bin;
    }
    const auto index = static_cast<size_t>(bin - m_firstBin);
    if (index >= m_bins.size())
    {
        m_bins.resize(index + 1);
    }
    m_bins[index] += count;
    m_count += count;
}

double
LogHistogram::GetMean() const
{
    return m_count > 0 ? m_sum / static_cast<double>(m_count) : NAN;
}

double
LogHistogram::GetVariance() const
{
    return m_sumOfSquares / static_cast<double>(m_count) - GetMean() * GetMean();
}

double
LogHistogram::GetMax() const
{
    return m_count > 0 ? m_max : NAN;
}

double
LogHistogram::GetQuantile(double probability) const
{
    double rank = probability * static_cast<double>(m_count);
    for (size_t i = 0; i < m_bins.size(); ++i)
    {
        const auto count = static_cast<double>(m_bins[i]);
        if (count > 0 && rank <= count)
        {
            return std::min(m_max, GetBinEdge(m_firstBin + static_cast<double>(i) + rank / count));
        }
        rank -= count;
    }
    return GetMax();
}

std::vector<LogHistogram::Point>
LogHistogram::GetTail() const
{
    std::vector<Point> tail;
    uint64_t above = m_count;
    for (size_t i = 0; i < m_bins.size(); ++i)
    {
        if (m_bins[i] > 0)
        {
            tail.push_back({GetBinEdge(m_firstBin + static_cast<double>(i)),
                            static_cast<double>(above) / static_cast<double>(m_count)});
        }
        above -= m_bins[i];
    }
    return tail;
}

} // namespace ns3::cognitive
