// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-guard.h"
#include "ns3/cognitive-policy-scheduler.h"
#include "ns3/cognitive-popularity-estimator.h"
#include "ns3/cognitive-q-lambda.h"
#include "ns3/cognitive-registry.h"
#include "ns3/cognitive-request-predictor.h"
#include "ns3/cognitive-swipt-rates.h"
#include "ns3/cognitive-value-learner.h"

namespace ns3::cognitive
{

namespace
{

constexpr uint32_t CANDIDATE_GRID_SIZE = 11;
constexpr uint32_t PARTITION_STEPS = 20;

/**
 * `q-lambda`, which is `learned` in `swipt`. One network estimates the Q-value of each feasible
 * (rho, power) from the time, the resulting battery level and the resulting rate. The cache holds
 * the most popular files, partitioned between the two libraries to maximize that rate. Their
 * popularity is LearnedCache's forecast, or in training the request counts, which take half the
 * time. On a request trace, the node runs a LearnedCache. A policy file from before that class
 * keeps the counts, or the RequestPredictor that it was trained with.
 */
class SwiptQLambdaScheduler : public PolicyScheduler
{
  public:
    static TypeId GetTypeId()
    {
        using Self = SwiptQLambdaScheduler;
        static TypeId tid =
            AttributeBuilder<Self>(
                MakeTypeId<SwiptQLambdaScheduler, PolicyScheduler>("SwiptQLambdaScheduler"))
                .AddInteger("HiddenUnits",
                            "Units in each of the two hidden layers",
                            {48, 1, 4096},
                            &Self::m_hiddenUnits)
                .AddDouble("LearningRate",
                           "Initial Adam learning rate; decays linearly to 0",
                           {0.002, 0, 1},
                           &Self::m_learningRate)
                .AddDouble("Lambda",
                           "Trace decay of the lambda-return; 0 is one-step Q-learning",
                           {0.5, 0, 1},
                           &Self::m_lambda)
                .AddBool(
                    "HideClock",
                    "Omit the slot index and the busy-slot count from the state, as the paper does",
                    &Self::m_hideClock)
                .AddDouble(
                    "PcrFloor",
                    "Minimum cache hit ratio of the PU's requests (PCR) that learned maintains",
                    {0, 0, 1},
                    &Self::m_pcrFloor);
        return tid;
    }

    SwiptQLambdaScheduler()
        : PolicyScheduler(SWIPT)
    {
    }

    TrainingPlan GetTrainingPlan(bool /*hasQueues*/) const override
    {
        return {600000, 30, 0};
    }

    void StartEpisode() override
    {
        PolicyScheduler::StartEpisode();
        m_busySlotCount = 0;
        m_rhos.clear();
    }

    Decision Decide(const Observation& observation) override
    {
        Prepare(observation);
        const IotObservation& iot = observation.iot[0];
        if (m_rhos.empty())
        {
            m_rhos = iot.node.rho.Values(CANDIDATE_GRID_SIZE);
            m_powersW = iot.node.powerW.Values(CANDIDATE_GRID_SIZE);
            SelectPopularityEstimate(iot.node);
        }
        if (iot.startsEmpty)
        {
            m_recentHitRatio = 0;
        }
        if (iot.node.replaysRequests && !m_usesLearnedCache && (iot.startsEmpty || !m_predictor))
        {
            m_predictor.emplace(iot.node.Files(), iot.node.cacheSize);
            for (const FileId file : iot.earlierRequests)
            {
                m_predictor->RecordRequest(file);
            }
        }
        m_busySlotCount += observation.busy[iot.channel];
        BuildInput(observation);
        const Candidate& candidate =
            m_candidates[IsTraining()
                             ? m_learner->SelectAction(m_input,
                                                       learn::ComputeEpsilon(GetProgress()))
                             : m_learner->SelectGreedyAction(m_input)];
        Decision decision(observation);
        decision.iot[0] = {candidate.rho, true, candidate.powerW, {}};
        decision.iot[0].usesLearnedCache = m_usesLearnedCache;
        if (m_predictor)
        {
            m_predictor->AppendRankedFiles(decision.iot[0].cache);
        }
        m_own.AppendTop(candidate.ownFiles, decision.iot[0].cache);
        m_primary.AppendTop(CountPrimaryFiles(candidate.ownFiles, iot.node), decision.iot[0].cache);
        return decision;
    }

