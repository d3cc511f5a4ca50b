// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/cognitive-campaign.h"
#include "ns3/cognitive-command.h"
#include "ns3/cognitive-error.h"
#include "ns3/cognitive-process.h"
#include "ns3/cognitive-progress.h"
#include "ns3/cognitive-scenario-registry.h"
#include "ns3/cognitive-scheduler-comparison.h"
#include "ns3/cognitive-subcommands.h"

#include <boost/algorithm/string.hpp>
#include <nlohmann/json.hpp>
#include <ranges>

namespace ns3::cognitive
{

namespace
{

class CompareProgram : public Command
{
  public:
    CompareProgram(std::string self, std::string scenario)
        : Command("compare",
                  "Runs several schedulers on the same seeds. Any option not listed here is passed "
                  "to each run."),
          m_self(std::move(self)),
          m_scenario(std::move(scenario))
    {
        m_options.AddChoice("scenario",
                            "Scenario to run",
                            m_scenario,
                            GetScenarios() | std::views::keys | std::ranges::to<std::vector>());
        m_options.AddString("program",
                            "A program built on RunProgram, to run instead of a scenario",
                            m_program);
        m_options.AddString("schedulers",
                            "Scheduler names, separated by commas; by default the scenario's "
                            "default scheduler and its references",
                            m_schedulers);
        m_options.AddString("reference",
                            "Scheduler that the others are paired with; by default the best one "
                            "that does not learn",
                            m_reference);
        m_options.AddString("metric",
                            "Key of summary.json to compare; by default the scenario's score",
                            m_metric);
        m_options.AddInteger("seeds", "Number of RngRun values per scheduler", m_seeds, 1, 10000);
        m_options.AddInteger("firstSeed", "First RngRun value", m_firstSeed, 0, UINT32_MAX);
        m_options.AddInteger("jobs", "Number of parallel runs, each on one core", m_jobs, 1, 1024);
        m_options.CollectUnknownIn(m_passed);
    }

  private:
    void Prepare() override
    {
        for (const char* own : {"scheduler", "RngRun"})
        {
            if (m_options.WasGiven(own))
            {
                throw Error("--{}: compare sets it for each run; see --schedulers and --firstSeed",
                            own);
            }
        }
        if (!m_program.empty() && m_options.WasGiven("scenario"))
        {
            throw Error("--scenario and --program exclude each other");
        }
        if (const ScenarioDefinition& definition = GetScenario(m_scenario); m_schedulers.empty())
        {
            m_names = definition.references;
            std::erase(m_names, definition.defaultScheduler);
            m_names.insert(m_names.begin(), definition.defaultScheduler);
            m_schedulers = boost::join(m_names, ",");
        }
        boost::split(m_names, m_schedulers, boost::is_any_of(","));
        if (std::ranges::contains(m_names, "") ||
            std::set(m_names.begin(), m_names.end()).size() < m_names.size())
        {
            throw Error("--schedulers={}: a name is empty or repeated", m_schedulers);
        }
        if (!m_reference.empty() && !std::ranges::contains(m_names, m_reference))
        {
            throw Error("--reference={}: not one of --schedulers", m_reference);
        }
        for (const std::string& name : m_names)
        {
            m_optionLists.push_back({"--references=false"});
            m_optionLists.back().append_range(m_passed);
            m_optionLists.back().push_back("--scheduler=" + name);
        }
        m_target.command =
            m_program.empty() ? std::vector{m_self, m_scenario} : std::vector{m_program};
        if (!m_ignoreUnused && !m_passed.empty())
        {
            RequireSettingsUsed(m_target, m_optionLists, m_jobs);
        }
    }

