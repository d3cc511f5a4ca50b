// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-weight-trainer.h"

#include "ns3/cognitive-learn-runtime.h"
#include "ns3/cognitive-qos-goals.h"
#include "ns3/cognitive-run-results.h"
#include "ns3/cognitive-slicing-results.h"
#include "ns3/cognitive-slicing-scenario.h"
#include "ns3/cognitive-thread-safety.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <functional>
#include <ranges>

namespace ns3::cognitive
{

namespace
{

/// Runs a training episode's parameters in a further cell.
class WeightPolicyPeer : public CellScheduler
{
  public:
    WeightPolicyPeer(const WeightParameters& parameters, bool isCell)
        : m_policy(parameters, isCell)
    {
    }

    Decision Decide(const Observation& observation) override
    {
        return m_policy.Decide(observation);
    }

    void Feedback(const Observation& observation, const Outcome& outcome) override
    {
        m_policy.RecordOutcome(observation, outcome);
    }

  private:
    WeightPolicy m_policy;
};

} // namespace

/// The state of one call of Train that a checkpoint does not need.
class WeightTrainer::Session
{
  public:
    Session(WeightTrainer& trainer,
            const Config& config,
            const SlicingScenario& scenario,
            const RunConfig& run,
            WeightParameters& parameters)
        : m_trainer(trainer),
          m_config(config),
          m_scenario(scenario),
          m_parameters(parameters),
          m_isCell(scenario.GetSetup().cell.usesCellReward)
    {
        // A short training has shorter episodes, so that it still has several generations.
        constexpr uint64_t MIN_GENERATIONS = 8;
        m_episodeSlots =
            std::clamp<uint64_t>(run.stepCount / (MIN_GENERATIONS * GetEpisodesPerGeneration()),
                                 1,
                                 config.episodeSlots);
        // The validation counts as the last generation, and has at least a sixth of the slots.
        m_generationCount = 1 + (run.stepCount - run.stepCount / 6) / GetSlotsPerGeneration();
        m_validationSlots = run.stepCount - (m_generationCount - 1) * GetSlotsPerGeneration();
    }

    uint64_t GetSlotsPerGeneration() const
    {
        return m_episodeSlots * GetEpisodesPerGeneration();
    }

    uint64_t GetGenerationCount() const
    {
        return m_generationCount;
    }

    TrainingStep RunGeneration()
    {
        const size_t count = m_config.directionCount;
        std::vector<std::vector<float>> directions;
        std::vector<Rollout> rollouts;
        for (size_t i = 0; i < count; ++i)
        {
            Random random =
                m_scenario.GetSetup().GetRandom(Purpose::SCHEDULER, GetEpisode(i).index, 1);
            std::vector<float>& direction = directions.emplace_back(m_parameters.values.size());
            std::ranges::generate(direction,
                                  [&] { return (random.Bits() & 1) != 0 ? 1.0F : -1.0F; });
            for (const double sign : {1, -1})
            {
                rollouts.push_back({m_parameters, GetEpisode(i)});
                AddScaled(direction, sign * m_config.noiseScale, rollouts.back().parameters.values);
            }
        }
        for (size_t i = 0; i < REFERENCE_EPISODES; ++i)
        {
            rollouts.push_back({CreateReference(), GetEpisode(i % count)});
        }
        RunRollouts(rollouts, m_episodeSlots, true);

        const auto perturbed = std::span(rollouts).first(2 * count);
        UpdateValues(directions, perturbed);
        UpdateHarmPrice(rollouts);
        UpdateUrllcPrice(GetMean(perturbed, &Rollout::urllcMissRatio));
        return {GetMean(perturbed, &Rollout::slotScore), NAN, m_config.noiseScale};
    }

