// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <cstdint>

namespace ns3::cognitive
{

/// @return How often this thread has taken the Ns3Lock. Simulations that take it within a slot may
/// draw from a shared ns-3 random variable, so their results would depend on the order of threads.
uint64_t CountNs3Locks();

} // namespace ns3::cognitive
