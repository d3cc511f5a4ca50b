// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <benchmark/benchmark.h>
#include <chrono>
#include <functional>

namespace bench
{

/// Times `work`, which performs `count` operations, as one iteration: the Time column is per
/// operation.
inline void
TimeEach(benchmark::State& state, double count, const std::function<void()>& work)
{
    const auto start = std::chrono::steady_clock::now();
    work();
    state.SetIterationTime(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / count);
}

/// Each benchmark is a long run, so a few repetitions are enough.
inline void
LongRuns(benchmark::internal::Benchmark* benchmark)
{
    benchmark->UseManualTime()->Iterations(1)->Repetitions(5)->Unit(benchmark::kMicrosecond);
}

/// For short runs whose ratio to SB3 is close enough to its target that five would not settle it.
inline void
ManyRuns(benchmark::internal::Benchmark* benchmark)
{
    LongRuns(benchmark);
    benchmark->Repetitions(15);
}

/// Adds sb3.py's benchmarks, if `./run bench` has started it.
void RegisterSb3();

} // namespace bench
