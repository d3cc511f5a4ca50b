// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-action-distribution.h"

#include <algorithm>
#include <boost/random/normal_distribution.hpp>
#include <cmath>
#include <format>
#include <limits>
#include <numbers>
#include <numeric>
#include <stdexcept>

namespace ns3::cognitive::learn
{

namespace
{

/// Sets `probabilities` to the softmax of the unmasked logits. @return The log of its denominator.
float
ComputeMaskedSoftmax(const float* logits, const uint8_t* masks, std::span<float> probabilities)
{
    // Below it, products with a probability would be denormal, which is slow.
    constexpr float MIN_LOG_RATIO = -40;
    float maxLogit = std::numeric_limits<float>::lowest();
    size_t validCount = 0;
    for (size_t i = 0; i < probabilities.size(); ++i)
    {
        probabilities[i] = masks[i];
        validCount += masks[i];
        maxLogit = std::max(maxLogit,
                            logits[i] + (probabilities[i] - 1) * std::numeric_limits<float>::max());
    }
    if (validCount == 1)
    {
        return maxLogit;
    }
    float sum = 0;
    for (size_t i = 0; i < probabilities.size(); ++i)
    {
        if (masks[i] != 0)
        {
            probabilities[i] = std::exp(std::max(logits[i] - maxLogit, MIN_LOG_RATIO));
            sum += probabilities[i];
        }
    }
    const float scale = 1 / sum;
    for (float& probability : probabilities)
    {
        probability *= scale;
    }
    return maxLogit + std::log(sum);
}

size_t
DrawChoice(std::span<const float> probabilities, std::mt19937_64& random)
{
    float remainder = std::uniform_real_distribution<float>()(random);
    size_t choice = 0;
    // If rounding leaves a remainder, the last possible choice takes it.
    for (size_t i = 0; i < probabilities.size() && remainder >= 0; ++i)
    {
        choice = probabilities[i] > 0 ? i : choice;
        remainder -= probabilities[i];
    }
    return choice;
}

} // namespace

ActionDistribution::ActionDistribution(const std::vector<uint32_t>& choiceCounts,
                                       float initialLogStd)
    : m_actionCount(choiceCounts.size())
{
    size_t continuousCount = 0;
    for (size_t action = 0; action < m_actionCount; ++action)
    {
        const uint32_t count = choiceCounts[action];
        if (count > 0)
        {
            m_segments.push_back(
                {true, count, m_outputCount, action, m_outputCount - continuousCount});
            m_outputCount += count;
            continue;
        }
        if (m_segments.empty() || m_segments.back().isDiscrete)
        {
            m_segments.push_back({false, 0, m_outputCount, action, continuousCount});
        }
        ++m_segments.back().size;
        ++m_outputCount;
        ++continuousCount;
    }
    m_logStds.resize(continuousCount);
    SetLogStds(std::vector(continuousCount, initialLogStd));
}

void
ActionDistribution::SetLogStds(const std::vector<float>& logStds)
{
    if (logStds.size() != m_logStds.size())
    {
        throw std::runtime_error(std::format("the policy has {} continuous actions, expected {}",
                                             logStds.size(),
                                             m_logStds.size()));
    }
    m_logStds = logStds;
    m_stds.clear();
    m_inverseStds.clear();
    m_gaussianLogNormalizer = 0;
    for (const float logStd : logStds)
    {
        m_stds.push_back(std::exp(logStd));
        m_inverseStds.push_back(1 / m_stds.back());
        m_gaussianLogNormalizer += logStd + std::log(2 * std::numbers::pi_v<float>) / 2;
    }
}

float
ActionDistribution::Sample(const Row& row, std::mt19937_64& random, std::span<float> actions) const
{
    thread_local std::vector<float> probabilities;
    // Boost's ziggurat method is several times faster than the standard library's.
    boost::random::normal_distribution<float> normal;
    float logProbability = -m_gaussianLogNormalizer;
    for (const Segment& segment : m_segments)
    {
        const float* outputs = &row.outputs[segment.firstOutput];
        if (segment.isDiscrete)
        {
            probabilities.resize(segment.size);
            logProbability -=
                ComputeMaskedSoftmax(outputs, &row.masks[segment.firstParameter], probabilities);
            const size_t choice = DrawChoice(probabilities, random);
            actions[segment.firstAction] = static_cast<float>(choice);
            logProbability += outputs[choice];
            continue;
        }
        for (size_t i = 0; i < segment.size; ++i)
        {
            const float z = normal(random);
            actions[segment.firstAction + i] = outputs[i] + z * m_stds[segment.firstParameter + i];
            logProbability -= z * z / 2;
        }
    }
    return logProbability;
}

ActionDistribution::Likelihood
ActionDistribution::Evaluate(const Row& row,
                             std::span<const float> actions,
                             std::span<float> buffer)
{
    Likelihood total{-m_gaussianLogNormalizer,
                     m_gaussianLogNormalizer + static_cast<float>(m_logStds.size()) / 2};
    for (Segment& segment : m_segments)
    {
        const float* outputs = &row.outputs[segment.firstOutput];
        const std::span<float> own = buffer.subspan(segment.firstOutput, segment.size);
        if (segment.isDiscrete)
        {
            segment.logNormalizer =
                ComputeMaskedSoftmax(outputs, &row.masks[segment.firstParameter], own);
            segment.entropy = segment.logNormalizer -
                              std::transform_reduce(own.begin(), own.end(), outputs, 0.0F);
            total.entropy += segment.entropy;
            total.logProbability +=
                outputs[static_cast<size_t>(actions[segment.firstAction])] - segment.logNormalizer;
            continue;
        }
        for (size_t i = 0; i < segment.size; ++i)
        {
            own[i] = (actions[segment.firstAction + i] - outputs[i]) *
                     m_inverseStds[segment.firstParameter + i];
        }
        total.logProbability -=
            std::transform_reduce(own.begin(), own.end(), own.begin(), 0.0F) / 2;
    }
    return total;
}

void
ActionDistribution::Differentiate(const Row& row,
                                  std::span<const float> actions,
                                  const Likelihood& weights,
                                  std::span<float> buffer,
                                  std::span<float> logStdGradient) const
{
    const auto [weight, entropyWeight] = weights;
    for (const Segment& segment : m_segments)
    {
        float* own = &buffer[segment.firstOutput];
        if (segment.isDiscrete)
        {
            // d log p(a) / d logit(i) = [i = a] - p(i), and dH / d logit(i) = -p(i) (log p(i) + H).
            const float* logits = &row.outputs[segment.firstOutput];
            const float offset = segment.entropy - segment.logNormalizer;
            for (size_t i = 0; i < segment.size; ++i)
            {
                own[i] *= -weight - entropyWeight * (logits[i] + offset);
            }
            own[static_cast<size_t>(actions[segment.firstAction])] += weight;
            continue;
        }
        for (size_t i = 0; i < segment.size; ++i)
        {
            const float z = own[i];
            logStdGradient[segment.firstParameter + i] += weight * (z * z - 1) + entropyWeight;
            own[i] = weight * z * m_inverseStds[segment.firstParameter + i];
        }
    }
}

} // namespace ns3::cognitive::learn
