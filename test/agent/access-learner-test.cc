// SPDX-License-Identifier: GPL-2.0-only

#include "support/access.h"
#include "support/files.h"

#include <gmock/gmock.h>

namespace support
{

namespace
{

class AccessLearner : public Ns3Test
{
  protected:
    static Ptr<LearningScheduler> CreateLearner()
    {
        return DynamicCast<LearningScheduler>(CreateScheduler("learned", ACCESS));
    }

    static Evaluation TrainAndEvaluate(const Scenario& scenario, uint64_t trainSlots)
    {
        const auto learner = CreateLearner();
        TrainScheduler(scenario, {Level::SLOT, trainSlots}, learner);
        return EvaluateScheduler(scenario, {Level::SLOT, 30'000}, learner);
    }

    TempDirectory m_directory;
};

TEST_F(AccessLearner, OnePairMatchesTheOptimalPolicy)
{
    const std::map<std::string, std::string> attributes{{"Users", "1"}, {"Channels", "4"}};
    EXPECT_GT(GetSuccessRate(TrainAndEvaluate(*LoadAccess(attributes), 60'000)),
              0.99 * GetSuccessRate(EvaluateAccess("myopic", attributes, 30'000)));
}

TEST_F(AccessLearner, PairsDivideTheChannelsWithoutCoordination)
{
    const Evaluation evaluation = TrainAndEvaluate(*LoadAccess({}), 100'000);
    EXPECT_GT(GetSuccessRate(evaluation), 0.635);
    EXPECT_GT(evaluation.metrics["jain_index"], 0.98);
}

TEST_F(AccessLearner, OnePairTracksCorrelatedChannels)
{
    // One channel is idle, and advances in this order with probability 0.9, which is the optimum.
    const std::array order{3, 0, 5, 2, 4, 1};
    std::string table;
    Random random(1);
    for (size_t row = 0, index = 0; row < 20'000; ++row, index += random.Uniform() < 0.9 ? 1 : 0)
    {
        for (int channel = 0; channel < 6; ++channel)
        {
            table +=
                {channel == order.at(index % order.size()) ? '0' : '1', channel < 5 ? ',' : '\n'};
        }
    }
    EXPECT_GT(
        GetSuccessRate(TrainAndEvaluate(
            *LoadAccess({{"Users", "1"}, {"Occupancy", m_directory.Write("table.csv", table)}}),
            60'000)),
        0.88);
}

TEST_F(AccessLearner, AResumedTrainingGivesTheSamePolicy)
{
    const auto scenario = LoadAccess({{"Users", "2"}, {"Channels", "3"}});
    const auto learner = CreateLearner();
    const uint64_t episodeSlots = learner->GetTrainingPlan(false).episodeSlots;
    const RunConfig config{Level::SLOT, episodeSlots + 1000};
    TrainScheduler(*scenario, config, learner, {}, {0, [&](uint64_t steps) {
                                                        if (steps == episodeSlots)
                                                        {
                                                            learner->SaveCheckpoint(
                                                                m_directory / "checkpoint.pt",
                                                                "{}");
                                                        }
                                                    }});
    const auto resumed = CreateLearner();
    resumed->LoadCheckpoint(m_directory / "checkpoint.pt");
    TrainScheduler(*scenario, config, resumed, {}, {episodeSlots});
    EXPECT_EQ(resumed->GetLastStep().loss, learner->GetLastStep().loss);

    resumed->Save(m_directory / "policy.pt");
    const auto loaded = LoadPolicy(m_directory / "policy.pt", ACCESS);
    EXPECT_EQ(EvaluateScheduler(*scenario, {Level::SLOT, 500}, loaded).metrics,
              EvaluateScheduler(*scenario, {Level::SLOT, 500}, learner).metrics);
    EXPECT_GT(GetSuccessRate(EvaluateScheduler(*LoadAccess({{"Users", "1"}, {"Channels", "3"}}),
                                               {Level::PACKET, 500},
                                               loaded)),
              0.5);
    EXPECT_THAT(
        GetErrorMessage([&] { EvaluateScheduler(*LoadAccess({}), {Level::SLOT, 1}, loaded); }),
        testing::HasSubstr("was 'channels=3'"));
}

} // namespace

} // namespace support
