// SPDX-License-Identifier: GPL-2.0-only

#include "support/cell.h"

#include "ns3/cognitive-learn-runtime.h"
#include "ns3/cognitive-policy-file.h"
#include "ns3/cognitive-weight-policy.h"
#include "ns3/config.h"

namespace support
{

namespace
{

class WeightPolicyLearner : public Ns3Test
{
  protected:
    static void SetDefault(const std::string& name, const std::string& value)
    {
        Config::SetDefault("ns3::cognitive::WeightPolicyScheduler::" + name, StringValue(value));
    }

    static Ptr<LearningScheduler> Train(const SlicingSetup& setup,
                                        uint64_t slots,
                                        const std::string& scenario = CELL)
    {
        const auto learner = DynamicCast<LearningScheduler>(CreateScheduler("learned", scenario));
        slots > 0 ? TrainOnSlots(setup, learner, slots, Scoring::QUEUES) : learner->TrainFor(0);
        return learner;
    }

    static SlicingMetrics Evaluate(const SlicingSetup& setup,
                                   const Ptr<CellScheduler>& scheduler,
                                   uint64_t slots = 2000)
    {
        return RunSlots(setup, scheduler, slots, Scoring::QUEUES);
    }

    TempDirectory m_directory;
};

TEST_F(WeightPolicyLearner, WithZeroOutputsAndMasksItIsMaxWeight)
{
    for (const char* name : {"FromImitation", "MaskSharing", "MaskOverlay", "RawGains"})
    {
        SetDefault(name, "true");
    }
    // Each cache holds the whole library, so the cache policy makes no difference.
    const SlicingSetup setup = MakeCell({{"CsiErrorDb", "2"}, {"OwnFiles", "5"}});
    const SlicingMetrics imitation = Evaluate(setup, Train(setup, 0), 500);
    const SlicingMetrics reference = Evaluate(setup, CreateScheduler("max-weight", CELL), 500);
    EXPECT_EQ(imitation.GetPackets().servedBits, reference.GetPackets().servedBits);
    EXPECT_EQ(imitation.GetPuRateLoss(), reference.GetPuRateLoss());
}

TEST_F(WeightPolicyLearner, RandomNetworksNeverViolateAConstraint)
{
    SetDefault("InitialScale", "0.5");
    SetDefault("HiddenUnits", "3");
    Random random(7);
    for (int trial = 0; trial < 30; ++trial)
    {
        const auto draw = [&](uint32_t min, uint32_t max) {
            return std::to_string(min + random.UniformInteger(max - min + 1));
        };
        const SlicingSetup setup = MakeCell({{"LayoutRun", draw(0, 99)},
                                             {"Pus", draw(0, 4)},
                                             {"EmbbUsers", draw(0, 8)},
                                             {"UrllcUsers", draw(1, 8)},
                                             {"IotPairs", draw(0, 9)},
                                             {"Channels", draw(1, 8)},
                                             {"ChannelsPerSu", draw(1, 3)},
                                             {"Fading", draw(0, 1)},
                                             {"CsiErrorDb", draw(0, 3)},
                                             {"IotPowerDbm", draw(0, 20)},
                                             {"CacheSize", draw(0, 100)},
                                             {"HistorySeconds", "1"},
                                             {"TddPattern", trial % 3 == 0 ? "DU" : ""},
                                             {"RateModel", trial % 2 == 0 ? "cqi" : "shannon"}});
        const SlicingMetrics metrics = Evaluate(setup, Train(setup, 0), 150);
        const auto [channel, invalidPower, totalPower, interference] = metrics.corrections;
        EXPECT_EQ(channel + invalidPower + totalPower + interference, 0U) << trial;
        EXPECT_TRUE(std::ranges::none_of(metrics.pairs, &SlicingMetrics::Pair::refused)) << trial;
    }
}

TEST_F(WeightPolicyLearner, TrainingImprovesARandomNetwork)
{
    SetDefault("InitialScale", "0.5");
    const SlicingSetup setup = MakeSetup({{"Noise", "1e-7"},
                                          {"EmbbUsers", "5"},
                                          {"UrllcUsers", "5"},
                                          {"Channels", "2"},
                                          {"DropExpired", "true"}});
    EXPECT_GT(Evaluate(setup, Train(setup, 60000, SLICING), 5000).GetScore().objective,
              Evaluate(setup, Train(setup, 0, SLICING), 5000).GetScore().objective);
}

TEST_F(WeightPolicyLearner, FallingBackToMaxWeightKeepsTheHiddenLayers)
{
    const SlicingSetup setup = MakeCell({{"HistorySeconds", "1"}});
    SetDefault("InitialScale", "10");
    const auto random = Train(setup, 0);
    Evaluate(setup, random, 1);
    random->Save(m_directory / "random.pt");
    SetDefault("InitialScale", "0");
    const auto learner = LoadPolicy(m_directory / "random.pt", CELL);
    TrainOnSlots(setup, learner, 12000, Scoring::QUEUES);
    learner->Save(m_directory / "trained.pt");
    EXPECT_THAT(learn::ReadPolicy(m_directory / "trained.pt").GetIntegers("options"),
                testing::ElementsAre(4, 0, 0, 0))
        << "four hidden units, and none of the extensions of max-weight";
}

TEST_F(WeightPolicyLearner, WithoutOverlayItCachesNoFilesForThePus)
{
    Train(MakeCell({{"HistorySeconds", "1"}}), 8000)->Save(m_directory / "policy.pt");
    const std::vector<float> values =
        learn::ReadPolicy(m_directory / "policy.pt").GetWeights("values").values;
    EXPECT_NE(values[WeightParameters::OVERLAY_PRIORITY], 0) << "the training moved the scalars";
    EXPECT_EQ(values[WeightParameters::PRIMARY_CACHE_WEIGHT], 0);
}

TEST_F(WeightPolicyLearner, GainEstimationRecoversMostOfTheLossToCsiError)
{
    const SlicingSetup noisy = MakeCell({{"CsiErrorDb", "6"}});
    const double perfect = Evaluate(MakeCell(), Train(MakeCell(), 0)).GetReward();
    const double estimated = Evaluate(noisy, Train(noisy, 0)).GetReward();
    SetDefault("RawGains", "true");
    EXPECT_LT(perfect - estimated, (perfect - Evaluate(noisy, Train(noisy, 0)).GetReward()) / 2);
}

TEST_F(WeightPolicyLearner, AUrllcTargetLowersTheMissRatio)
{
    SlicingSetup setup = MakeSetup({{"Channels", "2"},
                                    {"Pus", "0"},
                                    {"EmbbUsers", "4"},
                                    {"UrllcUsers", "4"},
                                    {"EmbbPacketsPerSecond", "400"},
                                    {"DropExpired", "true"}});
    SetDefault("LearningRate", "0");
    const double unconstrained = Evaluate(setup, Train(setup, 0, SLICING)).GetUrllcMissShare();
    setup.urllcTarget = 1e-3;
    EXPECT_LT(Evaluate(setup, Train(setup, 20000, SLICING)).GetUrllcMissShare(), unconstrained / 2);
}

TEST_F(WeightPolicyLearner, FairnessRaisesTheLowestDeliveryRatio)
{
    SlicingSetup setup = MakeCell({{"IotPairs", "0"}, {"UrllcUsers", "0"}, {"Channels", "4"}});
    const double unfair =
        std::ranges::min(Evaluate(setup, Train(setup, 0), 5000).GetDeliveryRatios());
    setup.fairness = 2;
    EXPECT_GT(std::ranges::min(Evaluate(setup, Train(setup, 1), 5000).GetDeliveryRatios()), unfair);
}

TEST_F(WeightPolicyLearner, ThePolicyIsIndependentOfThreadsAndLoadsAsLearned)
{
    const SlicingSetup setup = MakeCell({{"HistorySeconds", "1"}});
    const uint32_t originalThreads = learn::GetRuntime().threads;
    Ptr<LearningScheduler> learner;
    for (const uint32_t threads : {1, 3})
    {
        learn::SetRuntime({threads});
        learner = Train(setup, 4000);
        learner->Save(m_directory / std::format("{}.pt", threads));
    }
    learn::SetRuntime({originalThreads});
    EXPECT_TRUE(ReadFile(m_directory / "1.pt") == ReadFile(m_directory / "3.pt"));
    const auto loaded = LoadPolicy(m_directory / "1.pt", CELL);
    EXPECT_EQ(loaded->GetInstanceTypeId(), learner->GetInstanceTypeId());
    EXPECT_EQ(GetSchedulerName(loaded), "weight-policy");
    EXPECT_EQ(Evaluate(setup, loaded, 300).GetPackets().servedBits,
              Evaluate(setup, learner, 300).GetPackets().servedBits);
    loaded->TrainFor(10);
    EXPECT_THAT(GetErrorMessage([&] { Evaluate(setup, loaded); }),
                testing::HasSubstr("use --trainLevel=slot"));
}

TEST_F(WeightPolicyLearner, AnAttributeOfThePolicyGradientSelectsThatArchitecture)
{
    Config::SetDefault("ns3::cognitive::CellReward::HarmPrice", StringValue("1"));
    EXPECT_EQ(GetSchedulerName(Train(MakeCell(), 20)), "cell-policy-gradient");
}

} // namespace

} // namespace support
