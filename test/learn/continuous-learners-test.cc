// SPDX-License-Identifier: GPL-2.0-only

#include "autograd.h"
#include "learn/cognitive-batch-server.h"
#include "learn/cognitive-continuous-learner.h"
#include "learn/cognitive-dqn.h"

#include <ATen/Context.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/minimum.h>
#include <gmock/gmock.h>
#include <numbers>
#include <random>
#include <utility>

namespace support
{

using Algorithm = ContinuousLearner::Algorithm;

class ContinuousLearners : public testing::TestWithParam<Algorithm>
{
};

TEST_P(ContinuousLearners, LearnADelayedReward)
{
    // The first action sets the state. The second step's reward is maximal for state 0.5 and action
    // -state.
    ActorCriticConfig config{2, 1, {32, 32}, 0.99, 5e-4, 0.02, 128, 20000, 0.002, 0.3};
    const auto learner = ContinuousLearner::Create(GetParam(), config, 1);
    for (int episode = 0; episode < 8000; ++episode)
    {
        const std::vector<float> first = learner->SelectAction({0, 0}, true);
        const std::vector<float> state{1, first[0]};
        const std::vector<float> second = learner->SelectAction(state, true);
        learner->StoreTransition({0, 0}, first, 0, &state);
        learner->StoreTransition(state,
                                 second,
                                 -std::pow(first[0] - 0.5F, 2.0F) -
                                     std::pow(second[0] + first[0], 2.0F),
                                 nullptr);
        learner->Update();
    }
    EXPECT_NEAR(learner->SelectAction({0, 0}, false)[0], 0.5, 0.12);
    EXPECT_NEAR(learner->SelectAction({1, 0.5}, false)[0], -0.5, 0.12);
}

/// The three algorithms in plain autograd, on a batch that repeats one transition.
class ReferenceActorCritic
{
  public:
    ReferenceActorCritic(Algorithm algorithm, const Policy& start, uint64_t seed)
        : m_algorithm(algorithm),
          m_actor(start, "agent.actor"),
          m_targetActor(start, "agent.actor"),
          m_generator(at::globalContext().defaultGenerator(at::kCPU).clone())
    {
        m_generator.set_current_seed(seed);
        for (size_t c = 0; std::cmp_less(c, (algorithm == Algorithm::DDPG ? 1 : 2)); ++c)
        {
            m_critics.emplace_back(start, "agent.critic" + std::to_string(c));
            m_targets.emplace_back(start, "agent.critic" + std::to_string(c));
        }
    }

    void Update(const at::Tensor& state,
                const at::Tensor& action,
                double reward,
                const at::Tensor& next)
    {
        const auto [nextAction, nextLogP] =
            m_algorithm == Algorithm::SAC
                ? Sample(next)
                : std::pair(SmoothedTarget(next), at::zeros_like(Q(m_targets, next, action, 1)));
        const at::Tensor y = Q(m_targets, next, nextAction, m_targets.size())
                                 .sub(nextLogP, 0.2)
                                 .mul(0.9)
                                 .add(reward)
                                 .detach();
        for (ReferenceNetwork& critic : m_critics)
        {
            critic.Minimize(critic(at::cat({state, action}, 1)).sub(y).square().mean(), 0.01);
        }
        if (m_algorithm == Algorithm::TD3 && ++m_updates % 2 == 1)
        {
            return;
        }
        if (m_algorithm == Algorithm::SAC)
        {
            const auto [drawn, logP] = Sample(state);
            m_actor.Minimize(logP.mul(0.2).sub(Q(m_critics, state, drawn, 2)).mean(), 0.01);
        }
        else
        {
            m_actor.Minimize(Q(m_critics, state, m_actor(state).tanh(), 1).mean().neg(), 0.01);
        }
        m_targetActor.ApplySoftUpdate(m_actor, 0.3);
        for (size_t c = 0; c < m_critics.size(); ++c)
        {
            m_targets[c].ApplySoftUpdate(m_critics[c], 0.3);
        }
    }

    void ExpectEquals(const Policy& policy) const
    {
        m_actor.ExpectEquals(policy, 1e-4);
        for (const ReferenceNetwork& critic : m_critics)
        {
            critic.ExpectEquals(policy, 1e-4);
        }
    }

  private:
    static at::Tensor Q(const std::vector<ReferenceNetwork>& critics,
                        const at::Tensor& state,
                        const at::Tensor& action,
                        size_t used)
    {
        const at::Tensor input = at::cat({state, action}, 1);
        return used == 1 ? critics[0](input) : at::minimum(critics[0](input), critics[1](input));
    }

