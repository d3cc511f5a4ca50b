// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "cognitive-learn-runtime.h"
#include "cognitive-policy-file.h"

#include <algorithm>
#include <random>

namespace ns3::cognitive::learn
{

/// The input of a policy with discrete actions.
struct PolicyInput
{
    std::vector<float> features;
    std::vector<uint8_t> actionMask; ///< Per action, 1 if it is valid. At least one is 1.
};

/// Returns the first index of the maximum of `values` among those where `actionMask` is 1.
uint32_t
FindMaskedArgmax(std::span<const float> values,
                 const std::ranges::random_access_range auto& actionMask)
{
    auto best = static_cast<uint32_t>(std::ranges::find(actionMask, 1) - actionMask.begin());
    for (uint32_t action = best + 1; action < actionMask.size(); ++action)
    {
        if (actionMask[action] != 0 && values[action] > values[best])
        {
            best = action;
        }
    }
    return best;
}

/**
 * Learns the Q-values of discrete actions from short episodes. Call SelectAction at each step,
 * then Learn. An invalid saved policy and divergence throw std::runtime_error.
 */
class ValueLearner
{
  public:
    explicit ValueLearner(uint64_t seed)
        : m_random(seed)
    {
    }

    virtual ~ValueLearner() = default;

    /// Returns the valid action with the highest Q-value, without recording a step.
    virtual uint32_t SelectGreedyAction(const PolicyInput& input) = 0;

    /// Selects an epsilon-greedy action, and records the step for Learn.
    /// @param exploration Epsilon: the probability of a uniformly random valid action.
    virtual uint32_t SelectAction(const PolicyInput& input, double exploration) = 0;

    /// Ends the episode, with one reward per step. Returns the latest loss.
    virtual double Learn(const std::vector<float>& rewards, double learningRate) = 0;

    /// Adds the weights to `policy`.
    virtual void Save(Policy& policy) const = 0;

    /// Saves or restores the training state between episodes. To restore, construct the learner
    /// from the checkpoint's policy first.
    virtual void SerializeState(const StateArchive& archive)
    {
        archive.Serialize("random", m_random);
    }

  protected:
    /// Returns `best` or, with probability `exploration`, a uniformly random valid action.
    uint32_t ApplyEpsilonGreedy(uint32_t best,
                                const std::vector<uint8_t>& actionMask,
                                double exploration)
    {
        if (!std::bernoulli_distribution(exploration)(m_random))
        {
            return best;
        }
        uint64_t skip = m_random() % std::ranges::count(actionMask, 1);
        uint32_t action = 0;
        while (actionMask[action] == 0 || skip-- > 0)
        {
            ++action;
        }
        return action;
    }

    std::mt19937_64 m_random;
};

} // namespace ns3::cognitive::learn
