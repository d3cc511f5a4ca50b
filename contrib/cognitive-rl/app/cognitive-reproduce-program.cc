// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/cognitive-campaign-batches.h"
#include "ns3/cognitive-campaign-program.h"
#include "ns3/cognitive-error.h"
#include "ns3/cognitive-html-report.h"
#include "ns3/cognitive-progress.h"
#include "ns3/cognitive-reproduction.h"
#include "ns3/cognitive-subcommands.h"

#include <bit>
#include <boost/algorithm/string.hpp>
#include <nlohmann/json.hpp>
#include <ranges>
#include <set>

namespace ns3::cognitive
{

namespace
{

constexpr const char* QUICK_NOTE =
    "Shortened by --quick: the slicing learners train for 2,000 slots, not 10,000, and are "
    "evaluated on 1,000. The SWIPT "
    "learners have 64 hidden units, batches of 64 and 3,000 transitions of replay, not 256, 256 "
    "and 10,000; they train for 500 "
    "episodes, not 2,000, and are evaluated on 500.";

std::vector<std::string>
GetQuickOptions(const std::string& scenario, bool learns)
{
    const bool isSlicing = scenario == "slicing";
    if (!learns)
    {
        return {isSlicing ? "--eval=1000" : "--eval=500"};
    }
    if (isSlicing)
    {
        return {"--train=2000", "--eval=1000"};
    }
    return {"--train=500",
            "--eval=500",
            "--ns3::cognitive::HsacScheduler::HiddenUnits=64",
            "--ns3::cognitive::HsacScheduler::Batch=64",
            "--ns3::cognitive::HsacScheduler::ReplayCapacity=3000"};
}

class ReproduceProgram : public CampaignProgram
{
  public:
    explicit ReproduceProgram(const std::string& self)
        : CampaignProgram("reproduce",
                          "Regenerates the figures of both papers, and evaluates their claims.",
                          self),
          m_program(self),
          m_studies(PlanSlicingPaper())
    {
        m_studies.append_range(PlanSwiptPaper());
        m_studyNames.insert_range(m_studies | std::views::transform(&Study::name));
        m_options.AddBool("quick",
                          "Use smaller networks and shorter training and evaluation",
                          m_quick);
        m_options.AddInteger("seeds",
                             "Initial number of seeds per learner; 3 with --quick",
                             m_seeds,
                             2,
                             1000);
        m_options.AddInteger("maxSeeds",
                             "Limit up to which an inconclusive claim's seeds are doubled; by "
                             "default twice --seeds, and --seeds with --quick or --slurm",
                             m_maxSeeds,
                             2,
                             2000);
        m_options.AddBool("claimsOnly",
                          "Skip the runs that only add points to a figure",
                          m_claimsOnly);
        m_options.AddChoice("device",
                            "Device for the learners' updates",
                            m_device,
                            {"cpu", "cuda"});
        m_options.AddChoice("precision",
                            "Precision of the learners' large matrix products",
                            m_precision,
                            {"fp32", "bf16"});
        m_options.AddString("only",
                            "Comma-separated studies to run, from: " +
                                boost::join(m_studyNames, ", "),
                            m_only);
    }

  private:
    void SelectStudies()
    {
        std::set<std::string> selected;
        for (const std::string& name : boost::split(selected, m_only, boost::is_any_of(",")))
        {
            if (!m_studyNames.contains(name))
            {
                throw Error("--only={}: expected a comma-separated subset of {}",
                            m_only,
                            boost::join(m_studyNames, ", "));
            }
        }
        std::erase_if(m_studies,
                      [&](const Study& study) { return !selected.contains(study.name); });
        const bool usesSeeds = std::ranges::any_of(m_studies, [](const Study& study) {
            return !std::ranges::all_of(study.cases | std::views::values, &StudyCase::singleSeed);
        });
        m_options.IgnoreIf(!usesSeeds,
                           {"seeds", "maxSeeds", "device", "precision"},
                           "the selected figure is drawn from a single run");
    }

