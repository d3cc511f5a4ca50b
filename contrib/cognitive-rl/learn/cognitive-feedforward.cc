// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-feedforward.h"

#include "mlp.h"

#include <ranges>

namespace ns3::cognitive::learn
{

Feedforward::Feedforward(const Policy& policy,
                         const std::string& name,
                         int64_t inputs,
                         int64_t outputs)
{
    std::mt19937_64 unused;
    m_network =
        std::make_unique<Mlp>(name, inputs, std::vector<int64_t>(), outputs, unused, &policy);
    m_network->LoadActivations(policy);
}

Feedforward::~Feedforward() = default;

std::vector<float>
Feedforward::Run(std::span<const float> inputs) const
{
    return std::ranges::to<std::vector>(m_network->Forward(inputs).AsSpan());
}

} // namespace ns3::cognitive::learn
