// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <functional>
#include <string>
#include <sys/types.h>

namespace ns3::cognitive
{

/// Runs a function in a child process, on a copy of this process's memory.
class ForkedTask
{
  public:
    /// Forks now. The child calls `function` on Run, and ends when this thread does.
    explicit ForkedTask(const std::function<std::string()>& function);
    ForkedTask(const ForkedTask&) = delete;
    ForkedTask& operator=(const ForkedTask&) = delete;
    ~ForkedTask();

    /// Starts the function and waits for it. Any thread may call it, once.
    /// @return The function's result.
    /// @throws Error with the message of the function's exception, or if the child was killed.
    std::string Run() const;

    /// Kills the child, so that Run throws. Thread-safe.
    void Cancel() const;

  private:
    pid_t m_child;
    int m_socket;
};

} // namespace ns3::cognitive
