// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace ns3::cognitive::learn
{

/// Process-wide compute settings. Set them before creating a learner.
struct Runtime
{
    /// Threads for RunInParallel. Each matmul is single-threaded, so results do not depend on it.
    uint32_t threads = 1;
    /// Or "cuda". Tests use "cpu:0", which runs the GPU's tensor operations on the CPU.
    std::string device = "cpu";
    bool bf16 = false; ///< Rounds large matmul operands. Sums and weights stay fp32.
};

/// Applies the settings.
/// @throws std::runtime_error if the hardware or the LibTorch build does not support them.
void SetRuntime(const Runtime& runtime);
const Runtime& GetRuntime();

/// Runs independent jobs on up to Runtime::threads threads. List the longest job first.
void RunInParallel(const std::vector<std::function<void()>>& jobs);

/// Returns the LibTorch version and the matmul backend.
std::string DescribeEngine();

/// Returns `loss`.
/// @throws std::runtime_error if it is not finite.
double RequireFiniteLoss(double loss);

} // namespace ns3::cognitive::learn
