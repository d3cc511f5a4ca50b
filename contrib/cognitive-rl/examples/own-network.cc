// SPDX-License-Identifier: GPL-2.0-only

// Trains your own torch::nn::Module with PPO: attention over the users of `slicing`.
//
//     ./run example own-network

#include "ns3/cognitive-program.h"
#include "ns3/cognitive-torch-ppo.h"

#include <algorithm>
#include <torch/nn/modules/linear.h>

using namespace ns3::cognitive;

/// Gives each user a priority. All users share the weights, so their order does not matter.
struct Attention : torch::nn::Module
{
    static constexpr int64_t FEATURE_COUNT = 5; // Per user, from "su0_snr" on.
    static constexpr int64_t WIDTH = 16;

    explicit Attention(const Spaces& spaces)
        : userCount(std::ssize(spaces.actionNames)),
          firstFeature(std::ranges::find(spaces.observationNames, "su0_snr") -
                       spaces.observationNames.begin())
    {
    }

    PpoOutput forward(const torch::Tensor& observations)
    {
        const auto users = observations.narrow(1, firstFeature, userCount * FEATURE_COUNT);
        const auto x = embed(users.reshape({-1, userCount, FEATURE_COUNT})).relu();
        const auto qkv = project(x).chunk(3, 2);
        const auto weights = (qkv[0].bmm(qkv[1].transpose(1, 2)) / std::sqrt(WIDTH)).softmax(2);
        const auto y = (x + weights.bmm(qkv[2])).relu();
        return {.policy = actor(y).squeeze(2), .value = critic(y.mean(1))};
    }

    using Linear = torch::nn::Linear;
    int64_t userCount;
    int64_t firstFeature;
    Linear embed = register_module("embed", Linear(FEATURE_COUNT, WIDTH));
    Linear project = register_module("project", Linear(WIDTH, 3 * WIDTH));
    Linear actor = register_module("actor", Linear(WIDTH, 1));
    Linear critic = register_module("critic", Linear(WIDTH, 1));
};

const TorchPpo<Attention> ATTENTION("attention");

int
main(int argc, char** argv)
{
    return RunProgram(argc,
                      argv,
                      SLICING,
                      {"--scheduler=attention",
                       "--ns3::cognitive::PpoScheduler::ActionMode=weights",
                       "--train=200000"});
}