    at::Tensor Noise(const at::Tensor& like)
    {
        return at::empty(like.sizes()).normal_(0, 1, m_generator);
    }

    std::pair<at::Tensor, at::Tensor> Sample(const at::Tensor& state)
    {
        const std::vector<at::Tensor> halves = m_actor(state).chunk(2, 1);
        const at::Tensor sigma = halves[1].clamp(-20, 2).exp();
        const at::Tensor u = halves[0].add(sigma.mul(Noise(sigma)));
        const at::Tensor normal = u.sub(halves[0])
                                      .div(sigma)
                                      .square()
                                      .div(-2)
                                      .sub(sigma.log())
                                      .sub(std::log(2 * std::numbers::pi) / 2);
        return {u.tanh(), normal.sub(u.tanh().square().neg().add(1 + 1e-6).log()).sum(1, true)};
    }

    at::Tensor SmoothedTarget(const at::Tensor& state)
    {
        const at::Tensor action = m_targetActor(state).tanh();
        return m_algorithm == Algorithm::TD3
                   ? action.add(Noise(action).mul(0.2).clamp(-0.5, 0.5)).clamp(-1, 1)
                   : action;
    }

    Algorithm m_algorithm;
    ReferenceNetwork m_actor;
    ReferenceNetwork m_targetActor;
    std::vector<ReferenceNetwork> m_critics;
    std::vector<ReferenceNetwork> m_targets;
    at::Generator m_generator;
    int m_updates = 0;
};

TEST_P(ContinuousLearners, UpdatesMatchAutograd)
{
    constexpr int64_t BATCH = 24;
    const auto learner =
        ContinuousLearner::Create(GetParam(), {2, 3, {16, 12}, 0.9, 0.01, 0.3, BATCH, 1}, 7);
    Policy policy;
    learner->Save(policy);
    ReferenceActorCritic reference(GetParam(), policy, 7);
    std::mt19937 random(1);
    const auto draw = [&](size_t count) {
        std::vector<float> values(count);
        std::ranges::generate(values,
                              [&] { return std::uniform_real_distribution<float>(-1, 1)(random); });
        return values;
    };
    const auto makeBatch = [](const std::vector<float>& row) {
        return MakeTensor(row, static_cast<int64_t>(row.size())).repeat({BATCH, 1});
    };
    for (int update = 0; update < 6; ++update)
    {
        const std::vector<float> state = draw(2);
        const std::vector<float> action = draw(3);
        const std::vector<float> next = draw(2);
        const float reward = draw(1)[0];
        learner->StoreTransition(state, action, reward, &next);
        learner->Update();
        reference.Update(makeBatch(state), makeBatch(action), reward, makeBatch(next));
    }
    learner->Save(policy);
    reference.ExpectEquals(policy);
}

/// A continuous learner and a DQN that train on one seed's random transitions.
class LearnerPair
{
  public:
    LearnerPair(Algorithm algorithm, uint64_t seed, const Policy* saved = nullptr)
        : m_random(seed),
          m_learningRate(0.002 * static_cast<double>(1 + seed % 3)),
          m_continuous(ContinuousLearner::Create(algorithm,
                                                 {2, 3, {16, 12}, 0.9, m_learningRate, 0.3, 24, 50},
                                                 seed,
                                                 saved)),
          m_dqn({2, 3, {10}, algorithm != Algorithm::DDPG, 0.9, 24, 50, 1, 3, 0.5}, seed, saved)
    {
    }

    /// @return Each update's losses, then all weights.
    std::vector<double> Train(int updateCount)
    {
        std::vector<double> results;
        for (int update = 0; update < updateCount; ++update)
        {
            // The replay buffer wraps, and 40 new rows exceed what one update's input holds.
            for (int i = 0; i < (update % 4 == 2 ? 40 : 9); ++i)
            {
                StoreTransition(i % 5 == 0);
            }
            m_dqn.StartUpdate(m_learningRate);
            m_continuous->StartUpdate();
            results.insert(results.end(), {m_continuous->Update(), m_dqn.Update(m_learningRate)});
        }
        for (const auto& [name, weights] : Save().weights)
        {
            results.insert(results.end(), weights.values.begin(), weights.values.end());
        }
        return results;
    }

