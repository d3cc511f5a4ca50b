// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/cognitive-attribute-text.h"
#include "ns3/cognitive-campaign-program.h"
#include "ns3/cognitive-error.h"
#include "ns3/cognitive-scenario-registry.h"
#include "ns3/cognitive-subcommands.h"
#include "ns3/cognitive-sweep-results.h"

#include <boost/algorithm/string.hpp>
#include <nlohmann/json.hpp>
#include <ranges>
#include <set>

namespace ns3::cognitive
{

namespace
{

/// The values between commas. "\," is a comma within a value.
std::vector<std::string>
SplitValues(const std::string& list)
{
    std::vector<std::string> values;
    boost::split(values, boost::replace_all_copy(list, "\\,", "\n"), boost::is_any_of(","));
    for (std::string& value : values)
    {
        boost::replace_all(value, "\n", ",");
    }
    return values;
}

/// The score, its ratio to the best reference, and the scenario's next metrics; empty if the
/// summary names none.
std::string
GetMainMetrics(const nlohmann::ordered_json& summary)
{
    constexpr size_t MAX_METRICS = 5;
    std::vector<std::string> keys = summary.value("main_metrics", std::vector<std::string>());
    keys.insert(keys.begin() + (keys.empty() ? 0 : 1), "reference_ratio");
    std::erase_if(keys, [&](const std::string& key) {
        return !summary.contains(key) || !summary[key].is_number();
    });
    keys.resize(std::min(keys.size(), MAX_METRICS));
    return boost::join(keys, ",");
}

class SweepProgram : public CampaignProgram
{
  public:
    SweepProgram(std::string self, std::string scenario)
        : CampaignProgram("sweep",
                          "Runs every combination of values on several seeds. Any option not "
                          "listed here is passed to "
                          "each run, and may be a list: --noise=1e-10,1e-7",
                          std::move(self)),
          m_scenario(std::move(scenario))
    {
        auto scenarios = GetScenarios() | std::views::keys | std::ranges::to<std::vector>();
        scenarios.emplace_back("queue");
        m_options.AddChoice("scenario", "Scenario to run", m_scenario, scenarios);
        m_options.AddString("program", "Any ns-3 program to run instead of a scenario", m_program);
        m_options.AddInteger("seeds",
                             "Number of RngRun values per combination",
                             m_seeds,
                             1,
                             Campaign::MAX_RUNS);
        m_options.AddInteger("firstSeed", "First RngRun value", m_firstSeed, 0, UINT32_MAX);
        m_options.AddString("metrics",
                            "The columns of results.csv that the report shows, separated by commas",
                            m_metrics);
        m_options.CollectUnknownIn(m_passed);
    }

  private:
    /// Separates the passed options with one value from those with a list.
    void ReadLists(std::vector<std::string>& fixed)
    {
        std::set<std::string> names;
        m_results.points.emplace_back();
        for (const std::string& option : m_passed)
        {
            const size_t equals = std::min(option.find('='), option.size());
            const std::string name =
                boost::trim_left_copy_if(option.substr(0, equals), boost::is_any_of("-"));
            if (name == "RngRun" || !names.insert(name).second)
            {
                throw Error("{}{}",
                            option,
                            name == "RngRun"
                                ? ": sweep sets it for each run; see --seeds and --firstSeed"
                                : ": given twice; join its values with commas");
            }
            const std::vector<std::string> values =
                SplitValues(option.substr(std::min(equals + 1, option.size())));
            if (name == "threads" && !m_options.WasGiven("jobs"))
            {
                for (const std::string& value : values)
                {
                    m_threads =
                        std::max<uint64_t>(m_threads, std::strtoull(value.c_str(), nullptr, 10));
                }
            }
            if (values.size() == 1)
            {
                fixed.push_back(equals < option.size() ? "--" + name + "=" + values[0] : option);
            }
            else
            {
                Vary(name, values);
            }
        }
    }

