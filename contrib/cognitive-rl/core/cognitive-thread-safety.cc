// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-thread-safety.h"

#include "cognitive-lock-counter.h"

namespace ns3::cognitive
{

namespace
{

constinit std::recursive_mutex g_ns3Mutex;
constinit thread_local uint64_t g_ns3LockCount = 0;

} // namespace

Ns3Lock::Ns3Lock()
    : m_lock(g_ns3Mutex)
{
    ++g_ns3LockCount;
}

uint64_t
CountNs3Locks()
{
    return g_ns3LockCount;
}

} // namespace ns3::cognitive
