// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-attribute-usage.h"
#include "ns3/cognitive-batch-trainer.h"
#include "ns3/cognitive-registry.h"
#include "ns3/cognitive-scheduler-proxy.h"

#include <algorithm>
#include <functional>

namespace ns3::cognitive
{

namespace
{

/// Whether any attribute that `scheduler` reads in training has a changed default.
bool
HasChangedAttributes(const CellScheduler& scheduler)
{
    AttributeUsage usage;
    scheduler.DeclareUsage(usage, true);
    usage.AddReferencedTypes();
    return std::ranges::any_of(usage.ListAttributes(), [](const std::string& name) {
        const size_t split = name.rfind("::");
        TypeId::AttributeInformation attribute;
        return TypeId::LookupByName(name.substr(0, split))
                   .LookupAttributeByName(name.substr(split + 2), &attribute) &&
               attribute.initialValue->SerializeToString(attribute.checker) !=
                   attribute.originalInitialValue->SerializeToString(attribute.checker);
    });
}

/**
 * `learned` in `slicing` and `cell`. It is `weight-policy`, which trains on whole episodes with
 * queues, or else the scenario's policy gradient: online, without queues, or if one of that
 * learner's attributes is set. A policy file selects its own architecture.
 */
class LearnedScheduler : public LearningScheduler, public BatchTrainer, public SchedulerProxy
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid = MakeTypeId<LearnedScheduler, LearningScheduler>("LearnedScheduler");
        return tid;
    }

    LearnedScheduler()
    {
        CreateDelegates(SLICING);
    }

    void SetScenario(const std::string& name) override
    {
        CreateDelegates(name);
    }

    bool HasArchitecture(const std::string& name) const override
    {
        return name == GetSchedulerName(m_batchLearner) ||
               name == GetSchedulerName(m_onlineLearner);
    }

    Ptr<LearningScheduler> GetDelegate() const override
    {
        return m_delegate;
    }

    void DeclareUsage(AttributeUsage& usage, bool trains) const override
    {
        for (const auto& learner : {m_batchLearner, m_onlineLearner})
        {
            if (!m_delegate || m_delegate == learner)
            {
                learner->DeclareUsage(usage, trains);
            }
        }
    }

    TrainingPlan GetTrainingPlan(bool hasQueues) const override
    {
        // Only the length applies to a training in batches.
        TrainingPlan plan = m_onlineLearner->GetTrainingPlan(hasQueues);
        plan.slots = CanTrainInBatches({.queues = hasQueues})
                         ? m_batchLearner->GetTrainingPlan(hasQueues).slots
                         : plan.slots;
        return plan;
    }

    bool CanTrainInBatches(const RunConfig& config) const override
    {
        return config.level == Level::SLOT &&
               (m_delegate ? m_delegate == m_batchLearner : config.queues || m_scenario == CELL);
    }

    void TrainInBatches(const Scenario& scenario,
                        const RunConfig& config,
                        const BatchListener& listener) override
    {
        m_delegate = m_batchLearner;
        dynamic_cast<BatchTrainer&>(*m_delegate).TrainInBatches(scenario, config, listener);
    }

    void TrainFor(uint64_t slots) override
    {
        m_trains = slots > 0;
        m_batchLearner->TrainFor(slots);
        m_onlineLearner->TrainFor(slots);
    }

    void StartEpisode() override
    {
        for (const auto& learner : {m_batchLearner, m_onlineLearner})
        {
            learner->StartEpisode();
        }
        m_sharesRandom = false;
    }

    Decision Decide(const Observation& observation) override
    {
        if (!m_delegate)
        {
            m_delegate = observation.hasQueues && !m_trains ? m_batchLearner : m_onlineLearner;
        }
        if (!m_sharesRandom)
        {
            // The delegate draws from this scheduler's stream, as if it ran on its own.
            std::invoke(&LearnedScheduler::GetRandom, *m_delegate) = GetRandom();
            m_sharesRandom = true;
        }
        return m_delegate->Decide(observation);
    }

    void Feedback(const Observation& observation, const Outcome& outcome) override
    {
        GetLearner().Feedback(observation, outcome);
    }

    TrainingStep GetLastStep() const override
    {
        return GetLearner().GetLastStep();
    }

    void Save(const std::string& path) const override
    {
        GetLearner().SetTrainingSettings(GetTrainingSettings());
        GetLearner().Save(path);
    }

    void SaveCheckpoint(const std::string& path, const std::string& progress) override
    {
        GetLearner().SetTrainingSettings(GetTrainingSettings());
        GetLearner().SaveCheckpoint(path, progress);
    }

    void Load(const std::string& path) override
    {
        SelectByFile(path);
        m_delegate->Load(path);
        SetTrainingSettings(m_delegate->GetTrainingSettings());
    }

    std::string LoadCheckpoint(const std::string& path) override
    {
        SelectByFile(path);
        std::string progress = m_delegate->LoadCheckpoint(path);
        SetTrainingSettings(m_delegate->GetTrainingSettings());
        return progress;
    }

  private:
    void CreateDelegates(const std::string& scenario)
    {
        m_scenario = scenario;
        m_batchLearner = DynamicCast<LearningScheduler>(CreateScheduler("weight-policy", scenario));
        m_onlineLearner = DynamicCast<LearningScheduler>(
            CreateScheduler(scenario == CELL ? "cell-policy-gradient" : "policy-gradient",
                            scenario));
        m_delegate = nullptr;
        for (const auto& learner : {m_batchLearner, m_onlineLearner})
        {
            m_delegate = HasChangedAttributes(*learner) ? learner : m_delegate;
        }
    }

    void SelectByFile(const std::string& path)
    {
        const std::string name = LearningBackend::Get().readSchedulerName(path, m_scenario);
        m_delegate = name == GetSchedulerName(m_batchLearner) ? m_batchLearner : m_onlineLearner;
        m_sharesRandom = false;
    }

    LearningScheduler& GetLearner() const
    {
        return m_delegate ? *m_delegate : *m_onlineLearner;
    }

    std::string m_scenario;
    Ptr<LearningScheduler> m_batchLearner;
    Ptr<LearningScheduler> m_onlineLearner;
    Ptr<LearningScheduler> m_delegate;
    bool m_trains = false;
    bool m_sharesRandom = false;
};

const SchedulerName LEARNED_NAME(SLICING, "learned", LearnedScheduler::GetTypeId());
const SchedulerName CELL_LEARNED_NAME(CELL, "learned", LearnedScheduler::GetTypeId());

} // namespace

} // namespace ns3::cognitive