    void Feedback(const Observation& observation, const Outcome& outcome) override
    {
        const IotOutcome& iot = outcome.iot[0];
        const bool lastSlot = observation.slot + 1 == observation.iot[0].node.episodeSlots;
        // Counting continues after training, so that the cache tracks changes in popularity.
        if (!m_usesLearnedCache)
        {
            CachePolicy& ownPolicy = m_predictor ? static_cast<CachePolicy&>(*m_predictor) : m_own;
            for (const ContentRequest& request : iot.ownRequests)
            {
                ownPolicy.RecordRequest(request.file);
            }
        }
        for (const ContentRequest& request : iot.primaryRequests)
        {
            m_primary.RecordRequest(request.file);
        }
        if (observation.iot[0].node.replaysRequests)
        {
            m_recentHitRatio += (iot.ownHitRatio - m_recentHitRatio) / 4;
        }
        else if (lastSlot)
        {
            m_own.EndBatch();
            m_primary.EndBatch();
        }
        // A virtual queue: the deficit raises the weight of the PU's files until the constraint
        // holds. It is bounded, so that an infeasible PcrFloor cannot starve the node.
        constexpr double MAX_DEFICIT = 200;
        if (!iot.primaryRequests.empty())
        {
            m_pcrDeficit =
                std::clamp(m_pcrDeficit + m_pcrFloor - iot.primaryHitRatio, 0.0, MAX_DEFICIT);
        }
        if (!IsTraining())
        {
            return;
        }
        m_rewards.push_back(static_cast<float>(iot.reward));
        if (lastSlot)
        {
            m_loss = m_learner->Learn(m_rewards, m_learningRate * (1 - GetProgress()));
            m_rewards.clear();
        }
        FinishTrainingSlot({iot.reward, m_loss, learn::ComputeEpsilon(GetProgress())});
    }

  private:
    struct Candidate
    {
        double rho;
        double powerW;
        uint32_t ownFiles;
    };

    /// A partition of the cache, and its hit-weighted rate in bit/s/Hz at one power.
    struct Partition
    {
        uint32_t ownFiles;
        double ownHitRatio;
        double primaryHitRatio;
        double weightedRate;
    };

    std::vector<std::string> GetFeatureNames(const Observation& observation) override
    {
        const IotParameters& node = observation.iot[0].node;

        return {"slots_left",
                "nearness_of_end",
                "busy_surplus",
                "is_busy",
                "rho",
                "battery_after",
                "root_battery_after",
                "fullness_after",
                "service",
                "hit_shares",
                node.replaysRequests
                    ? "replayed_requests"
                    : std::format("counts_of_{}_and_{}_files", node.ownFiles, node.primaryFiles)};
    }

    void Build(const Observation& observation, const Policy* saved) override
    {
        const IotParameters& node = observation.iot[0].node;
        const auto counts = [&](const char* name, uint32_t files) {
            std::vector<float> values =
                saved != nullptr ? saved->GetWeights(name).values : std::vector<float>();
            values.resize(files);
            return values;
        };
        const bool learnsCache = saved == nullptr || saved->integers.contains("learned_cache");
        m_usesLearnedCache = learnsCache && node.replaysRequests;
        m_usesForecast = learnsCache && !node.replaysRequests;
        if (!node.replaysRequests)
        {
            m_own = {0, counts("own_requests", node.ownFiles)};
            m_primary = {node.ownFiles, counts("primary_requests", node.primaryFiles)};
            if (!learnsCache)
            {
                // An older policy's counts decay once when it is loaded.
                m_own.EndBatch();
                m_primary.EndBatch();
            }
        }
        const auto features = static_cast<int64_t>(GetFeatureNames(observation).size()) - 1;
        m_learner = std::make_unique<learn::QLambda>(
            learn::QLambdaConfig{.features = features,
                                 .actions = 1,
                                 .hidden = {m_hiddenUnits, m_hiddenUnits},
                                 .lambda = m_lambda,
                                 .stepsPerUpdate = 16},
            GetRandom().Bits(),
            saved);
        m_rewards.clear();
    }

    void SaveLearners(Policy& policy) const override
    {
        m_learner->Save(policy);
        if (m_usesLearnedCache || m_usesForecast)
        {
            policy.integers["learned_cache"] = {1};
        }
        if (m_own.GetFileCount() > 0)
        {
            policy.weights["own_requests"] = {{m_own.GetFileCount()}, m_own.GetCounts()};
            policy.weights["primary_requests"] = {{m_primary.GetFileCount()},
                                                  m_primary.GetCounts()};
        }
    }

    void SerializeState(const StateArchive& archive) override
    {
        m_learner->SerializeState(archive.GetScope("q"));
        m_own.SerializeState(archive.GetScope("own"));
        m_primary.SerializeState(archive.GetScope("primary"));
        archive.Serialize("pcr_debt", m_pcrDeficit);
        archive.Serialize("loss", m_loss);
    }

    void SelectPopularityEstimate(const IotParameters& node)
    {
        for (PopularityEstimator* estimator : {&m_own, &m_primary})
        {
            if (m_usesForecast && !IsTraining())
            {
                estimator->StartForecast(node.cacheSize);
            }
            else
            {
                estimator->StopForecast();
            }
        }
    }

