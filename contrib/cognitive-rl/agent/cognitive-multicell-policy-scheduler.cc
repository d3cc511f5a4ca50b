// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-batch-trainer.h"
#include "ns3/cognitive-expected-policy-gradient.h"
#include "ns3/cognitive-learn-runtime.h"
#include "ns3/cognitive-multicell-allocation.h"
#include "ns3/cognitive-multicell-scenario.h"
#include "ns3/cognitive-policy-scheduler.h"
#include "ns3/cognitive-registry.h"
#include "ns3/cognitive-subband-features.h"

#include <algorithm>
#include <array>
#include <ranges>

namespace ns3::cognitive
{

namespace
{

/// The hyperparameters of one update.
struct LinkUpdateSettings
{
    double learningRate;
    double entropyWeight;
    float switchingCost; ///< Subtracted from the advantage of leaving the previous slot's subband.
};

/// One copy of `multicell`'s policy network, which acts and learns on a batch of observations.
class LinkPolicyReplica
{
  public:
    using Learner = learn::ExpectedPolicyGradient;
    using Batch = std::span<const Observation* const>;

    LinkPolicyReplica(int64_t hiddenUnits, uint64_t seed, const learn::Policy* saved)
        : m_learner({std::ssize(GetLinkFeatureNames()), LEVEL_COUNT, {hiddenUnits, hiddenUnits}},
                    seed,
                    saved)
    {
    }

    /// Selects each link's action from its own row.
    /// @param random The stream from which actions are sampled; null for the greedy actions.
    void Act(Batch observations, Random* random)
    {
        const uint32_t subbandCount = observations[0]->Channels();
        m_linkCount = AgentShape::Read(*observations[0]).agentCount;
        m_actions.resize(observations.size() * m_linkCount);
        const std::span<float> features = m_learner.PrepareInput(m_actions.size(), subbandCount);
        const size_t featureCount = features.size() / m_actions.size();
        const auto forEachLink = [&](const auto& visit) {
            size_t agent = 0;
            for (const Observation* observation : observations)
            {
                const AgentRows rows(*observation);
                for (uint32_t link = 0; link < m_linkCount; ++link)
                {
                    visit(agent++, LinkRow(rows.GetRow(link), subbandCount), rows.IsPresent(link));
                }
            }
        };
        forEachLink([&](size_t agent, const LinkRow& row, bool /*isPresent*/) {
            ExtractSubbandFeatures(row, features.subspan(agent * featureCount, featureCount));
        });
        m_learner.Forward();
        forEachLink([&](size_t agent, const LinkRow& row, bool isPresent) {
            const int32_t action = random != nullptr
                                       ? m_learner.SampleAction(agent, random->Uniform())
                                       : m_learner.SelectGreedyAction(agent);
            m_actions[agent] = {};
            if (isPresent && action != Learner::ABSTAIN)
            {
                const auto subband = static_cast<uint32_t>(action / LEVEL_COUNT);
                m_actions[agent] = {subband,
                                    row.GetSubband(subband).powerLimit *
                                        MULTICELL_POWER_LEVELS[action % LEVEL_COUNT]};
            }
        });
    }

    /// @return The actions of the last Act in the observation with this index.
    std::span<const LinkAction> GetActions(size_t index) const
    {
        return std::span(m_actions).subspan(index * m_linkCount, m_linkCount);
    }

    /// Updates the network on the observations of the last Act. An action's advantage is its exact
    /// effect on the sum rate, given the other links' actions; this reads the global state.
    Learner::Statistics Learn(Batch observations, const LinkUpdateSettings& settings)
    {
        const size_t actionCount = size_t{observations[0]->Channels()} * LEVEL_COUNT;
        m_advantages.resize(m_actions.size() * actionCount);
        for (size_t index = 0; index < observations.size(); ++index)
        {
            m_state.Read(*observations[index]);
            m_allocation.Assign(m_state, GetActions(index));
            const AgentRows rows(*observations[index]);
            for (uint32_t link = 0; link < m_linkCount; ++link)
            {
                const std::span<float> advantages =
                    std::span(m_advantages)
                        .subspan((index * m_linkCount + link) * actionCount, actionCount);
                m_allocation.EvaluateMoves(link, advantages);
                ChargeSwitchingCost(LinkRow(rows.GetRow(link), m_state.subbandCount).GetSummary(),
                                    settings.switchingCost,
                                    advantages);
            }
        }
        return m_learner.Update(m_advantages, settings.learningRate, settings.entropyWeight);
    }

    Learner& GetLearner()
    {
        return m_learner;
    }

  private:
    static constexpr int32_t LEVEL_COUNT = MULTICELL_POWER_LEVELS.size();

    static void ChargeSwitchingCost(const LinkRow::Summary& summary,
                                    float cost,
                                    std::span<float> advantages)
    {
        if (cost == 0 || summary.lastPower == 0)
        {
            return;
        }
        for (size_t action = 0; action < advantages.size(); ++action)
        {
            advantages[action] -=
                action / LEVEL_COUNT == static_cast<size_t>(summary.lastSubband) ? 0 : cost;
        }
    }

