// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-tabular-q.h"

#include <stdexcept>

namespace ns3::cognitive::learn
{

namespace
{

/// FNV-1a. Saved tables use it as their key, so it must not change.
uint64_t
HashState(const std::vector<float>& features)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (const float feature : features)
    {
        hash = (hash ^ static_cast<uint64_t>(feature)) * 0x100000001b3;
    }
    return hash;
}

} // namespace

TabularQ::TabularQ(double discount, uint64_t seed, const Policy* saved)
    : ValueLearner(seed),
      m_discount(discount)
{
    if (saved == nullptr)
    {
        return;
    }
    const auto& states = saved->GetIntegers("table.state");
    const auto& actions = saved->GetIntegers("table.action");
    const auto& values = saved->GetWeights("table.value").values;
    if (states.size() != values.size() || actions.size() != values.size())
    {
        throw std::runtime_error("the policy's table has columns of different lengths");
    }
    for (size_t i = 0; i < values.size(); ++i)
    {
        m_values[{states[i], actions[i]}] = values[i];
    }
}

TabularQ::Step
TabularQ::FindBest(const PolicyInput& input)
{
    const uint64_t state = HashState(input.features);
    const auto actions = static_cast<uint32_t>(input.actionMask.size());
    m_row.assign(actions, 0);
    const auto end = m_values.lower_bound({state, actions});
    for (auto entry = m_values.lower_bound({state, 0}); entry != end; ++entry)
    {
        m_row[entry->first.second] = entry->second;
    }
    // Ties are common. The state hash breaks them, which is unbiased and deterministic.
    const float bestValue = m_row[FindMaskedArgmax(m_row, input.actionMask)];
    std::vector<uint32_t> ties;
    for (uint32_t action = 0; action < actions; ++action)
    {
        if (input.actionMask[action] != 0 && m_row[action] == bestValue)
        {
            ties.push_back(action);
        }
    }
    return {state, ties[(state >> 16) % ties.size()], bestValue};
}

uint32_t
TabularQ::SelectGreedyAction(const PolicyInput& input)
{
    return FindBest(input).action;
}

uint32_t
TabularQ::SelectAction(const PolicyInput& input, double exploration)
{
    Step& step = m_episode.emplace_back(FindBest(input));
    step.action = ApplyEpsilonGreedy(step.action, input.actionMask, exploration);
    return step.action;
}

double
TabularQ::Learn(const std::vector<float>& rewards, double learningRate)
{
    double loss = 0;
    for (size_t t = 0; t < m_episode.size(); ++t)
    {
        // Q(s, a) += rate * (r + discount * max Q(s', .) - Q(s, a))
        float& value = m_values[{m_episode[t].state, m_episode[t].action}];
        const double error =
            rewards[t] + (t + 1 < m_episode.size() ? m_discount * m_episode[t + 1].bestValue : 0) -
            value;
        value += static_cast<float>(learningRate * error);
        loss += error * error / static_cast<double>(m_episode.size());
    }
    m_episode.clear();
    return RequireFiniteLoss(loss);
}

void
TabularQ::Save(Policy& policy) const
{
    auto& states = policy.integers["table.state"];
    auto& actions = policy.integers["table.action"];
    Weights& values = policy.weights["table.value"];
    values.shape = {static_cast<int64_t>(m_values.size())};
    for (const auto& [key, value] : m_values)
    {
        states.push_back(static_cast<int64_t>(key.first));
        actions.push_back(key.second);
        values.values.push_back(value);
    }
}

} // namespace ns3::cognitive::learn