    /// Keeps the averaged parameters, unless the initial ones or `max-weight` are clearly better on
    /// new and longer episodes, in which backlogs build up as in an evaluation.
    TrainingStep Validate()
    {
        // About the standard error of a difference between two candidates, relative to the score.
        constexpr double MARGIN = 0.003;
        constexpr double EXCESS_LOSS_PENALTY = 2;
        constexpr uint64_t MIN_EPISODE_SLOTS = 5000;
        std::vector<WeightParameters> candidates(3, m_parameters);
        candidates[0].values = m_trainer.m_averageValues;
        candidates[1].values = m_trainer.m_initialValues;
        candidates[1].harmPrice = m_trainer.m_initialHarmPrice;
        candidates[2] = CreateTrainableReference();
        candidates[2].urllcPrice = m_parameters.urllcPrice;
        candidates[2].fairness = m_parameters.fairness;
        const size_t count =
            std::max<uint64_t>(2, m_validationSlots / (candidates.size() * MIN_EPISODE_SLOTS));
        std::vector<Rollout> rollouts;
        rollouts.reserve(count * candidates.size());
        for (size_t i = 0; i < count * candidates.size(); ++i)
        {
            rollouts.push_back({candidates[i / count], GetEpisode(i % count)});
        }
        RunRollouts(rollouts, m_validationSlots / rollouts.size(), false);
        const auto getMean = [&](size_t index, double Rollout::* field) {
            return GetMean(std::span(rollouts).subspan(index * count, count), field);
        };
        const double lossLimit =
            std::max(NEGLIGIBLE_PU_LOSS,
                     std::max(1.0, m_config.puLossRatio) * getMean(2, &Rollout::puLoss));
        const size_t best = std::ranges::max(
            std::views::iota(size_t{0}, size_t{m_config.mayKeepMaxWeight ? 3U : 2U}),
            {},
            [&](size_t index) {
                const double score = getMean(index, &Rollout::score);
                return score + (index == 0 ? MARGIN * std::abs(score) : 0) -
                       EXCESS_LOSS_PENALTY *
                           std::max(0.0, getMean(index, &Rollout::puLoss) - lossLimit) -
                       GetUrllcPenalty(getMean(index, &Rollout::urllcMissRatio));
            });
        m_parameters = candidates[best];
        // Without overlay this weight is noise, and caching the PUs' files only costs hits.
        if (constexpr double MIN_OVERLAY_SHARE = 0.01;
            getMean(best, &Rollout::overlayShare) < MIN_OVERLAY_SHARE)
        {
            m_parameters.values[WeightParameters::PRIMARY_CACHE_WEIGHT] = 0;
        }
        return {getMean(best, &Rollout::slotScore), NAN, 0};
    }

  private:
    static constexpr size_t REFERENCE_EPISODES = 2;
    /// A rate loss below this ratio is always allowed.
    static constexpr double NEGLIGIBLE_PU_LOSS = 0.01;

    struct Rollout
    {
        WeightParameters parameters;
        Episode episode;
        double score = 0;
        double slotScore = 0; ///< The score as the learning curve shows it.
        double puLoss = 0;
        double urllcMissRatio = 0;
        double overlayShare = 0;
    };

    static void AddScaled(const std::vector<float>& direction,
                          double scale,
                          std::vector<float>& values)
    {
        for (size_t i = 0; i < values.size(); ++i)
        {
            values[i] += static_cast<float>(scale) * direction[i];
        }
    }

    static double GetMean(std::span<const Rollout> rollouts,
                          const std::function<double(const Rollout&)>& getValue)
    {
        return Share(
            std::ranges::fold_left(rollouts | std::views::transform(getValue), 0.0, std::plus()),
            rollouts.size());
    }

    uint64_t GetEpisodesPerGeneration() const
    {
        return uint64_t{2} * m_config.directionCount + REFERENCE_EPISODES;
    }

    Episode GetEpisode(size_t index) const
    {
        return Episode::Numbered(m_trainer.m_generation * GetEpisodesPerGeneration() + index, true);
    }

    /// The parameters with which the policy is `max-weight`.
    static WeightParameters CreateReference()
    {
        WeightParameters reference{.values = {},
                                   .sharesChannels = false,
                                   .usesOverlay = false,
                                   .estimatesGains = false};
        reference.values.resize(reference.GetValueCount());
        return reference;
    }

    /// `max-weight` with the present hidden layers, so that a later training can use them.
    WeightParameters CreateTrainableReference() const
    {
        WeightParameters reference = CreateReference();
        reference.hiddenUnits = m_parameters.hiddenUnits;
        reference.values.resize(reference.GetValueCount());
        for (size_t first = WeightParameters::SCALAR_COUNT; first < reference.values.size();
             first += reference.GetNetworkSize())
        {
            std::copy_n(&m_parameters.values[first],
                        reference.hiddenUnits * LINK_FEATURE_COUNT,
                        &reference.values[first]);
        }
        return reference;
    }