    Learner m_learner;
    uint32_t m_linkCount = 0;
    std::vector<LinkAction> m_actions;
    std::vector<float> m_advantages;
    MulticellState m_state;
    MulticellAllocation m_allocation;
};

/// One replica's slot-level environments during training.
class LinkTrainingShard
{
  public:
    LinkTrainingShard(const Scenario& scenario, const RunConfig& config, size_t environmentCount)
    {
        while (m_simulations.size() < environmentCount)
        {
            m_simulations.push_back(scenario.CreateSlotLevel(config));
        }
    }

    /// Gives the environments consecutive episodes, from the one with number `firstEpisode`.
    void Reset(uint64_t firstEpisode, const Random& random)
    {
        m_random = random;
        for (const std::unique_ptr<Simulation>& simulation : m_simulations)
        {
            simulation->Reset(Episode::Numbered(firstEpisode++, true));
        }
    }

    /// Runs one slot in each of the first `environmentCount` environments, and updates `replica`.
    TrainingStep Train(LinkPolicyReplica& replica,
                       size_t environmentCount,
                       const LinkUpdateSettings& settings)
    {
        m_observations.resize(environmentCount);
        for (size_t index = 0; index < environmentCount; ++index)
        {
            m_observations[index] = &m_simulations[index]->Observe();
        }
        replica.Act(m_observations, &m_random);
        const auto [regret, entropy] = replica.Learn(m_observations, settings);
        double rewardSum = 0;
        for (size_t index = 0; index < environmentCount; ++index)
        {
            rewardSum +=
                m_simulations[index]
                    ->Step(CreateLinkDecision(*m_observations[index], replica.GetActions(index)))
                    .reward;
        }
        return {Share(rewardSum, environmentCount), regret, entropy};
    }

  private:
    std::vector<std::unique_ptr<Simulation>> m_simulations;
    std::vector<const Observation*> m_observations;
    Random m_random{0};
};

/**
 * `learned` in `multicell`: one network for all links and subbands, trained centrally and run
 * locally.
 *
 * At the slot level two replicas train on their own environments, and their weights are averaged
 * after each update. There are always two, so the result does not depend on the thread count.
 */
class MulticellPolicyScheduler : public PolicyScheduler, public BatchTrainer
{
  public:
    static TypeId GetTypeId()
    {
        using Self = MulticellPolicyScheduler;
        static TypeId tid =
            AttributeBuilder<Self>(MakeTypeId<Self, PolicyScheduler>("MulticellPolicyScheduler"))
                .AddInteger("HiddenUnits",
                            "Units in each of the two hidden layers",
                            {64, 1, 4096},
                            &Self::m_hiddenUnits)
                .AddDouble("LearningRate",
                           "Initial Adam learning rate; decays linearly to 0",
                           {0.008, 0, 1},
                           &Self::m_learningRate)
                .AddDouble(
                    "EntropyWeight",
                    "Initial entropy coefficient in bit/s/Hz per nat; decays quadratically to 0",
                    {1, 0, 100},
                    &Self::m_entropyWeight)
                .AddDouble("SwitchingCost",
                           "Initial penalty in bit/s/Hz for changing the subband; decays to 0 in "
                           "the first fifth of the training",
                           {3, 0, 100},
                           &Self::m_switchingCost)
                .AddInteger(
                    "BatchLinks",
                    "Links in one slot-level update, rounded up to an even number of layouts",
                    {200, 1, 100000},
                    &Self::m_batchLinks);
        return tid;
    }

    MulticellPolicyScheduler()
        : PolicyScheduler(MULTICELL)
    {
    }

    /// The default length shrinks as a slot's cost grows with the size in the attribute defaults.
    TrainingPlan GetTrainingPlan(bool /*hasQueues*/) const override
    {
        const MulticellSetup setup = CreateObject<MulticellScenario>()->GetSetup();
        // A slot's cost has terms per link, per network row, per gain and per pair of links.
        constexpr double WORK = 6.2e7;
        const double slotWork =
            10 + setup.linkCount * (1.5 + setup.subbandCount * (0.85 + 0.015 * setup.cellCount) +
                                    0.01 * setup.linkCount);
        return {static_cast<uint64_t>(WORK / slotWork), MulticellScenario::TRAINING_EPISODE_SLOTS};
    }

    Decision Decide(const Observation& observation) override
    {
        RequireMulticell(observation);
        Prepare(observation);
        const std::array batch{&observation};
        LinkPolicyReplica& replica = *m_replicas[0];
        replica.Act(batch, IsTraining() ? &GetRandom() : nullptr);
        if (IsTraining())
        {
            m_statistics = replica.Learn(batch, GetUpdateSettings());
        }
        return CreateLinkDecision(observation, replica.GetActions(0));
    }

    void Feedback(const Observation& /*observation*/, const Outcome& outcome) override
    {
        if (IsTraining())
        {
            FinishTrainingSlot({outcome.reward, m_statistics.regret, m_statistics.entropy});
        }
    }

