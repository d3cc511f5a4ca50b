// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/cognitive-run-results.h"
#include "ns3/cognitive-slicing-results.h"
#include "ns3/cognitive-slicing-scenario.h"
#include "ns3/cognitive-slicing-score.h"
#include "ns3/cognitive-slot-level.h"

#include <algorithm>

namespace ns3::cognitive
{

// How `slicing` and `cell` are trained and evaluated.

namespace
{

/// Episode::variant of a training episode under the other Scoring.
constexpr uint32_t OTHER_SCORING = 1;

class DownlinkSlotLevel : public Simulation
{
  public:
    DownlinkSlotLevel(const SlicingSetup& setup, bool queues, const RunConfig& config)
        : m_setup(std::make_shared<SlicingSetup>(setup)),
          m_queues(queues),
          m_trains(config.learner != nullptr),
          m_metrics(setup.cellCount, SlicingMetrics(setup))
    {
        while (config.createPeer && m_peers.size() + 1 < setup.cellCount)
        {
            m_peers.push_back(config.createPeer());
        }
    }

    void Reset(const Episode& episode) override
    {
        for (uint32_t i = 0; i < m_peers.size(); ++i)
        {
            m_setup->StartScheduler(*m_peers[i], episode, i + 1);
        }
        m_current = episode.layout == 0 ? 0 : 1;
        if (m_current == 0 && m_cells[0])
        {
            m_cells[0]->Reset(episode);
            return;
        }
        // Three in four of the other layouts have another size too.
        const bool queues = m_queues != (episode.variant == OTHER_SCORING);
        m_cells.at(m_current).emplace(episode.layout % 4 == 0 ? *m_setup
                                                              : m_setup->CreateResized(episode),
                                      queues ? Scoring::QUEUES : Scoring::FORMULAS,
                                      episode);
    }

    const Observation& Observe() override
    {
        return GetCell().Observe();
    }

    const Outcome& Step(const Decision& decision) override
    {
        SlotLevelCell& cells = GetCell();
        for (uint32_t i = 0; i < m_peers.size(); ++i)
        {
            cells.Admit(i + 1, m_peers[i]->Ask(cells.GetCell(i + 1).GetObservation()));
        }
        const Outcome& outcome = cells.Step(decision);
        for (uint32_t i = 0; i < m_peers.size(); ++i)
        {
            m_peers[i]->Feedback(cells.GetCell(i + 1).GetObservation(),
                                 cells.GetCell(i + 1).GetOutcome());
        }
        for (uint32_t i = 0; !m_trains && i < m_metrics.size(); ++i)
        {
            m_metrics[i].Record(cells.GetCell(i));
        }
        return outcome;
    }

    void Evaluate(Evaluation& evaluation) override
    {
        for (uint32_t i = 0; i < m_metrics.size(); ++i)
        {
            GetCell().CopyFlows(m_metrics[i], i);
        }
        SlicingMetrics total = m_metrics[0];
        for (const SlicingMetrics& other : m_metrics | std::views::drop(1))
        {
            total.Merge(other);
        }
        FillEvaluation({std::move(total), {}}, evaluation);
    }

    std::unique_ptr<Simulation> Clone() const override
    {
        return std::make_unique<DownlinkSlotLevel>(*this);
    }

  private:
    SlotLevelCell& GetCell()
    {
        return m_cells.at(m_current).value();
    }

    std::shared_ptr<const SlicingSetup> m_setup;
    bool m_queues;
    bool m_trains;
    std::vector<SlicingMetrics> m_metrics; ///< Per cell.
    std::vector<Ptr<CellScheduler>> m_peers;
    std::array<std::optional<SlotLevelCell>, 2> m_cells; ///< The scenario's layout, and another.
    size_t m_current = 0;
};

/// A row per slot. The curves are the objective and the learner's reward on the scenario's layout.
class DownlinkTrainingLog : public TrainingLog
{
  public:
    explicit DownlinkTrainingLog(uint64_t slotCount)
        : TrainingLog(
              {"step", "episode", "own_layout", "reward", "objective", "loss", "exploration"},
              2,
              slotCount)
    {
    }

