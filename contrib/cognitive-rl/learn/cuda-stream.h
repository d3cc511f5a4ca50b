// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <ATen/core/Tensor.h>
#include <functional>
#include <span>

// Only a LibTorch built for CUDA has the first header.
#if __has_include(<c10/cuda/impl/cuda_cmake_macros.h>) && __has_include(<cuda_runtime_api.h>)
#define COGNITIVE_CUDA
#include <ATen/cuda/CUDAGraph.h>
#include <c10/cuda/CUDAGuard.h>
#include <map>
#include <mutex>
#include <shared_mutex>
#endif

namespace ns3::cognitive::learn
{

/// An ordered queue of tensor operations. This base runs them synchronously, for the CPU.
class Stream
{
  public:
    using Operations = std::function<void()>;

    virtual ~Stream() = default;

    virtual void Enqueue(const Operations& operations)
    {
        operations();
    }

    /// Enqueues operations whose shapes and addresses are the same in every call with this `key`.
    virtual void EnqueueStatic(int /*key*/, const Operations& operations)
    {
        operations();
    }

    virtual void Wait()
    {
    }
};

#ifdef COGNITIVE_CUDA

/// A CUDA stream that replays static operations as a graph: one launch instead of one per kernel.
class CudaStream : public Stream
{
  public:
    /// @param hostMemory Is page-locked for asynchronous copies.
    /// @param blocks Whether Wait sleeps, which frees a core, or polls, which has lower latency.
    CudaStream(std::span<float> hostMemory, bool blocks)
        : m_stream(c10::cuda::getStreamFromPool()),
          m_hostMemory(hostMemory.data())
    {
        const std::unique_lock lock(s_captureMutex);
        C10_CUDA_CHECK(
            cudaHostRegister(m_hostMemory, hostMemory.size_bytes(), cudaHostRegisterDefault));
        C10_CUDA_CHECK(cudaEventCreateWithFlags(&m_event,
                                                cudaEventDisableTiming |
                                                    (blocks ? cudaEventBlockingSync : 0)));
    }

    ~CudaStream() override
    {
        const std::unique_lock lock(s_captureMutex);
        cudaStreamSynchronize(m_stream);
        m_graphs.clear();
        cudaEventDestroy(m_event);
        cudaHostUnregister(m_hostMemory);
    }

    void Enqueue(const Operations& operations) override
    {
        const std::shared_lock lock(s_captureMutex);
        const c10::cuda::CUDAStreamGuard guard(m_stream);
        operations();
    }

    void EnqueueStatic(int key, const Operations& operations) override
    {
        if (const auto graph = m_graphs.find(key); graph != m_graphs.end())
        {
            Enqueue([&] { graph->second.replay(); });
            return;
        }
        // The first call runs eagerly, which also initializes cuBLAS. Capturing executes nothing.
        const std::unique_lock lock(s_captureMutex);
        const c10::cuda::CUDAStreamGuard guard(m_stream);
        operations();
        at::cuda::CUDAGraph& graph = m_graphs[key];
        graph.capture_begin();
        operations();
        graph.capture_end();
    }

    void Wait() override
    {
        Enqueue([&] {
            C10_CUDA_CHECK(cudaEventRecord(m_event, m_stream));
            C10_CUDA_CHECK(cudaEventSynchronize(m_event));
        });
    }

  private:
    /// A capture fails if another thread uses the device meanwhile.
    static inline std::shared_mutex s_captureMutex;

    c10::cuda::CUDAStream m_stream;
    float* m_hostMemory;
    cudaEvent_t m_event = nullptr;
    std::map<int, at::cuda::CUDAGraph> m_graphs;
};

#endif

} // namespace ns3::cognitive::learn
