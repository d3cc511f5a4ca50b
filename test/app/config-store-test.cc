// SPDX-License-Identifier: GPL-2.0-only

#include "app/program.h"

#include "ns3/config-store.h"
#include "ns3/core-module.h"

namespace support
{
namespace
{

using namespace ns3;

class ConfigFiles : public Program
{
  protected:
    /// Has ns-3's own class load or save the defaults.
    void UseConfigStore(const char* mode, const char* format, const std::string& name) const
    {
        Config::SetDefault("ns3::ConfigStore::Filename", StringValue(m_directory / name));
        Config::SetDefault("ns3::ConfigStore::Mode", StringValue(mode));
        Config::SetDefault("ns3::ConfigStore::FileFormat", StringValue(format));
        ConfigStore().ConfigureDefaults();
    }

    const std::string m_run =
        "cognitive-rl slicing --scheduler=m-lwdf --eval=200 --references=false ";
};

TEST_F(ConfigFiles, SavedFileReproducesTheRunAndLoadsInNs3)
{
    const auto first =
        RunAndReadSummary(m_run + "--channels=7 --noise=1.23456789e-8 --RngRun=3", "first");
    EXPECT_EQ(RunAndReadSummary(m_run + "--config=first/config-store.txt", "second")["objective"],
              first["objective"]);
    EXPECT_EQ(RunAndReadSummary(m_run + "--channels=9 --config=first/config-store.txt",
                                "third")["config"]["channels"],
              9);

    UseConfigStore("Load", "RawText", "first/config-store.txt");
    EXPECT_EQ(RngSeedManager::GetRun(), 3U);
    TypeId::AttributeInformation channels{};
    TypeId::LookupByName("ns3::cognitive::SlicingScenario")
        .LookupAttributeByName("Channels", &channels);
    EXPECT_EQ(channels.initialValue->SerializeToString(channels.checker), "7");
}

TEST_F(ConfigFiles, LoadsNs3DumpsInBothFormats)
{
    const auto expected = RunAndReadSummary(m_run + "--channels=7", "expected");
    Config::SetDefault("ns3::cognitive::SlicingScenario::Channels", UintegerValue(7));
    for (const char* format : {"RawText", "Xml"})
    {
        UseConfigStore("Save", format, "saved");
        EXPECT_EQ(RunAndReadSummary(m_run + "--config=saved", format)["objective"],
                  expected["objective"]);
    }
}

TEST_F(ConfigFiles, LearnerAttributesDoNotAbortAProgramWithoutLearners)
{
    const std::string attribute = "ns3::cognitive::SwiptQLambdaScheduler::PcrFloor";
    const std::string run =
        "cognitive-rl swipt --level=slot --train=0 --eval=1 --references=false ";
    RunAndReadSummary(run + "--pcrFloor=0.25", "first");
    EXPECT_EQ(
        RunAndReadSummary(run + "--config=first/config-store.txt", "second")["config"][attribute],
        0.25);
    const CommandResult result = Run("load-config-store first/config-store.txt");
    EXPECT_EQ(result.status, 0);
    EXPECT_EQ(result.output, "20");
}

TEST_F(ConfigFiles, ForeignEntriesAreSkippedAndCounted)
{
    m_directory.Write("dump.txt",
                      "default ns3::NoSuchClass::Size \"1\"\n"
                      "default ns3::GaussMarkovMobilityModel::Bounds \"old format\"\n"
                      "default ns3::UniformRandomVariable::Removed \"1\"\n"
                      "default ns3::UniformRandomVariable::Max \"ns3::Other[A=1|\n B=2]\"\n"
                      "default ns3::cognitive::SlicingScenario::Channels \"7\"\n"
                      "value /$ns3::NodeListPriv/NodeList/0/$ns3::Node/Id \"0\"\n");
    EXPECT_THAT(Run(m_run + "--config=dump.txt --out=run").output,
                testing::HasSubstr("skipped 5 of 6 entries: 1 values of single objects, and 4"));
    EXPECT_EQ(nlohmann::json::parse(Read("run/summary.json"))["channels"], 7);
}

TEST_F(ConfigFiles, ErrorsNameTheLine)
{
    const std::string start = "Mine\r\ndefault ns3::cognitive::SlicingScenario::Pus \"2\"\r\n";
    for (const char* line : {"default ns3::cognitive::SlicingScenario::Channels \"-1\"",
                             "default ns3::cognitive::SlicingScenario::Chanels \"4\"",
                             "default ns3::cognitive::SlicingScenario::Channels \"4",
                             "default ns3::CellScenario::IotPairs \"4\"",
                             "default ns3::Cognitive::CellScenario::IotPairs \"4\"",
                             "default ns3::cogntive::CellScenario::IotPairs \"4\"",
                             "default ns3::cognitive::CelScenario::IotPairs \"4\"",
                             "defualt ns3::Node::Id \"0\""})
    {
        m_directory.Write("mine.txt", start + line);
        ExpectRefused(m_run + "--config=mine.txt", "mine.txt, line 3");
    }
}

} // namespace
} // namespace support