    /// @param failsQueued Whether packets that are still queued at the end count as unsatisfied.
    /// Otherwise a short episode rewards starving the users with long deadlines.
    void RunRollout(Rollout& rollout, uint64_t slotCount, bool failsQueued) const
    {
        RunConfig config{.queues = true};
        config.createPeer = [&]() -> Ptr<CellScheduler> {
            const Ns3Lock lock;
            return CreateObject<WeightPolicyPeer>(rollout.parameters, m_isCell);
        };
        const std::unique_ptr<Simulation> simulation = m_scenario.CreateSlotLevel(config);
        simulation->Reset(rollout.episode);
        WeightPolicy policy(rollout.parameters, m_isCell);
        for (uint64_t slot = 0; slot < slotCount; ++slot)
        {
            const Observation& observation = simulation->Observe();
            policy.RecordOutcome(observation, simulation->Step(policy.Decide(observation)));
        }
        Evaluation evaluation;
        simulation->Evaluate(evaluation);
        const auto getMetric = [&](const char* key) {
            const double value = evaluation.metrics.value(key, 0.0);
            return std::isfinite(value) ? value : 0;
        };

        SlicingMetrics metrics = GetSlicingMetrics(evaluation);
        for (SlicingMetrics::Su& su :
             std::array{std::span(metrics.sus), std::span(metrics.uplinks)} | std::views::join)
        {
            su.flow.resolved = failsQueued ? su.flow.sent : su.flow.resolved;
        }
        rollout.score = ComputeFairScore(metrics, m_parameters.fairness);
        rollout.slotScore = getMetric(m_isCell ? "reward" : "objective") +
                            m_scenario.GetSetup().cell.backhaulWeight * getMetric("backhaul_share");
        rollout.puLoss = getMetric("pu_rate_loss");
        rollout.urllcMissRatio = getMetric("urllc_miss_share");
        rollout.overlayShare = getMetric("overlay_share");
    }

    void RunRollouts(std::vector<Rollout>& rollouts, uint64_t slotCount, bool failsQueued) const
    {
        // One job per thread, since RunInParallel gives the calling thread only the first.
        std::atomic<size_t> nextIndex = 0;
        const std::vector<std::function<void()>> jobs(learn::GetRuntime().threads, [&] {
            for (size_t i = nextIndex++; i < rollouts.size(); i = nextIndex++)
            {
                RunRollout(rollouts[i], slotCount, failsQueued);
            }
        });
        learn::RunInParallel(jobs);
    }

    /// The Lagrangian. The factors convert the prices from MaxWeight's weights to the score.
    double GetFitness(const Rollout& rollout) const
    {
        return rollout.score - (m_isCell ? 0.2 : 1) * m_parameters.harmPrice * rollout.puLoss -
               GetUrllcPenalty(rollout.urllcMissRatio);
    }

    double GetUrllcPenalty(double missRatio) const
    {
        return 0.3 * m_parameters.urllcPrice * missRatio;
    }

    void UpdateValues(const std::vector<std::vector<float>>& directions,
                      std::span<const Rollout> rollouts)
    {
        // Smaller differences are noise, and must not be normalized to a full step.
        constexpr double MIN_DIFFERENCE = 1e-3;
        std::vector<double> differences;
        double meanSquare = 0;
        for (size_t i = 0; i < directions.size(); ++i)
        {
            differences.push_back(GetFitness(rollouts[2 * i]) - GetFitness(rollouts[2 * i + 1]));
            meanSquare += Share(differences[i] * differences[i], directions.size());
        }
        double& smoothed = m_trainer.m_squaredDifference;
        smoothed += (m_trainer.m_generation == 0 ? 1 : 0.3) * (meanSquare - smoothed);
        const double progress = Share(m_trainer.m_generation, m_generationCount);
        const double stepSize = m_config.learningRate * (1 - 0.7 * progress) /
                                (std::max(MIN_DIFFERENCE, std::sqrt(smoothed)) *
                                 static_cast<double>(directions.size()));
        for (size_t i = 0; i < directions.size(); ++i)
        {
            AddScaled(directions[i], stepSize * differences[i], m_parameters.values);
        }
        // The result is a moving average over about the last sixth of the generations.
        const auto rate = static_cast<float>(std::min(1.0, Share(6, m_generationCount)));
        for (const auto& [average, value] :
             std::views::zip(m_trainer.m_averageValues, m_parameters.values))
        {
            average += rate * (value - average);
        }
    }

