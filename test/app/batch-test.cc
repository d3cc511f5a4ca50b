// SPDX-License-Identifier: GPL-2.0-only

#include "app/program.h"

#include "ns3/cognitive-campaign-batches.h"

#include <cstdlib>

namespace support
{
namespace
{

using BatchedCampaign = Program;

TEST_F(BatchedCampaign, OnlyRunsWithTheSameLearnerShareABatch)
{
    ns3::cognitive::Campaign campaign;
    campaign.SetDirectory(m_directory / "");
    const auto addRuns = [&](int count, std::vector<std::string> options) {
        options.emplace_back();
        for (int seed = 1; seed <= count; ++seed)
        {
            options.back() = std::format("--RngRun={}", seed);
            campaign.Add({{"cognitive-rl", "swipt"}}, options, "run");
        }
    };
    addRuns(30, {"--scheduler=hsac", "--device=cuda"});
    addRuns(4, {"--scheduler=hsac", "--device=cuda", "--slotSeconds=2"});
    addRuns(3, {"--scheduler=hsac", "--device=cuda", "--slots=20"});
    addRuns(1, {"--scheduler=htd3", "--device=cuda"});
    addRuns(5, {"--scheduler=hsac"});
    addRuns(5, {"--scheduler=learned", "--device=cuda"});
    using testing::SizeIs;
    EXPECT_THAT(
        PlanBatches(campaign),
        testing::UnorderedElementsAre(SizeIs(17), SizeIs(17), testing::ElementsAre(34, 35, 36)));
}

TEST_F(BatchedCampaign, ABatchOfProcessesMatchesARunAloneAndSurvivesAFailedMember)
{
    const std::vector<std::string> options{"--scheduler=hsac",
                                           "--level=slot",
                                           "--references=false",
                                           "--train=3",
                                           "--eval=5",
                                           "--ns3::cognitive::HsacScheduler::HiddenUnits=8",
                                           "--ns3::cognitive::HsacScheduler::Batch=8",
                                           "--ns3::cognitive::HsacScheduler::ReplayCapacity=40",
                                           "--ns3::cognitive::HsacScheduler::LearningRate=0.01"};
    ns3::cognitive::Campaign campaign;
    campaign.SetDirectory(m_directory / "");
    for (const char* seed : {"--RngRun=1", "--RngRun=2", "--RngRun=invalid"})
    {
        std::vector<std::string> arguments = options;
        arguments.emplace_back(seed);
        campaign.Add({{PROGRAM_DIR "/cognitive-rl", "swipt"}}, arguments, "run");
    }
    m_directory.Write("plan.json", campaign.ToJson().dump());
    const CommandResult result = Run("cognitive-rl batch-task . cpu < plan.json");
    ASSERT_EQ(result.status, 0) << result.output;
    EXPECT_TRUE(campaign.IsFinished(0));
    EXPECT_FALSE(campaign.IsFinished(2));

    std::string line = "cognitive-rl swipt --RngRun=2";
    for (const std::string& option : options)
    {
        line += " " + option;
    }
    EXPECT_NEAR(campaign.ReadSummary(1)["reward"], RunAndReadSummary(line, "alone")["reward"], 0.5);
    // The rounding differs, which shows that the server computed the updates.
    EXPECT_NE(ReadFile(campaign.GetRunDirectory(1) + "/policy.pt"), Read("alone/policy.pt"));
}

TEST_F(BatchedCampaign, CompareNamesTheMissingGpu)
{
    // Hides any GPU from the child processes.
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    ExpectRefused("cognitive-rl compare --scenario=swipt --schedulers=hsac,random --device=cuda",
                  "error: --device=cuda requires a GPU");
    unsetenv("CUDA_VISIBLE_DEVICES");
}

TEST_F(BatchedCampaign, ReproduceRefusesAnInvalidSeedLimit)
{
    ExpectRefused("cognitive-rl reproduce --seeds=5 --maxSeeds=4", "--maxSeeds=4 is less than");
    ExpectRefused("cognitive-rl reproduce --slurm --maxSeeds=40", "cannot add seeds");
}

} // namespace
} // namespace support
