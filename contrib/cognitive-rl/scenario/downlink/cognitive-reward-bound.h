// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-slicing-setup.h"

#include <vector>

namespace ns3::cognitive
{

/// Links that share channels over time, as a fluid: no packets, deadlines or power budget.
struct FluidProblem
{
    struct Link
    {
        double weight = 0;   ///< The value of serving all its traffic.
        double maxRatio = 1; ///< The highest ratio of its traffic that can be served.
    };

    struct State
    {
        double probability = 0;
        /// Per link and channel: the rate over the link's offered rate.
        std::vector<double> ratios;
    };

    uint32_t channelCount = 0;
    uint32_t channelsPerLink = 1;
    std::vector<Link> links;
    std::vector<State> states;
};

/// @return An upper bound on the weighted sum of served ratios, when a channel serves one link at a
/// time: the Lagrangian dual of the linear program, minimized by subgradient steps.
double ComputeFluidBound(const FluidProblem& problem, uint64_t maxStepCount = 300);

/**
 * An upper bound on the expected reward of `cell`, for schedulers that keep SUs on separate
 * channels. The SUs form a FluidProblem on the PU states and true gains of the first `slotCount`
 * evaluation slots. The pairs need no channel, and are limited by their hit ratio, rate and energy.
 */
double ComputeRewardBound(const SlicingSetup& setup, uint64_t slotCount);

} // namespace ns3::cognitive
