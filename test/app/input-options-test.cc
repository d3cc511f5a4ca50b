// SPDX-License-Identifier: GPL-2.0-only

#include "app/program.h"

namespace support
{

namespace
{

class InputOptions : public Program
{
  protected:
    const std::string m_run =
        "cognitive-rl swipt --scheduler=greedy --level=slot --eval=2 --references=false ";
};

TEST_F(InputOptions, AnOptionWithoutItsFileIsRefused)
{
    m_directory.Write("busy.csv", "0,1\n1,1\n");
    ExpectRefused(m_run + "--separator=comma", "applies to no table");
    ExpectRefused(m_run + "--separator=tab --occupancy=busy.csv", "applies to no table");
    ExpectRefused(m_run + "--panelArea=1", "need --harvestTrace");
    ExpectRefused("cognitive-rl slicing --scheduler=random --harvestUnit=mW", "harvestUnit");
}

TEST_F(InputOptions, APipeHasTheResultAndTheDigestOfItsFile)
{
    const std::string path = m_directory.Write("power.csv", "power_mW\n10\n20\n30\n40\n");
    const auto expected = RunAndReadSummary(m_run + "--harvestTrace=power.csv", "file");
    const std::string pipe = "cat '" + path + "' | '" PROGRAM_DIR "'/";
    const std::string options =
        " --harvestTrace=/dev/stdin --out='" + m_directory / "pipe" + "' 2>&1";
    EXPECT_THAT(RunCommand(pipe + "cognitive-rl sweep --scenario=swipt" + options).output,
                testing::HasSubstr("a pipe can be read by one run only"));
    ASSERT_EQ(RunCommand(pipe + m_run + options).status, 0);
    const auto summary = nlohmann::json::parse(Read("pipe/summary.json"));
    EXPECT_EQ(summary["reward"], expected["reward"]);
    EXPECT_EQ(summary["inputs"], expected["inputs"]);
}

TEST_F(InputOptions, ARunFromBeforeHarvestUnitIsRepeatedInWatts)
{
    m_directory.Write("power.csv", "power\n0.01\n0.02\n0.03\n0.04\n");
    auto summary = RunAndReadSummary(m_run + "--harvestTrace=power.csv --harvestUnit=W", "first");
    summary["config"].erase("harvestUnit");
    summary["config"].erase("ns3::cognitive::IotTraceInput::HarvestUnit");
    summary["notes"] = {"power.csv: 4 powers in W, with a mean of 0.025 W."};
    m_directory.Write("first/summary.json", summary.dump());
    EXPECT_EQ(RunAndReadSummary("cognitive-rl swipt --repeat=first", "second")["reward"],
              summary["reward"]);
}

} // namespace

} // namespace support
