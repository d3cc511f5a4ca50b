// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-solver-scheduler.h"

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-registry.h"

#include <utility>

namespace ns3::cognitive
{

const SchedulerName SOLVER_NAME(SLICING, "solver", SolverScheduler::GetTypeId());
const SchedulerName CELL_SOLVER_NAME(CELL, "solver", SolverScheduler::GetTypeId());

TypeId
SolverScheduler::GetTypeId()
{
    static TypeId tid = MakeTypeId<SolverScheduler, CellScheduler>("SolverScheduler");
    return tid;
}

void
SolverScheduler::StartEpisode()
{
    m_solutions.clear();
    m_boundSum = 0;
    m_slots = 0;
}

Decision
SolverScheduler::Decide(const Observation& observation)
{
    constexpr size_t MAX_CACHED_SOLUTIONS = 4096;
    if (std::exchange(m_gainVersion, observation.gainVersion) != observation.gainVersion ||
        m_solutions.size() > MAX_CACHED_SOLUTIONS)
    {
        m_solutions.clear();
    }
    auto solved = m_solutions.find(observation.busy);
    if (solved == m_solutions.end())
    {
        solved = m_solutions.emplace(observation.busy, SolveSlot(observation)).first;
    }
    m_boundSum += solved->second.upperBound;
    ++m_slots;
    return solved->second.decision;
}

double
SolverScheduler::GetUpperBound() const
{
    return Share(m_boundSum, m_slots);
}

} // namespace ns3::cognitive
