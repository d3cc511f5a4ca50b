// SPDX-License-Identifier: GPL-2.0-only

// A scenario of your own: one secondary link selects one of two channels in each slot, and learns
// only whether that channel was idle. It gets options, `compare`, `sweep` and a report:
//   own-scenario --persistence=0.95
//   own-scenario compare
//   own-scenario sweep --persistence=0.6,0.8,0.95

#include "ns3/cognitive-program.h"
#include "ns3/cognitive-registry.h"
#include "ns3/cognitive-scenario-registry.h"
#include "ns3/double.h"

using namespace ns3;
using namespace ns3::cognitive;

class TwoChannelScenario : public Scenario
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid =
            TypeId("TwoChannelScenario")
                .SetParent<Scenario>()
                .AddConstructor<TwoChannelScenario>()
                .AddAttribute("Persistence",
                              "Probability per slot that a channel keeps its state",
                              DoubleValue(0.8),
                              MakeDoubleAccessor(&TwoChannelScenario::m_persistence),
                              MakeDoubleChecker<double>(0, 1));
        return tid;
    }

    std::unique_ptr<Simulation> CreateSlotLevel(const RunConfig& /*config*/) const override
    {
        return std::make_unique<Link>(*this);
    }

  private:
    class Link : public Simulation
    {
      public:
        explicit Link(const TwoChannelScenario& scenario)
            : m_scenario(scenario)
        {
        }

        void Reset(const Episode& episode) override
        {
            m_random = m_scenario.GetRandom(episode);
            m_idle = {m_random.Uniform() < 0.5, m_random.Uniform() < 0.5};
            m_observation.values = {1, 1};
        }

        const Observation& Observe() override
        {
            return m_observation;
        }

        const Outcome& Step(const Decision& decision) override
        {
            for (bool& idle : m_idle)
            {
                idle = m_random.Uniform() < m_scenario.m_persistence ? idle : !idle;
            }
            const bool second = decision.actions.at(0) > 0;
            const bool success = m_idle.at(second ? 1 : 0);
            m_observation.values = {second ? 1.0F : -1.0F, success ? 1.0F : -1.0F};
            m_outcome.reward = success ? 1 : 0;
            m_successCount += m_outcome.reward;
            ++m_slotCount;
            return m_outcome;
        }

        void Evaluate(Evaluation& evaluation) override
        {
            evaluation.metrics["success_rate"] = m_successCount / m_slotCount;
        }

      private:
        const TwoChannelScenario& m_scenario;
        Random m_random{0};
        std::array<bool, 2> m_idle{};
        Observation m_observation;
        Outcome m_outcome;
        double m_successCount = 0;
        double m_slotCount = 0;
    };

    double m_persistence = 0;
};

/// Myopic sensing stays on an idle channel and leaves a busy one. Otherwise the choice is random.
template <bool IS_MYOPIC>
class TwoChannelScheduler : public CellScheduler
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid = TypeId(IS_MYOPIC ? "MyopicSensing" : "RandomSensing")
                                .SetParent<CellScheduler>()
                                .AddConstructor<TwoChannelScheduler>();
        return tid;
    }

    Decision Decide(const Observation& observation) override
    {
        Decision decision(observation);
        decision.actions = {IS_MYOPIC ? observation.values[0] * observation.values[1]
                                      : static_cast<float>(GetRandom().Uniform() - 0.5)};
        return decision;
    }
};

const SchedulerName MYOPIC("two-channel", "myopic", TwoChannelScheduler<true>::GetTypeId());
const SchedulerName RANDOM("two-channel", "random", TwoChannelScheduler<false>::GetTypeId());

const ScenarioRegistration SCENARIO({.name = "two-channel",
                                     .description = "a link that senses one of two channels",
                                     .type = TwoChannelScenario::GetTypeId(),
                                     .metrics = {{"success_rate", "success rate"}},
                                     .references = {"random"},
                                     .defaultScheduler = "myopic",
                                     .createCodec = DeclareSpaces({"last_channel", "last_was_idle"},
                                                                  {"channel"})});

int
main(int argc, char** argv)
{
    return RunProgram(argc, argv, "two-channel");
}
