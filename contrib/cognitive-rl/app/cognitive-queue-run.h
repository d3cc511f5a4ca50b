// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-packet-run.h"
#include "ns3/cognitive-queue-case.h"

namespace ns3::cognitive
{

/// The number of packets sent between two calls of `onProgress`.
constexpr uint64_t QUEUE_PACKETS_PER_PROGRESS_CALL = 1024;

/// Runs one case as a complete ns-3 simulation, through the module's devices and PHY. Packets
/// bypass the IP stack, which adds no delay but dominates the run time. An unstable case is not
/// simulated.
QueueResult RunQueueCase(const QueueCase& link,
                         const PacketFiles& files = {},
                         const std::function<void()>& onProgress = {});

/// Gives RunQueueCase's result for each case, from the same queue, rates and random numbers but
/// without devices or events, on up to `threadCount` threads. Calls `onProgress` serially.
std::vector<QueueResult> RunQueueCasesAtSlotLevel(const std::vector<QueueCase>& links,
                                                  size_t threadCount,
                                                  const std::function<void()>& onProgress = {});

} // namespace ns3::cognitive
