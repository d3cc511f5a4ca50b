// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-attribute-usage.h"
#include "ns3/cognitive-policy-scheduler.h"
#include "ns3/cognitive-registry.h"
#include "ns3/cognitive-slicing-scenario.h"
#include "ns3/cognitive-weight-trainer.h"

#include <algorithm>
#include <format>
#include <optional>
#include <stdexcept>
#include <utility>

namespace ns3::cognitive
{

namespace
{

/// `weight-policy`: WeightPolicy as a scheduler, with its training and its policy file.
class WeightPolicyScheduler : public PolicyScheduler, public BatchTrainer
{
  public:
    static TypeId GetTypeId()
    {
        using Self = WeightPolicyScheduler;
        static TypeId tid =
            AttributeBuilder<Self>(MakeTypeId<Self, PolicyScheduler>("WeightPolicyScheduler"))
                .AddInteger("HiddenUnits",
                            "Hidden units of each network, beside its linear connections",
                            {4, 0, MAX_HIDDEN_UNITS},
                            &Self::m_hiddenUnits)
                .AddDouble(
                    "InitialScale",
                    "Standard deviation of the initial output weights; 0 imitates max-weight",
                    {0, 0, 10},
                    &Self::m_initialScale)
                .AddBool("FromImitation",
                         "In cell, start from max-weight's weights instead of the pretrained ones, "
                         "as HiddenUnits or InitialScale implies",
                         &Self::m_startsFromImitation)
                .AddBool("MaskSharing",
                         "Give each IoT pair a channel of its own",
                         &Self::m_masksSharing)
                .AddBool("MaskOverlay", "Never use overlay", &Self::m_masksOverlay)
                .AddBool("RawGains",
                         "Use the observed gains without estimation or rate back-off",
                         &Self::m_usesRawGains)
                .AddDouble("LearningRate",
                           "Initial step size of the evolution strategy",
                           {0.15, 0, 10},
                           [](Self& s) -> auto& { return s.m_config.learningRate; })
                .AddDouble("NoiseScale",
                           "Magnitude of the perturbation of each parameter",
                           {0.2, 1e-3, 10},
                           [](Self& s) -> auto& { return s.m_config.noiseScale; })
                .AddInteger("Directions",
                            "Antithetic pairs of episodes per generation",
                            {6, 1, 1000},
                            [](Self& s) -> auto& { return s.m_config.directionCount; })
                .AddInteger("EpisodeSlots",
                            "Maximum length of a training episode in slots",
                            {1000, 1, 1000000},
                            [](Self& s) -> auto& { return s.m_config.episodeSlots; })
                .AddDouble("PuLossRatio",
                           "Limit on the PUs' rate loss in training, as a multiple of max-weight's",
                           {0.9, 0, 1e6},
                           [](Self& s) -> auto& { return s.m_config.puLossRatio; });
        return tid;
    }

    WeightPolicyScheduler()
        : PolicyScheduler(SLICING)
    {
    }

    void SetScenario(const std::string& name) override
    {
        m_scenario = name;
    }

    void DeclareUsage(AttributeUsage& usage, bool trains) const override
    {
        usage.Add(GetTypeId())
            .OverrideIf(m_isLoaded,
                        {"HiddenUnits", "InitialScale", "FromImitation"},
                        "the policy file gives the networks")
            .IgnoreIf(m_scenario != CELL,
                      {"MaskSharing", "MaskOverlay"},
                      "the cell has no IoT pairs")
            .IgnoreIf(m_scenario != CELL, {"FromImitation"}, "only cell has pretrained weights")
            .IgnoreIf(!trains,
                      {"LearningRate", "NoiseScale", "Directions", "EpisodeSlots", "PuLossRatio"},
                      "this run does not train");
    }

    TrainingPlan GetTrainingPlan(bool /*hasQueues*/) const override
    {
        return {m_scenario == CELL ? 200000U : 300000U, m_config.episodeSlots};
    }

    std::string LoadCheckpoint(const std::string& path) override
    {
        m_isLoaded = true;
        return PolicyScheduler::LoadCheckpoint(path);
    }

    bool CanTrainInBatches(const RunConfig& config) const override
    {
        return config.level == Level::SLOT;
    }

    void TrainInBatches(const Scenario& scenario,
                        const RunConfig& config,
                        const BatchListener& listener) override
    {
        const std::unique_ptr<Simulation> simulation = scenario.CreateSlotLevel({.queues = true});
        const Episode first = Episode::Numbered(0, true);
        simulation->Reset(first);
        scenario.StartScheduler(*this, first);
        Prepare(simulation->Observe());
        // Decide never trains.
        TrainFor(0);
        m_config.mayKeepMaxWeight = m_initialScale == 0;
        // An earlier validation may have selected max-weight, which has none of these.
        m_parameters.sharesChannels = !m_masksSharing;
        m_parameters.usesOverlay = !m_masksOverlay;
        m_parameters.estimatesGains = !m_usesRawGains;
        m_trainer.Train(m_config, scenario, config, listener, m_parameters);
    }