    void TrainInBatches(const Scenario& scenario,
                        const RunConfig& config,
                        const BatchListener& listener) override
    {
        const std::unique_ptr<Simulation> probe = scenario.CreateSlotLevel(config);
        probe->Reset(Episode::Numbered(0, true));
        const Observation& observation = probe->Observe();
        RequireMulticell(observation);
        scenario.StartScheduler(*this, Episode::Numbered(0, true));
        const Random random = GetRandom();
        Prepare(observation);

        const size_t linkCount = AgentShape::Read(observation).agentCount;
        const size_t shardSize = (m_batchLinks + 2 * linkCount - 1) / (2 * linkCount);
        std::array shards{LinkTrainingShard(scenario, config, shardSize),
                          LinkTrainingShard(scenario, config, shardSize)};
        // A round is one episode in every environment, so a checkpoint needs no environment state.
        constexpr uint64_t EPISODE_SLOTS = MulticellScenario::TRAINING_EPISODE_SLOTS;
        const uint64_t roundSlots = 2 * shardSize * EPISODE_SLOTS;
        for (uint64_t step = config.firstStep; step < config.stepCount;)
        {
            const uint64_t firstEpisode = step / EPISODE_SLOTS;
            shards[0].Reset(firstEpisode, random.For(step, 0));
            shards[1].Reset(firstEpisode + shardSize, random.For(step, 1));
            const uint64_t endStep = std::min(step + roundSlots, config.stepCount);
            const TrainingStep mean = TrainRound(shards, shardSize, endStep - step);
            step = endStep;
            listener.onUpdate(step, mean);
        }
    }

  private:
    /// The game has several equilibria. The early switching cost favors those in which links keep
    /// their subbands, so that one-slot-old reports predict the next slot.
    LinkUpdateSettings GetUpdateSettings() const
    {
        const double remaining = 1 - GetProgress();
        return {remaining * m_learningRate,
                remaining * remaining * m_entropyWeight,
                static_cast<float>(std::max(0.0, 1 - 5 * GetProgress()) * m_switchingCost)};
    }

    /// @return The means over `slotCount` slots, which are counted over all environments.
    TrainingStep TrainRound(std::array<LinkTrainingShard, 2>& shards,
                            size_t shardSize,
                            uint64_t slotCount)
    {
        TrainingStep mean;
        for (uint64_t slotsLeft = slotCount; slotsLeft > 0;)
        {
            const LinkUpdateSettings settings = GetUpdateSettings();
            std::array<size_t, 2> counts{};
            std::array<TrainingStep, 2> steps{};
            std::vector<std::function<void()>> jobs;
            for (size_t index = 0; index < shards.size() && slotsLeft > 0; ++index)
            {
                counts[index] = std::min<uint64_t>(shardSize, slotsLeft);
                slotsLeft -= counts[index];
                jobs.emplace_back([&, index] {
                    steps[index] = shards[index].Train(*m_replicas[index], counts[index], settings);
                });
            }
            learn::RunInParallel(jobs);
            m_replicas[0]->GetLearner().AverageWeights(m_replicas[1]->GetLearner());
            for (const auto& [step, count] : std::views::zip(steps, counts))
            {
                const double weight = Share(count, slotCount);
                mean = {mean.reward + weight * step.reward,
                        mean.loss + weight * step.loss,
                        mean.exploration + weight * step.exploration};
                for (size_t slot = 0; slot < count; ++slot)
                {
                    FinishTrainingSlot(step);
                }
            }
        }
        return mean;
    }

    std::vector<std::string> GetFeatureNames(const Observation& /*observation*/) override
    {
        return GetLinkFeatureNames();
    }

    void Build(const Observation& /*observation*/, const Policy* saved) override
    {
        const uint64_t seed = GetRandom().Bits();
        for (std::unique_ptr<LinkPolicyReplica>& replica : m_replicas)
        {
            replica = std::make_unique<LinkPolicyReplica>(m_hiddenUnits, seed, saved);
        }
    }

    void SaveLearners(Policy& policy) const override
    {
        m_replicas[0]->GetLearner().Save(policy);
    }

    void SerializeState(const StateArchive& archive) override
    {
        m_replicas[0]->GetLearner().SerializeState(archive.GetScope("replica0"));
        m_replicas[1]->GetLearner().SerializeState(archive.GetScope("replica1"));
    }

    uint32_t m_hiddenUnits = 0;
    double m_learningRate = 0;
    double m_entropyWeight = 0;
    double m_switchingCost = 0;
    uint32_t m_batchLinks = 0;
    std::array<std::unique_ptr<LinkPolicyReplica>, 2> m_replicas;
    LinkPolicyReplica::Learner::Statistics m_statistics;
};

const SchedulerName MULTICELL_LEARNED_NAME(MULTICELL,
                                           "learned",
                                           MulticellPolicyScheduler::GetTypeId());

} // namespace

} // namespace ns3::cognitive
