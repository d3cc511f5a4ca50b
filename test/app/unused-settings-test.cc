// SPDX-License-Identifier: GPL-2.0-only

#include "app/program.h"

#include <set>

namespace support
{

namespace
{

using testing::HasSubstr;
using UnusedSettings = Program;

TEST_F(UnusedSettings, AreRefusedWithTheReason)
{
    m_directory.Write(
        "cell.csv",
        "role,x,y,packets_per_s\npbs,0,0\ncbs,50,0\npu,5,5\nembb,60,10,40\nurllc,40,20\n");
    const std::string heuristic = "cell --scheduler=heuristic ";
    const std::map<std::string, std::string> cases{
        {"slicing --scheduler=random --ns3::cognitive::CellScenario::Channels=4",
         "takes no ns3::cognitive::CellScenario"},
        {heuristic + "--ns3::cognitive::Battery::Capacity=1", "takes no ns3::cognitive::Battery"},
        {heuristic + "--layout=cell.csv --ns3::cognitive::CellScenario::EmbbPacketsPerSecond=10",
         "cell.csv sets packets_per_s for every embb user"},
        {heuristic + "--layout=cell.csv --pus=3", "cell.csv has 1 pu users"},
        {heuristic + "--noise=1e-12 --noiseFigureDb=3", "--noiseFigureDb has no effect"},
        {heuristic + "--ns3::TcpSocket::SegmentSize=1000", "takes no ns3::TcpSocket"},
        {heuristic + "--level=slot --ns3::FlowMonitor::DelayBinWidth=0.01",
         "takes no ns3::FlowMonitor"},
        {"swipt --scheduler=greedy --pcrFloor=0.5", "--pcrFloor has no effect"},
        {"swipt --scheduler=greedy --occupancyChannel=1", "there is no --occupancy file"},
        {"swipt --policy=" SOURCE_DIR "/test/stored/policies/swipt-q-lambda.pt "
         "--ns3::cognitive::SwiptQLambdaScheduler::LearningRate=0.1",
         "does not train"},
        {"queue --load=0.5 --ns3::cognitive::CellScenario::Channels=4", "has no effect"},
        {"slicing --scheduler=random --separator=tab", "applies to no table"},
        {"reproduce --RngRun=4", "--RngRun has no effect"},
        {"demo --ns3::cognitive::SwiptScenario::Slots=4", "has no effect"},
        {"slicing --scheduler=random --seed=3", "use --RngRun"},
        {"slicing --scheduler=random --simTime=3", "use --eval"}};
    for (const auto& [line, message] : cases)
    {
        ExpectRefused("cognitive-rl " + line, message);
    }
    EXPECT_FALSE(std::filesystem::exists(m_directory / "results"));
    // The file leaves this role's field empty, and these two ask for what the run does anyway.
    const CommandResult accepted =
        Run("cognitive-rl " + heuristic +
            "--layout=cell.csv --ns3::cognitive::CellScenario::UrllcPacketsPerSecond=7 --train=0 "
            "--pus=1 --dryRun");
    EXPECT_EQ(accepted.status, 0) << accepted.output;
}

TEST_F(UnusedSettings, EachOptionThatIsNotAnAttributeIsClassified)
{
    const std::map<std::string, std::string> learnerOnly{{"train", "5"},
                                                         {"trainLevel", "packet"},
                                                         {"checkpointSeconds", "1"},
                                                         {"logInterval", "2"},
                                                         {"precision", "bf16"},
                                                         {"device", "cuda"},
                                                         {"policy", "x.pt"}};
    const std::set<std::string> alwaysUsed{"config",
                                           "dryRun",
                                           "eval",
                                           "ignoreUnused",
                                           "level",
                                           "out",
                                           "overwrite",
                                           "pcap",
                                           "quiet",
                                           "references",
                                           "repeat",
                                           "resume",
                                           "scheduler",
                                           "slotTrace",
                                           "tensorboard",
                                           "threads"};
    // The example's one attribute is its only option beyond the common ones.
    const auto config = RunAndReadSummary("own-scenario --eval=1", "run")["config"];
    for (const auto& [name, value] : config.items())
    {
        EXPECT_TRUE(name.contains("::") || name.starts_with("Rng") || name == "persistence" ||
                    learnerOnly.contains(name) || alwaysUsed.contains(name))
            << name;
    }
    for (const auto& [name, value] : learnerOnly)
    {
        ExpectRefused(std::format("cognitive-rl swipt --scheduler=greedy --{}={}", name, value),
                      "--" + name);
    }
}

TEST_F(UnusedSettings, ACampaignNeedsOnlyOneRunThatUsesEach)
{
    const std::string options =
        " --scenario=swipt --level=slot --eval=2 --seeds=1 --quiet --pcrFloor=0.5";
    RunAndReadSummary("cognitive-rl compare --schedulers=greedy,learned --train=2" + options,
                      "compare");
    RunAndReadSummary("cognitive-rl sweep --scheduler=greedy,learned --train=2 --references=false" +
                          options,
                      "sweep");
    EXPECT_THAT(RunCommand("cat '" + m_directory / "'sweep/runs/*greedy*/summary.json").output,
                HasSubstr("\"train\": \"greedy does not learn\""));
    ExpectRefused("cognitive-rl compare --schedulers=greedy,random" + options,
                  "--pcrFloor has no effect in any run");
    ExpectRefused("cognitive-rl sweep --scenario=swipt --scheduler=greedy --pcrFloor=0,0.5",
                  "--pcrFloor has no effect in any run");
}

TEST_F(UnusedSettings, ASweepOverAValueThatALayoutOverridesFails)
{
    RunAndReadSummary(
        "cognitive-rl cell --scheduler=random --level=slot --eval=1 --references=false",
        "run");
    ExpectRefused("cognitive-rl sweep --scenario=cell --scheduler=random --eval=1 --seeds=1 "
                  "--references=false --quiet --layout=run/layout.csv "
                  "--ns3::cognitive::CellScenario::EmbbPacketsPerSecond=10,22,160",
                  "sets packets_per_s for every embb user");
}

TEST_F(UnusedSettings, APolicyNamesTheTrainingSettingsThatDiffer)
{
    const std::string swipt = "cognitive-rl swipt --level=slot --eval=2 --references=false ";
    RunAndReadSummary(swipt + "--train=3", "trained");
    EXPECT_THAT(RunAndReadSummary(swipt + "--policy=trained/policy.pt --RngRun=2", "same")["notes"],
                testing::IsEmpty());
    // The copy in a run's directory keeps the original settings.
    EXPECT_THAT(
        RunAndReadSummary(swipt + "--policy=same/policy.pt --batteryMax=0.05", "other")["notes"]
            .dump(),
        HasSubstr("here: --batteryMax=0.5 (now 0.05)."));
}

TEST_F(UnusedSettings, TheHelpNamesTheProgram)
{
    EXPECT_THAT(Run("cognitive-rl queue --PrintHelp").output,
                testing::StartsWith("cognitive-rl queue [Program Options]"));
}

} // namespace

} // namespace support