    void StartEpisode() override
    {
        PolicyScheduler::StartEpisode();
        m_policy.reset();
    }

    Decision Decide(const Observation& observation) override
    {
        if (IsTraining())
        {
            throw Error("weight-policy trains on whole episodes at the slot level: use "
                        "--trainLevel=slot or TrainOnSlots, or train {} online",
                        m_scenario == CELL ? "cell-policy-gradient" : "policy-gradient");
        }
        Prepare(observation);
        if (!m_policy)
        {
            m_policy.emplace(m_parameters, m_scenario == CELL, true);
        }
        return m_policy->Decide(observation);
    }

    void Feedback(const Observation& observation, const Outcome& outcome) override
    {
        if (m_policy)
        {
            m_policy->RecordOutcome(observation, outcome);
        }
    }

  private:
    static constexpr uint32_t MAX_HIDDEN_UNITS = 256;

    std::vector<std::string> GetFeatureNames(const Observation& /*observation*/) override
    {
        return LinkFeatures::GetNames();
    }

    void Build(const Observation& /*observation*/, const Policy* saved) override
    {
        m_policy.reset();
        m_parameters = saved != nullptr ? ReadParameters(*saved) : CreateParameters();
        m_parameters.sharesChannels = m_parameters.sharesChannels && !m_masksSharing;
        m_parameters.usesOverlay = m_parameters.usesOverlay && !m_masksOverlay;
        m_parameters.estimatesGains = m_parameters.estimatesGains && !m_usesRawGains;
    }

    bool IsPretrained() const
    {
        return m_scenario == CELL && !m_startsFromImitation && m_initialScale == 0 &&
               m_hiddenUnits == GetPretrainedWeights().hiddenUnits;
    }

    WeightParameters CreateParameters()
    {
        if (IsPretrained())
        {
            return GetPretrainedWeights();
        }
        constexpr double HIDDEN_SCALE = 0.5;
        WeightParameters parameters{m_hiddenUnits,
                                    std::vector<float>(WeightParameters::SCALAR_COUNT)};
        for (size_t i = 0; parameters.values.size() < parameters.GetValueCount(); ++i)
        {
            const bool isHidden =
                i % parameters.GetNetworkSize() < m_hiddenUnits * LINK_FEATURE_COUNT;
            parameters.values.push_back(static_cast<float>(
                (isHidden ? HIDDEN_SCALE : m_initialScale) * GetRandom().Normal()));
        }
        return parameters;
    }

    static WeightParameters ReadParameters(const Policy& saved)
    {
        const std::vector<float>& prices = saved.GetWeights("prices").values;
        const std::vector<int64_t>& options = saved.GetIntegers("options");
        if (prices.size() != 3 || std::ranges::min(prices) < 0 || options.size() != 4 ||
            options[0] < 0 || std::cmp_greater(options[0], MAX_HIDDEN_UNITS))
        {
            throw std::runtime_error("the entries 'prices' and 'options' are malformed");
        }
        WeightParameters parameters{static_cast<size_t>(options[0]),
                                    saved.GetWeights("values").values,
                                    prices[0],
                                    prices[1],
                                    prices[2],
                                    options[1] != 0,
                                    options[2] != 0,
                                    options[3] != 0};
        if (parameters.values.size() != parameters.GetValueCount())
        {
            throw std::runtime_error(std::format("the entry 'values' has {} elements, expected {}",
                                                 parameters.values.size(),
                                                 parameters.GetValueCount()));
        }
        return parameters;
    }

    void SaveLearners(Policy& policy) const override
    {
        policy.weights["values"] = {{std::ssize(m_parameters.values)}, m_parameters.values};
        policy.weights["prices"] = {
            {3},
            {m_parameters.harmPrice, m_parameters.urllcPrice, m_parameters.fairness}};
        policy.integers["options"] = {static_cast<int64_t>(m_parameters.hiddenUnits),
                                      m_parameters.sharesChannels ? 1 : 0,
                                      m_parameters.usesOverlay ? 1 : 0,
                                      m_parameters.estimatesGains ? 1 : 0};
    }

    void SerializeState(const StateArchive& archive) override
    {
        m_trainer.SerializeState(archive.GetScope("trainer"));
    }

    uint32_t m_hiddenUnits = 0;
    double m_initialScale = 0;
    bool m_startsFromImitation = false;
    bool m_masksSharing = false;
    bool m_masksOverlay = false;
    bool m_usesRawGains = false;
    WeightTrainer::Config m_config;

    bool m_isLoaded = false;
    WeightParameters m_parameters;
    WeightTrainer m_trainer;
    std::optional<WeightPolicy> m_policy;
};

const SchedulerName WEIGHT_POLICY_NAME(SLICING,
                                       "weight-policy",
                                       WeightPolicyScheduler::GetTypeId());
const SchedulerName CELL_WEIGHT_POLICY_NAME(CELL,
                                            "weight-policy",
                                            WeightPolicyScheduler::GetTypeId());

} // namespace

} // namespace ns3::cognitive
