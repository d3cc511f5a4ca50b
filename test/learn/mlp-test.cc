// SPDX-License-Identifier: GPL-2.0-only

#include "autograd.h"
#include "learn/cognitive-feedforward.h"
#include "learn/cognitive-learn-runtime.h"
#include "learn/mlp.h"

#include <ATen/ops/linspace.h>
#include <ATen/ops/randn.h>
#include <ranges>

namespace support
{

TEST(Mlp, ForwardBackwardAndAdamMatchAutograd)
{
    std::mt19937_64 random(1);
    Mlp network("net", 7, {33, 20}, 5, random);
    Policy policy;
    network.Save(policy);
    ReferenceNetwork reference(policy, "net");
    for (const int64_t rows : {19, 3, 40, 1, 19})
    {
        const at::Tensor x = at::randn({rows, 7});
        const at::Tensor y = at::randn({rows, 5});
        network.PrepareInput(rows).AsTensor().copy_(x);
        const at::Tensor out = network.Forward().AsTensor();
        EXPECT_TRUE(out.allclose(reference(x), 1e-4, 1e-5));
        network.ResetOutputGradient().AsTensor().copy_(out.sub(y).mul(2));
        network.ApplyAdamStep(0.01);
        reference.Minimize(reference(x).sub(y).square().sum(), 0.01);
    }
    network.Save(policy);
    reference.ExpectEquals(policy);
}

TEST(Mlp, WideNetworksWithSparseProductsMatchAutograd)
{
    std::mt19937_64 random(2);
    Mlp network("net", 5, {160, 130, 140}, 1, random);
    Policy policy;
    network.Save(policy);
    const ReferenceNetwork reference(policy, "net");
    // Inputs far from the origin keep most units active or inactive throughout the batch.
    const at::Tensor x =
        at::linspace(0, 70, 500).sin().view({100, 5}).mul(0.3).add(1).requires_grad_();
    const at::Tensor expected = reference(x);
    network.PrepareInput(100).AsTensor().copy_(x.detach());
    EXPECT_TRUE(network.Forward().AsTensor().allclose(expected, 1e-4, 1e-6));
    expected.sum().backward();
    const std::vector<int64_t> rows(std::from_range, std::views::iota(20, 100));
    EXPECT_TRUE(network.ComputeInputGradient(rows, 1).AsTensor().allclose(x.grad().slice(0, 20),
                                                                          1e-3,
                                                                          1e-6));

    // After the first step, Adam's mean is a tenth of the gradient.
    std::ranges::fill(network.ResetOutputGradient().AsSpan(), 1);
    network.ApplyAdamStep(0.01);
    const std::span<float> mean = network.GetState()[1];
    EXPECT_TRUE(MakeTensor({mean.begin(), mean.end()}, std::ssize(mean))
                    .mul(10)
                    .allclose(reference.GetFlatGradient(), 1e-3, 1e-4));
}

TEST(Feedforward, AppliesTheStoredActivationOfEachLayer)
{
    Policy policy;
    policy.weights = {{"mlp.0.weight", {{2, 2}, {1, 2, -3, 1}}},
                      {"mlp.0.bias", {{2}, {-1, 0}}},
                      {"mlp.1.weight", {{1, 2}, {2, 1}}},
                      {"mlp.1.bias", {{1}, {-1}}}};
    const auto run = [&](std::vector<int64_t> activations, int64_t outputs = 1) {
        policy.integers["mlp.activations"] = std::move(activations);
        return Feedforward(policy, "mlp", 2, outputs).Run(std::vector{1.0F, 0.5F}).at(0);
    };
    // The first layer's pre-activations are 1 and -2.5.
    EXPECT_FLOAT_EQ(run({0, 0}), -1.5);
    EXPECT_FLOAT_EQ(run({0, 1}), 0);
    EXPECT_NEAR(run({1, 2}), std::tanh(1), 1e-6);
    EXPECT_NEAR(run({2, 0}), 2 * std::tanh(1) + std::tanh(-2.5) - 1, 1e-6);
    EXPECT_THROW(run({0, 3}), std::runtime_error);
    EXPECT_THROW(run({0}), std::runtime_error);
    EXPECT_THROW(run({0, 0}, 2), std::runtime_error);
}

/// COGNITIVE_DEVICE=cuda runs all of learn/'s tests with the networks on a GPU.
class OnChosenDevice : public testing::Environment
{
    void SetUp() override
    {
        const char* device = std::getenv("COGNITIVE_DEVICE");
        SetRuntime({1, device != nullptr ? device : "cpu"});
    }
};

const testing::Environment* const DEVICE = testing::AddGlobalTestEnvironment(new OnChosenDevice);

} // namespace support