    /// @return Each run's summary, seed by seed.
    std::vector<nlohmann::ordered_json> RunAll(const OutputDirectory& directory) const
    {
        Campaign campaign;
        campaign.SetDirectory(directory.GetStagingPath(""));
        // Seed by seed, so that a wrong name fails early.
        for (size_t run = 0; run < m_seeds * m_names.size(); ++run)
        {
            std::vector<std::string> options = m_optionLists[run % m_names.size()];
            options.push_back(std::format("--RngRun={}", m_firstSeed + run / m_names.size()));
            campaign.Add(m_target, options, "run");
        }
        std::vector<nlohmann::ordered_json> summaries(campaign.Size());
        ProgressBar progress("running", summaries.size(), !m_quiet);
        campaign.CompleteAll(m_jobs, [&](size_t run, bool finished) {
            const std::string& name = m_names[run % m_names.size()];
            if (!finished)
            {
                throw Error("{} with seed {} failed: {}",
                            name,
                            m_firstSeed + run / m_names.size(),
                            campaign.ReadFailure(run));
            }
            nlohmann::ordered_json& summary = summaries[run] = campaign.ReadSummary(run);
            summary.erase("config");
            if (!m_metric.empty() && !summary.value(m_metric, nlohmann::ordered_json()).is_number())
            {
                throw Error("--metric={}: the summary of {} has no such number", m_metric, name);
            }
            std::filesystem::remove_all(campaign.GetRunDirectory(run));
            progress.Advance();
        });
        std::filesystem::remove_all(directory.GetStagingPath("runs"));
        return summaries;
    }

    /// The baseline with the highest total score, or else the last scheduler. The first scheduler
    /// is the one under test, unless it is one of the scenario's references.
    size_t FindBestReference(const std::vector<nlohmann::ordered_json>& summaries,
                             const std::string& score) const
    {
        std::map<size_t, double> totals;
        for (size_t run = 0; run < summaries.size(); ++run)
        {
            const auto& summary = summaries[run];
            if (!std::ranges::contains(summary.at("files"), "policy.pt") &&
                (run % m_names.size() > 0 || summary.at("is_reference")))
            {
                totals[run % m_names.size()] += summary.at(score).get<double>();
            }
        }
        return totals.empty() ? m_names.size() - 1
                              : std::ranges::max_element(totals, {}, [](const auto& total) {
                                    return total.second;
                                })->first;
    }

    nlohmann::ordered_json Execute(const OutputDirectory& directory) override
    {
        const std::vector<nlohmann::ordered_json> summaries = RunAll(directory);
        const std::string score = summaries[0].at("main_metrics").at(0);
        m_comparison.metric = m_metric.empty() ? score : m_metric;
        m_comparison.reference = m_reference.empty()
                                     ? FindBestReference(summaries, score)
                                     : std::ranges::find(m_names, m_reference) - m_names.begin();
        m_comparison.runs.resize(m_names.size());
        nlohmann::ordered_json rows;
        for (size_t run = 0; run < summaries.size(); ++run)
        {
            SchedulerRuns& runs = m_comparison.runs[run % m_names.size()];
            runs.scheduler = m_names[run % m_names.size()];
            runs.scores.push_back(summaries[run].at(m_comparison.metric));
            runs.trainSeconds.push_back(summaries[run].at("train_seconds"));
            runs.decisionUs.push_back(summaries[run].at("decision_us"));
            rows.push_back(
                {{"scheduler", runs.scheduler}, {"seed", m_firstSeed + run / m_names.size()}});
            for (const auto& [key, value] : summaries[run].items())
            {
                if ((value.is_number() || value.is_null()) && key != "format_version")
                {
                    rows.back()[key] = value;
                }
            }
        }
        Table::FromJson(rows).WriteCsv(directory.GetStagingPath("runs.csv"));
        Table::FromJson(m_comparison.ToJson()).WriteCsv(directory.GetStagingPath("comparison.csv"));

        m_comparison.WriteReport(m_options.ToTable(), directory.GetStagingPath("report.html"));
        return {{"metric", m_comparison.metric},
                {"reference", m_names[m_comparison.reference]},
                {"schedulers", m_comparison.ToJson()},
                {"passed_options", m_passed}};
    }

    void PrintResults(std::ostream& out) const override
    {
        PrintComparison(out, m_comparison.Tabulate(), m_comparison.DescribeFindings());
    }

    std::string m_self;
    std::string m_scenario;
    std::string m_program;
    std::string m_schedulers;
    std::string m_reference;
    std::string m_metric;
    uint64_t m_seeds = 5;
    uint64_t m_firstSeed = 1;
    uint64_t m_jobs = CountUsableCores();
    std::vector<std::string> m_passed;
    std::vector<std::string> m_names;
    CampaignTarget m_target;
    std::vector<std::vector<std::string>> m_optionLists; ///< Per scheduler.
    SchedulerComparison m_comparison;
};

} // namespace

void
RunCompareCommand(int argc, char** argv, const std::string& self, const std::string& scenario)
{
    CompareProgram(self, scenario).Run(argc, argv);
}

} // namespace ns3::cognitive