    void ResolveSeedCounts()
    {
        m_seeds = m_quick && !m_options.WasGiven("seeds") ? 3 : m_seeds;
        const bool onSlurm = m_options.WasGiven("slurm");
        if (m_maxSeeds == 0)
        {
            m_maxSeeds = m_quick || onSlurm ? m_seeds : 2 * m_seeds;
        }
        if (m_maxSeeds < m_seeds)
        {
            throw Error("--maxSeeds={} is less than --seeds={}", m_maxSeeds, m_seeds);
        }
        if (onSlurm && m_maxSeeds > m_seeds)
        {
            throw Error(
                "--maxSeeds: --slurm submits one array, and cannot add seeds; raise --seeds");
        }
    }

    /// @return The number of analyses: one at --seeds, and one after each increase.
    size_t CountAnalyses() const
    {
        return 1 + std::bit_width((m_maxSeeds - 1) / m_seeds);
    }

    /// Adds the case's next seed to the campaign.
    void AddSeed(const std::string& scenario, const StudyCase& setting)
    {
        std::vector<size_t>& runs = m_runs[&setting];
        if (setting.singleSeed && !runs.empty())
        {
            return;
        }
        std::vector<std::string> options =
            m_quick ? GetQuickOptions(scenario, setting.learns) : std::vector<std::string>{};
        options.append_range(setting.options);
        const bool hasNetwork =
            setting.learns && !std::ranges::contains(options, "--scheduler=cnq");
        if (hasNetwork && m_device != "cpu")
        {
            options.push_back("--device=" + m_device);
        }
        if (hasNetwork && m_precision != "fp32")
        {
            options.push_back("--precision=" + m_precision);
        }
        options.push_back(std::format("--RngRun={}", runs.size() + 1));
        // Several studies may share a run, so the label names none of them.
        runs.push_back(m_campaign.Add(GetScenarioTarget(scenario),
                                      options,
                                      std::format("{}_seed{}", scenario, runs.size() + 1)));
    }

    /// Adds `count` seeds to each case for which `isSelected` returns true.
    void AddSeeds(uint64_t count, const std::function<bool(const StudyCase*)>& isSelected)
    {
        for (uint64_t i = 0; i < count; ++i)
        {
            for (const Study& study : m_studies)
            {
                for (const StudyCase& setting : study.cases | std::views::values)
                {
                    if (isSelected(&setting))
                    {
                        AddSeed(study.scenario, setting);
                    }
                }
            }
        }
    }

    void Plan() override
    {
        if (!m_only.empty())
        {
            SelectStudies();
        }
        ResolveSeedCounts();
        size_t skippedCount = 0;
        for (Study& study : m_studies)
        {
            skippedCount += std::erase_if(study.cases, [&](const auto& entry) {
                return m_claimsOnly && entry.second.figureOnly;
            });
        }
        m_options.IgnoreIf(m_claimsOnly && skippedCount == 0,
                           {"claimsOnly"},
                           "the selected studies have no run that only a figure needs");
        AddSeeds(m_seeds, [](const StudyCase* /*setting*/) { return true; });
    }

    /// Evaluates the studies. A claim keeps the verdict of the first analysis that decides it.
    void AnalyzeStudies()
    {
        Findings findings;
        findings.analysisCount = CountAnalyses();
        for (Study& study : m_studies)
        {
            if (CollectRunDirectories(study))
            {
                study.evaluate(study.cases, findings);
            }
        }
        for (const auto& [claim, earlier] : std::views::zip(findings.claims, m_findings.claims))
        {
            if (earlier.verdict != Verdict::INCONCLUSIVE)
            {
                claim = earlier;
            }
        }
        m_findings = std::move(findings);
    }

    /// Runs `count` more seeds of the cases that the inconclusive claims depend on.
    void ExtendOpenClaims(uint64_t count)
    {
        const size_t firstRun = m_campaign.Size();
        AddSeeds(count, [&](const StudyCase* setting) {
            return std::ranges::any_of(m_findings.claims, [&](const Claim& claim) {
                return claim.verdict == Verdict::INCONCLUSIVE && claim.cases.contains(setting);
            });
        });
        CompleteBatches(m_campaign, m_program, m_jobs, m_quiet);
        ProgressBar progress("adding seeds",
                             m_campaign.Size(),
                             !m_quiet && m_campaign.Size() > firstRun);
        m_campaign.CompleteAll(m_jobs, [&](size_t run, bool finished) {
            progress.Advance();
            if (!finished)
            {
                m_failures.push_back(std::format("runs/{} failed: {}",
                                                 m_campaign.GetRunName(run),
                                                 m_campaign.ReadFailure(run)));
            }
        });
    }

