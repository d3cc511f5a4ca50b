// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "learn/cognitive-policy-file.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/relu.h>
#include <ATen/ops/zeros_like.h>
#include <c10/core/GradMode.h>
#include <gtest/gtest.h>
#include <torch/csrc/autograd/variable.h>

namespace support
{

using namespace ns3::cognitive::learn;

inline at::Tensor
MakeTensor(std::vector<float> values, at::IntArrayRef shape)
{
    return at::from_blob(values.data(), shape).clone();
}

/// The reference for the optimized code: a saved network in autograd, with textbook Adam.
class ReferenceNetwork
{
  public:
    ReferenceNetwork(const Policy& policy, const std::string& name)
    {
        for (int layer = 0; policy.weights.contains(std::format("{}.{}.bias", name, layer));
             ++layer)
        {
            for (const char* part : {".weight", ".bias"})
            {
                const std::string key = name + "." + std::to_string(layer) + part;
                const at::Tensor value =
                    MakeTensor(policy.weights.at(key).values, policy.weights.at(key).shape);
                m_parameters.push_back(
                    {key, value.requires_grad_(), at::zeros_like(value), at::zeros_like(value)});
            }
        }
    }

    at::Tensor operator()(at::Tensor x) const
    {
        for (size_t i = 0; i < m_parameters.size(); i += 2)
        {
            x = at::linear(i == 0 ? x : at::relu(x),
                           m_parameters[i].value,
                           m_parameters[i + 1].value);
        }
        return x;
    }

    void Minimize(const at::Tensor& loss, double learningRate)
    {
        for (Parameter& parameter : m_parameters)
        {
            parameter.value.mutable_grad().reset();
        }
        loss.backward();
        ++m_steps;
        const c10::NoGradGuard noGrad;
        for (Parameter& p : m_parameters)
        {
            p.mean = p.mean.mul(0.9).add(p.value.grad(), 0.1);
            p.square = p.square.mul(0.999).add(p.value.grad().square(), 0.001);
            p.value.sub_(p.mean.div(1 - std::pow(0.9, m_steps))
                             .div(p.square.div(1 - std::pow(0.999, m_steps)).sqrt().add(1e-8)),
                         learningRate);
        }
    }

    /// In the order of Mlp's parameters: per layer, the weights as inputs by outputs, and the bias.
    at::Tensor GetFlatGradient() const
    {
        std::vector<at::Tensor> parts;
        parts.reserve(m_parameters.size());
        for (const Parameter& parameter : m_parameters)
        {
            parts.push_back(parameter.value.grad().t().flatten());
        }
        return at::cat(parts);
    }

    void ApplySoftUpdate(const ReferenceNetwork& other, double tau)
    {
        const c10::NoGradGuard noGrad;
        for (size_t i = 0; i < m_parameters.size(); ++i)
        {
            m_parameters[i].value.mul_(1 - tau).add_(other.m_parameters[i].value, tau);
        }
    }

    void ExpectEquals(const Policy& policy, double tolerance = 2e-5) const
    {
        ASSERT_FALSE(m_parameters.empty());
        for (const Parameter& parameter : m_parameters)
        {
            const Weights& saved = policy.weights.at(parameter.key);
            EXPECT_LT(MakeTensor(saved.values, saved.shape)
                          .sub(parameter.value)
                          .abs()
                          .max()
                          .item()
                          .toDouble(),
                      tolerance)
                << parameter.key;
        }
    }

  private:
    struct Parameter
    {
        std::string key;
        at::Tensor value;
        at::Tensor mean;
        at::Tensor square;
    };

    std::vector<Parameter> m_parameters;
    int m_steps = 0;
};

} // namespace support
