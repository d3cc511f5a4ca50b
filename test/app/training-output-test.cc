// SPDX-License-Identifier: GPL-2.0-only

#include "app/program.h"

#include "ns3/cognitive-csv-reader.h"
#include "ns3/cognitive-text.h"
#include "ns3/cognitive-training-table.h"

#include <algorithm>
#include <ranges>

namespace support
{

namespace
{

class TrainingOutputs : public Program
{
  protected:
    /// An empty field is 0.
    std::vector<double> ReadColumn(const std::string& name, const std::string& column) const
    {
        std::vector<double> values;
        size_t index = 0;
        ns3::cognitive::ReadCsv(m_directory / name, [&](const auto& row) {
            if (row.line == 1)
            {
                index = std::ranges::find(row.cells, column) - row.cells.begin();
                return;
            }
            values.push_back(ns3::cognitive::ParseNumber(row.cells.at(index)).value_or(0));
        });
        return values;
    }

    static double ComputeMean(std::span<const double> values)
    {
        return std::ranges::fold_left(values, 0.0, std::plus()) /
               static_cast<double>(values.size());
    }
};

TEST_F(TrainingOutputs, PpoLearnsAndItsPolicyLoadsWithItsActionMode)
{
    const std::string line = "cognitive-rl swipt --level=slot --eval=100 --references=false";
    const auto trained =
        RunAndReadSummary(line + " --scheduler=ppo --train=3000 --tensorboard "
                                 "--ns3::cognitive::PpoScheduler::ActionMode=mixed",
                          "run");
    EXPECT_GT(
        trained["reward"],
        1.5 * RunAndReadSummary(line + " --scheduler=random", "random")["reward"].get<double>());
    EXPECT_EQ(ReadColumn("run/training.csv", "step").back(), 3000);
    EXPECT_EQ(RunAndReadSummary(line + " --policy=run/policy.pt", "loaded")["reward"],
              trained["reward"]);
    EXPECT_FALSE(std::filesystem::is_empty(m_directory / "run/tensorboard"));
    RunAndReadSummary(line + " --scheduler=random --overwrite", "run");
    EXPECT_FALSE(std::filesystem::exists(m_directory / "run/tensorboard"));
    ExpectRefused(line + " --scheduler=ppo --ns3::cognitive::PpoScheduler::ActionMode=weights",
                  "only in slicing and cell");
}

TEST_F(TrainingOutputs, TheAttentionExampleTrainsAndLoads)
{
    EXPECT_LE(CountLines(ReadFile(SOURCE_DIR "/examples/own-network.cc")), 60);
    const std::string line = "own-network --level=slot --eval=20 --references=false";
    const auto trained = RunAndReadSummary(line + " --train=256", "run");
    EXPECT_THAT(Read("run/policy.pt"), testing::HasSubstr("module.project.weight"));
    EXPECT_EQ(RunAndReadSummary(line + " --policy=run/policy.pt --train=0", "loaded")["objective"],
              trained["objective"]);
}

TEST_F(TrainingOutputs, AnAggregatedRowIsTheMeanOfItsSteps)
{
    using ns3::cognitive::TrainingTable;
    EXPECT_EQ(TrainingTable::ChooseInterval(20000), 1U);
    EXPECT_EQ(TrainingTable::ChooseInterval(200000), 100U);
    const std::string path = m_directory / "training.csv";
    const TrainingTable::Row header{"step", "reward", "loss"};
    nlohmann::json progress{{"done", 5}};
    const auto addSteps = [](TrainingTable& table, int first, int last) {
        for (int step = first; step < last; ++step)
        {
            table.Add(step + 1,
                      {std::to_string(step), std::to_string(step * step), step < 6 ? "" : "2"});
        }
    };
    {
        TrainingTable interrupted(path, header, 4, nlohmann::json::object(), nullptr);
        addSteps(interrupted, 0, 5);
        interrupted.SaveProgress(progress);
        addSteps(interrupted, 5, 9);
    }
    TrainingTable resumed(path, header, 4, progress, nullptr);
    addSteps(resumed, 5, 10);
    resumed.Close();
    EXPECT_EQ(Read("training.csv"), "step,reward,loss\n3,3.5,\n7,31.5,2\n9,72.5,2\n");
}

TEST_F(TrainingOutputs, TheSlotTraceAgreesWithTheSummaryAndShannonsFormula)
{
    const auto summary = RunAndReadSummary("cognitive-rl slicing --scheduler=round-robin "
                                           "--level=slot --eval=50 --references=false --slotTrace",
                                           "cell");
    EXPECT_NEAR(ComputeMean(ReadColumn("cell/slots.csv", "reward")), summary["objective"], 1e-6);
    const double channelHz = summary["config"]["ns3::cognitive::SlicingScenario::ChannelHz"];
    for (const auto& [powerW, sinrDb, rateBps] :
         std::views::zip(ReadColumn("cell/slots.csv", "power_w"),
                         ReadColumn("cell/slots.csv", "sinr_db"),
                         ReadColumn("cell/slots.csv", "rate_bps")))
    {
        ASSERT_NEAR(rateBps,
                    powerW > 0 ? channelHz * std::log2(1 + std::pow(10, sinrDb / 10)) : 0,
                    1);
    }
    RunAndReadSummary(
        "cognitive-rl swipt --scheduler=random --eval=1 --references=false --slotTrace",
        "link");
    EXPECT_THAT(
        ReadColumn("link/slots.csv", "battery_j"),
        testing::Pointwise(testing::DoubleNear(1e-6), ReadColumn("link/episode.csv", "battery_j")));
    const auto own = RunAndReadSummary("own-scenario --eval=2 --slotTrace", "own");
    EXPECT_DOUBLE_EQ(ComputeMean(ReadColumn("own/slots.csv", "reward")), own["success_rate"]);
    EXPECT_EQ(ReadColumn("own/slots.csv", "slot").back(), 99);
}

TEST_F(TrainingOutputs, AParallelReferenceHasItsOwnRunsFairScoreAndUrllcTail)
{
    const std::string line = "cognitive-rl cell --eval=1000 --fairness=1 --fileSizeSigma=1";
    const auto reference =
        RunAndReadSummary(line + " --scheduler=round-robin", "beside")["references"]["heuristic"];
    const auto alone =
        RunAndReadSummary(line + " --scheduler=heuristic --references=false", "alone");
    EXPECT_EQ(reference.at("fair_score"), alone.at("fair_score"));
    const auto readTailRow = [&](const std::string& directory) {
        const std::string html = Read(directory + "/report.html");
        const size_t start = html.find(">heuristic<", html.find("URLLC tail"));
        return html.substr(start, html.find("</tr>", start) - start);
    };
    EXPECT_EQ(readTailRow("beside"), readTailRow("alone"));
}

TEST_F(TrainingOutputs, APacketLevelReferenceInAChildProcessEqualsItsOwnRunInEachScenario)
{
    for (const auto& [line, name] :
         {std::pair<std::string, std::string>("swipt --eval=5", "solver"),
          {"access --eval=300", "myopic"},
          {"multicell --layouts=2 --eval=20", "fp"}})
    {
        const std::string command = "cognitive-rl " + line + " --overwrite --scheduler=";
        const auto beside = RunAndReadSummary(command + "random --threads=2", "beside");
        const auto alone = RunAndReadSummary(command + name + " --references=false", "alone");
        for (const auto& [key, value] : beside.at("references").at(name).items())
        {
            EXPECT_TRUE(key == "eval_seconds" || value == alone.at(key)) << line << ": " << key;
        }
        EXPECT_EQ(beside.value("optimum", nlohmann::json()),
                  alone.value("optimum", nlohmann::json()))
            << line;
    }
}

TEST_F(TrainingOutputs, AParallelReferenceEqualsItsOwnRun)
{
    for (const std::string line :
         {"cognitive-rl slicing --eval=200", "cognitive-rl slicing --eval=200 --level=slot"})
    {
        auto parallel = RunAndReadSummary(line + " --scheduler=random --threads=3 --overwrite",
                                          "run")["references"]["solver"];
        const auto alone =
            RunAndReadSummary(line + " --scheduler=solver --references=false --overwrite", "run");
        parallel.erase("eval_seconds");
        EXPECT_GT(parallel["formula_upper_bound"], 0);
        for (const auto& [key, value] : parallel.items())
        {
            EXPECT_EQ(value, alone[key]) << key;
        }
    }
}

} // namespace

} // namespace support