    Policy Save()
    {
        Policy policy;
        m_continuous->Save(policy);
        m_dqn.Save(policy);
        SerializeState({policy.state, StateArchive::Direction::SAVE});
        return policy;
    }

    void SerializeState(const StateArchive& archive)
    {
        m_continuous->SerializeState(archive.GetScope("continuous"));
        m_dqn.SerializeState(archive.GetScope("dqn"));
        archive.Serialize("random", m_random);
    }

  private:
    void StoreTransition(bool isTerminal)
    {
        const auto draw = [&] { return std::uniform_real_distribution<float>(-1, 1)(m_random); };
        const PolicyInput state{{draw(), draw()}, {1, 1, 1}};
        const PolicyInput next{{draw(), draw()}, {1, static_cast<uint8_t>(draw() > 0), 1}};
        const float reward = draw();
        m_continuous->StoreTransition(state.features,
                                      m_continuous->SelectAction(state.features, true),
                                      reward,
                                      isTerminal ? nullptr : &next.features);
        m_dqn.StoreTransition(state,
                              m_dqn.SelectEpsilonGreedy(state, 0.5),
                              reward,
                              isTerminal ? nullptr : &next);
    }

    std::mt19937_64 m_random;
    double m_learningRate;
    std::unique_ptr<ContinuousLearner> m_continuous;
    Dqn m_dqn;
};

/// Compares the device's updates with the CPU learners'. Without a GPU the device is "cpu:0".
class DeviceUpdates : public ContinuousLearners
{
  protected:
    void SetUp() override
    {
        SetRuntime({});
    }

    void TearDown() override
    {
        SetRuntime(m_runtime);
    }

    static auto IsNear(const std::vector<double>& expected)
    {
        return testing::Pointwise(testing::DoubleNear(1e-4), expected);
    }

    Runtime m_runtime = GetRuntime();
    std::string m_device = m_runtime.device == "cpu" ? "cpu:0" : m_runtime.device;
};

TEST_P(DeviceUpdates, MatchTheCpuAndShareItsCheckpoints)
{
    LearnerPair expected(GetParam(), 1);
    SetRuntime({1, m_device});
    LearnerPair actual(GetParam(), 1);
    EXPECT_THAT(actual.Train(9), IsNear(expected.Train(9)));

    Policy checkpoint = actual.Save();
    const std::vector<double> continued = actual.Train(6);
    for (const std::string& device : {m_device, std::string("cpu")})
    {
        SetRuntime({1, device});
        LearnerPair resumed(GetParam(), 1, &checkpoint);
        resumed.SerializeState({checkpoint.state, StateArchive::Direction::RESTORE});
        EXPECT_THAT(resumed.Train(6), IsNear(continued)) << device;
    }
}

TEST_P(DeviceUpdates, EachMemberOfABatchMatchesItsOwnCpuRun)
{
    // One member never trains, and one leaves early.
    const std::array updateCounts{9, 0, 4, 9};
    std::array<std::vector<double>, updateCounts.size()> results;
    ServeBatch(results.size(), m_device, [&](size_t member) {
        results.at(member) = LearnerPair(GetParam(), member).Train(updateCounts.at(member));
    });
    for (size_t member = 0; member < results.size(); ++member)
    {
        EXPECT_THAT(results.at(member),
                    IsNear(LearnerPair(GetParam(), member).Train(updateCounts.at(member))));
    }
}

TEST_P(DeviceUpdates, ABatchRefusesLearnersThatDiffer)
{
    const auto train = [](size_t member) {
        const auto other = GetParam() == Algorithm::SAC ? Algorithm::TD3 : Algorithm::SAC;
        LearnerPair(member == 0 ? GetParam() : other, 1).Train(2);
    };
    EXPECT_THAT([&] { ServeBatch(2, m_device, train); },
                testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("differs from")));
}

std::string
NameAlgorithm(const testing::TestParamInfo<Algorithm>& info)
{
    return std::vector<std::string>{"Sac", "Td3", "Ddpg"}[info.index];
}

INSTANTIATE_TEST_SUITE_P(Each,
                         DeviceUpdates,
                         testing::Values(Algorithm::SAC, Algorithm::TD3, Algorithm::DDPG),
                         NameAlgorithm);
INSTANTIATE_TEST_SUITE_P(Each,
                         ContinuousLearners,
                         testing::Values(Algorithm::SAC, Algorithm::TD3, Algorithm::DDPG),
                         NameAlgorithm);

} // namespace support
