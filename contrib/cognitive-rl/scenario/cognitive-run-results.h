// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-learning-curve.h"
#include "ns3/cognitive-scheduler.h"
#include "ns3/cognitive-simulation.h"
#include "ns3/cognitive-table.h"

#include <any>
#include <nlohmann/json.hpp>

namespace ns3::cognitive
{

/// The note for a run that replays a trace.
constexpr const char* TRACE_NOTE = "No optimum is known on a trace, so the other schedulers are "
                                   "only references. All replay the same part of it.";

/// A result that the comparison table shows.
struct Metric
{
    std::string key; ///< In summary.json.
    std::string label;
    int decimals = 3;
    bool isPercent = false;
};

/// One scheduler's results.
struct Evaluation
{
    std::string name{};
    Ptr<CellScheduler> scheduler{};
    nlohmann::ordered_json metrics = nlohmann::ordered_json::object(); ///< Keys of summary.json.
    std::any details{}; ///< Whatever the scenario's report needs besides.

    template <typename Details>
    const Details& GetDetails() const
    {
        return std::any_cast<const Details&>(details);
    }
};

/// Turns a training's slots into the rows of training.csv and the learning curves.
class TrainingLog
{
  public:
    using Row = std::vector<std::string>;

    TrainingLog(Row columns, size_t curveCount, uint64_t stepCount)
        : header(std::move(columns)),
          curves(curveCount, LearningCurve(stepCount))
    {
    }

    virtual ~TrainingLog() = default;

    /// Called after each slot. @return The row of `step` if the slot completes it, or else nothing.
    virtual Row Record(uint64_t step,
                       const Episode& episode,
                       const Observation& observation,
                       const Outcome& outcome,
                       const TrainingStep& training) = 0;

    Row header;
    std::vector<LearningCurve> curves; ///< Saved with each checkpoint.
};

/// All that a scenario's command reports.
struct RunResults
{
    std::vector<Metric> metrics;           ///< The first is the score, which schedulers maximize.
    std::vector<Evaluation> evaluations;   ///< The chosen scheduler, then the references.
    Level level = Level::SLOT;             ///< Of the chosen scheduler's evaluation.
    bool isReference = false;              ///< Whether the chosen scheduler is itself a reference.
    std::unique_ptr<TrainingLog> training; ///< Null without training.
    uint64_t trainSteps = 0;
    double trainSeconds = 0;

    std::string description;           ///< The report's first paragraph.
    std::vector<std::string> notes;    ///< About the input and the method; also in summary.json.
    std::vector<std::string> findings; ///< About the results.
    nlohmann::ordered_json summary = nlohmann::ordered_json::object(); ///< Further keys.
    std::map<std::string, Table> tables; ///< By the name of their CSV file.

    /// @return Null if no evaluation has this name.
    const Evaluation* Find(const std::string& name) const;

    /// @return The reference with the highest score; null without references.
    const Evaluation* FindBestReference() const;

    double GetScore(const Evaluation& evaluation) const;

    /// @return The score over the best reference's; NaN unless that is positive.
    double GetReferenceRatio(const Evaluation& evaluation) const;

    Table TabulateComparison() const;
    nlohmann::ordered_json ToJson() const;
    Plot PlotScores() const;

    /// A learning curve, with a dashed line at each reference's level.
    Plot PlotCurve(size_t curve,
                   const std::string& xLabel,
                   const std::string& yLabel,
                   const std::function<double(const Evaluation&)>& getLevel,
                   int height = 380) const;
};

} // namespace ns3::cognitive
