// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-scheduler.h"
#include "ns3/cognitive-slot-solver.h"

#include <map>

namespace ns3::cognitive
{

/// Solves each slot under the formulas. It is a baseline, not an optimum: it ignores the queues and
/// the IoT pairs, and does not share channels.
class SolverScheduler : public CellScheduler
{
  public:
    static TypeId GetTypeId();

    void StartEpisode() override;
    Decision Decide(const Observation& observation) override;

    /// The episode's mean of a bound on the formulas' objective, for allocations that share no
    /// channel.
    double GetUpperBound() const;

  private:
    /// Cached by occupancy, until the gains change.
    std::map<std::vector<uint8_t>, SlotSolution> m_solutions;
    uint64_t m_gainVersion = 0;
    double m_boundSum = 0;
    uint64_t m_slots = 0;
};

} // namespace ns3::cognitive
