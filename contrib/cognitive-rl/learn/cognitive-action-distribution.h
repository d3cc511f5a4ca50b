// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <cstdint>
#include <random>
#include <span>
#include <vector>

namespace ns3::cognitive::learn
{

/**
 * Independent masked categorical and Gaussian actions, on a policy network's outputs.
 *
 * A discrete action has one logit per choice, and its value is the choice's index. A continuous
 * action has one output, its mean, and a log standard deviation that does not depend on the input.
 */
class ActionDistribution
{
  public:
    /// One sample's entries.
    struct Row
    {
        std::span<const float> outputs;
        std::span<const uint8_t> masks; ///< 0 or 1 per choice, with at least one 1 per action.
    };

    struct Likelihood
    {
        float logProbability = 0;
        float entropy = 0;
    };

    /// @param choiceCounts Per action, its number of choices, or 0 if it is continuous.
    ActionDistribution(const std::vector<uint32_t>& choiceCounts, float initialLogStd);

    size_t GetActionCount() const
    {
        return m_actionCount;
    }

    size_t GetOutputCount() const
    {
        return m_outputCount;
    }

    size_t GetMaskSize() const
    {
        return m_outputCount - m_logStds.size();
    }

    /// Per continuous action.
    const std::vector<float>& GetLogStds() const
    {
        return m_logStds;
    }

    void SetLogStds(const std::vector<float>& logStds);

    /// Thread-safe. @return The log-probability of the sampled `actions`.
    float Sample(const Row& row, std::mt19937_64& random, std::span<float> actions) const;

    /// Stores what Differentiate needs in `buffer`, which has one entry per output.
    Likelihood Evaluate(const Row& row, std::span<const float> actions, std::span<float> buffer);

    /// Differentiates weights.logProbability * log-probability + weights.entropy * entropy, for the
    /// last Evaluate. Replaces its `buffer` with the outputs' gradient, and adds to
    /// `logStdGradient`.
    void Differentiate(const Row& row,
                       std::span<const float> actions,
                       const Likelihood& weights,
                       std::span<float> buffer,
                       std::span<float> logStdGradient) const;

  private:
    /// One discrete action, or consecutive continuous ones.
    struct Segment
    {
        bool isDiscrete;
        size_t size; ///< In outputs.
        size_t firstOutput;
        size_t firstAction;
        size_t firstParameter;   ///< In the masks, or else in the log standard deviations.
        float logNormalizer = 0; ///< Of the last Evaluate, as is the entropy.
        float entropy = 0;
    };

    std::vector<Segment> m_segments;
    size_t m_actionCount;
    size_t m_outputCount = 0;
    std::vector<float> m_logStds;
    std::vector<float> m_stds;
    std::vector<float> m_inverseStds;
    float m_gaussianLogNormalizer = 0;
};

} // namespace ns3::cognitive::learn
