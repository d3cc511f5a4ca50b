// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-campaign-program.h"

#include "ns3/cognitive-attribute-text.h"
#include "ns3/cognitive-campaign-batches.h"
#include "ns3/cognitive-error.h"
#include "ns3/cognitive-output-file.h"
#include "ns3/cognitive-process.h"
#include "ns3/cognitive-progress.h"
#include "ns3/cognitive-slurm-job.h"
#include "ns3/cognitive-subcommands.h"

#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>
#include <ranges>
#include <span>

namespace ns3::cognitive
{

namespace
{

constexpr const char* PLAN_FILE = "campaign.json";

/// @return How the stored plan differs from `plan`; empty if it does not.
std::string
DescribeChange(const nlohmann::json& previous, const nlohmann::json& plan)
{
    if (previous.at("version") != plan["version"])
    {
        return "was started by version " + previous["version"].get<std::string>();
    }
    for (const auto& [path, digest] : plan["inputs"].items())
    {
        if (previous.at("inputs").value(path, digest) != digest)
        {
            return "was started before " + path + " changed";
        }
    }
    const auto getName = [](const nlohmann::json& run) { return run.at("name"); };
    const bool same = std::ranges::equal(plan["runs"], previous.at("runs"), {}, getName, getName);
    return same ? "" : "has other runs";
}

nlohmann::json
ReadPlan(const std::string& directory)
{
    const std::string path = directory + "/" + PLAN_FILE;
    auto plan = nlohmann::json::parse(std::ifstream(path), nullptr, false);
    if (!plan.is_object() || plan.value("format_version", 0) != Campaign::FORMAT_VERSION)
    {
        throw Error("{}: malformed, or its format_version is newer than this release supports",
                    path);
    }
    return plan;
}

} // namespace

CampaignProgram::CampaignProgram(std::string name, const std::string& usage, std::string self)
    : Command(std::move(name), usage),
      m_jobs(CountUsableCores()),
      m_self(std::move(self))
{
    m_options.AddInteger("jobs", "Number of parallel runs on this machine", m_jobs, 1, 1024);
    m_options.AddBool(
        "resume",
        "Keep the finished runs in --out even if the options or input files have changed",
        m_resume);
    m_options.AddBool("slurm", "Run as a Slurm job array, and wait for it", m_slurm);
    m_options.AddString(
        "sbatch",
        "Additional options for sbatch, separated by spaces; --array limits the tasks",
        m_sbatch);
}

CampaignTarget
CampaignProgram::GetScenarioTarget(const std::string& scenario) const
{
    return {{m_self, scenario}, false, scenario != "queue"};
}

void
CampaignProgram::CheckEarlierCampaign()
{
    const std::string change = DescribeChange(ReadPlan(m_out), m_campaign.ToJson());
    if (!change.empty() && !m_resume && !m_overwrite)
    {
        throw Error("--out={}: the campaign there {}; add --resume to keep its finished runs, or "
                    "--overwrite to restart",
                    m_out,
                    change);
    }
    // A killed command resumes when it is repeated, even with --overwrite.
    m_restarts = m_overwrite && !m_resume &&
                 !(change.empty() && std::filesystem::exists(m_out + "/unfinished"));
    m_overwrite = true;
}

void
CampaignProgram::Prepare()
{
    if (!m_sbatch.empty() && !m_slurm)
    {
        throw Error("--sbatch needs --slurm");
    }
    m_options.IgnoreIf(m_slurm, {"jobs"}, "Slurm schedules the runs; limit them with --sbatch");
    m_sbatchOptions = m_slurm ? SbatchOptions::Parse(m_sbatch) : SbatchOptions{};
    Plan();
    if (!m_out.empty() && std::filesystem::exists(m_out + "/" + PLAN_FILE))
    {
        CheckEarlierCampaign();
    }
    else if (m_resume)
    {
        throw Error("--resume needs --out=DIR, where DIR holds a campaign");
    }
    else if (!m_out.empty() && std::filesystem::exists(m_out + "/runs"))
    {
        throw Error("--out={}: its runs/ does not belong to a campaign; choose another directory",
                    m_out);
    }
}

nlohmann::ordered_json
CampaignProgram::Execute(const OutputDirectory& directory)
{
    const std::filesystem::path root =
        std::filesystem::absolute(directory.GetPath("")).parent_path();
    if (m_restarts && std::filesystem::exists(root / "runs"))
    {
        // Kept until the new runs have all succeeded.
        std::filesystem::exists(root / "earlier-runs")
            ? static_cast<void>(std::filesystem::remove_all(root / "runs"))
            : std::filesystem::rename(root / "runs", root / "earlier-runs");
    }
    WriteFileAtomically(root / PLAN_FILE, m_campaign.ToJson().dump(1) + "\n");
    m_campaign.SetDirectory(root);
    const std::vector<size_t> pendingRuns = m_campaign.ListUnfinishedRuns();
    if (!m_quiet)
    {
        std::cerr << m_campaign.Size() << " runs, " << m_campaign.Size() - pendingRuns.size()
                  << " of them finished. If interrupted, repeat this command with --out="
                  << root.string() << '\n';
    }
    std::optional<SlurmJob> job;
    if (m_slurm && !pendingRuns.empty())
    {
        job.emplace(m_campaign, root, pendingRuns, m_sbatchOptions);
        ProgressBar progress("waiting for Slurm", pendingRuns.size(), !m_quiet);
        job->SubmitAndWait({m_self, "campaign-task", root}, [&] { progress.Advance(); });
    }
    else
    {
        CompleteBatches(m_campaign, m_self, m_jobs, m_quiet);
        ProgressBar progress("running", m_campaign.Size(), !m_quiet);
        m_campaign.CompleteAll(m_jobs,
                               [&](size_t /*run*/, bool /*finished*/) { progress.Advance(); });
    }
    for (const size_t run : m_campaign.ListUnfinishedRuns())
    {
        m_failures.push_back(
            std::format("runs/{} failed: {}",
                        m_campaign.GetRunName(run),
                        job ? job->DescribeFailure(run) : m_campaign.ReadFailure(run)));
    }
    nlohmann::ordered_json summary{{"runs", m_campaign.Size()}, {"failures", m_failures}};
    summary.update(CollectResults(directory));
    if (m_failures.empty())
    {
        std::filesystem::remove_all(root / "earlier-runs");
    }
    return summary;
}

void
CampaignProgram::CheckCompletion() const
{
    if (!m_failures.empty())
    {
        throw Error("{} of {} runs failed, and the report names them. {}",
                    m_failures.size(),
                    m_campaign.Size(),
                    m_failures[0]);
    }
}

void
RunCampaignTask(int argc, char** argv)
{
    if (argc < 3)
    {
        throw Error("campaign-task is started by --slurm");
    }
    Campaign campaign = Campaign::FromJson(ReadPlan(argv[1]));
    campaign.SetDirectory(argv[1]);
    size_t failureCount = 0;
    for (const char* index : std::span(argv + 2, argv + argc))
    {
        if (const size_t run = ParseInteger(index, 0, campaign.Size() - 1); !campaign.Complete(run))
        {
            ++failureCount;
            std::cerr << SlurmJob::GetFailurePrefix(campaign, run) << campaign.ReadFailure(run)
                      << '\n';
        }
    }
    if (failureCount > 0)
    {
        throw Error("{} of this task's {} runs failed", failureCount, argc - 2);
    }
}

} // namespace ns3::cognitive