    void Vary(const std::string& name, const std::vector<std::string>& values)
    {
        const std::set<std::string> distinct(values.begin(), values.end());
        if (distinct.size() < values.size() || distinct.contains(""))
        {
            throw Error("--{}: a value of the list is empty or repeated", name);
        }
        if (m_results.points.size() * values.size() * m_seeds > Campaign::MAX_RUNS)
        {
            throw Error("--{}: the sweep exceeds the limit of {} runs", name, Campaign::MAX_RUNS);
        }
        m_results.varied.push_back(name);
        for (const SweepPoint& point : std::exchange(m_results.points, {}))
        {
            for (const std::string& value : values)
            {
                m_results.points.emplace_back(point).values.push_back(value);
            }
        }
    }

    void Plan() override
    {
        if (!m_program.empty() && m_options.WasGiven("scenario"))
        {
            throw Error("--scenario and --program exclude each other");
        }
        std::vector<std::string> fixed;
        ReadLists(fixed);
        m_jobs = std::max<uint64_t>(1, m_jobs / m_threads);
        const CampaignTarget target = m_program.empty() ? GetScenarioTarget(m_scenario)
                                                        : CampaignTarget::FromProgram(m_program);
        std::vector<std::vector<std::string>> optionLists;
        for (const SweepPoint& point : m_results.points)
        {
            std::vector<std::string>& options = optionLists.emplace_back(fixed);
            for (const auto& [name, value] : std::views::zip(m_results.varied, point.values))
            {
                options.push_back(std::format("--{}={}", name, value));
            }
        }
        if (!m_ignoreUnused && !m_passed.empty())
        {
            RequireSettingsUsed(target, optionLists, m_jobs);
        }
        // Seed by seed, so that an interrupted sweep has covered every combination.
        for (uint64_t seed = m_firstSeed; seed < m_firstSeed + m_seeds; ++seed)
        {
            for (size_t point = 0; point < optionLists.size(); ++point)
            {
                std::vector<std::string> options = optionLists[point];
                std::string label = std::format("seed{}", seed);
                for (const std::string& value : m_results.points[point].values)
                {
                    label += "_" + value;
                }
                options.push_back(std::format("--RngRun={}", seed));
                m_campaign.Add(target, options, label);
            }
        }
    }

    nlohmann::ordered_json CollectResults(const OutputDirectory& directory) override
    {
        const size_t points = m_results.points.size();
        for (size_t run = 0; run < m_campaign.Size(); ++run)
        {
            const bool finished = m_campaign.IsFinished(run);
            m_results.Add(run % points,
                          m_firstSeed + run / points,
                          m_campaign.GetRunName(run),
                          finished ? m_campaign.ReadSummary(run) : nlohmann::ordered_json());
        }
        if (m_metrics.empty() && m_campaign.IsFinished(0))
        {
            m_metrics = GetMainMetrics(m_campaign.ReadSummary(0));
        }
        m_results.SelectMetrics(m_metrics.empty() ? std::vector<std::string>{}
                                                  : SplitValues(m_metrics));
        m_results.notes.append_range(m_failures);
        m_results.TabulateRuns().WriteCsv(directory.GetStagingPath("results.csv"));
        m_results.TabulateMeans().WriteCsv(directory.GetStagingPath("means.csv"));

        m_results.WriteReport(m_options.ToTable(), directory.GetStagingPath("report.html"));
        return {{"varied", m_results.varied}, {"passed_options", m_passed}};
    }

    void PrintResults(std::ostream& out) const override
    {
        constexpr size_t MAX_SHOWN = 10;
        std::vector<std::string> notes = m_results.notes;
        notes.resize(std::min(notes.size(), MAX_SHOWN));
        PrintComparison(out, m_results.Tabulate(), notes);
    }

    std::string m_scenario;
    std::string m_program;
    std::string m_metrics;
    uint64_t m_seeds = 5;
    uint64_t m_firstSeed = 1;
    uint64_t m_threads = 1;
    std::vector<std::string> m_passed;
    SweepResults m_results;
};

} // namespace

void
RunSweepCommand(int argc, char** argv, const std::string& self, const std::string& scenario)
{
    SweepProgram(self, scenario).Run(argc, argv);
}

} // namespace ns3::cognitive
