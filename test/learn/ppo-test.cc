// SPDX-License-Identifier: GPL-2.0-only

#include "autograd.h"
#include "learn/cognitive-ppo.h"
#include "learn/cognitive-torch-network.h"

#include <ATen/ATen.h>
#include <boost/algorithm/string/replace.hpp>
#include <gmock/gmock.h>
#include <numbers>

namespace support
{

namespace
{

/// The default actor and critic as a module, for the same reference.
struct PerceptronModule : torch::nn::Module
{
    explicit PerceptronModule(const Policy& policy)
    {
        for (const auto& [name, weights] : policy.weights)
        {
            parameterByName[name] = register_parameter(boost::replace_all_copy(name, ".", "_"),
                                                       MakeTensor(weights.values, weights.shape));
        }
    }

    at::Tensor Run(const std::string& name, const at::Tensor& x)
    {
        const at::Tensor hidden =
            at::linear(x, parameterByName[name + ".0.weight"], parameterByName[name + ".0.bias"])
                .relu();
        return at::linear(hidden,
                          parameterByName[name + ".1.weight"],
                          parameterByName[name + ".1.bias"]);
    }

    std::map<std::string, at::Tensor> parameterByName;
};

std::span<const float>
ViewFloats(const at::Tensor& tensor)
{
    return {tensor.data_ptr<float>(), static_cast<size_t>(tensor.numel())};
}

/// A rollout with the actions (3 choices, continuous, continuous, 4 choices). Step 1 ends in a
/// termination, step 3 in a truncation, and the last step in neither.
class PpoUpdates : public testing::TestWithParam<bool>
{
  protected:
    static constexpr int64_t STEPS = 6;
    static constexpr int64_t WIDTH = 5;
    static constexpr PpoSettings SETTINGS{0.04, 0.9, 0.8, 0.1, 0.05, -0.5, 4, 1000};

    void SetUp() override
    {
        at::manual_seed(1);
        m_inputs = at::randn({STEPS + 1, WIDTH, 4});
        // The default networks move a constant input into their first bias.
        m_inputs.select(2, 2).fill_(0.7);
        m_truncatedInputs = at::randn({WIDTH, 4});
        m_rewards = at::randn({STEPS, WIDTH}).add(1);
        m_masks = at::rand({STEPS, WIDTH, 7}).gt(0.3);
        m_masks.narrow(2, 2, 2).fill_(true);
    }

    void Collect(Ppo& ppo)
    {
        std::mt19937_64 random(2);
        std::vector<float> actions;
        ppo.StartEpisodes(WIDTH);
        for (int64_t t = 0; t < STEPS; ++t)
        {
            ppo.StartStep(ViewFloats(m_inputs[t]),
                          {static_cast<const uint8_t*>(m_masks[t].data_ptr()), WIDTH * 7});
            for (size_t i = 0; i < WIDTH; ++i)
            {
                actions.append_range(ppo.SampleActions(i, random));
            }
            ppo.FinishStep(std::ranges::to<std::vector<double>>(ViewFloats(m_rewards[t])));
            if (t == 1 || t == 3)
            {
                ppo.FinishEpisodes(t == 1 ? std::span<const float>()
                                          : ViewFloats(m_truncatedInputs));
                ppo.StartEpisodes(WIDTH);
            }
        }
        m_actions = MakeTensor(actions, {STEPS, WIDTH, 4});
    }

    /// GAE by its definition: the discounted sum of the episode's later TD errors.
    at::Tensor ComputeAdvantages(const ReferenceNetwork& critic) const
    {
        const auto sumOverEpisode = [](const at::Tensor& terms, double discount) {
            const at::Tensor sums = at::zeros_like(terms);
            for (int64_t t = 0; t < STEPS; ++t)
            {
                for (int64_t later = t; later <= (t | 1); ++later)
                {
                    sums[t].add_(terms[later], std::pow(discount, later - t));
                }
            }
            return sums;
        };
        const at::Tensor values = critic(m_inputs).squeeze(2).detach();
        const at::Tensor next = values.slice(0, 1).clone();
        next[1].zero_();
        next[3].copy_(critic(m_truncatedInputs).squeeze(1).detach());
        const at::Tensor rewards =
            m_rewards.div(sumOverEpisode(m_rewards, SETTINGS.gamma).square().mean().sqrt());
        return sumOverEpisode(rewards.add(next, SETTINGS.gamma).sub(values.slice(0, 0, STEPS)),
                              SETTINGS.gamma * SETTINGS.lambda);
    }

