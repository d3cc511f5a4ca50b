// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-outcome.h"

namespace ns3::cognitive
{

/**
 * Projects any decision onto the constraints, in this order:
 *
 * - C1: an SU holds at most `channelsPerSu` existing channels. A request for an invalid channel, or
 * with a negative or non-finite power, is discarded.
 * - C2: powers whose sum exceeds the CBS's budget are scaled down proportionally.
 * - C3: powers on a busy channel, including the IoT pairs', are scaled down until the interference
 * at its PU is within the limit.
 *
 * A pair whose request is invalid or exceeds its battery energy is refused and only harvests. A
 * pair that is not eligible for overlay, or is not the first on its channel, transmits in underlay.
 *
 * The SWIPT node's rho and power are rounded to their grids. It is refused, and does not transmit,
 * if either is invalid, if its battery energy is insufficient, or if it would exceed the
 * interference limit without cooperating. If it cooperates, its underlay power is clamped to that
 * limit.
 *
 * Fills the grants, corrections and requested interference of `outcome`, and clears the rest.
 */
void EnforceConstraints(const Observation& observation, const Decision& decision, Outcome& outcome);

/// Whether `batteryJ` covers `spentJ`, or twice that if serving the PU is possible and charged.
inline bool
CanAfford(const IotParameters& node, double batteryJ, double spentJ, bool mayServe)
{
    // The tolerance admits a node that spends exactly its battery energy.
    return spentJ * (node.chargeForServing && mayServe ? 2 : 1) <= batteryJ * (1 + 1e-13);
}

} // namespace ns3::cognitive