    Partition FindBestPartition(const Observation& observation, double powerW) const
    {
        const IotObservation& iot = observation.iot[0];
        const bool busy = observation.busy[iot.channel] != 0;
        const AccessRates rates(observation.cell, iot, powerW);
        if (iot.node.replaysRequests)
        {
            // Positive, or all powers would have the same score.
            const double hitRatio = std::max(m_recentHitRatio, 0.01);
            return {0, hitRatio, 0, hitRatio * rates.Mix(busy, 0)};
        }
        const uint32_t maxOwnFiles = std::min(iot.node.cacheSize, m_own.GetFileCount());
        Partition best{};
        double bestScore = -1;
        for (uint32_t step = 0; step <= (busy ? PARTITION_STEPS : 0); ++step)
        {
            const uint32_t ownFiles = maxOwnFiles - maxOwnFiles * step / PARTITION_STEPS;
            Partition partition{
                ownFiles,
                m_own.GetTopProbability(ownFiles),
                busy ? m_primary.GetTopProbability(CountPrimaryFiles(ownFiles, iot.node)) : 0,
                0};
            partition.weightedRate =
                partition.ownHitRatio * rates.Mix(busy, partition.primaryHitRatio);
            // At zero power the rate is 0, so maximize the hit ratio.
            if (const double score =
                    (powerW > 0 ? partition.weightedRate
                                : partition.ownHitRatio + partition.primaryHitRatio) +
                    m_pcrDeficit * partition.primaryHitRatio / 10;
                score > bestScore)
            {
                bestScore = score;
                best = partition;
            }
        }
        return best;
    }

    uint32_t CountPrimaryFiles(uint32_t ownFiles, const IotParameters& node) const
    {
        return std::min(node.cacheSize - ownFiles, m_primary.GetFileCount());
    }

    void BuildInput(const Observation& observation)
    {
        const IotObservation& iot = observation.iot[0];
        const bool busy = observation.busy[iot.channel] != 0;
        const auto slots = static_cast<double>(iot.node.episodeSlots);
        const double slotsAfter =
            m_hideClock ? slots / 2 : slots - static_cast<double>(observation.slot) - 1;
        const double busySurplus =
            m_hideClock ? 0
                        : (m_busySlotCount - static_cast<double>(observation.slot + 1) / 2) /
                              std::sqrt(slots);
        const double fullSlotJ = iot.node.powerW.maxValue * observation.cell.slotS;
        m_candidates.clear();
        m_input.features.clear();
        for (const double powerW : m_powersW)
        {
            const Partition partition = FindBestPartition(observation, powerW);
            for (const double rho : m_rhos)
            {
                const double spentJ = (1 - rho) * observation.cell.slotS * powerW;
                // Zero power is paired only with the maximum rho, and rho = 1 only with zero power.
                if (powerW == 0 ? rho < m_rhos.back()
                                : rho == 1 || !CanAfford(iot.node, iot.batteryJ, spentJ, busy))
                {
                    continue;
                }
                const double afterJ = std::max(0.0, iot.batteryJ - spentJ);
                m_candidates.push_back({rho, powerW, partition.ownFiles});
                for (const double value : {2 * slotsAfter / slots - 1,
                                           1 / (1 + slotsAfter),
                                           busySurplus,
                                           busy ? 1.0 : 0.0,
                                           2 * rho - 1,
                                           std::min(afterJ / fullSlotJ, 20.0),
                                           std::sqrt(std::min(afterJ / fullSlotJ, 1.0)),
                                           afterJ / iot.node.batteryMaxJ,
                                           (1 - rho) * partition.weightedRate / 2,
                                           partition.ownHitRatio + partition.primaryHitRatio})
                {
                    m_input.features.push_back(static_cast<float>(value));
                }
            }
        }
        m_input.actionMask.assign(m_candidates.size(), 1);
    }

    uint32_t m_hiddenUnits = 0;
    double m_learningRate = 0;
    double m_lambda = 0;
    bool m_hideClock = false;
    double m_pcrFloor = 0;
    double m_pcrDeficit = 0; ///< Cumulative shortfall of the PU's hit ratio below PcrFloor.
    std::unique_ptr<learn::ValueLearner> m_learner;
    PopularityEstimator m_own;
    PopularityEstimator m_primary;
    bool m_usesLearnedCache = false;
    bool m_usesForecast = false;                 ///< Without a request trace, outside training.
    std::optional<RequestPredictor> m_predictor; ///< On a request trace, without the learned cache.
    double m_recentHitRatio = 0;
    std::vector<double> m_rhos;
    std::vector<double> m_powersW;
    uint32_t m_busySlotCount = 0;
    learn::PolicyInput m_input;
    std::vector<Candidate> m_candidates;
    std::vector<float> m_rewards;
    double m_loss = 0;
};

const SchedulerName SWIPT_Q_LAMBDA_NAME(SWIPT,
                                        "q-lambda",
                                        SwiptQLambdaScheduler::GetTypeId(),
                                        "learned");

} // namespace

} // namespace ns3::cognitive
