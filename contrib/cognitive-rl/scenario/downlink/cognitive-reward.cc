// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-reward.h"

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-slicing-score.h"

namespace ns3::cognitive
{

NS_OBJECT_ENSURE_REGISTERED(Reward);
NS_OBJECT_ENSURE_REGISTERED(ObjectiveReward);
NS_OBJECT_ENSURE_REGISTERED(PublishedReward);

TypeId
Reward::GetTypeId()
{
    static TypeId tid = MakeTypeId<Reward, Object>("Reward");
    return tid;
}

TypeId
ObjectiveReward::GetTypeId()
{
    static TypeId tid = MakeTypeId<ObjectiveReward, Reward>("ObjectiveReward");
    return tid;
}

double
ObjectiveReward::Evaluate(const Observation& observation, const Outcome& outcome) const
{
    return ScoreSlot(observation, outcome).objective;
}

TypeId
PublishedReward::GetTypeId()
{
    static TypeId tid = MakeTypeId<PublishedReward, Reward>("PublishedReward");
    return tid;
}

double
PublishedReward::Evaluate(const Observation& observation, const Outcome& outcome) const
{
    const double excessDb = LinearToDb(outcome.requestedInr / observation.cell.inrLimit);
    return outcome.score.objective / (1 + std::exp(excessDb));
}

} // namespace ns3::cognitive
