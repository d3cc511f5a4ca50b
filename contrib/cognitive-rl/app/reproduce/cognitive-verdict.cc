// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-verdict.h"

#include "ns3/cognitive-random.h"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/statistics/univariate_statistics.hpp>
#include <cmath>

namespace ns3::cognitive
{

namespace
{

/// @return Whether a value is more than 5 robust standard deviations from the median.
bool
HasOutlierSeed(std::vector<double> values)
{
    constexpr size_t MIN_SEEDS = 8;
    constexpr double MAX_DEVIATIONS = 5 * 1.4826; // 1.4826 MADs are a normal standard deviation.
    if (values.size() < MIN_SEEDS)
    {
        return false;
    }
    const double median = boost::math::statistics::median(values);
    std::ranges::transform(values, values.begin(), [&](double x) { return std::abs(x - median); });
    return std::ranges::max(values) > MAX_DEVIATIONS * boost::math::statistics::median(values);
}

double
BootstrapInterquartileVariance(const std::vector<double>& values)
{
    constexpr size_t RESAMPLE_COUNT = 2000;
    Random random(0);
    std::vector<double> resample(values.size());
    std::vector<double> estimates(RESAMPLE_COUNT);
    for (double& estimate : estimates)
    {
        std::ranges::generate(resample, [&] { return values[random.Bits() % values.size()]; });
        estimate = ComputeInterquartileMean(resample);
    }
    return boost::math::statistics::sample_variance(estimates);
}

} // namespace

double
ComputeInterquartileMean(std::vector<double> values)
{
    std::ranges::sort(values);
    const auto trimmed = std::ssize(values) / 4;
    return boost::math::statistics::mean(values.begin() + trimmed, values.end() - trimmed);
}

SeedEstimate
SeedEstimate::Compute(std::vector<double> values, size_t analysisCount)
{
    std::erase_if(values, [](double value) { return !std::isfinite(value); });
    const size_t count = values.size();
    if (count < 2)
    {
        return {values.empty() ? NAN : values[0], NAN, count, false};
    }
    // Percentile intervals are too narrow at ten seeds. So the bootstrap gives the standard error,
    // and Student's t has the degrees of freedom of the untrimmed values.
    const bool robust = HasOutlierSeed(values);
    const size_t keptCount = robust ? count - 2 * (count / 4) : count;
    const double variance =
        robust ? BootstrapInterquartileVariance(values)
               : boost::math::statistics::sample_variance(values) / static_cast<double>(count);
    const double t = quantile(boost::math::students_t(static_cast<double>(keptCount - 1)),
                              1 - 0.025 / static_cast<double>(analysisCount));
    return {robust ? ComputeInterquartileMean(values) : boost::math::statistics::mean(values),
            t * std::sqrt(variance),
            count,
            robust};
}

Verdict
SeedEstimate::ClassifyDifference(double baseline) const
{
    if (center + margin <= 0.05 * std::abs(baseline))
    {
        return Verdict::CONTRADICTED;
    }
    return center > margin ? Verdict::REPRODUCED : Verdict::INCONCLUSIVE;
}

Verdict
SeedEstimate::ClassifyValue(double expected) const
{
    const double distance = std::abs(center - expected);
    const double tolerance = 0.1 * std::abs(expected);
    if (distance + margin <= tolerance)
    {
        return Verdict::REPRODUCED;
    }
    return distance - margin > tolerance ? Verdict::CONTRADICTED : Verdict::INCONCLUSIVE;
}

} // namespace ns3::cognitive
