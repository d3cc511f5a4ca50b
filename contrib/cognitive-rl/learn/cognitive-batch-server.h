// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <cstddef>
#include <functional>
#include <string>

namespace ns3::cognitive::learn
{

/**
 * Updates the learners of several training runs as one batch on `device`.
 *
 * Calls `runMember` on `memberCount` threads, and returns when all calls have returned. Each call
 * trains on its thread or in a child process. Its Dqn and ContinuousLearner objects find this
 * server through an environment variable, and each update waits for the other members' learners of
 * the same name. These must have equal settings, except for the seed, the learning rate and the
 * discount. A process runs one server at a time.
 *
 * @throws std::runtime_error if the device fails, or the first exception of `runMember`.
 */
void ServeBatch(size_t memberCount,
                const std::string& device,
                const std::function<void(size_t member)>& runMember);

/// @return Whether this process runs under ServeBatch.
bool IsBatchMember();

} // namespace ns3::cognitive::learn
