// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <array>
#include <cstddef>

namespace ns3::cognitive
{

/// A 16-16-8 ReLU network, trained by stochastic gradient descent. Its initial outputs are 0.
///
/// It is separate from learn/ because the core library does not link LibTorch, and one evaluation
/// takes less time than one tensor operation's dispatch.
class HazardNetwork
{
  public:
    static constexpr size_t INPUT_COUNT = 16;
    static constexpr size_t HIDDEN_COUNT = 16;
    static constexpr size_t OUTPUT_COUNT = 8;

    using Input = std::array<float, INPUT_COUNT>;
    using Hidden = std::array<float, HIDDEN_COUNT>;
    using Output = std::array<float, OUTPUT_COUNT>;

    struct Activations
    {
        Hidden hidden;
        Output output;
    };

    HazardNetwork();

    Activations Evaluate(const Input& input) const;

    /// @param activations Evaluate's result for `input`.
    /// @param gradient The derivative of the loss with respect to each output.
    void ApplyGradient(const Input& input,
                       const Activations& activations,
                       const Output& gradient,
                       float learningRate);

    /// Polyak averaging: moves each weight by `fraction` of its distance to `target`'s.
    void MoveTowards(const HazardNetwork& target, float fraction);

  private:
    std::array<Hidden, INPUT_COUNT> m_inputWeights{};
    std::array<Output, HIDDEN_COUNT> m_outputWeights{};
    Output m_outputBiases{};
};

} // namespace ns3::cognitive
