// SPDX-License-Identifier: GPL-2.0-only

#include "support/cell.h"
#include "support/swipt.h"

#include "ns3/cognitive-policy-file.h"
#include "ns3/cognitive-reward.h"
#include "ns3/cognitive-slicing-program.h"

namespace support
{
namespace
{

struct Training
{
    const char* scenario;
    const char* scheduler;
    uint64_t steps;
};

class Checkpoints : public Ns3Test, public testing::WithParamInterface<Training>
{
  protected:
    static Ptr<LearningScheduler> Create()
    {
        Config::SetDefault("ns3::cognitive::HsacScheduler::HiddenUnits", StringValue("16"));
        Config::SetDefault("ns3::cognitive::HsacScheduler::Batch", StringValue("16"));
        Config::SetDefault("ns3::cognitive::HsacScheduler::ReplayCapacity", StringValue("100"));
        return DynamicCast<LearningScheduler>(
            CreateScheduler(GetParam().scheduler, GetParam().scenario));
    }

    /// Returns the policy file's contents.
    std::string Train(const Ptr<LearningScheduler>& learner, const Resumption& resumption) const
    {
        const std::string scenario = GetParam().scenario;
        if (scenario == "swipt")
        {
            TrainSwipt(MakeSwipt(), learner, GetParam().steps, false, {}, resumption);
        }
        else
        {
            const SlicingSetup setup = scenario == "cell" ? MakeCell()
                                                          : MakeSetup({{"EmbbUsers", "2"},
                                                                       {"UrllcUsers", "2"},
                                                                       {"Channels", "4"},
                                                                       {"Noise", "1e-7"}});
            TrainOnSlots(setup, learner, GetParam().steps, Scoring::QUEUES, {}, resumption);
        }
        learner->Save(m_directory / "policy.pt");
        return ReadFile(m_directory / "policy.pt");
    }

    TempDirectory m_directory;
};

TEST_P(Checkpoints, AResumedTrainingEndsWithTheSamePolicy)
{
    const std::string path = m_directory / "checkpoint.pt";
    const Ptr<LearningScheduler> uninterrupted = Create();
    uint64_t saved = 0;
    const std::string expected =
        Train(uninterrupted, {0, [&](uint64_t done) {
                                  if (saved == 0 && 3 * done >= GetParam().steps)
                                  {
                                      uninterrupted->SaveCheckpoint(path, "mark");
                                      saved = done;
                                  }
                              }});
    ASSERT_LT(saved, GetParam().steps);
    const Ptr<LearningScheduler> resumed = Create();
    EXPECT_EQ(resumed->LoadCheckpoint(path), "mark");
    EXPECT_TRUE(Train(resumed, {saved}) == expected);
    EXPECT_FALSE(Train(Create(), {saved}) == expected)
        << "the result must depend on the checkpoint";
}

INSTANTIATE_TEST_SUITE_P(EachLearner,
                         Checkpoints,
                         testing::Values(Training{"slicing", "learned", 3000},
                                         Training{"slicing", "cnddqn", 1200},
                                         Training{"slicing", "cnq", 1200},
                                         Training{"cell", "learned", 3000},
                                         Training{"cell", "cell-policy-gradient", 1500},
                                         Training{"slicing", "policy-gradient", 1500},
                                         Training{"swipt", "learned", 100},
                                         Training{"swipt", "hsac", 15},
                                         Training{"swipt", "htd3", 15},
                                         Training{"swipt", "hddpg", 15},
                                         Training{"swipt", "hsac-2layer", 15}));

class FailingReward : public ObjectiveReward
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid =
            TypeId("FailingReward").SetParent<ObjectiveReward>().AddConstructor<FailingReward>();
        return tid;
    }

    double Evaluate(const Observation& observation, const Outcome& outcome) const override
    {
        return ++m_calls < 2000 ? ObjectiveReward::Evaluate(observation, outcome) : NAN;
    }

  private:
    mutable int m_calls = 0;
};

using Divergence = Ns3Test;

TEST_F(Divergence, StopsTheRunAndKeepsTheLastCheckpoint)
{
    const TempDirectory directory;
    std::string name = "slicing";
    char* arguments = name.data();
    testing::internal::CaptureStderr();
    const int status = RunSlicingProgram(1,
                                         &arguments,
                                         {"--level=slot",
                                          "--quiet",
                                          "--checkpointSeconds=0",
                                          "--out=" + directory / "run",
                                          "--ns3::cognitive::PolicyGradientScheduler::Reward=" +
                                              FailingReward::GetTypeId().GetName()});
    EXPECT_THAT(testing::internal::GetCapturedStderr(),
                testing::HasSubstr("FailingReward returned nan; the last good checkpoint is"));
    EXPECT_EQ(status, 1);
    EXPECT_FALSE(std::filesystem::exists(directory / "run/summary.json"));
    EXPECT_GT(RunSlots(MakeSetup(),
                       LoadPolicy(directory / "run/unfinished/checkpoint.pt"),
                       20,
                       Scoring::FORMULAS)
                  .GetScore()
                  .objective,
              0);
}

} // namespace
} // namespace support
