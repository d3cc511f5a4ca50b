// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-policy-file.h"
#include "ns3/cognitive-scheduler.h"

#include <optional>

namespace ns3::cognitive
{

/// The base of the learning schedulers: the training step counter, and saving, loading and
/// validating a policy. Logs to the component CognitivePolicyScheduler.
class PolicyScheduler : public LearningScheduler
{
  public:
    static TypeId GetTypeId();

    void DeclareUsage(AttributeUsage& usage, bool trains) const override;

    void StartEpisode() override
    {
        m_prepared = false;
    }

    void TrainFor(uint64_t slots) override;

    TrainingStep GetLastStep() const override
    {
        return m_lastStep;
    }

    void Save(const std::string& path) const override;
    void Load(const std::string& path) override;
    void SaveCheckpoint(const std::string& path, const std::string& progress) override;
    std::string LoadCheckpoint(const std::string& path) override;

  protected:
    using Policy = learn::Policy;
    using StateArchive = learn::StateArchive;

    explicit PolicyScheduler(std::string scenario);

    /// Returns the names of the network inputs, and of any other parameter that determines the
    /// networks' shape. A policy runs only where the names are equal.
    virtual std::vector<std::string> GetFeatureNames(const Observation& observation) = 0;

    /// Creates the learners, from a saved policy if there is one.
    virtual void Build(const Observation& observation, const Policy* saved) = 0;

    /// Adds the learners' weights to `policy`.
    virtual void SaveLearners(Policy& policy) const = 0;

    /// Saves or restores the state, besides the policy, that resuming requires. Called between
    /// episodes, and after Build.
    virtual void SerializeState(const StateArchive& /*archive*/)
    {
    }

    /// Validates the observation and builds the learners if necessary. Call it first in Decide.
    void Prepare(const Observation& observation);

    /// Returns the policy from Load until Build has received it, and otherwise null.
    const Policy* GetLoadedPolicy() const
    {
        return m_loaded ? &*m_loaded : nullptr;
    }

    bool IsTraining() const
    {
        return m_slotsTrained < m_slotsToTrain;
    }

    /// Returns the completed fraction of the training.
    double GetProgress() const
    {
        return Share(m_slotsTrained, m_slotsToTrain);
    }

    /// Counts a training slot, and records `step` for GetLastStep.
    void FinishTrainingSlot(const TrainingStep& step);

    std::string m_scenario;

  private:
    Policy Export(const std::string& path) const;
    void SerializeAllState(const StateArchive& archive);

    std::optional<Policy> m_loaded; ///< Held until the first observation gives the dimensions.
    StateArchive::Entries m_checkpointState; ///< A loaded checkpoint's state, held likewise.
    std::string m_source = "the policy";
    std::vector<std::string> m_featureNames;
    bool m_built = false;
    bool m_prepared = false;
    bool m_mayStartUntrained = false;
    uint64_t m_slotsToTrain = 0;
    uint64_t m_slotsTrained = 0;
    TrainingStep m_lastStep;
};

} // namespace ns3::cognitive
