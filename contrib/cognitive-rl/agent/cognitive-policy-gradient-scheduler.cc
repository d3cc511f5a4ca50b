// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/cognitive-attempt-scheduler.h"
#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-registry.h"

namespace ns3::cognitive
{

namespace
{

/// `policy-gradient`, the online learner of `slicing`.
class PolicyGradientScheduler : public AttemptScheduler
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid = AddAttributes(
            MakeTypeId<PolicyGradientScheduler, PolicyScheduler>("PolicyGradientScheduler"),
            ObjectiveReward::GetTypeId(),
            DefaultFeatures::GetTypeId());
        return tid;
    }

    PolicyGradientScheduler()
        : AttemptScheduler(SLICING)
    {
    }

    TrainingPlan GetTrainingPlan(bool hasQueues) const override
    {
        // With queues few users are backlogged, so a slot has fewer steps, and backlogs need longer
        // episodes to build up.
        const double fraction = m_otherCellShare;
        return hasQueues ? TrainingPlan{200000, 250, fraction, fraction / 10}
                         : TrainingPlan{100000, 3, fraction, fraction / 3};
    }
};

const SchedulerName POLICY_GRADIENT_NAME(SLICING,
                                         "policy-gradient",
                                         PolicyGradientScheduler::GetTypeId());

} // namespace

} // namespace ns3::cognitive
