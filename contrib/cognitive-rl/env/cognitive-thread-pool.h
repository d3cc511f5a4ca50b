// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <functional>
#include <memory>

namespace ns3::cognitive
{

/// Runs parallel loops whose iterations take microseconds. Idle workers spin briefly before they
/// sleep, and a loop never waits for a worker to wake up.
class ThreadPool
{
  public:
    /// @param threadCount Includes the calling thread.
    explicit ThreadPool(size_t threadCount);
    ThreadPool(const ThreadPool&) = delete;
    ThreadPool& operator=(const ThreadPool&) = delete;
    ~ThreadPool();

    /// Calls `function` with each index below `count`, and with index 0 on the calling thread.
    /// After all calls, it rethrows the exception of the lowest index that threw one.
    void ForEach(size_t count, const std::function<void(size_t)>& function);

  private:
    struct State;

    std::unique_ptr<State> m_state;
};

} // namespace ns3::cognitive