    /// @return Whether all of the study's runs are finished.
    bool CollectRunDirectories(Study& study)
    {
        bool allFinished = true;
        for (auto& [name, setting] : study.cases)
        {
            setting.directories.clear();
            for (const size_t run : m_runs.at(&setting))
            {
                setting.directories.push_back(m_campaign.GetRunDirectory(run));
                allFinished = allFinished && m_campaign.IsFinished(run);
            }
        }
        return allFinished;
    }

    std::vector<std::string> DescribeMethod() const
    {
        std::vector<std::string> notes{
            std::format(
                "Each claim starts with {} seeds, which are doubled while it is inconclusive, up "
                "to {}. ci is the half-width of a {:.3g}% interval, so that a verdict is wrong "
                "with probability at most 5%. Figures show means with 95% intervals.",
                m_seeds,
                m_maxSeeds,
                100 - 5.0 / static_cast<double>(CountAnalyses())),
            "A ranking or a trend is a paired difference. It is contradicted if its interval lies "
            "below 5% of the baseline, and else reproduced if above 0. A value is reproduced if "
            "its interval lies within 10% of the paper's, contradicted if outside that, and "
            "impossible if no policy can reach it under the paper's own equations. If a seed is an "
            "outlier, the statistic is the interquartile mean, with a bootstrap interval."};
        if (m_quick)
        {
            notes.emplace_back(QUICK_NOTE);
        }
        notes.append_range(m_failures);
        return notes;
    }

    nlohmann::ordered_json CollectResults(const OutputDirectory& directory) override
    {
        AnalyzeStudies();
        for (uint64_t seeds = m_seeds; seeds < m_maxSeeds && m_failures.empty(); seeds *= 2)
        {
            ExtendOpenClaims(std::min(seeds, m_maxSeeds - seeds));
            if (m_failures.empty())
            {
                AnalyzeStudies();
            }
        }
        HtmlReport report("Reproduction of the slicing and SWIPT papers");
        report.AddParagraphs(DescribeMethod());
        report.AddHeading("Figures");
        for (const Figure& figure : m_findings.figures)
        {
            report.AddFigure(figure.plot, figure.caption);
            figure.plot.WritePdf(directory.GetStagingPath(figure.name + ".pdf"));
            figure.data.WriteCsv(directory.GetStagingPath(figure.name + ".csv"));
        }
        for (const auto& [name, table] : m_findings.tables)
        {
            report.AddHeading(name);
            report.AddTable(table);
            table.WriteCsv(directory.GetStagingPath(name + ".csv"));
        }
        report.AddHeading("Claims");
        report.AddTable(m_findings.TabulateClaims(true));
        report.Write(directory.GetStagingPath("report.html"));
        m_findings.TabulateClaims(false).WriteCsv(directory.GetStagingPath("claims.csv"));
        return {{"runs", m_campaign.Size()},
                {"failures", m_failures},
                {"claims", m_findings.claims.size()},
                {"notes", DescribeMethod()}};
    }

    void PrintResults(std::ostream& out) const override
    {
        std::map<std::string, std::array<int, VERDICT_NAMES.size()>> counts;
        for (const Claim& claim : m_findings.claims)
        {
            ++counts[claim.source].at(static_cast<size_t>(claim.verdict));
        }
        Table table{{"source"}, {}};
        table.header.append_range(VERDICT_NAMES);
        for (const auto& [source, verdictCounts] : counts)
        {
            table.rows.push_back({source});
            table.rows.back().append_range(verdictCounts | std::views::transform([](int count) {
                                               return std::format("{}", count);
                                           }));
        }
        PrintComparison(out, table, DescribeMethod());
    }

    std::string m_program;
    std::vector<Study> m_studies;
    std::set<std::string> m_studyNames;
    std::map<const StudyCase*, std::vector<size_t>> m_runs;
    bool m_quick = false;
    bool m_claimsOnly = false;
    uint64_t m_seeds = 10;
    uint64_t m_maxSeeds = 0;
    std::string m_device = "cpu";
    std::string m_precision = "fp32";
    std::string m_only;
    Findings m_findings;
};

} // namespace

void
RunReproduceCommand(int argc, char** argv, const std::string& self)
{
    ReproduceProgram(self).Run(argc, argv);
}

} // namespace ns3::cognitive