    Row Record(uint64_t step,
               const Episode& episode,
               const Observation& observation,
               const Outcome& outcome,
               const TrainingStep& training) override
    {
        const double objective = ScoreSlot(observation, outcome).objective;
        if (episode.layout == 0)
        {
            curves[0].Add(step, objective);
            curves[1].Add(step, training.reward);
        }
        return {std::to_string(step),
                std::to_string(episode.index),
                episode.layout == 0 ? "1" : "0",
                FormatFloat(training.reward),
                FormatFloat(objective),
                FormatFloat(training.loss),
                FormatFloat(training.exploration)};
    }
};

/// Interleaves the scenario's layout, other layouts and the other Scoring as the learner asks.
std::generator<EpisodePlan>
PlanSlotLevelTraining(RunConfig config, bool queues)
{
    const TrainingPlan plan = config.learner->GetTrainingPlan(queues);
    const uint64_t otherScoringSlots = config.learner->GetTrainingPlan(!queues).episodeSlots;
    double otherScoringDeficit = 0;
    double otherLayoutDeficit = 0;
    uint32_t layoutCount = 0;
    int64_t index = 0;
    for (uint64_t step = 0, length = 0; step < config.stepCount; step += length)
    {
        const bool otherScoring = otherScoringDeficit > 0;
        otherLayoutDeficit += otherScoring ? 0 : plan.otherCellShare;
        const bool otherLayout = otherScoring || otherLayoutDeficit >= 1;
        length =
            std::min(config.stepCount - step, otherScoring ? otherScoringSlots : plan.episodeSlots);
        otherScoringDeficit +=
            (plan.otherScoringShare - (otherScoring ? 1 : 0)) * static_cast<double>(length);
        otherLayoutDeficit -= otherLayout && !otherScoring ? 1 : 0;
        const Episode episode{++index,
                              otherLayout ? ++layoutCount : 0,
                              otherScoring ? OTHER_SCORING : 0};
        if (step >= config.firstStep)
        {
            co_yield {episode, length, step + length};
        }
    }
}

} // namespace

Ptr<SlicingScenario>
SlicingScenario::FromSetup(SlicingSetup setup)
{
    const auto scenario = CreateObject<SlicingScenario>();
    scenario->m_stream = setup.stream;
    scenario->m_seed = setup.seed;
    scenario->m_setup = std::move(setup);
    return scenario;
}

void
SlicingScenario::Load()
{
    m_setup = CreateSetup();
}

bool
SlicingScenario::HasQueues(const RunConfig& config) const
{
    // The cell's reward has no formulas.
    return config.queues || config.level == Level::PACKET || m_setup.cell.usesCellReward;
}

std::unique_ptr<Simulation>
SlicingScenario::CreateSlotLevel(const RunConfig& config) const
{
    return std::make_unique<DownlinkSlotLevel>(m_setup, HasQueues(config), config);
}

uint64_t
SlicingScenario::GetSlotsPerStep() const
{
    return 1;
}

uint64_t
SlicingScenario::GetDefaultSteps(Level /*level*/) const
{
    return 10000;
}

std::generator<EpisodePlan>
SlicingScenario::PlanEpisodes(RunConfig config) const
{
    if (config.learner == nullptr)
    {
        co_yield {{}, config.stepCount};
    }
    else if (config.level == Level::SLOT)
    {
        co_yield std::ranges::elements_of(PlanSlotLevelTraining(config, HasQueues(config)));
    }
    else if (config.firstStep < config.stepCount)
    {
        // A checkpoint has no packets in flight, so a resumed training is a new episode.
        co_yield {Episode::Numbered(config.firstStep, true),
                  config.stepCount - config.firstStep,
                  config.stepCount,
                  EpisodePlan::Checkpoints::EVERY_SLOT};
    }
}

double
SlicingScenario::GetReward(const Observation& observation, const Outcome& outcome) const
{
    return ScoreSlot(observation, outcome).objective;
}

void
SlicingScenario::AdjustReferences(std::vector<Reference>& references, const RunConfig& config) const
{
    // Without queues, `solver` maximizes what max-weight approximates.
    std::erase_if(references, [&](const Reference& reference) {
        return reference.name == "max-weight" && !HasQueues(config);
    });
}

std::unique_ptr<TrainingLog>
SlicingScenario::CreateTrainingLog(uint64_t stepCount) const
{
    return std::make_unique<DownlinkTrainingLog>(stepCount);
}

double
SlicingScenario::EstimatePcapBytes() const
{
    // The stations' files hold every offered packet.
    return std::ranges::fold_left(m_setup.layout.sus,
                                  0.0,
                                  [&](double bytes, const PlacedUser& user) {
                                      return bytes + m_setup.cellCount *
                                                         user.profile.GetOfferedBps() / 8 *
                                                         m_setup.cell.slotS;
                                  });
}

} // namespace ns3::cognitive
