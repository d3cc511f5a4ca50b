// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-thread-pool.h"

#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <thread>
#include <tuple>
#include <unistd.h>
#include <utility>
#include <vector>

namespace ns3::cognitive
{

struct ThreadPool::State
{
    /// A thread starts with its own range, whose data is in its core's cache, and then takes from
    /// the others.
    struct alignas(64) Range
    {
        std::atomic<size_t> next = 0;
        size_t end = 0;
    };

    explicit State(size_t threadCount)
        : ranges(threadCount)
    {
    }

    void RunIteration(size_t index)
    {
        try
        {
            (*function)(index);
        }
        catch (...)
        {
            const std::scoped_lock lock(errorMutex);
            errors.emplace(index, std::current_exception());
        }
    }

    void RunRanges(size_t thread)
    {
        for (size_t i = 0; i < ranges.size(); ++i)
        {
            Range& range = ranges[(thread + i) % ranges.size()];
            for (size_t index = range.next++; index < range.end; index = range.next++)
            {
                RunIteration(index);
            }
        }
    }

    void RunWorker(size_t thread)
    {
        constexpr std::chrono::microseconds SPIN_TIME(200);
        for (uint32_t seen = 0; !isStopping;)
        {
            const auto deadline = std::chrono::steady_clock::now() + SPIN_TIME;
            while (generation == seen && std::chrono::steady_clock::now() < deadline)
            {
                std::this_thread::yield();
            }
            generation.wait(seen);
            seen = generation;
            // The caller closes the loop and then reads activeCount, so one sees the other's write.
            ++activeCount;
            if (isOpen)
            {
                RunRanges(thread);
            }
            --activeCount;
        }
    }

    std::vector<Range> ranges;
    const std::function<void(size_t)>* function = nullptr;
    std::atomic<uint32_t> generation = 0;
    std::atomic<uint32_t> activeCount = 0;
    std::atomic<bool> isOpen = false;
    std::atomic<bool> isStopping = false;
    std::mutex errorMutex;
    std::map<size_t, std::exception_ptr> errors;
    pid_t process = getpid(); ///< A forked child has no workers.
    std::vector<std::jthread> workers;
};

ThreadPool::ThreadPool(size_t threadCount)
    : m_state(std::make_unique<State>(std::max<size_t>(threadCount, 1)))
{
    for (size_t thread = 1; thread < threadCount; ++thread)
    {
        m_state->workers.emplace_back(&State::RunWorker, m_state.get(), thread);
    }
}

ThreadPool::~ThreadPool()
{
    m_state->isStopping = true;
    ++m_state->generation;
    m_state->generation.notify_all();
    if (m_state->process != getpid())
    {
        // Joining would never return.
        std::ignore = m_state.release();
    }
}

void
ThreadPool::ForEach(size_t count, const std::function<void(size_t)>& function)
{
    if (count == 0)
    {
        return;
    }
    State& state = *m_state;
    state.function = &function;
    const size_t threadCount = state.ranges.size();
    for (size_t thread = 0; thread < threadCount; ++thread)
    {
        state.ranges[thread].next = std::max<size_t>(1, count * thread / threadCount);
        state.ranges[thread].end = count * (thread + 1) / threadCount;
    }
    if (count > 1)
    {
        state.isOpen = true;
        ++state.generation;
        state.generation.notify_all();
    }
    state.RunIteration(0);
    state.RunRanges(0);
    state.isOpen = false;
    while (state.activeCount > 0 && state.process == getpid())
    {
        std::this_thread::yield();
    }
    if (!state.errors.empty())
    {
        std::rethrow_exception(std::exchange(state.errors, {}).begin()->second);
    }
}

} // namespace ns3::cognitive
