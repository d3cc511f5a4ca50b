// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-observation.h"

namespace ns3::cognitive
{

struct SlotSolution
{
    Decision decision;
    double objective;
    double upperBound; ///< On every allocation that shares no channel.
};

/// Maximizes one slot's objective under the formulas, without channel sharing: Lagrangian
/// relaxation of the power budget with an assignment per price, then a local search from the plans
/// nearest the budget.
SlotSolution SolveSlot(const Observation& observation);

} // namespace ns3::cognitive
