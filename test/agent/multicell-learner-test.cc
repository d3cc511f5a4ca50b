// SPDX-License-Identifier: GPL-2.0-only

#include "app/program.h"
#include "support/multicell.h"

#include "ns3/cognitive-learn-runtime.h"
#include "ns3/cognitive-multicell-state.h"
#include "ns3/cognitive-policy-file.h"

#include <ranges>
#include <set>

namespace support
{

namespace
{

Ptr<LearningScheduler>
CreateMulticellLearner()
{
    return DynamicCast<LearningScheduler>(CreateScheduler("learned", MULTICELL));
}

Ptr<LearningScheduler>
TrainMulticellLearner(const Scenario& scenario, uint64_t slotCount, Level level = Level::SLOT)
{
    const Ptr<LearningScheduler> learner = CreateMulticellLearner();
    TrainScheduler(scenario, {level, slotCount}, learner);
    return learner;
}

double
EvaluateMulticellLearner(const Scenario& scenario, const Ptr<CellScheduler>& learner)
{
    return EvaluateScheduler(scenario, {Level::SLOT, 10}, learner).metrics["spectral_efficiency"];
}

} // namespace

using MulticellLearner = Ns3Test;

TEST_F(MulticellLearner, AShortTrainingApproachesTheSolverAlsoAtAnotherSize)
{
    const auto scenario = MakeMulticell({{"Layouts", "20"}});
    const Ptr<LearningScheduler> learner = TrainMulticellLearner(*scenario, 12000);
    const auto larger = MakeMulticell({{"Cells", "10"},
                                       {"Links", "30"},
                                       {"Subbands", "3"},
                                       {"Layouts", "10"},
                                       {"Neighbors", "4"}});
    for (const auto& target : {scenario, larger})
    {
        EXPECT_GT(
            EvaluateMulticellLearner(*target, learner),
            0.8 * EvaluateMulticell(*target, "solver", 10)["spectral_efficiency"].get<double>());
    }
}

TEST_F(MulticellLearner, AnActingLinkSeesOnlyItsOwnRow)
{
    const auto scenario = MakeMulticell({{"Layouts", "2"}});
    const Ptr<LearningScheduler> learner = TrainMulticellLearner(*scenario, 2000);
    std::vector<Observation> observations;
    EvaluateScheduler(*scenario,
                      {Level::SLOT, 10},
                      learner,
                      [&](const Episode&, const Observation& observation, const Outcome&) {
                          observations.push_back(observation);
                      });
    std::set<std::pair<float, float>> distinctActions;
    for (const auto& [index, observation] : std::views::enumerate(observations))
    {
        // All else comes from another layout, and the global state is unusable.
        const auto link = static_cast<uint32_t>(index % 20);
        Observation altered = observations[(index + 20) % 40];
        const MutableAgentRows rows(altered);
        std::ranges::fill(rows.GetState(), NAN);
        std::ranges::copy(AgentRows(observation).GetRow(link), rows.GetRow(link).begin());
        const auto getAction = [&](const Observation& input) {
            const std::vector<float> actions = learner->Decide(input).actions;
            return std::pair(actions[size_t{2} * link], actions[size_t{2} * link + 1]);
        };
        EXPECT_EQ(getAction(altered), getAction(observation));
        distinctActions.insert(getAction(observation));
    }
    EXPECT_GT(distinctActions.size(), 4);
}

TEST_F(MulticellLearner, TrainingDependsNeitherOnThreadsNorOnResuming)
{
    const TempDirectory directory;
    const auto scenario = MakeMulticell({{"Subbands", "2"}, {"Pus", "1"}});
    const RunConfig config{Level::SLOT, 2500};
    const auto serializePolicy = [&](const Ptr<LearningScheduler>& learner) {
        learner->Save(directory / "policy.pt");
        return learn::ReadPolicy(directory / "policy.pt");
    };
    const Ptr<LearningScheduler> learner = CreateMulticellLearner();
    uint64_t checkpointStep = 0;
    TrainScheduler(*scenario, config, learner, {}, {0, [&](uint64_t step) {
                                                        if (checkpointStep == 0)
                                                        {
                                                            checkpointStep = step;
                                                            learner->SaveCheckpoint(
                                                                directory / "checkpoint.pt",
                                                                "{}");
                                                        }
                                                    }});
    ASSERT_LT(checkpointStep, config.stepCount);

    learn::SetRuntime({.threads = 2});
    const Ptr<LearningScheduler> resumed = CreateMulticellLearner();
    resumed->LoadCheckpoint(directory / "checkpoint.pt");
    TrainScheduler(*scenario, config, resumed, {}, {checkpointStep});
    learn::SetRuntime({});
    EXPECT_TRUE(serializePolicy(resumed) == serializePolicy(learner));
}

TEST_F(MulticellLearner, ItAlsoTrainsAtThePacketLevel)
{
    const auto scenario = MakeMulticell({{"Layouts", "20"}, {"PacketsPerSecond", "1"}});
    EXPECT_GT(
        EvaluateMulticellLearner(*scenario, TrainMulticellLearner(*scenario, 1500, Level::PACKET)),
        1.5 * EvaluateMulticell(*scenario, "random", 10)["spectral_efficiency"].get<double>());
}

using MulticellCommand = Program;

TEST_F(MulticellCommand, ARunWritesCapturesAReportAndAPolicyForOtherSizes)
{
    const nlohmann::json summary =
        RunAndReadSummary("cognitive-rl multicell --train=1000 --layouts=2 --eval=15 --pus=1 "
                          "--pcap --muteEmptyQueues",
                          "out");
    EXPECT_EQ(summary["references"].size(), 6);
    EXPECT_EQ(SumAfter(Read("out/flowmon.xml"), " rxPackets=\""), summary["packets_delivered"]);
    EXPECT_EQ(CountLines(RunTshark("out/receivers.pcap", "-Y udp")), summary["packets_delivered"]);
    EXPECT_EQ(CountLines(Read("out/layout.csv")), 1 + 5 + 20 + 2);
    for (const char* heading :
         {"Layout", "Rate distribution", "Learning", "Published results", "4/pi"})
    {
        EXPECT_THAT(Read("out/report.html"), testing::HasSubstr(heading));
    }
    EXPECT_GT(
        RunAndReadSummary("cognitive-rl multicell --policy=out/policy.pt --cells=7 --links=14 "
                          "--subbands=2 --layouts=2 --level=slot --references=false",
                          "larger")["spectral_efficiency"],
        0);
}

TEST_F(MulticellCommand, InvalidSizesAndUnusedOptionsAreRefused)
{
    const std::string command = "cognitive-rl multicell --scheduler=random ";
    ExpectRefused(command + "--links=21", "--links=21 must be a multiple of --cells=5");
    ExpectRefused(command + "--links=2005", "--links");
    ExpectRefused(command + "--subbands=0", "--subbands");
    ExpectRefused(command + "--cells=200 --links=2000 --subbands=6", "must be at most 2000000");
    ExpectRefused(command + "--pus=5", "--pus=5 must be at most --subbands=4");
    ExpectRefused(command + "--minDistance=500", "must be at most --apothem=400");
    ExpectRefused(command + "--referenceLossDb=60", "must be at most 140 dB");
    ExpectRefused(command + "--inrLimitDb=0", "there are no PUs");
    ExpectRefused(command + "--level=slot --queuePackets=5", "the slot level has no packets");
}

} // namespace support
