// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-random.h"

#include "ns3/cognitive-thread-safety.h"
#include "ns3/rng-seed-manager.h"

#include <cmath>
#include <numbers>

namespace ns3::cognitive
{

Seed
Seed::GetGlobal()
{
    const Ns3Lock lock;
    return {RngSeedManager::GetSeed(), RngSeedManager::GetRun()};
}

Random
Seed::GetStream(int64_t stream) const
{
    return Random(seed).For(run, stream);
}

Random
Random::ForStream(int64_t stream)
{
    return Seed::GetGlobal().GetStream(stream);
}

int64_t
Random::AllocateStream()
{
    const Ns3Lock lock;
    // Negative, so that it cannot collide with an assigned stream.
    return -1 - static_cast<int64_t>(RngSeedManager::GetNextStreamIndex());
}

double
Random::Normal()
{
    const double radius = std::sqrt(2 * Exponential());
    return radius * std::cos(2 * std::numbers::pi * Uniform());
}

double
Random::Exponential()
{
    return -std::log(Uniform());
}

int64_t
DeriveStream(int64_t base, Purpose purpose, int64_t episode, uint64_t entity)
{
    // 62 bits, so that models with several consecutive streams cannot overflow.
    return static_cast<int64_t>(Random(base).For(purpose, episode, entity).Bits() >> 2);
}

} // namespace ns3::cognitive
