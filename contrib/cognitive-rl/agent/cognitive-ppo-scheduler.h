// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-batch-trainer.h"
#include "ns3/cognitive-codec-scheduler.h"
#include "ns3/cognitive-ppo.h"

namespace ns3::cognitive
{

/// `ppo`: proximal policy optimization on any registered scenario's spaces.
class PpoScheduler : public CodecScheduler, public BatchTrainer
{
  public:
    static TypeId GetTypeId();

    void DeclareUsage(AttributeUsage& usage, bool trains) const override;
    TrainingPlan GetTrainingPlan(bool hasQueues) const override;
    Decision Decide(const Observation& observation) override;

    /// At the packet level it trains on one environment.
    bool CanTrainInBatches(const RunConfig& /*config*/) const override
    {
        return true;
    }

    void TrainInBatches(const Scenario& scenario,
                        const RunConfig& config,
                        const BatchListener& listener) override;

  protected:
    /// By default, two perceptrons with two hidden layers each.
    /// @param saved The policy whose weights to load, or null.
    virtual std::unique_ptr<learn::PpoNetwork> CreateNetwork(const Spaces& spaces,
                                                             uint64_t seed,
                                                             const Policy* saved) const;

    double m_maxGradientNorm = 0;

  private:
    class Training;

    SpaceOptions GetDefaultSpaceOptions() const override;
    std::span<const float> ComputeOutputs(std::span<const float> observation,
                                          bool isFirstSlot) override;
    void Build(const Observation& observation, const Policy* saved) override;
    void SaveLearners(Policy& policy) const override;
    void SerializeState(const StateArchive& archive) override;

    learn::PpoSettings m_settings;
    std::string m_actionMode;
    bool m_hasCacheActions = false;
    uint32_t m_hiddenUnits = 0;
    uint32_t m_environmentCount = 0;
    uint32_t m_rolloutSize = 0;
    uint32_t m_episodeSlots = 0;
    std::optional<learn::Ppo> m_ppo;
};

} // namespace ns3::cognitive
