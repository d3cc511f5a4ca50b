// SPDX-License-Identifier: GPL-2.0-only

// The expected values are those that the release which wrote test/stored/ computed.

#include "app/program.h"

namespace support
{
namespace
{

/// The upgrade step of CHANGELOG.md, which --repeat and --resume apply by themselves.
const std::string OLD_CQI = " --ns3::cognitive::CqiRate::DataResourceElements=180";

class StoredFiles : public Program
{
  protected:
    void ExtractArchive(const std::string& name) const
    {
        ASSERT_EQ(RunCommand("tar -C '" + m_directory / "" + "' -xzf '" SOURCE_DIR "/test/stored/" +
                             name + ".tar.gz'")
                      .status,
                  0);
    }

    /// Column `column` of data row `row`, both counted from 0.
    double ReadCsvNumber(const std::string& name, int row, int column) const
    {
        std::istringstream text(Read(name));
        std::string field;
        for (int i = 0; i <= row; ++i)
        {
            std::getline(text, field);
        }
        for (int i = 0; i <= column; ++i)
        {
            std::getline(text, field, ',');
        }
        return std::stod(field);
    }
};

TEST_F(StoredFiles, EachPolicyArchitectureGivesItsRecordedScore)
{
    const std::string slicing = " --embb=2 --urllc=1 --channels=3 --pus=2 --eval=300";
    const std::map<std::string, std::string> options{
        {"slicing", slicing},
        {"cell",
         slicing + " --iotPairs=2" + OLD_CQI +
             " --ns3::cognitive::CellScenario::EmbbPacketsPerSecond=40"},
        {"swipt", " --eval=20"}};
    const std::vector<std::tuple<std::string, std::string, double>> policies{
        {"cell", "cell-policy-gradient", 0.6523809523809524},
        {"cell", "mlp", -0.014285714285714285},
        {"slicing", "cnddqn", 1.3233887785585976},
        {"slicing", "cndqn", 3.328346090088508},
        {"slicing", "cnq", 2.0904820731718816},
        {"slicing", "mlp", 0.4092805563748634},
        {"slicing", "policy-gradient", 3.605647461717864},
        {"swipt", "hddpg", -22.870385311324537},
        {"swipt", "hsac-2layer", 81.0451742565274},
        {"swipt", "hsac", 39.20637820518641},
        {"swipt", "htd3", -10.244067405852842},
        {"swipt", "mlp", 63.948345628775215},
        {"swipt", "q-lambda", 176.6993868239811}};
    for (const auto& [scenario, architecture, expected] : policies)
    {
        std::ostringstream line;
        line << "cognitive-rl " << scenario << options.at(scenario) << " --policy=" SOURCE_DIR
             << "/test/stored/policies/" << scenario << '-' << architecture
             << ".pt --level=slot --references=false --overwrite";
        const auto summary = RunAndReadSummary(line.str(), "run");
        // The tolerance covers float kernels that differ between CPUs.
        EXPECT_NEAR(summary[scenario == "slicing" ? "objective" : "reward"],
                    expected,
                    1e-4 * std::abs(expected))
            << scenario << ' ' << architecture;
    }
}

TEST_F(StoredFiles, EachCheckpointResumesWithItsRecordedTrainingReward)
{
    struct Case
    {
        std::string directory;
        std::string scenario;
        int rowCount;
        int row;
        int column;
        double reward;
    };

    for (const Case& stored : {Case{"checkpoint-cell", "cell", 6000, 561, 3, -0.89721453},
                               Case{"checkpoint-swipt", "swipt", 600, 3, 1, 101.01386},
                               Case{"checkpoint-hsac", "swipt", 100, 2, 1, 50.231773}})
    {
        ExtractArchive(stored.directory);
        RunAndReadSummary("cognitive-rl " + stored.scenario + " --resume", stored.directory);
        const std::string log = stored.directory + "/training.csv";
        EXPECT_EQ(CountLines(Read(log)), stored.rowCount + 1);
        EXPECT_NEAR(ReadCsvNumber(log, stored.row, stored.column), stored.reward, 1e-4) << log;
    }
}

TEST_F(StoredFiles, AResultDirectoryRepeatsToTheSameResults)
{
    ExtractArchive("result-cell");
    const auto summary = RunAndReadSummary("cognitive-rl cell --repeat=result-cell", "repeated");
    EXPECT_DOUBLE_EQ(summary["reward"], 0.7712999560825647);
    EXPECT_DOUBLE_EQ(summary["references"]["random"]["reward"], 0.1864157883179622);
    EXPECT_EQ(Read("repeated/flows.csv"), Read("result-cell/flows.csv"));
    EXPECT_EQ(Read("repeated/pairs.csv"), Read("result-cell/pairs.csv"));
    EXPECT_THAT(Run("cognitive-rl cell --resume --out=result-cell").output,
                testing::HasSubstr("finished already"));
    EXPECT_DOUBLE_EQ(
        RunAndReadSummary("cognitive-rl cell --scheduler=heuristic --level=slot --eval=500 "
                          "--config=result-cell/config-store.txt --layout=result-cell/layout.csv" +
                              OLD_CQI,
                          "configured")["reward"],
        0.7712999560825647);
}

TEST_F(StoredFiles, ACampaignKeepsItsFinishedRunAndCompletesTheOther)
{
    ExtractArchive("campaign");
    const std::string finished = "campaign/runs/seed1_0.3_eef4f3078163/summary.json";
    const std::string before = Read(finished);
    std::filesystem::remove_all(m_directory / "campaign/runs/seed1_0.6_4125c606ac05");
    RunAndReadSummary(
        "cognitive-rl sweep --scenario=queue --load=0.3,0.6 --packets=2000 --seeds=1 --resume",
        "campaign");
    EXPECT_EQ(Read(finished), before);
    EXPECT_DOUBLE_EQ(ReadCsvNumber("campaign/results.csv", 0, 5), 15.411576719234748);
    EXPECT_DOUBLE_EQ(ReadCsvNumber("campaign/results.csv", 1, 5), 26.837119461418954);
}

} // namespace
} // namespace support