    /// @return The actions' log-probabilities, and the entropies.
    std::pair<at::Tensor, at::Tensor> Evaluate(const at::Tensor& outputs,
                                               const at::Tensor& logStds) const
    {
        const double logRootTwoPi = std::log(2 * std::numbers::pi) / 2;
        const at::Tensor z =
            m_actions.narrow(2, 1, 2).sub(outputs.narrow(2, 3, 2)).div(logStds.exp());
        at::Tensor logProbability = z.square().mul(-0.5).sub(logStds).sub(logRootTwoPi).sum(2);
        at::Tensor entropy = logStds.add(logRootTwoPi + 0.5).sum();
        for (const auto& [action, output, mask, count] : {std::array{0, 0, 0, 3}, {3, 5, 3, 4}})
        {
            const at::Tensor logs =
                outputs.narrow(2, output, count)
                    .masked_fill(m_masks.narrow(2, mask, count).logical_not(), -1e4)
                    .log_softmax(2);
            logProbability = logProbability.add(
                logs.gather(2, m_actions.narrow(2, action, 1).to(at::kLong)).squeeze(2));
            entropy = entropy.sub(logs.exp().mul(logs).sum(2));
        }
        return {logProbability, entropy};
    }

    at::Tensor m_inputs;
    at::Tensor m_truncatedInputs;
    at::Tensor m_rewards;
    at::Tensor m_masks;
    at::Tensor m_actions;
};

TEST_P(PpoUpdates, MatchThePapersLossInAutograd)
{
    Policy initial;
    auto network = CreatePpoMlp(4, {12}, 9, 3, nullptr);
    network->Save(initial);
    if (GetParam())
    {
        const auto module = std::make_shared<PerceptronModule>(initial);
        const auto forward = [module](const at::Tensor& x, const at::Tensor& /*states*/) {
            return PpoOutput{module->Run("actor", x), module->Run("critic", x)};
        };
        network =
            CreateTorchNetwork([&] { return PpoModule{module, forward, 4, 9}; }, 1e9, 1, nullptr);
    }
    Ppo ppo(SETTINGS, {3, 0, 0, 4}, std::move(network), nullptr);
    Collect(ppo);
    const Ppo::Statistics statistics = ppo.Update(ViewFloats(m_inputs[STEPS]), 0.25, 4);

    // The log standard deviations are the bias of a layer whose input is 0.
    initial.weights.insert(
        {{"std.0.weight", {{2, 1}, {0, 0}}}, {"std.0.bias", {{2}, {-0.5, -0.5}}}});
    ReferenceNetwork actor(initial, "actor");
    ReferenceNetwork critic(initial, "critic");
    ReferenceNetwork logStds(initial, "std");
    const at::Tensor x = m_inputs.slice(0, 0, STEPS);
    const at::Tensor zero = at::zeros({1});
    const at::Tensor gae = ComputeAdvantages(critic);
    const at::Tensor returns = gae.add(critic(x).squeeze(2).detach());
    const at::Tensor advantages = gae.sub(gae.mean()).div(gae.std(false));
    const at::Tensor oldLogs = Evaluate(actor(x), logStds(zero)).first.detach();
    EXPECT_GT(oldLogs.min().item<float>(), -100) << "a masked choice was sampled";
    int64_t clippedCount = 0;
    const auto computeLoss = [&](const at::Tensor& outputs, const at::Tensor& stds) {
        const auto [logs, entropy] = Evaluate(outputs, stds);
        const at::Tensor ratio = logs.sub(oldLogs).exp();
        const at::Tensor clipped =
            ratio.clamp(1 - SETTINGS.clipRange, 1 + SETTINGS.clipRange).mul(advantages);
        clippedCount += clipped.lt(ratio.mul(advantages)).sum().item<int64_t>();
        return at::where(clipped.lt(ratio.mul(advantages)), clipped, ratio.mul(advantages))
            .add(entropy, SETTINGS.entropyCoefficient)
            .mean()
            .neg();
    };
    double lossSum = 0;
    for (uint32_t epoch = 0; epoch < SETTINGS.epochCount; ++epoch)
    {
        const at::Tensor actorLoss = computeLoss(actor(x), logStds(zero).detach());
        const at::Tensor criticLoss = critic(x).squeeze(2).sub(returns).square().mean().div(2);
        lossSum += actorLoss.add(criticLoss).item<double>();
        logStds.Minimize(computeLoss(actor(x).detach(), logStds(zero)), 0.03);
        actor.Minimize(actorLoss, 0.03);
        critic.Minimize(criticLoss, 0.03);
    }
    EXPECT_GT(clippedCount, 20);
    EXPECT_NEAR(statistics.loss, lossSum / SETTINGS.epochCount, 1e-5);
    Policy saved;
    ppo.Save(saved);
    for (const auto& [name, weights] : initial.weights)
    {
        saved.weights.try_emplace(
            name,
            saved.weights["module." + boost::replace_all_copy(name, ".", "_")]);
    }
    saved.weights["std.0.weight"] = initial.weights["std.0.weight"];
    saved.weights["std.0.bias"] = saved.weights["log_std"];
    for (const ReferenceNetwork* reference : {&actor, &critic, &logStds})
    {
        reference->ExpectEquals(saved);
    }
}

INSTANTIATE_TEST_SUITE_P(MlpAndModule, PpoUpdates, testing::Bool());

TEST(ActionDistribution, SamplesTheMaskedSoftmaxAndTheGaussian)
{
    const ActionDistribution distribution({4, 0}, std::log(0.5F));
    const std::vector<float> outputs{0, 9, std::log(3.0F), 9, 2};
    const std::vector<uint8_t> masks{1, 0, 1, 0};
    std::mt19937_64 random(1);
    std::array<double, 4> shares{};
    double variance = 0;
    for (int i = 0; i < 20000; ++i)
    {
        std::array<float, 2> actions{};
        distribution.Sample({outputs, masks}, random, actions);
        shares.at(static_cast<size_t>(actions[0])) += 1.0 / 20000;
        variance += std::pow(actions[1] - 2, 2) / 20000;
    }
    EXPECT_EQ(shares[1] + shares[3], 0);
    EXPECT_NEAR(shares[2], 0.75, 0.01);
    EXPECT_NEAR(variance, 0.25, 0.01);
}

struct RecurrentModule : torch::nn::Module
{
    PpoOutput Run(const at::Tensor& x, const at::Tensor& states) const
    {
        const at::Tensor next = at::cat({x, states}, 1).mm(cell).tanh();
        const at::Tensor outputs = next.mm(head);
        return {outputs.narrow(1, 0, 2), outputs.select(1, 2), next};
    }

