// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-scheduler.h"

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-attribute-usage.h"

#include <utility>

namespace ns3::cognitive
{

NS_OBJECT_ENSURE_REGISTERED(CellScheduler);
NS_OBJECT_ENSURE_REGISTERED(LearningScheduler);

TypeId
CellScheduler::GetTypeId()
{
    static TypeId tid = MakeTypeId<CellScheduler, Object>("CellScheduler");
    return tid;
}

int64_t
CellScheduler::AssignStreams(int64_t stream)
{
    m_random = Random::ForStream(stream);
    return 1;
}

void
CellScheduler::DeclareUsage(AttributeUsage& usage, bool /*trains*/) const
{
    usage.Add(GetInstanceTypeId());
}

void
CellScheduler::Start(int64_t scenarioStream, const Episode& episode, Seed seed)
{
    m_random = seed.GetStream(DeriveStream(scenarioStream, Purpose::SCHEDULER, episode.index));
    StartEpisode();
}

Decision
CellScheduler::Ask(const Observation& observation)
{
    const auto start = std::chrono::steady_clock::now();
    Decision decision = Decide(observation);
    m_decisionTime += std::chrono::steady_clock::now() - start;
    ++m_decisions;
    return decision;
}

double
CellScheduler::ResetDecisionTimer()
{
    return Share(std::chrono::duration<double>(std::exchange(m_decisionTime, {})).count(),
                 std::exchange(m_decisions, 0));
}

TypeId
LearningScheduler::GetTypeId()
{
    static TypeId tid = MakeTypeId<LearningScheduler, CellScheduler>("LearningScheduler");
    return tid;
}

} // namespace ns3::cognitive
