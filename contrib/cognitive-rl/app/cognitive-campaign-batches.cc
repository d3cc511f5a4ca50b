// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-campaign-batches.h"

#include "ns3/cognitive-batch-backend.h"
#include "ns3/cognitive-error.h"
#include "ns3/cognitive-process.h"
#include "ns3/cognitive-progress.h"

#include <algorithm>
#include <atomic>
#include <boost/algorithm/string.hpp>
#include <filesystem>
#include <future>
#include <iostream>
#include <mutex>
#include <nlohmann/json.hpp>
#include <ranges>
#include <set>

namespace ns3::cognitive
{

namespace
{

/// @return The arguments that a batch has in common; empty if the run cannot be in one.
std::vector<std::string>
GetBatchKey(std::vector<std::string> arguments)
{
    static const std::set<std::string> SCHEDULERS{"hsac",
                                                  "htd3",
                                                  "hddpg",
                                                  "hsac-2layer",
                                                  "cndqn",
                                                  "cnddqn"};
    // These change neither a network's shape nor the number of updates.
    static const std::set<std::string> FREE_OPTIONS{"--RngRun",
                                                    "--RngSeed",
                                                    "--layoutRun",
                                                    "--slotSeconds",
                                                    "--batteryStart",
                                                    "--alpha",
                                                    "--noise"};
    const bool isBatched = std::ranges::any_of(SCHEDULERS, [&](const std::string& name) {
        return std::ranges::contains(arguments, "--scheduler=" + name);
    });
    if (!isBatched || !std::ranges::contains(arguments, "--device=cuda"))
    {
        return {};
    }
    std::erase_if(arguments, [](const std::string& argument) {
        const std::string name = argument.substr(0, argument.find('='));
        return FREE_OPTIONS.contains(name) || name.ends_with("::LearningRate");
    });
    return arguments;
}

void
RunBatchServer(const Campaign& campaign,
               const nlohmann::json& runs,
               const std::vector<size_t>& batch,
               const std::string& self)
{
    nlohmann::json plan;
    for (const size_t run : batch)
    {
        plan["runs"].push_back(runs[run]);
        // A checkpoint would stall the whole batch, and a campaign restarts an unfinished run.
        plan["runs"].back()["arguments"].push_back("--checkpointSeconds=1000000");
    }
    const std::string directory =
        std::filesystem::path(campaign.GetRunDirectory(0)).parent_path().parent_path();
    const ProcessResult result = RunProcess({self, "batch-task", directory, "cuda"}, {plan.dump()});
    if (!result.succeeded)
    {
        throw Error("{}", boost::trim_copy(boost::erase_first_copy(result.errors, "error: ")));
    }
}

} // namespace

std::vector<std::vector<size_t>>
PlanBatches(const Campaign& campaign)
{
    constexpr size_t MAX_BATCH_RUNS = 32;
    const nlohmann::json plan = campaign.ToJson();
    std::map<std::vector<std::string>, std::vector<size_t>> groups;
    for (size_t run = 0; run < campaign.Size(); ++run)
    {
        const nlohmann::json& entry = plan["runs"][run];
        const std::vector<std::string> key = GetBatchKey(entry["arguments"]);
        if (!key.empty() && !entry["plain"] && !campaign.IsFinished(run))
        {
            groups[key].push_back(run);
        }
    }
    std::vector<std::vector<size_t>> batches;
    for (const std::vector<size_t>& runs : groups | std::views::values)
    {
        const size_t batchCount = (runs.size() + MAX_BATCH_RUNS - 1) / MAX_BATCH_RUNS;
        for (size_t i = 0; runs.size() > 1 && i < batchCount; ++i)
        {
            batches.emplace_back(std::from_range,
                                 runs | std::views::drop(i) | std::views::stride(batchCount));
        }
    }
    return batches;
}

void
CompleteBatches(const Campaign& campaign, const std::string& self, size_t jobs, bool quiet)
{
    constexpr size_t JOBS_PER_BATCH = 8;
    const std::vector<std::vector<size_t>> batches = PlanBatches(campaign);
    if (batches.empty())
    {
        return;
    }
    const nlohmann::json runs = campaign.ToJson()["runs"];
    ProgressBar progress("training batches on the GPU", batches.size(), !quiet);
    std::mutex progressMutex;
    std::atomic<size_t> next = 0;
    std::vector<std::future<void>> workers(std::clamp(jobs / JOBS_PER_BATCH, 1UZ, batches.size()));
    std::ranges::generate(workers, [&] {
        return std::async(std::launch::async, [&] {
            for (size_t index = next++; index < batches.size(); index = next++)
            {
                RunBatchServer(campaign, runs, batches[index], self);
                const std::scoped_lock lock(progressMutex);
                progress.Advance();
            }
        });
    });
    std::ranges::for_each(workers, &std::future<void>::get);
}

void
RunBatchTask(int argc, char** argv)
{
    if (argc != 3)
    {
        throw Error("batch-task is started by a campaign with --device=cuda");
    }
    if (!GetBatchServer())
    {
        throw Error("--device=cuda requires a build with LibTorch");
    }
    Campaign campaign = Campaign::FromJson(nlohmann::json::parse(std::cin));
    campaign.SetDirectory(argv[1]);
    GetBatchServer()(campaign.Size(), argv[2], [&](size_t run) { campaign.Complete(run); });
}

} // namespace ns3::cognitive
