// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-q-lambda.h"

#include "mlp.h"

#include <numeric>

namespace ns3::cognitive::learn
{

QLambda::QLambda(const QLambdaConfig& config, uint64_t seed, const Policy* saved)
    : ValueLearner(seed),
      m_config(config),
      m_network(std::make_unique<Mlp>("q",
                                      config.features,
                                      config.hidden,
                                      config.actions + 1,
                                      m_random,
                                      saved)),
      m_rows(config.replayCapacity * config.features),
      m_actions(config.replayCapacity),
      m_targets(config.replayCapacity)
{
    if (saved != nullptr)
    {
        const std::vector<float>& scale = saved->GetWeights("reward_scale").values;
        m_rewardScale = scale.empty() ? 0 : scale[0];
    }
}

QLambda::~QLambda() = default;

uint32_t
QLambda::SelectGreedyAction(const PolicyInput& input)
{
    const Matrix out = m_network->Forward(input.features);
    const int64_t candidates = out.rows;
    m_values.resize(candidates * m_config.actions);
    for (int64_t c = 0; c < candidates; ++c)
    {
        for (int64_t a = 0; a < m_config.actions; ++a)
        {
            m_values[c * m_config.actions + a] = out.Row(c)[m_config.actions] + out.Row(c)[a];
        }
    }
    return FindMaskedArgmax(m_values, input.actionMask);
}

uint32_t
QLambda::SelectAction(const PolicyInput& input, double exploration)
{
    const uint32_t best = SelectGreedyAction(input);
    const uint32_t action = ApplyEpsilonGreedy(best, input.actionMask, exploration);
    const auto row = input.features.begin() + action / m_config.actions * m_config.features;
    m_episodeRows.insert(m_episodeRows.end(), row, row + m_config.features);
    m_episode.push_back(
        {static_cast<uint32_t>(action % m_config.actions), m_values[action], m_values[best]});
    return action;
}

double
QLambda::Learn(const std::vector<float>& rewards, double learningRate)
{
    StoreEpisode(rewards);
    if (m_rewardScale == 0)
    {
        CalibrateRewardScale();
    }
    else
    {
        m_stepsSinceUpdate += m_episode.size();
    }
    m_episode.clear();
    m_episodeRows.clear();
    for (; m_stepsSinceUpdate >= m_config.stepsPerUpdate;
         m_stepsSinceUpdate -= m_config.stepsPerUpdate)
    {
        m_loss = RequireFiniteLoss(Update(learningRate));
    }
    return m_loss;
}

void
QLambda::StoreEpisode(const std::vector<float>& rewards)
{
    // G_t = r_t + max Q_t+1 + lambda * (G_t+1 - Q(s_t+1, a_t+1)). The last term is the next step's
    // error, not its return, so an exploratory action does not lower earlier targets. Until the
    // reward scale is calibrated, the network is untrained and G is the Monte Carlo return.
    const bool scaled = m_rewardScale != 0;
    float bootstrap = 0;
    for (size_t t = m_episode.size(); t-- > 0;)
    {
        const Step& step = m_episode[t];
        const float target = (scaled ? m_rewardScale : 1) * rewards[t] + bootstrap;
        bootstrap =
            scaled ? step.bestValue + static_cast<float>(m_config.lambda) * (target - step.value)
                   : target;
        const size_t index = m_stored++ % m_config.replayCapacity;
        std::copy_n(&m_episodeRows[t * m_config.features],
                    m_config.features,
                    &m_rows[index * m_config.features]);
        m_actions[index] = step.action;
        m_targets[index] = target;
    }
}

void
QLambda::CalibrateRewardScale()
{
    // Adam's step size is independent of the reward's unit, so returns are scaled to an RMS of 1.
    constexpr uint64_t CALIBRATION_STEPS = 1000;

    if (m_stored < CALIBRATION_STEPS)
    {
        return;
    }
    const double squares =
        std::inner_product(m_targets.begin(), m_targets.end(), m_targets.begin(), 0.0);
    if (RequireFiniteLoss(squares) == 0)
    {
        return;
    }
    m_rewardScale = static_cast<float>(
        1 /
        std::sqrt(squares / static_cast<double>(std::min<uint64_t>(m_stored, m_targets.size()))));
    for (float& target : m_targets)
    {
        target *= m_rewardScale;
    }
}

double
QLambda::Update(double learningRate)
{
    const Matrix input = m_network->PrepareInput(m_config.batch);
    std::vector<size_t> batch(m_config.batch);
    for (int64_t i = 0; i < input.rows; ++i)
    {
        batch[i] = m_random() % std::min<uint64_t>(m_stored, m_config.replayCapacity);
        std::copy_n(&m_rows[batch[i] * m_config.features], m_config.features, input.Row(i));
    }
    // loss = mean (value + advantage(a) - G)^2
    const Matrix out = m_network->Forward();
    const Matrix gradient = m_network->ResetOutputGradient();
    const auto count = static_cast<float>(input.rows);
    double loss = 0;
    for (int64_t i = 0; i < input.rows; ++i)
    {
        const uint32_t action = m_actions[batch[i]];
        const float error = out.Row(i)[m_config.actions] + out.Row(i)[action] - m_targets[batch[i]];
        gradient.Row(i)[m_config.actions] = gradient.Row(i)[action] = 2 * error / count;
        loss += error * error / count;
    }
    m_network->ApplyAdamStep(learningRate);
    return loss;
}

void
QLambda::SerializeState(const StateArchive& archive)
{
    ValueLearner::SerializeState(archive);
    m_network->SerializeState(archive.GetScope("network"));
    archive.Serialize("rows", std::span(m_rows));
    archive.Serialize("actions", std::span(m_actions));
    archive.Serialize("targets", std::span(m_targets));
    archive.Serialize("stored", m_stored);
    archive.Serialize("steps_since_update", m_stepsSinceUpdate);
    archive.Serialize("loss", m_loss);
}

void
QLambda::Save(Policy& policy) const
{
    m_network->Save(policy);
    policy.weights["reward_scale"] = {{1}, {m_rewardScale}};
}

} // namespace ns3::cognitive::learn
