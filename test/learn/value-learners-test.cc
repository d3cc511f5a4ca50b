// SPDX-License-Identifier: GPL-2.0-only

#include "autograd.h"
#include "learn/cognitive-dqn.h"
#include "learn/cognitive-policy-gradient.h"
#include "learn/cognitive-q-lambda.h"
#include "learn/cognitive-tabular-q.h"

namespace support
{

/// Trains on a two-step task, and returns the greedy return. Action 0 gives reward 1. Action 1
/// gives 0, but leads to a state in which action 0 gives 3. Action 2 would give 10, but is masked.
float
TrainOnDelayedReward(ValueLearner& learner, double learningRate)
{
    const PolicyInput start{{0, 0}, {1, 1, 0}};
    const auto next = [](uint32_t first) {
        return PolicyInput{{1, first == 1 ? 1.0F : 0.0F}, {1, 1, 0}};
    };
    const auto rewards = [](uint32_t first, uint32_t second) {
        return std::vector<float>{std::vector{1.0F, 0.0F, 10.0F}[first],
                                  first == 1 && second == 0 ? 3.0F : 0.0F};
    };
    for (int episode = 0; episode < 4000; ++episode)
    {
        const uint32_t first = learner.SelectAction(start, 0.4);
        learner.Learn(rewards(first, learner.SelectAction(next(first), 0.4)), learningRate);
    }
    const uint32_t first = learner.SelectGreedyAction(start);
    const std::vector<float> received = rewards(first, learner.SelectGreedyAction(next(first)));
    return received[0] + received[1];
}

TEST(ValueLearners, EachPrefersTheLargerDelayedReward)
{
    Dqn plain({2, 3, {16}, false}, 1);
    Dqn doubled({2, 3, {16}, true}, 1);
    TabularQ table(0.99, 1);
    QLambda lambda({2, 3, {16, 16}}, 1);
    EXPECT_EQ(TrainOnDelayedReward(plain, 0.005), 3);
    EXPECT_EQ(TrainOnDelayedReward(doubled, 0.005), 3);
    EXPECT_EQ(TrainOnDelayedReward(table, 0.1), 3);
    EXPECT_EQ(TrainOnDelayedReward(lambda, 0.005), 3);
}

TEST(ValueLearners, DqnUpdatesMatchEquations21And22)
{
    for (const bool doubleQ : {false, true})
    {
        // Replay capacity 2 and batch size 1: each update uses one of two known transitions.
        Dqn learner({2, 3, {8}, doubleQ, 0.9, 1, 2, 1, 1000}, 4);
        Policy policy;
        learner.Save(policy);
        ReferenceNetwork online(policy, "q");
        const ReferenceNetwork target(policy, "q");
        const at::Tensor first = MakeTensor({1, -1}, 2);
        const at::Tensor second = MakeTensor({0.5, 2}, 2);
        bool argmaxDiffered = false;
        for (int update = 0; update < 40; ++update)
        {
            learner.SelectAction({{1, -1}, {0, 0, 1}}, 0);
            const int64_t last = learner.SelectAction({{0.5, 2}, {1, 1, 0}}, 0);
            const double loss = learner.Learn({0.5, -2}, 0.02);
            const auto argmax = [&](const ReferenceNetwork& network) {
                return network(second).slice(0, 0, 2).argmax().item().toLong();
            };
            argmaxDiffered = argmaxDiffered || argmax(online) != argmax(target);
            const at::Tensor bootstrapped =
                online(first)[2]
                    .sub(0.5 +
                         0.9 * target(second)[argmax(doubleQ ? online : target)].item().toDouble())
                    .square();
            const at::Tensor terminal = online(second)[last].add(2).square();
            const at::Tensor expected = std::abs(bootstrapped.item().toDouble() - loss) <
                                                std::abs(terminal.item().toDouble() - loss)
                                            ? bootstrapped
                                            : terminal;
            ASSERT_NEAR(loss, expected.item().toDouble(), 1e-4);
            online.Minimize(expected, 0.02);
        }
        EXPECT_TRUE(argmaxDiffered) << "the test must distinguish the two targets";
        learner.Save(policy);
        online.ExpectEquals(policy, 1e-4);
    }
}

TEST(PolicyGradient, FindsTheBestActionAtAnyRewardScale)
{
    for (const double unit : {1e-6, 1e6})
    {
        // Action 1 of the candidate with the larger feature has the highest reward. The last action
        // is masked.
        PolicyGradient learner({1, 3, {16}, 16}, 1);
        const auto makeInput = [](bool firstIsBetter) {
            return PolicyInput{{firstIsBetter ? 1.0F : -1.0F, 0}, {1, 1, 0, 1, 1, 0}};
        };
        for (int group = 0; group < 3000; ++group)
        {
            std::vector<double> returns;
            for (uint32_t attempt = 0; attempt < 4; ++attempt)
            {
                const uint32_t action = learner.Sample(makeInput(group % 2 == 0), attempt);
                ASSERT_NE(action % 3, 2U);
                returns.push_back(unit * (action == (group % 2 == 0 ? 1U : 4U) ? 101 : 100));
            }
            learner.Learn(returns, 0.01, 0.02);
        }
        EXPECT_EQ(learner.SelectGreedyAction(makeInput(true)), 1U);
        EXPECT_EQ(learner.SelectGreedyAction(makeInput(false)), 4U);
    }
}

TEST(PolicyGradient, AnUpdateMatchesAutograd)
{
    PolicyGradient learner({2, 2, {8}, 1}, 3);
    Policy policy;
    learner.Save(policy);
    ReferenceNetwork reference(policy, "policy");
    const PolicyInput input{{1, -1, 0.5, 2}, {1, 1, 1, 0}};
    for (int update = 0; update < 5; ++update)
    {
        const int64_t worse = learner.Sample(input, 0);
        const int64_t better = learner.Sample(input, 1);
        learner.Learn({1, 5}, 0.02, 0.3);
        const at::Tensor logProbability =
            reference(MakeTensor(input.features, {2, 2})).flatten().slice(0, 0, 3).log_softmax(0);
        reference.Minimize(logProbability[worse]
                               .sub(logProbability[better])
                               .mul(0.25)
                               .add(logProbability.exp().mul(logProbability).sum(), 0.3),
                           0.02);
    }
    learner.Save(policy);
    reference.ExpectEquals(policy, 1e-3);
}

TEST(ValueLearners, DivergenceIsAnError)
{
    Dqn learner({1, 2, {4}, true, 0.9, 1}, 1);
    learner.SelectAction({{1}, {1, 1}}, 0);
    EXPECT_THROW(learner.Learn({NAN}, 0.01), std::runtime_error);
}

} // namespace support
