// SPDX-License-Identifier: GPL-2.0-only

#include "support/swipt.h"

#include <numeric>

namespace support
{

class SwiptLearners : public Ns3Test
{
  protected:
    /// Small networks keep the training short.
    void SetUp() override
    {
        for (const auto& [name, value] : {std::pair("HiddenUnits", "32"),
                                          {"Batch", "64"},
                                          {"ReplayCapacity", "1500"},
                                          {"LearningRate", "0.0007"}})
        {
            Config::SetDefault(std::format("ns3::cognitive::HsacScheduler::{}", name),
                               StringValue(value));
        }
    }

    static Ptr<LearningScheduler> TrainScheduler(const std::string& name,
                                                 uint64_t episodes,
                                                 bool onPackets = false)
    {
        const auto learner = DynamicCast<LearningScheduler>(CreateSwiptScheduler(name));
        TrainSwipt(MakeSwipt(), learner, episodes, onPackets);
        return learner;
    }

    static SwiptTotals Evaluate(const Ptr<CellScheduler>& scheduler)
    {
        return RunSwiptSlots(MakeSwipt(), scheduler, 300).totals;
    }
};

TEST_F(SwiptLearners, LearnedApproachesTheOptimumWithFeasibleActions)
{
    const SwiptTotals totals = Evaluate(TrainScheduler("learned", 6000));
    EXPECT_GT(totals.Reward(), 0.95 * Evaluate(CreateSwiptScheduler("solver")).Reward());
    EXPECT_EQ(totals.refused, 0U);
}

TEST_F(SwiptLearners, LearnedMeetsThePcrConstraint)
{
    Config::SetDefault("ns3::cognitive::SwiptQLambdaScheduler::PcrFloor", StringValue("0.6"));
    const SwiptTotals totals = Evaluate(TrainScheduler("learned", 2000));
    EXPECT_NEAR(totals.Pcr(), 0.6, 0.003);
    EXPECT_GT(totals.Chr(), 0.6);
}

TEST_F(SwiptLearners, LearnedFollowsAReshuffleWithinFiftyEpisodes)
{
    const SwiptSetup setup = MakeSwipt({{"Shuffle", "true"}, {"ReshuffleAt", "20"}});
    const auto learner = DynamicCast<LearningScheduler>(CreateSwiptScheduler("learned"));
    TrainSwipt(setup, learner, 6000);
    const auto getEpisodeRewards = [&](const Ptr<CellScheduler>& scheduler) {
        std::vector<double> rewards(70);
        RunSwiptSlots(setup,
                      scheduler,
                      70,
                      [&](const Episode& episode, const Observation&, const Outcome& outcome) {
                          rewards[episode.Number()] += outcome.iot[0].reward;
                      });
        return rewards;
    };
    const std::vector<double> learned = getEpisodeRewards(learner);
    const std::vector<double> optimal = getEpisodeRewards(CreateSwiptScheduler("solver"));
    EXPECT_LT(learned[20], 0.9 * optimal[20]) << "the reshuffle must reduce the reward";
    EXPECT_GT(std::accumulate(learned.begin() + 40, learned.end(), 0.0),
              0.95 * std::accumulate(optimal.begin() + 40, optimal.end(), 0.0));
}

TEST_F(SwiptLearners, LearnedMatchesLruOnRepeatsWithinASlotAlsoFromASavedPolicy)
{
    const TempDirectory directory;
    std::string text = "key\n";
    for (int request = 0; request < 3000; ++request)
    {
        text += std::format("{}\n", request / 3);
    }
    Config::SetDefault("ns3::cognitive::IotTraceInput::RequestTrace",
                       StringValue(directory.Write("requests.csv", text)));
    const SwiptSetup setup = MakeSwipt();
    const auto learner = DynamicCast<LearningScheduler>(CreateSwiptScheduler("learned"));
    TrainSwipt(setup, learner, 5);
    learner->Save(directory / "policy.pt");
    // Two in three of the last 900 requests repeat the one before.
    EXPECT_EQ(RunSwiptSlots(setup, learner, 2).totals.hits, 600U);
    EXPECT_EQ(RunSwiptPackets(setup, LoadPolicy(directory / "policy.pt", SWIPT), 2).totals.hits,
              600U);
    EXPECT_EQ(
        RunSwiptSlots(MakeSwipt({{"Placement", "learned"}}), CreateSwiptScheduler("random"), 2)
            .totals.hits,
        600U);
}

TEST_F(SwiptLearners, ASmallHsacDoublesTheRewardOfRandom)
{
    EXPECT_GT(Evaluate(TrainScheduler("hsac", 500)).Reward(),
              2 * Evaluate(CreateSwiptScheduler("random")).Reward());
}

TEST_F(SwiptLearners, TheTwoLayerVariantKeepsRhoAtAHalf)
{
    RunSwiptSlots(MakeSwipt(),
                  TrainScheduler("hsac-2layer", 55, true),
                  3,
                  [](const Episode&, const Observation&, const Outcome& outcome) {
                      EXPECT_EQ(outcome.iot[0].rho, 0.5);
                  });
}

TEST_F(SwiptLearners, ResultsDoNotDependOnTheNumberOfThreads)
{
    const double alone = Evaluate(TrainScheduler("hsac", 60)).reward;
    LearningBackend::Get().configure(3, "cpu", false);
    EXPECT_EQ(Evaluate(TrainScheduler("hsac", 60)).reward, alone);
    LearningBackend::Get().configure(1, "cpu", false);
}

TEST_F(SwiptLearners, ASavedPolicyActsIdenticallyAndRequiresItsScenario)
{
    const TempDirectory directory;
    for (const char* name : {"q-lambda", "hsac", "htd3", "hddpg", "hsac-2layer"})
    {
        const auto learner = TrainScheduler(name, 55);
        learner->Save(directory / "policy.pt");
        EXPECT_EQ(Evaluate(LoadPolicy(directory / "policy.pt", SWIPT)).reward,
                  Evaluate(learner).reward)
            << name;
    }
    EXPECT_THAT(GetErrorMessage([&] { LoadPolicy(directory / "policy.pt", SLICING); }),
                testing::HasSubstr("for the scenario swipt"));
    EXPECT_THAT(GetErrorMessage([&] {
                    RunSwiptSlots(MakeSwipt({{"OwnFiles", "40"}}),
                                  LoadPolicy(directory / "policy.pt", SWIPT),
                                  1);
                }),
                testing::HasSubstr("another size"));
}

} // namespace support
