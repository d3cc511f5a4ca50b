// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-blind-schedulers.h"
#include "ns3/cognitive-dqn.h"
#include "ns3/cognitive-policy-scheduler.h"
#include "ns3/cognitive-registry.h"
#include "ns3/cognitive-reward.h"
#include "ns3/cognitive-slicing-score.h"
#include "ns3/cognitive-tabular-q.h"
#include "ns3/cognitive-turn.h"

#include <ranges>
#include <utility>

namespace ns3::cognitive
{

namespace
{

constexpr uint32_t MAX_LEVEL = PUBLISHED_POWER_LEVELS - 1;

void
AddNumberedNames(std::vector<std::string>& names, const char* prefix, size_t count)
{
    for (size_t i = 0; i < count; ++i)
    {
        names.push_back(std::format("{}{}", prefix, i));
    }
}

/// Returns the highest power level that the remaining budget allows.
uint32_t
CountLevelsLeft(const Turn& turn)
{
    return static_cast<uint32_t>(
        std::lround(MAX_LEVEL * turn.powerLeftW / turn.observation.cell.maxPowerW));
}

void
MaskPowerLevels(const Turn& turn, learn::PolicyInput& input)
{
    const uint32_t left = CountLevelsLeft(turn);
    input.actionMask.assign(size_t{turn.observation.Channels()} * PUBLISHED_POWER_LEVELS, 0);
    for (size_t first = 0; first < input.actionMask.size(); first += PUBLISHED_POWER_LEVELS)
    {
        std::fill_n(&input.actionMask[first], left + 1, 1);
    }
}

/// The base of the paper's three learners, with its reward (26) and the defaults of its Table 1. A
/// slot is an episode with one step per user, in layout order. An action is a channel and one of 20
/// power levels within the remaining budget. A step's reward is the increase in the slot's
/// predicted reward.
class PublishedScheduler : public PolicyScheduler
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid =
            AttributeBuilder<PublishedScheduler>(
                MakeTypeId<PublishedScheduler, PolicyScheduler>("PublishedScheduler"))
                .AddDouble("LearningRate",
                           "Learning rate of Adam, or of the Q-table update",
                           {0.005, 0, 1},
                           &PublishedScheduler::m_learningRate)
                .AddDouble("Discount",
                           "Discount factor per user step within a slot",
                           {0.995, 0, 1},
                           &PublishedScheduler::m_discount)
                .AddDouble("Exploration",
                           "Probability of a random action in training",
                           {0.1, 0, 1},
                           &PublishedScheduler::m_exploration);
        return tid;
    }

    PublishedScheduler()
        : PolicyScheduler(SLICING)
    {
    }

    TrainingPlan GetTrainingPlan(bool /*hasQueues*/) const override
    {
        return {10000, 1000, 0};
    }

    Decision Decide(const Observation& observation) override
    {
        Prepare(observation);
        Turn turn(observation,
                  std::views::iota(0U, observation.Users()) | std::ranges::to<std::vector>());
        const bool training = IsTraining();
        if (training)
        {
            m_predictedReward = PredictReward(turn);
        }
        while (turn.UsersLeft() > 0)
        {
            m_input.features.clear();
            AppendFeatures(turn, m_input.features);
            MaskPowerLevels(turn, m_input);
            const uint32_t action = training ? m_learner->SelectAction(m_input, m_exploration)
                                             : m_learner->SelectGreedyAction(m_input);
            turn.Commit(
                {static_cast<int32_t>(action / PUBLISHED_POWER_LEVELS),
                 observation.cell.maxPowerW * (action % PUBLISHED_POWER_LEVELS) / MAX_LEVEL});
            if (training)
            {
                const double before = std::exchange(m_predictedReward, PredictReward(turn));
                m_stepRewards.push_back(static_cast<float>(m_predictedReward - before));
            }
        }
        return std::move(turn.decision);
    }

    void Feedback(const Observation& observation, const Outcome& outcome) override
    {
        if (!IsTraining())
        {
            return;
        }
        const double reward = m_reward->Evaluate(observation, outcome);
        if (!std::isfinite(reward))
        {
            throw Error("{} returned {:g}", m_reward->GetInstanceTypeId().GetName(), reward);
        }
        // The last step gets the prediction error, such as from a jammer that started within the
        // slot.
        if (!m_stepRewards.empty())
        {
            m_stepRewards.back() += static_cast<float>(reward - m_predictedReward);
        }
        FinishTrainingSlot(
            {reward, m_learner->Learn(m_stepRewards, m_learningRate), m_exploration});
        m_stepRewards.clear();
    }

  protected:
    using Learner = learn::ValueLearner;

    /// Creates the learner, from a saved policy if `saved` is not null.
    virtual std::unique_ptr<Learner> CreateLearner(const Observation& observation,
                                                   uint64_t seed,
                                                   const Policy* saved) = 0;

    /// Appends the state of the current user's step.
    virtual void AppendFeatures(const Turn& turn, std::vector<float>& features) const = 0;

    double m_discount = 0;

  private:
    void Build(const Observation& observation, const Policy* saved) override
    {
        m_learner = CreateLearner(observation, GetRandom().Bits(), saved);
        m_reward = CreateObject<PublishedReward>();
    }

    void SaveLearners(Policy& policy) const override
    {
        m_learner->Save(policy);
    }

    void SerializeState(const StateArchive& archive) override
    {
        m_learner->SerializeState(archive.GetScope("q"));
    }

    double PredictReward(const Turn& turn)
    {
        PredictOutcome(turn.observation, turn.decision, m_predicted);
        return m_reward->Evaluate(turn.observation, m_predicted);
    }

    double m_learningRate = 0;

