// SPDX-License-Identifier: GPL-2.0-only

#include "support/cell.h"
#include "support/files.h"

#include "ns3/cognitive-environment.h"
#include "ns3/cognitive-scenario-registry.h"
#include "ns3/cognitive-slicing-scenario.h"
#include "ns3/rng-seed-manager.h"

#include <algorithm>
#include <thread>

namespace support
{
namespace
{

using Environments = Ns3Test;

std::vector<float>
DrawActions(uint64_t slot, size_t count)
{
    Random random(slot);
    std::vector<float> actions(count);
    std::ranges::generate(actions, [&] { return static_cast<float>(2 * random.Uniform() - 1); });
    return actions;
}

std::map<std::string, double>
RollOut(const Environment::Settings& settings, uint64_t run)
{
    Environment environment(settings);
    environment.Reset(run);
    for (uint64_t slot = 0; !environment.HasEnded(); ++slot)
    {
        const std::vector<float> actions = DrawActions(slot, environment.GetActionNames().size());
        environment.Step(actions);
        EXPECT_EQ(environment.GetObservation().size(), environment.GetObservationNames().size());
    }
    return environment.GetResults();
}

TEST_F(Environments, SteppingGivesWhatASchedulerWithTheSameActionsGets)
{
    for (const bool packets : {false, true})
    {
        const double stepped =
            RollOut({CELL, packets, false, 300, {{"IotPairs", "3"}}}, 7).at("reward");
        EXPECT_EQ(MakeCell().layout.pairs.size(), 6U)
            << "the attributes must not outlast the reset";
        RngSeedManager::SetRun(7);
        const auto codec = CreateDownlinkCodec();
        const auto scheduler = CreateObject<ScriptedCell>(
            [&](const Observation& observation, Decision& decision, Random&) {
                decision = codec->Decode(observation, DrawActions(observation.slot, 52));
            });
        EXPECT_DOUBLE_EQ(
            stepped,
            RunAtLevel(packets, MakeCell({{"IotPairs", "3"}}), scheduler, 300).GetReward());
        RngSeedManager::SetRun(1);
    }
}

TEST_F(Environments, TheSwiptLinkIsTheSameAtBothLevels)
{
    EXPECT_NEAR(RollOut({SWIPT, false}, 3).at("reward"),
                RollOut({SWIPT, true}, 3).at("reward"),
                1e-6);
    EXPECT_NE(RollOut({SWIPT, false}, 3).at("reward"), RollOut({SWIPT, false}, 4).at("reward"));
}

TEST_F(Environments, CopiesContinueIdenticallyOnOtherThreads)
{
    for (const char* scenario : {SLICING, CELL, SWIPT})
    {
        const Environment::Settings settings{scenario, false, true, 60};
        const auto runSlots = [](Environment& environment, uint64_t first, uint64_t last) {
            for (uint64_t slot = first; slot < last && !environment.HasEnded(); ++slot)
            {
                environment.Step(DrawActions(slot, environment.GetActionNames().size()));
            }
        };
        Environment original(settings);
        original.Reset(5);
        runSlots(original, 0, 10);
        std::vector<Environment> copies(4, original);
        {
            std::vector<std::jthread> threads;
            threads.reserve(copies.size());
            for (uint64_t i = 0; i < copies.size(); ++i)
            {
                // The first two continue, and the others restart with their own run number.
                threads.emplace_back([&, i] {
                    if (i >= 2)
                    {
                        copies[i].Reset(i);
                    }
                    runSlots(copies[i], i >= 2 ? 0 : 10, 60);
                });
            }
        }
        const char* key = std::string(scenario) == SLICING ? "objective" : "reward";
        for (uint64_t i = 0; i < copies.size(); ++i)
        {
            EXPECT_EQ(copies[i].GetResults().at(key), RollOut(settings, i >= 2 ? i : 5).at(key))
                << scenario << i;
        }
    }
}

/// Observes ns-3's run number, on which a user's ns-3 random variables depend.
class RunNumberScenario : public Scenario
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid =
            TypeId("RunNumberScenario").SetParent<Scenario>().AddConstructor<RunNumberScenario>();
        return tid;
    }

    std::unique_ptr<Simulation> CreateSlotLevel(const RunConfig& /*config*/) const override
    {
        return std::make_unique<Reader>();
    }

  private:
    struct Reader : Simulation
    {
        void Reset(const Episode& /*episode*/) override
        {
            observation.values = {static_cast<float>(RngSeedManager::GetRun())};
        }

        const Observation& Observe() override
        {
            return observation;
        }

        const Outcome& Step(const Decision& /*decision*/) override
        {
            return outcome;
        }

        void Evaluate(Evaluation& /*evaluation*/) override
        {
        }

        Observation observation;
        Outcome outcome;
    };
};

TEST_F(Environments, AUsersScenarioIsResetUnderTheRequestedRun)
{
    static const ScenarioRegistration REGISTRATION(
        {.name = "run-number",
         .description = "the run number",
         .type = RunNumberScenario::GetTypeId(),
         .metrics = {{"reward", "reward"}},
         .references = {},
         .createCodec = DeclareSpaces({"run"}, {"action"})});
    Environment environment({"run-number"});
    environment.Reset(7);
    EXPECT_EQ(environment.GetObservation(), std::vector{7.0F});
    EXPECT_EQ(RngSeedManager::GetRun(), 1);
}

TEST_F(Environments, OnlyOneHoldsTheSimulator)
{
    Environment first({SWIPT, true});
    first.Reset(1);
    EXPECT_NE(GetErrorMessage([] { Environment({SLICING, true}).Reset(1); }).find("one simulator"),
              std::string::npos);
    Environment({SLICING, false}).Close();
    EXPECT_NE(GetErrorMessage([] { Environment({SLICING, true}).Reset(1); }).find("one simulator"),
              std::string::npos);
    first.Close();
    EXPECT_GT(RollOut({SLICING, true, false, 100}, 1).at("qoe"), 0);
}

} // namespace
} // namespace support
