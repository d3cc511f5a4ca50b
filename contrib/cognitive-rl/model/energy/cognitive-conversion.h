// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <algorithm>
#include <cmath>

namespace ns3::cognitive
{

/// A harvester's conversion from incident to stored power: linear, or logistic with saturation.
struct Conversion
{
    bool logistic = false;
    double efficiency = 0.9;    ///< Linear curve only.
    double saturationW = 0.024; ///< This and the next two: logistic curve only.
    double steepnessPerW = 150;
    double midpointW = 0.014;

    double sensitivityW = 0; ///< The linear curve converts only the power above this threshold.

    double ComputeStoredW(double incidentW) const
    {
        if (!logistic)
        {
            return efficiency * std::max(0.0, incidentW - sensitivityW);
        }
        // Shifted and scaled, so that zero input gives zero output.
        const auto sigmoid = [&](double powerW) {
            return 1 / (1 + std::exp(steepnessPerW * (midpointW - powerW)));
        };
        return saturationW * (sigmoid(incidentW) - sigmoid(0)) / (1 - sigmoid(0));
    }
};

} // namespace ns3::cognitive
