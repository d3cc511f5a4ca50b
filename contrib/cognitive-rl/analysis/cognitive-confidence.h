// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <boost/math/distributions/students_t.hpp>
#include <cmath>

namespace ns3::cognitive
{

/// @param samples Number of independent samples; at least 2.
/// @return The half-width of the 95% Student-t confidence interval of a mean.
inline double
ComputeCiHalfWidth95(double samples, double varianceOfMean)
{
    return quantile(boost::math::students_t(samples - 1), 0.975) * std::sqrt(varianceOfMean);
}

} // namespace ns3::cognitive