    double m_exploration = 0;
    std::unique_ptr<Learner> m_learner;
    Ptr<Reward> m_reward;
    learn::PolicyInput m_input;
    Outcome m_predicted;
    std::vector<float> m_stepRewards;
    double m_predictedReward = 0;
};

/// `cnq`: tabular Q-learning on the user index, the PUs' on/off states and the remaining power.
class CnqScheduler : public PublishedScheduler
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid = MakeTypeId<CnqScheduler, PublishedScheduler>("CnqScheduler");
        return tid;
    }

  private:
    std::vector<std::string> GetFeatureNames(const Observation& observation) override
    {
        std::vector<std::string> names{
            std::format("user_of_{}_on_{}_channels", observation.Users(), observation.Channels()),
            "levels_left"};
        AddNumberedNames(names, "pu_on_", observation.puSinr.size());
        return names;
    }

    std::unique_ptr<Learner> CreateLearner(const Observation& /*observation*/,
                                           uint64_t seed,
                                           const Policy* saved) override
    {
        return std::make_unique<learn::TabularQ>(m_discount, seed, saved);
    }

    void AppendFeatures(const Turn& turn, std::vector<float>& features) const override
    {
        features = {static_cast<float>(turn.Su()), static_cast<float>(CountLevelsLeft(turn))};
        for (const double sinr : turn.observation.puSinr)
        {
            features.push_back(sinr > 0 ? 1 : 0);
        }
    }
};

/// `cndqn`: a two-layer DQN on the PUs' SINRs, the user, the assigned channels and the remaining
/// power, with the paper's target (21).
class CndqnScheduler : public PublishedScheduler
{
  public:
    static TypeId GetTypeId()
    {
        using Self = CndqnScheduler;
        static TypeId tid =
            AttributeBuilder<Self>(MakeTypeId<Self, PublishedScheduler>("CndqnScheduler"))
                .AddInteger("HiddenUnits",
                            "Units in the hidden layer",
                            {256, 1, 4096},
                            &Self::m_hiddenUnits)
                .AddDouble("RewardScale",
                           "Reward multiplier, so that Q-values exceed the noise of Adam updates",
                           {300, 1e-6, 1e6},
                           &Self::m_rewardScale)
                .AddInteger("Batch", "Transitions per gradient step", {32, 1, 4096}, &Self::m_batch)
                .AddInteger("ReplayCapacity",
                            "Replay buffer capacity in transitions",
                            {20000, 1, 10000000},
                            &Self::m_replayCapacity)
                .AddInteger("UpdatesPerSlot",
                            "Gradient steps after each slot",
                            {4, 1, 1000},
                            &Self::m_updatesPerSlot)
                .AddInteger("UpdatesPerTargetCopy",
                            "Gradient steps between copies to the target network",
                            {100, 1, UINT32_MAX},
                            &Self::m_updatesPerTargetCopy);
        return tid;
    }

  private:
    virtual bool IsDouble() const
    {
        return false;
    }

    std::vector<std::string> GetFeatureNames(const Observation& observation) override
    {
        std::vector<std::string> names;
        AddNumberedNames(names, "pu_sinr_", observation.puSinr.size());
        AddNumberedNames(names, "is_user_", observation.Users());
        AddNumberedNames(names, "taken_", observation.Channels());
        names.emplace_back("power_left");
        return names;
    }

    std::unique_ptr<Learner> CreateLearner(const Observation& observation,
                                           uint64_t seed,
                                           const Policy* saved) override
    {
        const learn::DqnConfig config{.features = std::ssize(GetFeatureNames(observation)),
                                      .actions =
                                          int64_t{observation.Channels()} * PUBLISHED_POWER_LEVELS,
                                      .hidden = {m_hiddenUnits},
                                      .doubleQ = IsDouble(),
                                      .discount = m_discount,
                                      .batch = m_batch,
                                      .replayCapacity = m_replayCapacity,
                                      .updatesPerEpisode = m_updatesPerSlot,
                                      .updatesPerTargetStep = m_updatesPerTargetCopy,
                                      .rewardScale = m_rewardScale};
        return std::make_unique<learn::Dqn>(config, seed, saved);
    }

    void AppendFeatures(const Turn& turn, std::vector<float>& features) const override
    {
        // SINRs span many decades, so the input is logarithmic, with 40 dB as 1.
        for (const double sinr : turn.observation.puSinr)
        {
            features.push_back(static_cast<float>(std::log10(1 + sinr) / 4));
        }
        for (uint32_t n = 0; n < turn.observation.Users(); ++n)
        {
            features.push_back(n == turn.Su() ? 1 : 0);
        }
        features.append_range(turn.taken);
        features.push_back(static_cast<float>(CountLevelsLeft(turn)) / MAX_LEVEL);
    }

    uint32_t m_hiddenUnits = 0;
    double m_rewardScale = 0;
    uint32_t m_batch = 0;
    uint32_t m_replayCapacity = 0;
    uint32_t m_updatesPerSlot = 0;
    uint32_t m_updatesPerTargetCopy = 0;
};

/// `cnddqn`: `cndqn` with the double DQN target (22).
class CnddqnScheduler : public CndqnScheduler
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid = MakeTypeId<CnddqnScheduler, CndqnScheduler>("CnddqnScheduler");
        return tid;
    }

  private:
    bool IsDouble() const override
    {
        return true;
    }
};

const SchedulerName CNQ_NAME(SLICING, "cnq", CnqScheduler::GetTypeId());
const SchedulerName CNDQN_NAME(SLICING, "cndqn", CndqnScheduler::GetTypeId());
const SchedulerName CNDDQN_NAME(SLICING, "cnddqn", CnddqnScheduler::GetTypeId());

} // namespace

} // namespace ns3::cognitive
