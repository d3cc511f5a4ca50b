// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-parallel-jobs.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace ns3::cognitive
{

void
RunParallelJobs(size_t jobCount,
                size_t threadCount,
                const std::function<void(size_t index)>& runJob)
{
    std::atomic<size_t> nextIndex = 0;
    const auto runWorker = [&] {
        try
        {
            for (size_t index = nextIndex++; index < jobCount; index = nextIndex++)
            {
                runJob(index);
            }
        }
        catch (...)
        {
            nextIndex = jobCount;
            throw;
        }
    };
    std::vector<std::future<void>> workers;
    while (workers.size() + 1 < std::min(threadCount, jobCount))
    {
        workers.push_back(std::async(std::launch::async, runWorker));
    }
    runWorker();
    for (auto& worker : workers)
    {
        worker.get();
    }
}

} // namespace ns3::cognitive
