// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-scenario.h"
#include "ns3/cognitive-swipt-setup.h"
#include "ns3/cognitive-vector-codec.h"

namespace ns3::cognitive
{

/// The scenario `swipt`, with the defaults of doc/swipt-model.md. A step is an episode.
class SwiptScenario : public Scenario
{
  public:
    static TypeId GetTypeId();

    /// Validates the attributes, and reads the input files.
    SwiptSetup CreateSetup() const;

    /// @return A loaded scenario that runs `setup`.
    static Ptr<SwiptScenario> FromSetup(SwiptSetup setup);

    const SwiptSetup& GetSetup() const
    {
        return m_setup;
    }

    void Load() override;
    std::unique_ptr<Simulation> CreateSlotLevel(const RunConfig& config) const override;
    uint64_t GetSlotsPerStep() const override;
    uint64_t GetDefaultSteps(Level level) const override;
    std::generator<EpisodePlan> PlanEpisodes(RunConfig config) const override;
    void StartScheduler(CellScheduler& scheduler, const Episode& episode) const override;
    double GetReward(const Observation& observation, const Outcome& outcome) const override;
    void DeclareUsage(AttributeUsage& usage, const RunConfig& config) const override;
    void AdjustReferences(std::vector<Reference>& references,
                          const RunConfig& config) const override;
    std::unique_ptr<TrainingLog> CreateTrainingLog(uint64_t stepCount) const override;
    double EstimatePcapBytes() const override;
    void Summarize(RunResults& results) const override;
    void AddReportSections(const RunResults& results, HtmlReport& report) const override;

  private:
    void LoadTraces(SwiptSetup& setup) const;

    SwiptSetup m_setup;
    SwiptSetup m_values; ///< The fields that are attributes.
    std::string m_occupancyFile;
    uint32_t m_occupancyChannel = 0;
    std::string m_placement;
    int64_t m_replacementsPerSlot = -1;
};

/// The spaces of `swipt`, which doc/python.md lists.
std::unique_ptr<VectorCodec> CreateSwiptCodec();

} // namespace ns3::cognitive
