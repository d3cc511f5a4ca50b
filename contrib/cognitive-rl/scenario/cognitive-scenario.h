// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-simulation.h"

#include <generator>

namespace ns3::cognitive
{

class HtmlReport;
class Scenario;
class TrainingLog;
struct RunResults;
struct ScenarioRegistration;

/// One episode of a run.
struct EpisodePlan
{
    /// Where a training may write a checkpoint.
    enum class Checkpoints
    {
        NONE,
        AT_END,
        EVERY_SLOT,
    };

    Episode episode;
    uint64_t slotCount;
    uint64_t endStep = 0; ///< The run's completed steps at the episode's end.
    Checkpoints checkpoints = Checkpoints::AT_END;
};

/// A baseline evaluation.
struct Reference
{
    std::string name;
    Ptr<CellScheduler> scheduler;
    Ptr<const Scenario> scenario;
    Level level;
};

/**
 * A scenario's attributes, and how it is run and reported. A subclass needs a TypeId,
 * CreateSlotLevel and a ScenarioRegistration. The defaults suit independent episodes of equal
 * length.
 */
class Scenario : public Object
{
  public:
    static TypeId GetTypeId();

    /// Validates the attributes and reads the input files. Called before the methods below.
    virtual void Load()
    {
    }

    virtual std::unique_ptr<Simulation> CreateSlotLevel(const RunConfig& config) const = 0;

    /// @return The slots in one unit of --train and --eval.
    virtual uint64_t GetSlotsPerStep() const;

    /// @return The default of --eval.
    virtual uint64_t GetDefaultSteps(Level level) const;

    virtual std::generator<EpisodePlan> PlanEpisodes(RunConfig config) const;

    /// Gives `scheduler` the episode's random stream, and calls its StartEpisode.
    virtual void StartScheduler(CellScheduler& scheduler, const Episode& episode) const;

    /// @return A slot's reward in an Environment; by default Outcome::reward.
    virtual double GetReward(const Observation& observation, const Outcome& outcome) const;

    /// Declares the attributes that `config` reads. By default, all of this class's.
    virtual void DeclareUsage(AttributeUsage& usage, const RunConfig& config) const;

    /// Removes from, changes or adds to the registered references.
    virtual void AdjustReferences(std::vector<Reference>& /*references*/,
                                  const RunConfig& /*config*/) const
    {
    }

    /// @return By default, a log with each episode's total reward.
    virtual std::unique_ptr<TrainingLog> CreateTrainingLog(uint64_t stepCount) const;

    /// @return A lower bound on the PCAP output of one step, in bytes.
    virtual double EstimatePcapBytes() const;

    /// Adds notes, findings, keys of summary.json and CSV tables.
    virtual void Summarize(RunResults& /*results*/) const
    {
    }

    /// Adds what follows the comparison table. By default, a bar chart and the learning curve.
    virtual void AddReportSections(const RunResults& results, HtmlReport& report) const;

    int64_t AssignStreams(int64_t stream);

    /// Replaces RngSeed and RngRun for this scenario. Call it before Load.
    void SetSeed(Seed seed);

    /// @return An episode's random stream, which is the same for every scheduler.
    Random GetRandom(const Episode& episode) const;

  protected:
    int64_t m_stream = 0;
    std::optional<Seed> m_seed;
};

} // namespace ns3::cognitive
