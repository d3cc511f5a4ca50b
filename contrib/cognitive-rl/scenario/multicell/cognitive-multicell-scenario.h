// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-multicell-setup.h"
#include "ns3/cognitive-scenario.h"

namespace ns3::cognitive
{

/// `multicell`: decentralized subband and power allocation under inter-cell interference, as in
/// Nasir and Guo (2021). Steps are slots; an evaluation runs them in each of its layouts.
class MulticellScenario : public Scenario
{
  public:
    /// The slots of one layout in training.
    static constexpr uint64_t TRAINING_EPISODE_SLOTS = 80;

    static TypeId GetTypeId();

    /// Only the attributes are set before Load.
    const MulticellSetup& GetSetup() const
    {
        return m_setup;
    }

    void Load() override;
    std::unique_ptr<Simulation> CreateSlotLevel(const RunConfig& config) const override;
    uint64_t GetSlotsPerStep() const override;
    uint64_t GetDefaultSteps(Level level) const override;
    std::generator<EpisodePlan> PlanEpisodes(RunConfig config) const override;
    void DeclareUsage(AttributeUsage& usage, const RunConfig& config) const override;
    std::unique_ptr<TrainingLog> CreateTrainingLog(uint64_t stepCount) const override;
    double EstimatePcapBytes() const override;
    void Summarize(RunResults& results) const override;
    void AddReportSections(const RunResults& results, HtmlReport& report) const override;

  private:
    MulticellSetup m_setup;
};

} // namespace ns3::cognitive