    at::Tensor cell = register_parameter("cell", at::randn({5, 4}).mul(0.1));
    at::Tensor head = register_parameter("head", at::randn({4, 3}).mul(0.1));
};

PpoModule
CreateRecurrentModule()
{
    const auto module = std::make_shared<RecurrentModule>();
    return {module, std::bind_front(&RecurrentModule::Run, module), 1, 2, 4};
}

TEST(Ppo, ARecurrentModuleRecallsTheFirstObservation)
{
    // Only the first of three steps shows the sign that the last action must repeat.
    constexpr size_t COUNT = 32;
    Ppo ppo({.learningRate = 0.03, .epochCount = 2, .minibatchSize = 96},
            {2},
            CreateTorchNetwork(CreateRecurrentModule, 0.5, 1, nullptr),
            nullptr);
    std::mt19937_64 random(1);
    double successRate = 0;
    for (int episode = 0; episode < 60; ++episode)
    {
        std::vector<float> signs(COUNT);
        std::ranges::generate(signs, [&] { return random() % 2 == 0 ? -1.0F : 1.0F; });
        std::vector<double> rewards(COUNT);
        ppo.StartEpisodes(COUNT);
        for (int step = 0; step < 3; ++step)
        {
            ppo.StartStep(step == 0 ? signs : std::vector<float>(COUNT),
                          std::vector<uint8_t>(2 * COUNT, 1));
            for (size_t i = 0; i < COUNT; ++i)
            {
                rewards[i] =
                    2 * ppo.SampleActions(i, random)[0] - 1 == signs[i] && step == 2 ? 1 : 0;
            }
            ppo.FinishStep(rewards);
        }
        ppo.FinishEpisodes({});
        successRate = std::ranges::fold_left(rewards, 0.0, std::plus()) / COUNT;
        if (episode % 2 == 1)
        {
            ppo.Update({}, 0, random());
        }
    }
    EXPECT_GT(successRate, 0.9);
}

TEST(Ppo, AModuleLoadsItsOwnPolicyAndRefusesOtherShapes)
{
    Policy saved;
    CreateTorchNetwork(CreateRecurrentModule, 1, 1, nullptr)->Save(saved);
    Policy loaded;
    CreateTorchNetwork(CreateRecurrentModule, 1, 2, &saved)->Save(loaded);
    EXPECT_TRUE(loaded == saved);
    saved.weights.at("module.head").shape = {3, 4};
    EXPECT_THAT([&] { CreateTorchNetwork(CreateRecurrentModule, 1, 2, &saved); },
                testing::ThrowsMessage<std::runtime_error>(
                    testing::HasSubstr("'module.head' has the shape [3, 4]")));

    PpoModule wider = CreateRecurrentModule();
    wider.outputCount = 3;
    Ppo ppo({}, {3}, CreateTorchNetwork([&] { return wider; }, 1, 1, nullptr), nullptr);
    ppo.StartEpisodes(1);
    EXPECT_THAT([&] { ppo.Infer(std::vector{1.0F}); },
                testing::ThrowsMessage<std::runtime_error>(
                    testing::HasSubstr("policy has the shape [1, 2], expected [1, 3]")));
}

} // namespace

} // namespace support
