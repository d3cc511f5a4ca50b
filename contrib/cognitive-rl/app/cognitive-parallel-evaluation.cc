// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-parallel-evaluation.h"

#include "ns3/cognitive-error.h"
#include "ns3/cognitive-evaluation-transfer.h"
#include "ns3/cognitive-forked-task.h"
#include "ns3/cognitive-lock-counter.h"
#include "ns3/cognitive-progress.h"

#include <atomic>
#include <future>
#include <ranges>
#include <thread>

namespace ns3::cognitive
{

namespace
{

class ParallelEvaluation
{
  public:
    ParallelEvaluation(const std::vector<Reference>& runs,
                       const RunConfig& config,
                       size_t threadCount,
                       bool showsProgress)
        : m_runs(runs),
          m_config(config),
          m_threadCount(threadCount),
          m_showsProgress(showsProgress),
          m_tasks(runs.size())
    {
        // Before any node exists, and with any thread count, so that each starts from this state.
        for (size_t index = 1; index < runs.size(); ++index)
        {
            const Scenario& scenario = *runs[index].scenario;
            if (runs[index].level == Level::PACKET && EvaluationTransfer::IsRegistered(scenario))
            {
                m_tasks[index].process.emplace([&] {
                    Evaluation evaluation = Simulate(index, false, {});
                    ProcessArchive archive;
                    EvaluationTransfer::Serialize(scenario, evaluation, archive);
                    return archive.GetBytes();
                });
            }
        }
    }

    ParallelEvaluation(const ParallelEvaluation&) = delete;
    ParallelEvaluation& operator=(const ParallelEvaluation&) = delete;

    ~ParallelEvaluation()
    {
        m_isCancelled = true;
        for (const Task& task : m_tasks)
        {
            if (task.process)
            {
                task.process->Cancel();
            }
        }
    }

    std::vector<Evaluation> Run(const DecisionListener& listener)
    {
        // A simulation that calls into ns-3 within a slot may share random variables with the
        // others, which then follow in order. The second slot shows whether it does.
        uint64_t slotCount = 0;
        uint64_t lockCount = 0;
        std::vector<Evaluation> evaluations;
        evaluations.push_back(Simulate(0, m_showsProgress, [&](const auto&... slot) {
            if (++slotCount == 2)
            {
                m_allowsThreads = CountNs3Locks() == lockCount;
                while (m_workers.size() + 1 < std::min(m_threadCount, m_runs.size()))
                {
                    m_workers.emplace_back([this] { RunUnclaimedTasks(true); });
                }
            }
            if (listener)
            {
                listener(slot...);
            }
            lockCount = CountNs3Locks();
        }));
        RunUnclaimedTasks(false);
        std::vector<std::shared_future<Evaluation>> results;
        for (Task& task : m_tasks | std::views::drop(1))
        {
            results.push_back(task.result.get_future().share());
            results.back().get(); // Rethrows before the later tasks have ended.
        }
        // A Ptr's reference count is not atomic, so the workers must drop their copies first.
        m_workers.clear();
        for (const std::shared_future<Evaluation>& result : results)
        {
            evaluations.push_back(result.get());
        }
        return evaluations;
    }

  private:
    struct Task
    {
        std::optional<ForkedTask> process;
        std::atomic<bool> isClaimed = false;
        std::promise<Evaluation> result;
    };

    Evaluation Simulate(size_t index, bool showsProgress, const DecisionListener& listener) const
    {
        const Reference& run = m_runs[index];
        RunConfig config = m_config;
        config.level = run.level;
        config.files = index == 0 ? config.files : PacketFiles();
        uint64_t slotCount = 0;
        for (const EpisodePlan& plan : run.scenario->PlanEpisodes(config))
        {
            slotCount += plan.slotCount;
        }
        ProgressBar progress("evaluating " + run.name, slotCount, showsProgress);
        const auto advance = [&](const auto&... /*slot*/) {
            if (m_isCancelled)
            {
                throw Error("the evaluation was cancelled");
            }
            progress.Advance();
        };
        Evaluation evaluation =
            EvaluateScheduler(*run.scenario, config, run.scheduler, advance, listener);
        evaluation.name = run.name;
        evaluation.metrics["eval_seconds"] = progress.GetSeconds();
        return evaluation;
    }

    Evaluation RunChild(size_t index, bool showsProgress)
    try
    {
        ProgressBar progress("evaluating " + m_runs[index].name, 1, showsProgress);
        ProcessArchive archive(m_tasks[index].process->Run());
        progress.Advance();
        Evaluation evaluation{m_runs[index].name};
        EvaluationTransfer::Serialize(*m_runs[index].scenario, evaluation, archive);
        return evaluation;
    }
    catch (const Error& error)
    {
        throw Error("evaluating {}: {}", m_runs[index].name, error.what());
    }

    void RunUnclaimedTasks(bool isWorker)
    {
        for (size_t index = 1; index < m_runs.size() && !m_isCancelled; ++index)
        {
            Task& task = m_tasks[index];
            const bool isParallel =
                task.process || (m_allowsThreads && m_runs[index].level == Level::SLOT);
            if ((isWorker && !isParallel) || task.isClaimed.exchange(true))
            {
                continue;
            }
            try
            {
                const bool showsProgress = m_showsProgress && !isWorker;
                task.result.set_value(task.process ? RunChild(index, showsProgress)
                                                   : Simulate(index, showsProgress, {}));
            }
            catch (...)
            {
                task.result.set_exception(std::current_exception());
            }
        }
    }

    const std::vector<Reference>& m_runs;
    const RunConfig& m_config;
    size_t m_threadCount;
    bool m_showsProgress;
    bool m_allowsThreads = false;
    std::atomic<bool> m_isCancelled = false;
    std::vector<Task> m_tasks; ///< Per run; the first is unused.
    std::vector<std::jthread> m_workers;
};

} // namespace

std::vector<Evaluation>
EvaluateInParallel(const std::vector<Reference>& runs,
                   const RunConfig& config,
                   size_t threadCount,
                   bool showsProgress,
                   const DecisionListener& listener)
{
    return ParallelEvaluation(runs, config, threadCount, showsProgress).Run(listener);
}

} // namespace ns3::cognitive
