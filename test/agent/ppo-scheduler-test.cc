// SPDX-License-Identifier: GPL-2.0-only

#include "support/cell.h"
#include "support/files.h"

#include "ns3/cognitive-attribute-text.h"
#include "ns3/cognitive-registry.h"
#include "ns3/cognitive-rollout.h"
#include "ns3/cognitive-scenario-registry.h"

namespace support
{

namespace
{

class PpoTrainings : public Ns3Test
{
  protected:
    static Ptr<LearningScheduler> CreatePpo(const std::string& scenario)
    {
        return DynamicCast<LearningScheduler>(CreateScheduler("ppo", scenario));
    }

    /// Returns the policy file's contents.
    std::string Train(const std::string& name,
                      const RunConfig& config,
                      const Ptr<LearningScheduler>& learner,
                      const Resumption& resumption = {}) const
    {
        const auto scenario = CreateSubclass<Scenario>(GetScenario(name).type);
        scenario->Load();
        TrainScheduler(*scenario, config, learner, {}, resumption);
        learner->Save(m_directory / "policy.pt");
        return ReadFile(m_directory / "policy.pt");
    }

    static void SetPpoDefaults(const std::map<std::string, std::string>& values)
    {
        for (const auto& [name, value] : values)
        {
            SetDefaultFromText("ns3::cognitive::PpoScheduler::" + name, value);
        }
    }

    TempDirectory m_directory;
};

TEST_F(PpoTrainings, ResumeToTheSamePolicyOnAnotherThreadCount)
{
    SetPpoDefaults({{"Environments", "6"}, {"RolloutSize", "400"}, {"EpisodeSlots", "100"}});
    for (const auto& [scenario, stepCount] : {std::pair(SWIPT, 40U), {CELL, 1500U}})
    {
        const std::string path = m_directory / "checkpoint.pt";
        LearningBackend::Get().configure(1, "cpu", false);
        const auto uninterrupted = CreatePpo(scenario);
        std::vector<uint64_t> steps;
        const std::string expected = Train(scenario,
                                           {Level::SLOT, stepCount},
                                           uninterrupted,
                                           {0, [&](uint64_t completedSteps) {
                                                steps.push_back(completedSteps);
                                                if (steps.size() == 1)
                                                {
                                                    uninterrupted->SaveCheckpoint(path, "{}");
                                                }
                                            }});
        ASSERT_GT(steps.size(), 2U);
        EXPECT_EQ(steps.back(), stepCount);
        LearningBackend::Get().configure(3, "cpu", false);
        const auto resumed = CreatePpo(scenario);
        resumed->LoadCheckpoint(path);
        EXPECT_TRUE(Train(scenario, {Level::SLOT, stepCount}, resumed, {steps[0]}) == expected)
            << scenario;
    }
}

TEST_F(PpoTrainings, OneSlotLevelEnvironmentEqualsThePacketLevelOnTheSwiptLink)
{
    SetPpoDefaults({{"Environments", "1"}, {"RolloutSize", "60"}});
    std::vector<double> losses;
    for (const Level level : {Level::SLOT, Level::PACKET})
    {
        const auto learner = CreatePpo(SWIPT);
        Train(SWIPT, {level, 6}, learner);
        losses.push_back(learner->GetLastStep().loss);
    }
    EXPECT_NEAR(losses[0], losses[1], 1e-4);
}

TEST_F(PpoTrainings, EachAttributeChangesThePolicy)
{
    const auto train = [&](const std::map<std::string, std::string>& changes) {
        Config::Reset();
        SetDefaultFromText("ns3::cognitive::CellScenario::HistorySeconds", "0.1");
        SetPpoDefaults({{"Environments", "2"}, {"EpisodeSlots", "20"}, {"HiddenUnits", "8"}});
        SetPpoDefaults(changes);
        return Train(CELL, {Level::SLOT, 80}, CreatePpo(CELL));
    };
    const std::string baseline = train({});
    ASSERT_TRUE(train({}) == baseline);
    for (const auto& [name, value] : std::map<std::string, std::string>{{"ActionMode", "weights"},
                                                                        {"CacheActions", "true"},
                                                                        {"HiddenUnits", "9"},
                                                                        {"Environments", "3"},
                                                                        {"RolloutSize", "10"},
                                                                        {"EpisodeSlots", "10"},
                                                                        {"Epochs", "2"},
                                                                        {"MinibatchSize", "8"},
                                                                        {"LearningRate", "0.1"},
                                                                        {"Gamma", "0.5"},
                                                                        {"Lambda", "0.1"},
                                                                        {"ClipRange", "0"},
                                                                        {"EntropyCoefficient", "1"},
                                                                        {"InitialLogStd", "1"}})
    {
        EXPECT_FALSE(train({{name, value}}) == baseline) << name;
    }
}

} // namespace

} // namespace support
