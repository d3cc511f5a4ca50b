// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-attribute-usage.h"
#include "ns3/cognitive-continuous-learner.h"
#include "ns3/cognitive-dqn.h"
#include "ns3/cognitive-learn-runtime.h"
#include "ns3/cognitive-policy-scheduler.h"
#include "ns3/cognitive-registry.h"

#include <algorithm>
#include <numeric>

namespace ns3::cognitive
{

namespace
{

/// The paper's state (14). Energies are normalized by the maximum per slot, and gains are
/// logarithms of the resulting power ratios.
std::vector<float>
ComputePublishedState(const Observation& observation, const IotObservation& iot)
{
    const double maxW = iot.node.powerW.maxValue;
    const double noiseW = observation.cell.band.noiseW;
    const auto logScale = [](double ratio) {
        return static_cast<float>(std::log10(std::clamp(ratio, 1e-3, 1e9)));
    };
    return {static_cast<float>(iot.batteryJ / (maxW * observation.cell.slotS)),
            static_cast<float>(iot.lastHarvestW / maxW),
            static_cast<float>(observation.busy[iot.channel]),
            logScale(observation.cell.primaryPowerW * iot.gainFromPrimary / noiseW) - 1,
            logScale(maxW / iot.GetCapW()),
            logScale(maxW * iot.gain / noiseW) - 1};
}

double
MapToUnitInterval(float action)
{
    return (action + 1.0) / 2;
}

/**
 * `hsac`, the paper's Algorithm 1: one learner selects rho, a DQN whether to cooperate, and a
 * third learner the power and a score per file. Each observes state (14) and the actions of the
 * levels above it, and all receive the slot's reward. The variants change the continuous algorithm
 * or fix rho.
 */
class HsacScheduler : public PolicyScheduler
{
  public:
    static TypeId GetTypeId()
    {
        using Self = HsacScheduler;
        static TypeId tid =
            AttributeBuilder<Self>(MakeTypeId<HsacScheduler, PolicyScheduler>("HsacScheduler"))
                .AddInteger("HiddenUnits",
                            "Units in each of the two hidden layers",
                            {256, 1, 4096},
                            &Self::m_hiddenUnits)
                .AddInteger("Batch",
                            "Transitions per gradient step",
                            {256, 2, 65536},
                            &Self::m_batch)
                .AddInteger(
                    "ReplayCapacity",
                    "Replay buffer capacity in transitions; actions are random until it is full",
                    {10000, 1, 10000000},
                    &Self::m_replayCapacity)
                .AddDouble("LearningRate",
                           "Adam learning rate",
                           {3e-4, 0, 1},
                           &Self::m_learningRate)
                .AddDouble("Discount", "Discount factor per slot", {0.99, 0, 1}, &Self::m_discount)
                .AddDouble("EntropyWeight",
                           "SAC entropy coefficient (alpha)",
                           {0.2, 0, 1e3},
                           &Self::m_entropyWeight)
                .AddDouble("Epsilon",
                           "Probability of a random DQN action in training",
                           {0.05, 0, 1},
                           &Self::m_epsilon);
        return tid;
    }

    HsacScheduler()
        : HsacScheduler(Continuous::Algorithm::SAC, true)
    {
    }

    void DeclareUsage(AttributeUsage& usage, bool trains) const override
    {
        PolicyScheduler::DeclareUsage(usage, trains);
        usage.IgnoreIf(m_algorithm != Continuous::Algorithm::SAC,
                       {"EntropyWeight"},
                       "only SAC has an entropy term");
    }

    TrainingPlan GetTrainingPlan(bool /*hasQueues*/) const override
    {
        return {60000, 30, 0};
    }

    Decision Decide(const Observation& observation) override
    {
        Prepare(observation);
        const IotObservation& iot = observation.iot[0];
        LevelSteps steps = SelectActions(observation, iot);
        if (m_pendingOutcome && IsTraining())
        {
            // State (14) has no time, so an episode's end is a truncation: bootstrap from the final
            // battery level with this slot's gains.
            IotObservation continued = iot;
            continued.batteryJ = m_pendingOutcome->batteryJ;
            continued.lastHarvestW = m_pendingOutcome->harvestW;
            StoreTransition(observation.slot == 0 ? SelectActions(observation, continued) : steps);
        }
        m_pendingOutcome.reset();
        m_steps = std::move(steps);

        Decision decision(observation);
        IotDecision& iotDecision = decision.iot[0];
        iotDecision = {
            MapToUnitInterval(m_steps.highAction[0]),
            m_steps.cooperate == 1,
            iot.node.powerW.maxValue * MapToUnitInterval(m_steps.lowAction[0]),
            std::vector<FileId>(m_steps.cooperate == 1 ? iot.node.Files() : iot.node.ownFiles)};
        std::ranges::iota(iotDecision.cache, 0);
        std::ranges::stable_sort(iotDecision.cache, [&](FileId a, FileId b) {
            return m_steps.lowAction[1 + a] > m_steps.lowAction[1 + b];
        });
        return decision;
    }

