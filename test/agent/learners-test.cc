// SPDX-License-Identifier: GPL-2.0-only

#include "support/cells.h"

namespace support
{

using Learners = Ns3Test;
using testing::HasSubstr;

Ptr<LearningScheduler>
TrainScheduler(const std::string& name,
               const SlicingSetup& setup,
               uint64_t slots,
               Scoring scoring = Scoring::FORMULAS)
{
    const auto learner = DynamicCast<LearningScheduler>(CreateScheduler(name));
    TrainOnSlots(setup, learner, slots, scoring);
    return learner;
}

double
EvaluateObjective(const Ptr<CellScheduler>& scheduler,
                  const SlicingSetup& setup,
                  Scoring scoring = Scoring::FORMULAS)
{
    return RunSlots(setup, scheduler, 1000, scoring).GetScore().objective;
}

TEST_F(Learners, LearnedApproachesTheSolverWithoutConstraintViolations)
{
    for (const char* noise : {"1e-7", "1e-10"})
    {
        const SlicingSetup setup = MakeSetup({{"Noise", noise}});
        const SlicingMetrics metrics =
            RunSlots(setup, TrainScheduler("learned", setup, 20000), 1000, Scoring::FORMULAS);
        EXPECT_GT(metrics.GetScore().objective,
                  0.93 * EvaluateObjective(CreateScheduler("solver"), setup));
        EXPECT_EQ(metrics.corrections.totalPower + metrics.corrections.interference, 0U);
    }
}

TEST_F(Learners, LearnedBeatsTheSolverOnPacketsAfterTrainingAtEitherLevel)
{
    const SlicingSetup setup = MakeSetup();
    const auto online = DynamicCast<LearningScheduler>(CreateScheduler("learned"));
    TrainOnPackets(setup, online, 30000);
    const double solver = RunPackets(setup, CreateScheduler("solver"), 2000).GetScore().objective;
    EXPECT_GT(RunPackets(setup, online, 2000).GetScore().objective, solver);
    EXPECT_GT(RunPackets(setup, TrainScheduler("learned", setup, 30000, Scoring::QUEUES), 2000)
                  .GetScore()
                  .objective,
              solver);
}

TEST_F(Learners, CnddqnBeatsRandom)
{
    const SlicingSetup setup = MakeSetup({{"Noise", "1e-7"}});
    EXPECT_GT(EvaluateObjective(TrainScheduler("cnddqn", setup, 10000), setup),
              1.2 * EvaluateObjective(CreateScheduler("random"), setup));
}

TEST_F(Learners, ASavedPolicyLoadsAsItsOwnArchitectureAndActsTheSame)
{
    const TempDirectory directory;
    const SlicingSetup setup = MakeSetup();
    for (const char* name : {"policy-gradient", "cnq", "cndqn", "cnddqn"})
    {
        const auto learner = TrainScheduler(name, setup, 200);
        learner->Save(directory / "policy.pt");
        const auto loaded = LoadPolicy(directory / "policy.pt");
        EXPECT_EQ(GetSchedulerName(loaded), name);
        EXPECT_EQ(EvaluateObjective(loaded, setup), EvaluateObjective(learner, setup)) << name;
    }
}

TEST_F(Learners, AnIncompatiblePolicyIsRejectedWithItsPath)
{
    const TempDirectory directory;
    const std::string path = directory / "policy.pt";
    TrainScheduler("cnddqn", MakeSetup(), 5)->Save(path);
    EXPECT_THAT(GetErrorMessage(
                    [&] { EvaluateObjective(LoadPolicy(path), MakeSetup({{"Channels", "8"}})); }),
                HasSubstr("policy.pt: trained with other features"));
    EXPECT_THAT(GetErrorMessage(
                    [&] { DynamicCast<LearningScheduler>(CreateScheduler("cnq"))->Load(path); }),
                HasSubstr("a policy for cnddqn"));
    EXPECT_THAT(GetErrorMessage(
                    [&] { LoadPolicy(directory.Write("cut.pt", ReadFile(path).substr(0, 5000))); }),
                HasSubstr("cut.pt: not a policy file"));
    EXPECT_THAT(
        GetErrorMessage([&] { EvaluateObjective(CreateScheduler("learned"), MakeSetup()); }),
        HasSubstr("no policy yet"));
}

TEST_F(Learners, PoliciesAndCheckpointsRestoreTheirTrainingSettings)
{
    const TempDirectory directory;
    const auto learner = TrainScheduler("cnq", MakeSetup(), 5);
    learner->Save(directory / "plain.pt");
    learner->SetTrainingSettings(R"({"noise":1e-7})");
    learner->Save(directory / "policy.pt");
    learner->SaveCheckpoint(directory / "checkpoint.pt", "{}");

    const auto loaded = DynamicCast<LearningScheduler>(CreateScheduler("cnq"));
    loaded->Load(directory / "policy.pt");
    EXPECT_EQ(loaded->GetTrainingSettings(), R"({"noise":1e-7})");
    loaded->Load(directory / "plain.pt");
    EXPECT_EQ(loaded->GetTrainingSettings(), "");
    loaded->LoadCheckpoint(directory / "checkpoint.pt");
    EXPECT_EQ(loaded->GetTrainingSettings(), R"({"noise":1e-7})");
}

} // namespace support
