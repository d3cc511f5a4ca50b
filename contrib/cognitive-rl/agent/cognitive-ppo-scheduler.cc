// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-ppo-scheduler.h"

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-attribute-usage.h"
#include "ns3/cognitive-episode-groups.h"
#include "ns3/cognitive-error.h"
#include "ns3/cognitive-learn-runtime.h"
#include "ns3/cognitive-registry.h"
#include "ns3/cognitive-scenario-registry.h"
#include "ns3/cognitive-vector-environment.h"

#include <utility>

namespace ns3::cognitive
{

NS_OBJECT_ENSURE_REGISTERED(PpoScheduler);

namespace
{

const SchedulerName PPO_NAME(ANY_SCENARIO, "ppo", PpoScheduler::GetTypeId());

} // namespace

/// One call of TrainInBatches. Updates fall on the ends of episodes, so a checkpoint needs no
/// environment's state.
class PpoScheduler::Training
{
  public:
    Training(PpoScheduler& scheduler,
             const Scenario& scenario,
             const RunConfig& config,
             const BatchListener& listener)
        : m_scheduler(scheduler),
          m_scenario(scenario),
          m_config(config),
          m_listener(listener),
          m_isEpisodic(GetScenario(scheduler.m_scenario).isEpisodic),
          m_environments(scheduler.m_scenario,
                         scenario,
                         config,
                         scheduler.SelectSpaceOptions(),
                         config.level == Level::SLOT ? scheduler.m_environmentCount : 1,
                         learn::GetRuntime().threads),
          m_slotsPerStep(scenario.GetSlotsPerStep()),
          m_completedSlots(config.firstStep * m_slotsPerStep),
          m_reportedSteps(config.firstStep)
    {
    }

    void Run()
    {
        for (const EpisodeGroup& group :
             GroupEpisodes(m_scenario.PlanEpisodes(m_config), m_environments.GetSize()))
        {
            RunEpisodes(group);
        }
    }

  private:
    void RunEpisodes(const EpisodeGroup& group)
    {
        const EpisodePlan& first = group.plans.front();
        m_scenario.StartScheduler(m_scheduler, first.episode);
        m_random = m_scheduler.GetRandom();
        m_environments.Reset(group.plans);
        if (!std::exchange(m_isPrepared, true))
        {
            m_scheduler.Prepare(m_environments.GetEnvironment(0).GetRawObservation());
        }
        learn::Ppo& ppo = m_scheduler.m_ppo.value();
        ppo.StartEpisodes(group.plans.size());
        m_generators.resize(group.plans.size());
        for (size_t index = 0; index < m_generators.size(); ++index)
        {
            m_generators[index].seed(m_random.For(index).Bits());
        }
        // A long episode is divided into rollouts of equal length.
        const uint64_t maxSteps =
            std::max<uint64_t>(1, m_scheduler.m_rolloutSize / group.plans.size());
        const uint64_t rolloutCount = (first.slotCount + maxSteps - 1) / maxSteps;
        const uint64_t rolloutSteps = (first.slotCount + rolloutCount - 1) / rolloutCount;
        for (uint64_t slot = 1; slot <= first.slotCount; ++slot)
        {
            RunSlot(ppo);
            if (slot % rolloutSteps == 0 && slot < first.slotCount)
            {
                Update(ppo);
                if (first.checkpoints == EpisodePlan::Checkpoints::EVERY_SLOT)
                {
                    Report();
                }
            }
        }
        ppo.FinishEpisodes(m_isEpisodic ? std::span<const float>()
                                        : m_environments.GetObservations());
        if (rolloutCount > 1 || ppo.GetStepCount() + first.slotCount > maxSteps ||
            !group.isShapeRepeated)
        {
            Update(ppo);
            if (group.canCheckpoint)
            {
                Report();
            }
        }
    }

    void RunSlot(learn::Ppo& ppo)
    {
        ppo.StartStep(m_environments.GetObservations(), m_environments.GetMasks());
        m_environments.Step(
            [&](size_t index) { return ppo.SampleActions(index, m_generators[index]); },
            [this](const Episode& episode, const Observation& observation, const Outcome& outcome) {
                TrainingStep step = m_scheduler.GetLastStep();
                step.reward = m_scenario.GetReward(observation, outcome);
                m_listener.onSlot(m_completedSlots / m_slotsPerStep,
                                  episode,
                                  observation,
                                  outcome,
                                  step);
            });
        const std::span<const double> rewards = m_environments.GetRewards();
        ppo.FinishStep(rewards);
        m_rewardSum = std::ranges::fold_left(rewards, m_rewardSum, std::plus());
        m_completedSlots += rewards.size();
        m_rolloutSlots += rewards.size();
    }

