// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "cognitive-policy-file.h"

#include <memory>

namespace ns3::cognitive::learn
{

class Mlp;

/// Inference with an imported network, through Mlp but without LibTorch's headers. The policy holds
/// NAME.LAYER.weight, NAME.LAYER.bias and, per layer, NAME.activations: 0 none, 1 ReLU, 2 tanh.
class Feedforward
{
  public:
    /// @throws std::runtime_error unless the layers map `inputs` values to `outputs` values.
    Feedforward(const Policy& policy, const std::string& name, int64_t inputs, int64_t outputs);
    ~Feedforward();

    /// Returns the outputs for whole rows of inputs. Not thread-safe: it reuses buffers.
    std::vector<float> Run(std::span<const float> inputs) const;

  private:
    std::unique_ptr<Mlp> m_network;
};

} // namespace ns3::cognitive::learn
