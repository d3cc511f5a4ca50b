// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/cognitive-registry.h"
#include "ns3/cognitive-swipt-results.h"
#include "ns3/cognitive-swipt-scenario.h"
#include "ns3/cognitive-swipt-slot-level.h"
#include "ns3/cognitive-swipt-values.h"

#include <utility>

namespace ns3::cognitive
{

// How `swipt` is trained and evaluated.

namespace
{

class SwiptSlotLevel : public Simulation
{
  public:
    explicit SwiptSlotLevel(const SwiptSetup& setup)
        : m_link(setup)
    {
    }

    void Reset(const Episode& episode) override
    {
        m_link.Reset(episode);
    }

    const Observation& Observe() override
    {
        return m_link.Observe();
    }

    const Outcome& Step(const Decision& decision) override
    {
        const Outcome& outcome = m_link.Step(decision);
        m_metrics.Record(m_link.GetLink(), outcome.iot[0]);
        return outcome;
    }

    void Evaluate(Evaluation& evaluation) override
    {
        FillEvaluation(m_link.GetLink().GetSetup(), m_metrics, evaluation);
    }

    std::unique_ptr<Simulation> Clone() const override
    {
        return std::make_unique<SwiptSlotLevel>(*this);
    }

  private:
    SlotLevelSwipt m_link;
    SwiptMetrics m_metrics;
};

/// A row per episode, and a smoothed curve per SwiptMeasure.
class SwiptTrainingLog : public TrainingLog
{
  public:
    explicit SwiptTrainingLog(uint64_t episodeCount)
        : TrainingLog({"episode", "refused", "loss", "exploration"},
                      SWIPT_MEASURES.size(),
                      episodeCount)
    {
        header.insert_range(header.begin() + 1,
                            SWIPT_MEASURES | std::views::transform(&SwiptMeasure::key));
    }

    Row Record(uint64_t step,
               const Episode& /*episode*/,
               const Observation& observation,
               const Outcome& outcome,
               const TrainingStep& training) override
    {
        m_totals.Add(observation, outcome.iot[0]);
        if (m_totals.slots < observation.iot[0].node.episodeSlots)
        {
            return {};
        }
        const SwiptTotals totals = std::exchange(m_totals, {});
        m_smoothed = m_smoothed.episodes == 0 ? totals : m_smoothed;
        // The sums are smoothed, not their ratios, which are infinite in an episode without a
        // transmission.
        for (const auto sum : {&SwiptTotals::reward,
                               &SwiptTotals::rate,
                               &SwiptTotals::ownHitRatio,
                               &SwiptTotals::requestRatio,
                               &SwiptTotals::primaryHitRatio,
                               &SwiptTotals::spentJ})
        {
            m_smoothed.*sum += SWIPT_SMOOTHING * (totals.*sum - m_smoothed.*sum);
        }
        Row row{std::to_string(step)};
        for (const auto& [curve, measure] : std::views::zip(curves, SWIPT_MEASURES))
        {
            curve.Add(step, (m_smoothed.*measure.get)());
            row.push_back(FormatFloat((totals.*measure.get)()));
        }
        row.insert(row.end(),
                   {std::to_string(totals.refused),
                    FormatFloat(training.loss),
                    FormatFloat(training.exploration)});
        return row;
    }

  private:
    SwiptTotals m_totals;
    SwiptTotals m_smoothed;
};

} // namespace

Ptr<SwiptScenario>
SwiptScenario::FromSetup(SwiptSetup setup)
{
    const auto scenario = CreateObject<SwiptScenario>();
    scenario->m_setup = std::move(setup);
    return scenario;
}

void
SwiptScenario::Load()
{
    m_setup = CreateSetup();
}

std::unique_ptr<Simulation>
SwiptScenario::CreateSlotLevel(const RunConfig& /*config*/) const
{
    return std::make_unique<SwiptSlotLevel>(m_setup);
}

uint64_t
SwiptScenario::GetSlotsPerStep() const
{
    return m_setup.node.episodeSlots;
}

uint64_t
SwiptScenario::GetDefaultSteps(Level level) const
{
    // One pass through a trace, or else a similar number of slots for any episode length.
    const uint64_t slotCount = level == Level::PACKET ? 9000 : 150000;
    return m_setup.traces.requests ? m_setup.CountEpisodesPerPass({})
                                   : std::max<uint64_t>(2, slotCount / GetSlotsPerStep());
}

std::generator<EpisodePlan>
SwiptScenario::PlanEpisodes(RunConfig config) const
{
    for (EpisodePlan plan : Scenario::PlanEpisodes(config))
    {
        // A checkpoint does not hold the cache.
        if (plan.endStep < config.stepCount &&
            !m_setup.StartsEmpty(Episode::Numbered(plan.endStep, true)))
        {
            plan.checkpoints = EpisodePlan::Checkpoints::NONE;
        }
        co_yield plan;
    }
}

void
SwiptScenario::StartScheduler(CellScheduler& scheduler, const Episode& episode) const
{
    m_setup.StartScheduler(scheduler, episode);
}

double
SwiptScenario::GetReward(const Observation& /*observation*/, const Outcome& outcome) const
{
    return outcome.iot[0].reward;
}

void
SwiptScenario::AdjustReferences(std::vector<Reference>& references,
                                const RunConfig& /*config*/) const
{
    if (!SwiptValues::CanSolve(m_setup))
    {
        std::erase_if(references,
                      [](const Reference& reference) { return reference.name == "solver"; });
    }
    else if (m_setup.traces.requests)
    {
        // The solver's static cache is a weak baseline on a trace.
        SwiptSetup withLru = m_setup;
        withLru.placement = CachePlacement::LRU;
        references.push_back(
            {"solver+lru", CreateScheduler("solver", SWIPT), FromSetup(withLru), Level::SLOT});
    }
    for (Reference& reference : references)
    {
        // Both levels give the same rewards.
        reference.level = Level::SLOT;
    }
}

std::unique_ptr<TrainingLog>
SwiptScenario::CreateTrainingLog(uint64_t stepCount) const
{
    return std::make_unique<SwiptTrainingLog>(stepCount);
}

double
SwiptScenario::EstimatePcapBytes() const
{
    constexpr double REQUEST_BYTES = 40;
    return REQUEST_BYTES * m_setup.node.episodeSlots * m_setup.node.requests;
}

} // namespace ns3::cognitive