    void Feedback(const Observation& /*observation*/, const Outcome& outcome) override
    {
        if (!IsTraining())
        {
            return;
        }
        m_pendingOutcome = outcome.iot[0];
        FinishTrainingSlot({outcome.iot[0].reward,
                            m_transitionCount >= m_replayCapacity ? Update() : 0,
                            IsWarmingUp() ? 1 : m_epsilon});
    }

  protected:
    using Continuous = learn::ContinuousLearner;

    HsacScheduler(Continuous::Algorithm algorithm, bool learnsRho)
        : PolicyScheduler(SWIPT),
          m_algorithm(algorithm),
          m_learnsRho(learnsRho)
    {
    }

  private:
    /// The state and action of each level in one slot.
    struct LevelSteps
    {
        std::vector<float> highState;
        std::vector<float> highAction;
        learn::PolicyInput middle;
        uint32_t cooperate = 0;
        std::vector<float> lowState;
        std::vector<float> lowAction;
    };

    std::vector<std::string> GetFeatureNames(const Observation& observation) override
    {
        const IotParameters& node = observation.iot[0].node;
        return {"battery",
                "last_harvest",
                "busy",
                "log_g_ps",
                "log_g_sp",
                "log_g_ss",
                "rho",
                "cooperate",
                std::format("scores_for_{}_and_{}_files", node.ownFiles, node.primaryFiles)};
    }

    void Build(const Observation& observation, const Policy* saved) override
    {
        const IotObservation& iot = observation.iot[0];
        // Each file is an action dimension, with its own weights and a column in the replay buffer.
        constexpr double MAX_VALUES = 1e9;
        if (iot.node.Files() * (m_replayCapacity + 20.0 * (m_hiddenUnits + m_batch)) > MAX_VALUES)
        {
            throw Error("{}: {} files with ReplayCapacity={} exceed the memory limit; use "
                        "--scheduler=learned",
                        GetSchedulerName(this),
                        iot.node.Files(),
                        m_replayCapacity);
        }
        learn::ActorCriticConfig config;
        config.hidden = {m_hiddenUnits, m_hiddenUnits};
        config.discount = m_discount;
        config.learningRate = m_learningRate;
        config.batch = m_batch;
        config.replayCapacity = m_replayCapacity;
        config.entropyWeight = m_entropyWeight;
        const auto features = static_cast<int64_t>(ComputePublishedState(observation, iot).size());
        const auto createLevel = [&](const char* name, int64_t inputs, int64_t actions) {
            config.name = name;
            config.features = inputs;
            config.actions = actions;
            return Continuous::Create(m_algorithm, config, GetRandom().Bits(), saved);
        };
        m_high = m_learnsRho ? createLevel("high", features, 1) : nullptr;
        m_low = createLevel("low", features + 2, 1 + iot.node.Files());
        const learn::DqnConfig middle{.features = features + 1,
                                      .actions = 2,
                                      .hidden = config.hidden,
                                      .doubleQ = false,
                                      .discount = m_discount,
                                      .batch = m_batch,
                                      .replayCapacity = m_replayCapacity,
                                      .updatesPerTargetStep = 1,
                                      .targetStep = config.polyak,
                                      .name = "middle"};
        m_middle = std::make_unique<learn::Dqn>(middle, GetRandom().Bits(), saved);
        m_startedFromPolicy = saved != nullptr;
        m_transitionCount = 0;
        m_pendingOutcome.reset();
    }

    void SaveLearners(Policy& policy) const override
    {
        if (m_high)
        {
            m_high->Save(policy);
        }
        m_middle->Save(policy);
        m_low->Save(policy);
    }

    void SerializeState(const StateArchive& archive) override
    {
        if (m_high)
        {
            m_high->SerializeState(archive.GetScope("high"));
        }
        m_middle->SerializeState(archive.GetScope("middle"));
        m_low->SerializeState(archive.GetScope("low"));
        archive.Serialize("began_from_policy", m_startedFromPolicy);
        archive.Serialize("remembered", m_transitionCount);

        // The last slot's transition is pending until the next actions are selected.
        const StateArchive last = archive.GetScope("last");
        IotOutcome& outcome =
            archive.IsRestoring() ? m_pendingOutcome.emplace() : m_pendingOutcome.value();
        last.Serialize("reward", outcome.reward);
        last.Serialize("battery", outcome.batteryJ);
        last.Serialize("harvest", outcome.harvestW);
        last.Serialize("high_state", m_steps.highState);
        last.Serialize("high_action", m_steps.highAction);
        last.Serialize("middle_state", m_steps.middle.features);
        last.Serialize("middle_allowed", m_steps.middle.actionMask);
        last.Serialize("cooperate", m_steps.cooperate);
        last.Serialize("low_state", m_steps.lowState);
        last.Serialize("low_action", m_steps.lowAction);
    }

