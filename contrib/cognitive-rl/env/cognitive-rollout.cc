// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-rollout.h"

#include "ns3/cognitive-batch-trainer.h"
#include "ns3/cognitive-scenario-registry.h"
#include "ns3/cognitive-scheduler-copy.h"
#include "ns3/cognitive-thread-safety.h"

namespace ns3::cognitive
{

namespace
{

/// The episode loop of every scenario, at both levels.
std::unique_ptr<Simulation>
RunEpisodes(const Scenario& scenario,
            const RunConfig& config,
            CellScheduler& scheduler,
            const SlotListener& listener,
            const Resumption& resumption,
            const DecisionListener& decisionListener = {})
{
    using enum EpisodePlan::Checkpoints;
    std::unique_ptr<Simulation> simulation = CreateSimulation(scenario, config);
    for (const EpisodePlan& plan : scenario.PlanEpisodes(config))
    {
        simulation->Reset(plan.episode);
        scenario.StartScheduler(scheduler, plan.episode);
        for (uint64_t slotsLeft = plan.slotCount; slotsLeft-- > 0;)
        {
            const Observation& observation = simulation->Observe();
            const Decision decision = scheduler.Ask(observation);
            const Outcome& outcome = simulation->Step(decision);
            scheduler.Feedback(observation, outcome);
            if (listener)
            {
                listener(plan.episode, observation, outcome);
            }
            if (decisionListener)
            {
                decisionListener(plan.episode, observation, decision, outcome);
            }
            if (plan.checkpoints == EVERY_SLOT || (plan.checkpoints == AT_END && slotsLeft == 0))
            {
                resumption.onCheckpoint(plan.endStep - slotsLeft);
            }
        }
    }
    simulation->Finish();
    return simulation;
}

} // namespace

Evaluation
EvaluateScheduler(const Scenario& scenario,
                  const RunConfig& config,
                  const Ptr<CellScheduler>& scheduler,
                  const SlotListener& listener,
                  const DecisionListener& decisionListener)
{
    Evaluation evaluation{.scheduler = scheduler};

    RunConfig own = config;
    own.createPeer = [&] {
        const Ns3Lock lock;
        return CopyScheduler(scheduler);
    };
    RunEpisodes(scenario, own, *scheduler, listener, {}, decisionListener)->Evaluate(evaluation);
    return evaluation;
}

void
TrainScheduler(const Scenario& scenario,
               RunConfig config,
               const Ptr<LearningScheduler>& learner,
               const SlotListener& listener,
               const Resumption& resumption)
{
    config.learner = PeekPointer(learner);
    config.firstStep = resumption.completedSteps;
    learner->TrainFor(config.stepCount * scenario.GetSlotsPerStep());
    BatchTrainer* trainer = FindBatchTrainer(*learner, config);
    if (trainer == nullptr)
    {
        RunEpisodes(scenario, config, *learner, listener, resumption);
        return;
    }
    BatchListener batchListener{[&](uint64_t completedSteps, const TrainingStep& /*training*/) {
        resumption.onCheckpoint(completedSteps);
    }};
    if (listener)
    {
        batchListener.onSlot = [&](uint64_t /*step*/,
                                   const Episode& episode,
                                   const Observation& observation,
                                   const Outcome& outcome,
                                   const TrainingStep& /*training*/) {
            listener(episode, observation, outcome);
        };
    }
    trainer->TrainInBatches(scenario, config, batchListener);
}

} // namespace ns3::cognitive
