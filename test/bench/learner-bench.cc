// SPDX-License-Identifier: GPL-2.0-only

// Times are per update. sb3.py times the same shapes in Stable-Baselines3.

#include "bench.h"
#include "learn/cognitive-batch-server.h"
#include "learn/cognitive-continuous-learner.h"
#include "learn/cognitive-dqn.h"

#include <cstdlib>
#include <stdexcept>

#ifdef COGNITIVE_ONEDNN
#include <dnnl.h>
#endif

namespace bench
{

using namespace ns3::cognitive::learn;

/// COGNITIVE_DEVICE=cuda moves the networks to a GPU. Returns false if the runtime is unsupported.
bool
UseRuntime(benchmark::State& state, uint32_t threads, bool bf16)
{
    const char* device = std::getenv("COGNITIVE_DEVICE");
    try
    {
        SetRuntime({threads, device != nullptr ? device : "cpu", bf16});
        return true;
    }
    catch (const std::runtime_error& error)
    {
        state.SkipWithError(error.what());
        return false;
    }
}

std::vector<float>
SampleValues(int64_t count)
{
    thread_local std::mt19937 random;
    std::vector<float> values(count);
    std::ranges::generate(values,
                          [] { return std::uniform_real_distribution<float>(-1, 1)(random); });
    return values;
}

std::unique_ptr<ContinuousLearner>
MakeFilledSac(const ActorCriticConfig& config)
{
    auto learner = ContinuousLearner::Create(ContinuousLearner::Algorithm::SAC, config, 1);
    for (uint32_t i = 0; i < config.replayCapacity; ++i)
    {
        const std::vector<float> next = SampleValues(config.features);
        learner->StoreTransition(SampleValues(config.features),
                                 SampleValues(config.actions),
                                 SampleValues(1)[0],
                                 &next);
    }
    return learner;
}

void
TimeUpdates(benchmark::State& state, int count, const std::function<void()>& update)
{
    const auto repeat = [&] {
        for (int i = 0; i < count; ++i)
        {
            update();
        }
    };
    repeat();
    while (state.KeepRunning())
    {
        TimeEach(state, count, repeat);
    }
}

/// Returns two SAC updates and a DQN update at the published size, as `hsac` runs them.
std::function<void()>
MakeHsacStep()
{
    const std::shared_ptr high = MakeFilledSac({.features = 6, .actions = 1, .name = "high"});
    const std::shared_ptr low = MakeFilledSac({.features = 8, .actions = 61, .name = "low"});
    const auto middle =
        std::make_shared<Dqn>(DqnConfig{7, 2, {256, 256}, false, 0.99, 256, 10000, 1, 1, 0.005}, 1);
    for (uint32_t i = 0; i < 10000; ++i)
    {
        const PolicyInput next{SampleValues(7), {1, 1}};
        middle->StoreTransition({SampleValues(7), {1, 1}}, i % 2, SampleValues(1)[0], &next);
    }
    return [=] {
        middle->StartUpdate(3e-4);
        high->StartUpdate();
        low->StartUpdate();
        RunInParallel(
            {[&] { low->Update(); }, [&] { middle->Update(3e-4); }, [&] { high->Update(); }});
    };
}

void
HsacStep(benchmark::State& state, uint32_t threads, bool bf16)
{
    if (UseRuntime(state, threads, bf16))
    {
        TimeUpdates(state, 100, MakeHsacStep());
    }
    SetRuntime({});
}

/// One step of 32 seeds, each on a thread of its own.
void
HsacBatchStep(benchmark::State& state, bool bf16)
{
    constexpr int STEP_COUNT = 200;
    if (!UseRuntime(state, 1, bf16))
    {
        return;
    }
    ServeBatch(32, GetRuntime().device, [&](size_t member) {
        const auto step = MakeHsacStep();
        if (member == 0)
        {
            TimeUpdates(state, STEP_COUNT, step);
        }
        // TimeUpdates runs the steps twice: to warm up, and timed.
        for (int i = 0; member > 0 && i < 2 * STEP_COUNT; ++i)
        {
            step();
        }
    });
    SetRuntime({});
}

/// The batches are too slow for a CPU.
const bool BATCHES_REGISTERED = [] {
    if (std::getenv("COGNITIVE_DEVICE") != nullptr)
    {
        benchmark::RegisterBenchmark("HsacBatchStep/fp32_32_seeds", HsacBatchStep, false)
            ->Apply(LongRuns);
        benchmark::RegisterBenchmark("HsacBatchStep/bf16_32_seeds", HsacBatchStep, true)
            ->Apply(LongRuns);
    }
    return true;
}();

void
SmallSac(benchmark::State& state)
{
    if (!UseRuntime(state, 1, false))
    {
        return;
    }
    const auto learner = MakeFilledSac({3, 1, {64, 64}, 0.99, 3e-4, 0.005, 100});
    TimeUpdates(state, 2000, [&] { learner->Update(); });
    SetRuntime({});
}

#ifdef COGNITIVE_ONEDNN
/// Lower bound: an hsac step's 1.4 GFLOP on one core, at the throughput of a large matmul.
void
StepAtProductPeak(benchmark::State& state)
{
    constexpr int64_t SIDE = 1024;
    SetRuntime({});
    const std::vector<float> factor = SampleValues(SIDE * SIDE);
    std::vector<float> product(SIDE * SIDE);
    while (state.KeepRunning())
    {
        TimeEach(state, 20 * 2.0 * SIDE * SIDE * SIDE / 1.4e9, [&] {
            for (int i = 0; i < 20; ++i)
            {
                dnnl_sgemm('N',
                           'N',
                           SIDE,
                           SIDE,
                           SIDE,
                           1,
                           factor.data(),
                           SIDE,
                           factor.data(),
                           SIDE,
                           0,
                           product.data(),
                           SIDE);
            }
        });
    }
}

BENCHMARK(StepAtProductPeak)->Apply(ManyRuns);
#endif
BENCHMARK_CAPTURE(HsacStep, fp32_2_cores, 2, false)->Apply(ManyRuns);
BENCHMARK_CAPTURE(HsacStep, bf16_2_cores, 2, true)->Apply(ManyRuns);
BENCHMARK_CAPTURE(HsacStep, fp32_1_core, 1, false)->Apply(ManyRuns);
BENCHMARK_CAPTURE(HsacStep, bf16_1_core, 1, true)->Apply(ManyRuns);
BENCHMARK(SmallSac)->Apply(ManyRuns);

} // namespace bench
