// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <cstddef>
#include <functional>

namespace ns3::cognitive
{

/// Calls `runJob` with each index below `jobCount`, in ascending order of start, on up to
/// `threadCount` threads. After an exception no further job starts, and the exception is rethrown.
void RunParallelJobs(size_t jobCount,
                     size_t threadCount,
                     const std::function<void(size_t index)>& runJob);

} // namespace ns3::cognitive
