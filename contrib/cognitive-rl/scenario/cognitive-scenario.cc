// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-scenario.h"

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-attribute-usage.h"
#include "ns3/cognitive-html-report.h"
#include "ns3/cognitive-run-results.h"

namespace ns3::cognitive
{

NS_OBJECT_ENSURE_REGISTERED(Scenario);

namespace
{

class EpisodeRewardLog : public TrainingLog
{
  public:
    EpisodeRewardLog(uint64_t episodeCount, uint64_t episodeSlots)
        : TrainingLog({"episode", "reward", "loss", "exploration"}, 1, episodeCount),
          m_episodeSlots(episodeSlots)
    {
    }

    Row Record(uint64_t step,
               const Episode& /*episode*/,
               const Observation& /*observation*/,
               const Outcome& outcome,
               const TrainingStep& training) override
    {
        m_reward += outcome.reward;
        if (++m_slotCount % m_episodeSlots != 0)
        {
            return {};
        }
        curves[0].Add(step, m_reward);
        return {std::to_string(step),
                FormatFloat(std::exchange(m_reward, 0)),
                FormatFloat(training.loss),
                FormatFloat(training.exploration)};
    }

  private:
    uint64_t m_episodeSlots;
    uint64_t m_slotCount = 0;
    double m_reward = 0;
};

} // namespace

TypeId
Scenario::GetTypeId()
{
    static TypeId tid = MakeTypeId<Scenario, Object>("Scenario");
    return tid;
}

uint64_t
Scenario::GetSlotsPerStep() const
{
    return 100;
}

uint64_t
Scenario::GetDefaultSteps(Level /*level*/) const
{
    return 100;
}

std::generator<EpisodePlan>
Scenario::PlanEpisodes(RunConfig config) const
{
    for (uint64_t step = config.firstStep; step < config.stepCount; ++step)
    {
        co_yield {Episode::Numbered(step, config.learner != nullptr), GetSlotsPerStep(), step + 1};
    }
}

void
Scenario::StartScheduler(CellScheduler& scheduler, const Episode& episode) const
{
    scheduler.Start(m_stream, episode, m_seed.value_or(Seed::GetGlobal()));
}

double
Scenario::GetReward(const Observation& /*observation*/, const Outcome& outcome) const
{
    return outcome.reward;
}

void
Scenario::DeclareUsage(AttributeUsage& usage, const RunConfig& /*config*/) const
{
    usage.Add(GetInstanceTypeId());
}

std::unique_ptr<TrainingLog>
Scenario::CreateTrainingLog(uint64_t stepCount) const
{
    return std::make_unique<EpisodeRewardLog>(stepCount, GetSlotsPerStep());
}

double
Scenario::EstimatePcapBytes() const
{
    return 0;
}

void
Scenario::AddReportSections(const RunResults& results, HtmlReport& report) const
{
    report.AddFigure(results.PlotScores(), "");
    if (results.training)
    {
        report.AddHeading("Learning");
        report.AddFigure(results.PlotCurve(0,
                                           "episode",
                                           "reward",
                                           [](const Evaluation& reference) {
                                               return reference.metrics.value("reward",
                                                                              double{NAN});
                                           }),
                         "Exploration included.");
    }
}

int64_t
Scenario::AssignStreams(int64_t stream)
{
    m_stream = stream;
    return 1;
}

void
Scenario::SetSeed(Seed seed)
{
    m_seed = seed;
}

Random
Scenario::GetRandom(const Episode& episode) const
{
    return m_seed.value_or(Seed::GetGlobal())
        .GetStream(DeriveStream(m_stream, Purpose::TRAFFIC, episode.index));
}

} // namespace ns3::cognitive
