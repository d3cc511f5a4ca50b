// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-learn-runtime.h"

#include "bf16-matmul.h"
#include "cognitive-batch-server.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <cmath>
#include <dlfcn.h>
#include <future>
#include <torch/version.h>

namespace ns3::cognitive::learn
{

namespace
{

struct Workers
{
    Runtime runtime;
    std::unique_ptr<boost::asio::thread_pool> pool; ///< Created on first use.
};

Workers&
GetWorkers()
{
    static Workers workers;
    return workers;
}

} // namespace

void
SetRuntime(const Runtime& runtime)
{
    // A batch member leaves the GPU to its server.
    if (runtime.device.starts_with("cuda") && !IsBatchMember() && !at::hasCUDA())
    {
        throw std::runtime_error("--device=" + runtime.device +
                                 " requires a GPU and a LibTorch built for CUDA");
    }
    if (runtime.device == "cpu" && runtime.bf16 && !CpuHasBf16())
    {
        throw std::runtime_error(
            "--precision=bf16 requires a CPU with AVX-512 BF16, and a build with oneDNN");
    }
    // The networks are too small for intra-op parallelism: the OpenMP and OpenBLAS thread pools
    // would only contend for cores.
    at::set_num_threads(1);
    if (void* setBlasThreads = dlsym(RTLD_DEFAULT, "openblas_set_num_threads"))
    {
        reinterpret_cast<void (*)(int)>(setBlasThreads)(1);
    }
    GetWorkers() = {runtime, nullptr};
}

const Runtime&
GetRuntime()
{
    return GetWorkers().runtime;
}

void
RunInParallel(const std::vector<std::function<void()>>& jobs)
{
    Workers& workers = GetWorkers();
    if (!workers.pool && workers.runtime.threads > 1)
    {
        workers.pool = std::make_unique<boost::asio::thread_pool>(workers.runtime.threads - 1);
    }
    std::vector<std::future<void>> results;
    // The first job runs on this thread and the others in the pool, for cache affinity.
    for (size_t i = workers.pool ? 1 : jobs.size(); i < jobs.size(); ++i)
    {
        auto task = std::make_shared<std::packaged_task<void()>>([&job = jobs[i]] {
            at::init_num_threads();
            job();
        });
        results.push_back(task->get_future());
        boost::asio::post(*workers.pool, [task] { (*task)(); });
    }
    std::packaged_task<void()> callerTask([&] {
        for (size_t i = 0; i < (workers.pool ? 1 : jobs.size()); ++i)
        {
            jobs.at(i)();
        }
    });
    callerTask();
    // No exception may propagate while a job is running.
    for (const auto& result : results)
    {
        result.wait();
    }
    callerTask.get_future().get();
    for (auto& result : results)
    {
        result.get();
    }
}

std::string
DescribeEngine()
{
#ifdef COGNITIVE_ONEDNN
    return "LibTorch " TORCH_VERSION " with oneDNN";
#else
    return "LibTorch " TORCH_VERSION;
#endif
}

double
RequireFiniteLoss(double loss)
{
    if (!std::isfinite(loss))
    {
        throw std::runtime_error("training diverged: the loss is not finite");
    }
    return loss;
}

} // namespace ns3::cognitive::learn
