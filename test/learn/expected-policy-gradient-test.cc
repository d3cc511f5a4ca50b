// SPDX-License-Identifier: GPL-2.0-only

#include "learn/cognitive-expected-policy-gradient.h"

#include <algorithm>
#include <cmath>
#include <gtest/gtest.h>

namespace ns3::cognitive::learn
{

TEST(ExpectedPolicyGradient, ConvergesToTheBoltzmannPolicy)
{
    // The maximum of expected advantage + w * entropy is pi(a) proportional to exp(advantage / w).
    constexpr double WEIGHT = 0.5;
    const std::vector<float> features{1, 0, 0, 1};
    const std::vector<float> advantages{0.5, -0.5, 0.3, 0.4};
    ExpectedPolicyGradient learner({2, 2, {16}}, 1);
    ExpectedPolicyGradient::Statistics statistics;
    for (int step = 0; step < 1000; ++step)
    {
        std::ranges::copy(features, learner.PrepareInput(1, 2).begin());
        learner.Forward();
        statistics = learner.Update(advantages, 0.01 * (1 - step / 1000.0), WEIGHT);
    }
    double total = 1;
    for (const float advantage : advantages)
    {
        total += std::exp(advantage / WEIGHT);
    }
    double cumulative = 0;
    double entropy = std::log(total) / total;
    double regret = 0.5;
    for (int32_t action = 0; action < 4; ++action)
    {
        const double probability = std::exp(advantages[action] / WEIGHT) / total;
        EXPECT_EQ(learner.SampleAction(0, cumulative + 1e-3), action);
        cumulative += probability;
        EXPECT_EQ(learner.SampleAction(0, cumulative - 1e-3), action);
        entropy -= probability * std::log(probability);
        regret -= probability * advantages[action];
    }
    EXPECT_EQ(learner.SampleAction(0, cumulative + 1e-3), ExpectedPolicyGradient::ABSTAIN);
    EXPECT_NEAR(statistics.entropy, entropy, 1e-3);
    EXPECT_NEAR(statistics.regret, regret, 1e-3);
    // Action 0 is the most probable one, but the second candidate is the more probable.
    EXPECT_EQ(learner.SelectGreedyAction(0), 3);
}

TEST(ExpectedPolicyGradient, AveragingGivesBothLearnersTheMeanWeights)
{
    ExpectedPolicyGradient first({2, 2, {4}}, 1);
    ExpectedPolicyGradient second({2, 2, {4}}, 2);
    const auto getWeight = [](const ExpectedPolicyGradient& learner) {
        Policy policy;
        learner.Save(policy);
        return policy.GetWeights("policy.1.weight").values.at(3);
    };
    const float mean = (getWeight(first) + getWeight(second)) / 2;
    first.AverageWeights(second);
    EXPECT_NEAR(getWeight(first), mean, 1e-6);
    EXPECT_NEAR(getWeight(second), mean, 1e-6);
}

} // namespace ns3::cognitive::learn