    bool IsWarmingUp() const
    {
        return IsTraining() && m_transitionCount < m_replayCapacity && !m_startedFromPolicy;
    }

    LevelSteps SelectActions(const Observation& observation, const IotObservation& iot)
    {
        LevelSteps steps;
        steps.highState = ComputePublishedState(observation, iot);
        steps.highAction =
            m_high ? SelectOrWarmUp(*m_high, steps.highState, 1) : std::vector<float>{0};
        steps.middle = {steps.highState, {1, 1}};
        steps.middle.features.push_back(
            static_cast<float>(2 * iot.node.rho.Round(MapToUnitInterval(steps.highAction[0])) - 1));
        steps.cooperate =
            IsTraining()
                ? m_middle->SelectEpsilonGreedy(steps.middle, IsWarmingUp() ? 1 : m_epsilon)
                : m_middle->SelectGreedyAction(steps.middle);
        steps.lowState = steps.middle.features;
        steps.lowState.push_back(static_cast<float>(steps.cooperate));
        steps.lowAction = SelectOrWarmUp(*m_low, steps.lowState, 1 + iot.node.Files());
        return steps;
    }

    std::vector<float> SelectOrWarmUp(Continuous& learner,
                                      const std::vector<float>& state,
                                      size_t actions)
    {
        if (!IsWarmingUp())
        {
            return learner.SelectAction(state, IsTraining());
        }
        std::vector<float> action(actions);
        std::ranges::generate(action,
                              [&] { return static_cast<float>(2 * GetRandom().Uniform() - 1); });
        return action;
    }

    void StoreTransition(const LevelSteps& next)
    {
        const auto reward = static_cast<float>(m_pendingOutcome->reward);
        if (m_high)
        {
            m_high->StoreTransition(m_steps.highState, m_steps.highAction, reward, &next.highState);
        }
        m_middle->StoreTransition(m_steps.middle, m_steps.cooperate, reward, &next.middle);
        m_low->StoreTransition(m_steps.lowState, m_steps.lowAction, reward, &next.lowState);
        ++m_transitionCount;
    }

    double Update()
    {
        // On a GPU the first two run while the host samples the third one's noise.
        m_middle->StartUpdate(m_learningRate);
        if (m_high)
        {
            m_high->StartUpdate();
        }
        m_low->StartUpdate();
        double loss = 0;
        std::vector<std::function<void()>> jobs{[&] { loss = m_low->Update(); },
                                                [&] { m_middle->Update(m_learningRate); }};
        if (m_high)
        {
            jobs.emplace_back([&] { m_high->Update(); });
        }
        learn::RunInParallel(jobs);
        return loss;
    }

    Continuous::Algorithm m_algorithm;
    bool m_learnsRho;
    uint32_t m_hiddenUnits = 0;
    uint32_t m_batch = 0;
    uint32_t m_replayCapacity = 0;
    double m_learningRate = 0;
    double m_discount = 0;
    double m_entropyWeight = 0;
    double m_epsilon = 0;
    std::unique_ptr<Continuous> m_high; ///< Null if rho is fixed.
    std::unique_ptr<learn::Dqn> m_middle;
    std::unique_ptr<Continuous> m_low;
    bool m_startedFromPolicy = false;
    uint64_t m_transitionCount = 0;
    LevelSteps m_steps;
    std::optional<IotOutcome> m_pendingOutcome; ///< Stored once the next actions are known.
};

using enum learn::ContinuousLearner::Algorithm;

/// HsacScheduler with another continuous algorithm, or with rho fixed at 0.5.
template <learn::ContinuousLearner::Algorithm ALGORITHM, bool LEARNS_RHO>
class HsacVariant : public HsacScheduler
{
  public:
    /// Registers this variant's TypeId as `name`. Call it once.
    static TypeId RegisterType(const std::string& name)
    {
        return MakeTypeId<HsacVariant, HsacScheduler>(name);
    }

    HsacVariant()
        : HsacScheduler(ALGORITHM, LEARNS_RHO)
    {
    }
};

const SchedulerName HSAC_NAME(SWIPT, "hsac", HsacScheduler::GetTypeId());
const SchedulerName HTD3_NAME(SWIPT, "htd3", HsacVariant<TD3, true>::RegisterType("Htd3Scheduler"));
const SchedulerName HDDPG_NAME(SWIPT,
                               "hddpg",
                               HsacVariant<DDPG, true>::RegisterType("HddpgScheduler"));
const SchedulerName TWO_LAYER_NAME(SWIPT,
                                   "hsac-2layer",
                                   HsacVariant<SAC, false>::RegisterType("TwoLayerHsacScheduler"));

} // namespace

} // namespace ns3::cognitive
