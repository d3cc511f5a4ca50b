// SPDX-License-Identifier: GPL-2.0-only

#include "support/cells.h"

#include "ns3/cognitive-access-setup.h"
#include "ns3/cognitive-attribute-text.h"
#include "ns3/cognitive-attribute-usage.h"
#include "ns3/cognitive-multicell-setup.h"
#include "ns3/cognitive-packet-run.h"
#include "ns3/cognitive-rollout.h"
#include "ns3/cognitive-scenario-registry.h"

namespace support
{

namespace
{

struct UsageCase
{
    std::string scenario;
    std::string scheduler;
    Level level;
    uint64_t trainSteps;
    /// Small, contested settings, under which each attribute in use has a visible effect.
    std::map<std::string, std::string> settings;
};

/// Values other than the present default, most promising first. Some may be invalid.
std::vector<std::string>
ListAlternatives(const std::string& name)
{
    const nlohmann::ordered_json value = DefaultToJson(name);
    if (value.is_boolean())
    {
        return {value ? "false" : "true"};
    }
    if (value.is_string())
    {
        return {"200us",
                "cqi",
                "shannon",
                "lru",
                "1000bps",
                "ns3::cognitive::FixedBusySlotsActivity",
                "ns3::cognitive::PublishedReward",
                "ns3::cognitive::DefaultFeatures",
                "ns3::cognitive::CellFeatures"};
    }
    const double number = value;
    std::vector<std::string> texts;
    for (const double other : {number / 2,
                               number + 1,
                               0.9,
                               0.0,
                               1.0,
                               2.0,
                               20.0,
                               number / 100,
                               100.0,
                               number * 10,
                               1e9,
                               1e-12})
    {
        texts.push_back(std::format("{}", other));
    }
    return texts;
}

class AttributeUsages : public Ns3Test, public testing::WithParamInterface<UsageCase>
{
  protected:
    /// @return All that the run outputs, and the reason if `name` is declared unused.
    std::pair<std::string, std::optional<UnusedSetting>> RunCase(const std::string& name) const
    {
        const UsageCase& param = GetParam();
        const auto scenario = CreateSubclass<Scenario>(GetScenario(param.scenario).type);
        scenario->Load();
        const auto scheduler = CreateScheduler(param.scheduler, param.scenario);
        const bool packets = param.level == Level::PACKET;
        const RunConfig config{param.level,
                               param.scenario == SWIPT ? 2U : 120U,
                               packets,
                               {m_directory / ""}};
        AttributeUsage usage;
        scenario->DeclareUsage(usage, config);
        scheduler->DeclareUsage(usage, param.trainSteps > 0);
        if (packets)
        {
            PacketRun::DeclareUsage(usage, false);
        }
        std::string output;
        if (const auto learner = DynamicCast<LearningScheduler>(scheduler))
        {
            const RunConfig training{Level::SLOT,
                                     param.trainSteps,
                                     packets,
                                     {},
                                     PeekPointer(learner)};
            scenario->DeclareUsage(usage, training);
            TrainScheduler(*scenario, training, learner, [&](const auto&... /*slot*/) {
                output += std::format("{} {} ",
                                      learner->GetLastStep().loss,
                                      learner->GetLastStep().exploration);
            });
        }
        usage.AddReferencedTypes();
        RunResults results;
        results.level = param.level;
        results.evaluations.push_back(EvaluateScheduler(*scenario, config, scheduler));
        scenario->Summarize(results);
        output += results.evaluations[0].metrics.dump() + results.summary.dump() +
                  ReadFile(m_directory / "flowmon.xml") +
                  ReadFile(m_directory / "flowmon-others.xml");
        // layout.csv only repeats the settings.
        results.tables.erase("layout.csv");
        for (const Table& table : results.tables | std::views::values)
        {
            output += nlohmann::json(table.rows).dump();
        }
        return {output, usage.FindUnused(name)};
    }

    /// @return False if the run accepts other values of `name`, and none changes the output.
    bool TakesEffectOrIsRefused(const std::string& name, const std::string& baseline) const
    {
        bool accepted = false;
        for (const std::string& value : ListAlternatives(name))
        {
            const auto restore = SaveDefault(name);
            const std::string before = SerializeDefault(name);
            std::optional<bool> passed;
            GetErrorMessage([&] {
                SetDefaultFromText(name, value);
                if (SerializeDefault(name) != before)
                {
                    const auto [output, unused] = RunCase(name);
                    EXPECT_TRUE(!unused || output == baseline)
                        << name << " is refused, but has an effect";
                    passed = unused || output != baseline;
                }
            });
            restore();
            if (passed.value_or(false))
            {
                return true;
            }
            accepted = accepted || passed.has_value();
        }
        return !accepted;
    }