    void UpdateHarmPrice(std::span<const Rollout> rollouts)
    {
        constexpr double DECAY = 0.6;
        constexpr double BASE_PRICE = 0.05;
        m_trainer.m_puLoss *= DECAY;
        m_trainer.m_referencePuLoss *= DECAY;
        for (size_t i = 0; i < REFERENCE_EPISODES; ++i)
        {
            m_trainer.m_puLoss +=
                GetMean(rollouts.subspan(2 * (i % m_config.directionCount), 2), &Rollout::puLoss);
            m_trainer.m_referencePuLoss +=
                rollouts[rollouts.size() - REFERENCE_EPISODES + i].puLoss;
        }
        const double limit = std::max(m_config.puLossRatio * m_trainer.m_referencePuLoss,
                                      NEGLIGIBLE_PU_LOSS * REFERENCE_EPISODES / (1 - DECAY));
        const double excess = m_trainer.m_puLoss / limit - 1;
        const double price =
            (m_parameters.harmPrice + BASE_PRICE) * std::exp(std::clamp(2 * excess, -0.5, 0.5)) -
            BASE_PRICE;
        m_parameters.harmPrice = static_cast<float>(std::clamp(price, 0.0, 10.0));
    }

    void UpdateUrllcPrice(double missRatio)
    {
        // Half the target, so that the measured ratio stays below it.
        if (const double limit = m_scenario.GetSetup().urllcTarget / 2; limit > 0)
        {
            const double factor = std::clamp(std::sqrt(missRatio / limit), 0.85, 1.5);
            m_parameters.urllcPrice = static_cast<float>(
                std::clamp((1 + m_parameters.urllcPrice) * factor - 1, 0.0, 300.0));
        }
    }

    WeightTrainer& m_trainer;
    const Config& m_config;
    const SlicingScenario& m_scenario;
    WeightParameters& m_parameters;
    bool m_isCell;

    uint64_t m_episodeSlots = 0;
    uint64_t m_generationCount = 0;
    uint64_t m_validationSlots = 0;
};

void
WeightTrainer::Train(const Config& config,
                     const Scenario& scenario,
                     const RunConfig& run,
                     const BatchListener& listener,
                     WeightParameters& parameters)
{
    const auto* downlink = dynamic_cast<const SlicingScenario*>(&scenario);
    if (downlink == nullptr)
    {
        throw Error("weight-policy trains only in the scenarios slicing and cell");
    }
    if (!run.queues && !downlink->GetSetup().cell.usesCellReward)
    {
        throw Error("weight-policy needs queues, which --level=slot in slicing does not have; "
                    "policy-gradient trains without them");
    }
    if (run.firstStep == 0 || m_averageValues.size() != parameters.values.size() ||
        m_initialValues.size() != parameters.values.size())
    {
        *this = {};
        m_initialValues = parameters.values;
        m_initialHarmPrice = parameters.harmPrice;
        m_averageValues = parameters.values;
    }
    parameters.fairness = static_cast<float>(downlink->GetSetup().fairness);
    Session session(*this, config, *downlink, run, parameters);
    m_generation =
        std::min(run.firstStep / session.GetSlotsPerGeneration(), session.GetGenerationCount() - 1);
    while (run.firstStep < run.stepCount && m_generation < session.GetGenerationCount())
    {
        const bool isLast = m_generation + 1 == session.GetGenerationCount();
        const TrainingStep step = isLast ? session.Validate() : session.RunGeneration();
        ++m_generation;
        listener.onUpdate(isLast ? run.stepCount : m_generation * session.GetSlotsPerGeneration(),
                          step);
    }
}

void
WeightTrainer::SerializeState(const learn::StateArchive& archive)
{
    archive.Serialize("initial_values", m_initialValues);
    archive.Serialize("initial_harm_price", m_initialHarmPrice);
    archive.Serialize("average_values", m_averageValues);
    archive.Serialize("squared_difference", m_squaredDifference);
    archive.Serialize("pu_loss", m_puLoss);
    archive.Serialize("reference_pu_loss", m_referencePuLoss);
}

} // namespace ns3::cognitive
