// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-outcome.h"
#include "ns3/cognitive-random.h"
#include "ns3/object.h"

#include <chrono>
#include <string>

namespace ns3::cognitive
{

class AttributeUsage;

/// Decides for the SUs and the IoT nodes, once per slot. A subclass needs only a TypeId and Decide.
class CellScheduler : public Object
{
  public:
    static TypeId GetTypeId();

    virtual Decision Decide(const Observation& observation) = 0;

    /// Called at the end of each slot with the decision's outcome.
    virtual void Feedback(const Observation& /*observation*/, const Outcome& /*outcome*/)
    {
    }

    /// Called before each episode's first slot, to clear per-episode state.
    virtual void StartEpisode()
    {
    }

    /// Declares the attributes that a run reads. By default, all of this class's.
    virtual void DeclareUsage(AttributeUsage& usage, bool trains) const;

    /// Called by CreateScheduler, for a class that is registered with several scenarios.
    virtual void SetScenario(const std::string& /*name*/)
    {
    }

    /// Stores the name for copies of this scheduler, and calls SetScenario.
    void SetScenarioName(const std::string& name)
    {
        SetScenario(m_scenarioName = name);
    }

    const std::string& GetScenarioName() const
    {
        return m_scenarioName;
    }

    int64_t AssignStreams(int64_t stream);

    /// Derives the episode's random stream from the scenario's, and calls StartEpisode.
    void Start(int64_t scenarioStream, const Episode& episode, Seed seed = Seed::GetGlobal());

    /// Calls Decide, and measures its time.
    Decision Ask(const Observation& observation);

    /// @return The mean time of Decide in s since the previous call.
    double ResetDecisionTimer();

  protected:
    /// The scheduler's own stream. Draw from it to keep runs repeatable.
    Random& GetRandom()
    {
        return m_random;
    }

  private:
    std::chrono::steady_clock::duration m_decisionTime{};
    uint64_t m_decisions = 0;
    std::string m_scenarioName;
    Random m_random{Random::ForStream(Random::AllocateStream())};
};

/// A learner's slot-level training schedule.
struct TrainingPlan
{
    uint64_t slots = 0; ///< The default training length.
    uint64_t episodeSlots = 0;
    /// The fraction of episodes in other layouts: new positions and shadowing, and often another
    /// size.
    double otherCellShare = 0;
    /// The fraction of slots under the other Scoring, so that the policy runs at both
    /// levels.
    double otherScoringShare = 0;
};

/// One slot of training, for the learning curve.
struct TrainingStep
{
    double reward = 0;
    double loss = 0;        ///< NaN for a learner without one.
    double exploration = 0; ///< The probability of a random action, or the policy's entropy.
};

/// A scheduler with a policy that can be trained, saved and loaded.
class LearningScheduler : public CellScheduler
{
  public:
    static TypeId GetTypeId();

    virtual TrainingPlan GetTrainingPlan(bool hasQueues) const = 0;

    /// Explores and learns for the next `slots` slots, then acts greedily.
    virtual void TrainFor(uint64_t slots) = 0;

    virtual TrainingStep GetLastStep() const = 0;

    /// Serialized JSON that is stored with the policy; empty if a loaded policy has none.
    void SetTrainingSettings(std::string json)
    {
        m_trainingSettings = std::move(json);
    }

    const std::string& GetTrainingSettings() const
    {
        return m_trainingSettings;
    }

    virtual void Save(const std::string& path) const = 0;
    virtual void Load(const std::string& path) = 0;

    /// Writes the policy with the training state, and the caller's own `progress`. A
    /// learner that writes nothing is trained from the start when its run is resumed.
    virtual void SaveCheckpoint(const std::string& /*path*/, const std::string& /*progress*/)
    {
    }

    /// @return The saved `progress`. The next TrainFor continues from the checkpoint.
    virtual std::string LoadCheckpoint(const std::string& /*path*/)
    {
        return "{}";
    }

  private:
    std::string m_trainingSettings;
};

} // namespace ns3::cognitive
