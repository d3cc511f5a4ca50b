// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-learning-curve.h"

#include <cmath>

namespace ns3::cognitive
{

namespace
{

constexpr uint64_t CURVE_POINTS = 60;

} // namespace

LearningCurve::LearningCurve(uint64_t steps)
    : m_stepsPerPoint(steps / CURVE_POINTS + 1),
      m_bins(CURVE_POINTS)
{
}

void
LearningCurve::Add(uint64_t step, double value)
{
    Bin& bin = m_bins.at(step / m_stepsPerPoint);
    bin.stepSum += static_cast<double>(step);
    bin.valueSum += value;
    ++bin.count;
}

std::vector<double>
LearningCurve::GetSums() const
{
    std::vector<double> sums;
    for (const Bin& bin : m_bins)
    {
        // JSON has no NaN, and a non-finite bin is not plotted.
        const bool finite = std::isfinite(bin.valueSum);
        sums.insert(sums.end(),
                    {finite ? bin.stepSum : 0, finite ? bin.valueSum : 0, finite ? bin.count : 0});
    }
    return sums;
}

void
LearningCurve::SetSums(const std::vector<double>& sums)
{
    for (size_t i = 0; i < m_bins.size(); ++i)
    {
        m_bins[i] = {sums.at(3 * i), sums.at(3 * i + 1), sums.at(3 * i + 2)};
    }
}

Plot::Rows
LearningCurve::GetPoints() const
{
    Plot::Rows points;
    for (const Bin& bin : m_bins)
    {
        if (bin.count > 0)
        {
            points.push_back({bin.stepSum / bin.count, bin.valueSum / bin.count});
        }
    }
    return points;
}

} // namespace ns3::cognitive
