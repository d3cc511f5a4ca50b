// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-hazard-network.h"

#include "ns3/cognitive-random.h"
#include "ns3/cognitive-reuse-forecast.h"

#include <algorithm>

namespace ns3::cognitive
{

HazardNetwork::HazardNetwork()
{
    // The initial weights are constants, so a cache is a function of its requests alone.
    Random random(0);
    for (Hidden& weights : m_inputWeights)
    {
        std::ranges::generate(weights, [&] { return static_cast<float>(random.Uniform() - 0.5); });
    }
}

HazardNetwork::Activations
HazardNetwork::Evaluate(const Input& input) const
{
    Hidden hidden{};
    for (size_t i = 0; i < INPUT_COUNT; ++i)
    {
        AddScaledArray(hidden, input[i], m_inputWeights[i]);
    }
    for (float& value : hidden)
    {
        value = value > 0 ? value : 0;
    }
    Output output = m_outputBiases;
    for (size_t j = 0; j < HIDDEN_COUNT; ++j)
    {
        AddScaledArray(output, hidden[j], m_outputWeights[j]);
    }
    return {hidden, output};
}

void
HazardNetwork::ApplyGradient(const Input& input,
                             const Activations& activations,
                             const Output& gradient,
                             float learningRate)
{
    Hidden hiddenGradient{};
    for (size_t j = 0; j < HIDDEN_COUNT; ++j)
    {
        float sum = 0;
        for (size_t k = 0; k < OUTPUT_COUNT; ++k)
        {
            sum += m_outputWeights[j][k] * gradient[k];
        }
        hiddenGradient[j] = activations.hidden[j] > 0 ? sum : 0;
        AddScaledArray(m_outputWeights[j], -learningRate * activations.hidden[j], gradient);
    }
    AddScaledArray(m_outputBiases, -learningRate, gradient);
    for (size_t i = 0; i < INPUT_COUNT; ++i)
    {
        AddScaledArray(m_inputWeights[i], -learningRate * input[i], hiddenGradient);
    }
}

void
HazardNetwork::MoveTowards(const HazardNetwork& target, float fraction)
{
    const auto moveRow = [&](auto& row, auto difference) {
        AddScaledArray(difference, -1, row);
        AddScaledArray(row, fraction, difference);
    };
    for (size_t i = 0; i < INPUT_COUNT; ++i)
    {
        moveRow(m_inputWeights[i], target.m_inputWeights[i]);
    }
    for (size_t j = 0; j < HIDDEN_COUNT; ++j)
    {
        moveRow(m_outputWeights[j], target.m_outputWeights[j]);
    }
    moveRow(m_outputBiases, target.m_outputBiases);
}

} // namespace ns3::cognitive