    TempDirectory m_directory;
};

TEST_P(AttributeUsages, EachAttributeTakesEffectOrIsRefused)
{
    // These reach the model, but matter only to a script's own PHYs and traffic, or (the last two)
    // to a scheduler that reads the neighbors' reports or violates a constraint.
    const std::set<std::string> scriptOnly{"LowestHz",
                                           "Mtu",
                                           "IdealLinkRate",
                                           "IdealLinkEfficiency",
                                           "IdealLinkPackets",
                                           "Neighbors",
                                           "RefusalPenalty"};
    for (const auto& [name, value] : GetParam().settings)
    {
        SetDefaultFromText("ns3::cognitive::" + name, value);
    }
    const std::string baseline = RunCase("RngRun").first;
    ASSERT_TRUE(RunCase("RngRun").first == baseline);
    for (const std::string& name : ListModuleAttributes())
    {
        // A learner's case checks the attributes that the others cannot.
        const bool isChecked =
            GetParam().trainSteps == 0 || name.contains("Scheduler::") || name.contains("Reward::");
        if (isChecked && !scriptOnly.contains(name.substr(name.rfind(':') + 1)))
        {
            EXPECT_TRUE(TakesEffectOrIsRefused(name, baseline))
                << name << " is accepted, but has no effect";
        }
    }
}

std::map<std::string, std::string>
MakeSmallCell(const std::string& type, std::map<std::string, std::string> more = {})
{
    for (const auto& [name, value] :
         std::map<std::string, std::string>{{"Pus", "2"},
                                            {"EmbbUsers", "3"},
                                            {"UrllcUsers", "3"},
                                            {"Channels", "4"},
                                            {"Fading", "true"},
                                            {"CsiErrorDb", "4"},
                                            {"UplinkLoad", "0.5"},
                                            {"EmbbPacketsPerSecond", "200"},
                                            {"UrllcPacketsPerSecond", "400"},
                                            {"PuPacketsPerSecond", "200"},
                                            {"EmbbDeadlineMs", "30"}})
    {
        more.emplace(std::format("{}::{}", type, name), value);
    }
    return more;
}

const auto SMALL_SLICING = MakeSmallCell(
    "SlicingScenario",
    {{"SlicingScenario::Noise", "1e-8"}, {"SlicingScenario::RateModel", "finite-blocklength"}});
const auto SMALL_CELL = MakeSmallCell("CellScenario",
                                      {{"CellScenario::IotPairs", "3"},

                                       {"CellScenario::HistorySeconds", "0.2"},
                                       {"CellScenario::RequestsPerSecond", "400"},
                                       {"CellScenario::PrimaryRequestsPerSecond", "400"},
                                       {"CellScenario::CacheSize", "10"},
                                       {"CellScenario::SensingTime", "20us"},
                                       {"CellScenario::OverlaySnrDb", "-40"},
                                       {"HeuristicScheduler::PrimaryFiles", "5"}});
/// With the uplink load, RhoStep does not change heuristic's short run.
const auto SMALL_DOWNLINK_CELL = [] {
    auto settings = SMALL_CELL;
    settings["CellScenario::UplinkLoad"] = "0";
    return settings;
}();
const std::map<std::string, std::string> SMALL_HSAC{{"HsacScheduler::HiddenUnits", "4"},
                                                    {"HsacScheduler::Batch", "4"},
                                                    {"HsacScheduler::ReplayCapacity", "10"}};

INSTANTIATE_TEST_SUITE_P(
    Scenarios,
    AttributeUsages,
    testing::Values(
        UsageCase{SLICING, "m-lwdf", Level::SLOT, 0, SMALL_SLICING},
        UsageCase{SLICING, "max-weight", Level::PACKET, 0, SMALL_SLICING},
        UsageCase{CELL, "heuristic", Level::PACKET, 0, SMALL_DOWNLINK_CELL},
        UsageCase{SWIPT, "greedy", Level::SLOT, 0, {}},
        UsageCase{SWIPT, "random", Level::PACKET, 0, {}},
        UsageCase{MULTICELL,
                  "random",
                  Level::SLOT,
                  0,
                  {{"MulticellScenario::Cells", "2"},
                   {"MulticellScenario::Links", "4"},
                   {"MulticellScenario::Layouts", "1"}}},
        UsageCase{ACCESS, "random", Level::PACKET, 0, {{"AccessScenario::SensingTime", "100us"}}},
        UsageCase{SLICING, "learned", Level::SLOT, 200, SMALL_SLICING},
        UsageCase{SLICING, "cnddqn", Level::SLOT, 40, SMALL_SLICING},
        UsageCase{CELL, "learned", Level::SLOT, 600, SMALL_CELL},
        UsageCase{SWIPT, "learned", Level::SLOT, 300, {}},
        UsageCase{SWIPT, "htd3", Level::SLOT, 2, SMALL_HSAC}));

} // namespace

} // namespace support
