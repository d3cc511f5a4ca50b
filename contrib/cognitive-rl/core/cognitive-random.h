// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <cstdint>
#include <span>
#include <utility>

namespace ns3::cognitive
{

/**
 * A SplitMix64 random stream, from which another can be derived in nanoseconds.
 *
 * Each purpose, entity and episode has its own stream, so no draw depends on call order. A Seed
 * determines all of them.
 */
class Random
{
  public:
    /// The generator for an ns-3 stream number under the global RngSeed and RngRun.
    static Random ForStream(int64_t stream);

    /// A stream number for an object on which AssignStreams has not been called.
    static int64_t AllocateStream();

    explicit Random(uint64_t key)
        : m_state(key)
    {
    }

    /// Derives an independent stream, keyed by a sequence of integers or enumerators.
    template <typename... Ids>
    Random For(Ids... ids) const
    {
        uint64_t key = m_state;
        ((key = Mix(Mix(key + STEP) + static_cast<uint64_t>(ids))), ...);
        return Random(key);
    }

    /// 64 uniform random bits.
    uint64_t Bits()
    {
        return Mix(m_state += STEP);
    }

    /// Uniform on the open interval (0, 1).
    double Uniform()
    {
        return (static_cast<double>(Bits() >> 12) + 0.5) * 0x1p-52;
    }

    /// A uniform integer in [0, count).
    uint32_t UniformInteger(uint32_t count)
    {
        return static_cast<uint32_t>(Uniform() * count);
    }

    /// Fisher-Yates: moves a uniform sample of `count` elements, in random order, to the front.
    template <typename T>
    void Shuffle(std::span<T> values, size_t count)
    {
        for (size_t i = 0; i < count; ++i)
        {
            std::swap(values[i],
                      values[i + UniformInteger(static_cast<uint32_t>(values.size() - i))]);
        }
    }

    /// Standard normal.
    double Normal();
    /// Exponential with mean 1.
    double Exponential();

  private:
    static constexpr uint64_t STEP = 0x9e3779b97f4a7c15;

    static uint64_t Mix(uint64_t z)
    {
        z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
        z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
        return z ^ (z >> 31);
    }

    uint64_t m_state;
};

/// The pair of RngSeed and RngRun as a value.
struct Seed
{
    uint32_t seed;
    uint64_t run;

    /// The current values of ns-3's globals.
    static Seed GetGlobal();

    /// The generator for an ns-3 stream number.
    Random GetStream(int64_t stream) const;
};

/// What a stream is used for. The order is part of every seeded result.
enum class Purpose
{
    POSITIONS,
    SHADOWING,
    FADING,
    ACTIVITY,
    TRAFFIC,
    SCHEDULER,
    HARVEST,
    POPULARITY,
    RECEPTION
};

/// Selects one realization. The default is the evaluation, which is the same for every scheduler.
struct Episode
{
    int64_t index = 0;   ///< Training counts up from 1, and evaluation down from 0.
    uint32_t layout = 0; ///< 0 is the scenario's own; any other redraws positions and shadowing.

    uint32_t variant = 0; ///< Defined by the scenario, for training episodes that differ in kind.

    /// The episode with this number, counted from 0 within the training or the evaluation.
    static Episode Numbered(uint64_t number, bool training)
    {
        return {training ? static_cast<int64_t>(number) + 1 : -static_cast<int64_t>(number), 0};
    }

    /// The inverse of Numbered.
    uint64_t Number() const
    {
        return IsTraining() ? index - 1 : -index;
    }

    bool IsTraining() const
    {
        return index > 0;
    }
};

/// The ns-3 stream number, derived from `base`, of one entity's draws in one episode.
int64_t DeriveStream(int64_t base, Purpose purpose, int64_t episode = 0, uint64_t entity = 0);

} // namespace ns3::cognitive
