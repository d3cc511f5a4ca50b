// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "cognitive-ppo-network.h"

#include <torch/nn/module.h>

namespace ns3::cognitive::learn
{

/// What a module's `forward` returns. Each tensor has a row per observation.
struct PpoOutput
{
    /// For each action in order: a logit per choice, or the mean of a continuous action.
    at::Tensor policy;
    at::Tensor value;
    at::Tensor state{}; ///< The next state of a recurrent module.
};

/// A user's actor and critic.
struct PpoModule
{
    std::shared_ptr<torch::nn::Module> module;
    std::function<PpoOutput(const at::Tensor& observations, const at::Tensor& states)> forward;
    int64_t inputCount;
    int64_t outputCount;
    int64_t stateSize = 0;
};

/// Trains a module by autograd. Its parameters and buffers are saved as `module.NAME`.
/// @param createModule Called after LibTorch's generator has been seeded with `seed`.
/// @param maxGradientNorm The gradient is scaled down to at most this norm.
std::unique_ptr<PpoNetwork> CreateTorchNetwork(const std::function<PpoModule()>& createModule,
                                               double maxGradientNorm,
                                               uint64_t seed,
                                               const Policy* saved);

} // namespace ns3::cognitive::learn
