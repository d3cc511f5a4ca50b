// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "cognitive-access-setup.h"

#include "ns3/cognitive-scenario.h"
#include "ns3/nstime.h"

namespace ns3::cognitive
{

/// Distributed spectrum access: each pair senses one channel per slot, and decides alone.
class AccessScenario : public Scenario
{
  public:
    static constexpr uint32_t MAX_PAIRS = 1000;

    static TypeId GetTypeId();

    /// Validates the attributes and reads the input files.
    AccessSetup CreateSetup() const;

    /// The setup that Load created.
    const AccessSetup& GetSetup() const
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
    void Summarize(RunResults& results) const override;
    void AddReportSections(const RunResults& results, HtmlReport& report) const override;

  private:
    void LoadActivity(AccessSetup& setup) const;

    AccessSetup m_values; ///< The attributes that need no conversion.
    ChannelChain m_chain;
    std::string m_chains;
    std::string m_sessions;
    std::string m_occupancyFile;
    Time m_sensingTime;
    double m_sensingSnrDb = 0;
    AccessSetup m_setup;
};

} // namespace ns3::cognitive