    void Update(learn::Ppo& ppo)
    {
        const double progress = Share(m_completedSlots - std::exchange(m_rolloutSlots, 0),
                                      m_config.stepCount * m_slotsPerStep);
        const auto [loss, entropy] =
            ppo.Update(m_environments.GetObservations(), progress, m_random.Bits());
        m_scheduler.FinishTrainingSlot({m_rewardSum / (Share(m_completedSlots, m_slotsPerStep) -
                                                       static_cast<double>(m_reportedSteps)),
                                        loss,
                                        entropy});
    }

    void Report()
    {
        m_rewardSum = 0;
        m_reportedSteps = m_completedSlots / m_slotsPerStep;
        m_listener.onUpdate(m_reportedSteps, m_scheduler.GetLastStep());
    }

    PpoScheduler& m_scheduler;
    const Scenario& m_scenario;
    const RunConfig& m_config;
    const BatchListener& m_listener;
    bool m_isEpisodic;
    VectorEnvironment m_environments;
    uint64_t m_slotsPerStep;
    uint64_t m_completedSlots;
    uint64_t m_reportedSteps;
    uint64_t m_rolloutSlots = 0;
    double m_rewardSum = 0; ///< Since m_reportedSteps.
    bool m_isPrepared = false;
    Random m_random{0};
    std::vector<std::mt19937_64> m_generators; ///< Per environment.
};

TypeId
PpoScheduler::GetTypeId()
{
    using Self = PpoScheduler;
    static TypeId tid =
        AttributeBuilder<Self>(MakeTypeId<Self, PolicyScheduler>("PpoScheduler"))
            .AddString("ActionMode",
                       "Action space: mixed, continuous, discrete or weights",
                       &Self::m_actionMode,
                       "mixed")
            .AddBool("CacheActions",
                     "Whether the policy places the caches of `cell`",
                     &Self::m_hasCacheActions)
            .AddInteger("HiddenUnits",
                        "Width of the two hidden layers of the actor and of the critic",
                        {64, 1, 4096},
                        &Self::m_hiddenUnits)
            .AddInteger("Environments",
                        "Number of slot-level environments",
                        {64, 1, 4096},
                        &Self::m_environmentCount)
            .AddInteger("RolloutSize",
                        "Maximum slots between updates, over all environments",
                        {2048, 1, 1000000},
                        &Self::m_rolloutSize)
            .AddInteger("EpisodeSlots",
                        "Length of a training episode in a scenario without episodes",
                        {256, 1, 1000000},
                        &Self::m_episodeSlots)
            .AddInteger("Epochs",
                        "Passes over each rollout",
                        {4, 1, 100},
                        [](Self& s) -> auto& { return s.m_settings.epochCount; })
            .AddInteger("MinibatchSize",
                        "Maximum slots per gradient step",
                        {256, 1, 1000000},
                        [](Self& s) -> auto& { return s.m_settings.minibatchSize; })
            .AddDouble("LearningRate",
                       "Initial learning rate of Adam, which decays linearly to 0",
                       {1e-3, 0, 1},
                       [](Self& s) -> auto& { return s.m_settings.learningRate; })
            .AddDouble("Gamma",
                       "Discount factor",
                       {0.95, 0, 1},
                       [](Self& s) -> auto& { return s.m_settings.gamma; })
            .AddDouble("Lambda",
                       "Parameter of generalized advantage estimation",
                       {0.8, 0, 1},
                       [](Self& s) -> auto& { return s.m_settings.lambda; })
            .AddDouble("ClipRange",
                       "Clipping range of the probability ratio",
                       {0.2, 0, 10},
                       [](Self& s) -> auto& { return s.m_settings.clipRange; })
            .AddDouble("EntropyCoefficient",
                       "Weight of the entropy bonus",
                       {0.01, 0, 10},
                       [](Self& s) -> auto& { return s.m_settings.entropyCoefficient; })
            .AddDouble("InitialLogStd",
                       "Initial log standard deviation of the continuous actions",
                       {-1, -10, 2},
                       [](Self& s) -> auto& { return s.m_settings.initialLogStd; })
            .AddDouble("MaxGradientNorm",
                       "Gradient norm to which a user's module is clipped",
                       {0.5, 1e-9, 1e9},
                       &Self::m_maxGradientNorm);
    return tid;
}

void
PpoScheduler::DeclareUsage(AttributeUsage& usage, bool trains) const
{
    PolicyScheduler::DeclareUsage(usage, trains);
    const bool hasOwnNetwork = GetInstanceTypeId() != GetTypeId();
    const bool isLoaded = GetLoadedPolicy() != nullptr;
    usage
        .OverrideIf(isLoaded,
                    {"ActionMode", "CacheActions", "InitialLogStd"},
                    "the policy file gives it")
        .IgnoreIf(m_actionMode == "discrete", {"InitialLogStd"}, "no action is continuous")
        .IgnoreIf(GetScenario(m_scenario).isEpisodic,
                  {"EpisodeSlots"},
                  "the scenario sets the episode length")
        .IgnoreIf(hasOwnNetwork, {"HiddenUnits"}, "the scheduler has its own network")
        .IgnoreIf(!hasOwnNetwork,
                  {"MaxGradientNorm"},
                  "the default networks' gradients are not clipped");
    // Before the run writes anything.
    GetScenario(m_scenario).createCodec()->Configure(GetDefaultSpaceOptions());
}

TrainingPlan
PpoScheduler::GetTrainingPlan(bool /*hasQueues*/) const
{
    constexpr uint64_t DEFAULT_SLOTS = 3'000'000;
    return {DEFAULT_SLOTS, GetScenario(m_scenario).isEpisodic ? 0 : m_episodeSlots};
}

Decision
PpoScheduler::Decide(const Observation& observation)
{
    if (IsTraining())
    {
        throw Error("{} runs its own environments: train it with TrainScheduler, not TrainFor",
                    GetSchedulerName(this));
    }
    return CodecScheduler::Decide(observation);
}

void
PpoScheduler::TrainInBatches(const Scenario& scenario,
                             const RunConfig& config,
                             const BatchListener& listener)
{
    Training(*this, scenario, config, listener).Run();
    TrainFor(0);
}

std::unique_ptr<learn::PpoNetwork>
PpoScheduler::CreateNetwork(const Spaces& spaces, uint64_t seed, const Policy* saved) const
{
    return learn::CreatePpoMlp(std::ssize(spaces.observationNames),
                               {m_hiddenUnits, m_hiddenUnits},
                               static_cast<int64_t>(spaces.outputCount),
                               seed,
                               saved);
}

SpaceOptions
PpoScheduler::GetDefaultSpaceOptions() const
{
    return {ParseActionMode(m_actionMode), m_hasCacheActions};
}

std::span<const float>
PpoScheduler::ComputeOutputs(std::span<const float> observation, bool isFirstSlot)
{
    if (isFirstSlot)
    {
        m_ppo->StartEpisodes(1);
    }
    return m_ppo->Infer(observation);
}

void
PpoScheduler::Build(const Observation& /*observation*/, const Policy* saved)
{
    constexpr double MAX_VALUE_COUNT = 5e8;
    const Spaces& spaces = GetSpaces();
    const size_t width = spaces.observationNames.size() + spaces.outputCount;
    if (IsTraining() && static_cast<double>(width) *
                                std::max({m_rolloutSize, m_environmentCount, 4 * m_hiddenUnits}) >
                            MAX_VALUE_COUNT)
    {
        throw Error("{} inputs and outputs need more than {} values with this RolloutSize, "
                    "Environments and HiddenUnits",
                    width,
                    MAX_VALUE_COUNT);
    }
    m_ppo.emplace(m_settings,
                  spaces.choiceCounts,
                  CreateNetwork(spaces, GetRandom().Bits(), saved),
                  saved);
}

void
PpoScheduler::SaveLearners(Policy& policy) const
{
    SaveSpaceOptions(policy);
    m_ppo->Save(policy);
}

void
PpoScheduler::SerializeState(const StateArchive& archive)
{
    m_ppo->SerializeState(archive);
}

} // namespace ns3::cognitive
