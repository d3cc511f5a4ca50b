// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-torch-network.h"

#include "cognitive-learn-runtime.h"

#include <ATen/ATen.h>
#include <format>
#include <map>
#include <ranges>

namespace ns3::cognitive::learn
{

namespace
{

/// A view of `values`, which LibTorch may write only if they are not const.
at::Tensor
ViewRows(std::span<const float> values, int64_t rowCount)
{
    return at::from_blob(const_cast<float*>(values.data()),
                         {rowCount, std::ssize(values) / rowCount});
}

std::span<float>
ViewValues(const at::Tensor& contiguous)
{
    return {contiguous.data_ptr<float>(), static_cast<size_t>(contiguous.numel())};
}

at::Tensor
CopyToHost(const at::Tensor& tensor)
{
    return tensor.detach().to(at::kCPU, at::kFloat).contiguous();
}

/// Calls `function`, and omits the stack trace from LibTorch's errors.
template <typename Function>
void
CallModule(Function function)
try
{
    function();
}
catch (const c10::Error& error)
{
    throw std::runtime_error(std::format("the module failed: {}", error.what_without_backtrace()));
}

class TorchNetwork : public PpoNetwork
{
  public:
    TorchNetwork(PpoModule module, double maxGradientNorm, uint64_t seed, const Policy* saved)
        : m_module(std::move(module)),
          m_maxGradientNorm(maxGradientNorm),
          m_seed(seed)
    {
        m_module.module->to(m_device);
        m_module.module->eval();
        for (const at::Tensor& parameter : m_module.module->parameters())
        {
            // A module may register one parameter under several names.
            if (parameter.requires_grad() &&
                std::ranges::none_of(m_parameters, [&](const at::Tensor& other) {
                    return other.is_same(parameter);
                }))
            {
                m_parameters.push_back(parameter);
            }
        }
        if (m_parameters.empty())
        {
            throw std::runtime_error(
                "the module has no trainable parameters: call register_module for each layer");
        }
        if (saved != nullptr)
        {
            Load(*saved);
        }
    }

    size_t GetStateSize() const override
    {
        return m_module.stateSize;
    }

    void Infer(std::span<const float> observations,
               std::span<float> states,
               std::span<float> outputs,
               std::span<float> values) override
    {
        const at::NoGradGuard noGradient;
        const int64_t rowCount = std::ssize(observations) / m_module.inputCount;
        CallModule([&] {
            // Copies, since a module may change its arguments in place.
            const PpoOutput output =
                Forward(ViewRows(observations, rowCount).clone(),
                        states.empty() ? at::Tensor() : ViewRows(states, rowCount).clone());
            for (const auto& [destination, source] : {std::pair(outputs, output.policy),
                                                      {values, output.value},
                                                      {states, output.state}})
            {
                if (!destination.empty())
                {
                    ViewRows(destination, rowCount).copy_(source);
                }
            }
        });
    }

    void Train(const PpoUpdate& update) override
    {
        // Dropout then draws the same masks in a resumed training.
        at::manual_seed(++m_seed);
        m_module.module->train();
        for (const std::span<const uint32_t> rows : update.minibatches)
        {
            CallModule([&] { TrainOnMinibatch(update, rows); });
        }
        m_module.module->eval();
    }

    void Save(Policy& policy) const override
    {
        for (const auto& [name, tensor] : ListTensors())
        {
            policy.weights[name] = {tensor.sizes().vec(),
                                    std::ranges::to<std::vector>(ViewValues(CopyToHost(tensor)))};
        }
    }

    void SerializeState(const StateArchive& archive) override
    {
        archive.Serialize("seed", m_seed);
        m_adam.SerializeState(archive);
    }

  private:
    std::map<std::string, at::Tensor> ListTensors() const
    {
        std::map<std::string, at::Tensor> tensors;
        for (const auto& items :
             {m_module.module->named_parameters(), m_module.module->named_buffers()})
        {
            for (const auto& item : items)
            {
                tensors["module." + item.key()] = item.value();
            }
        }
        return tensors;
    }

    void Load(const Policy& policy)
    {
        const at::NoGradGuard noGradient;
        const std::map<std::string, at::Tensor> tensors = ListTensors();
        for (const auto& [name, tensor] : tensors)
        {
            const Weights& weights = policy.GetWeights(name);
            if (weights.shape != tensor.sizes().vec())
            {
                throw std::runtime_error(
                    std::format("the policy's '{}' has the shape {}, but the module's has {}",
                                name,
                                weights.shape,
                                tensor.sizes().vec()));
            }
            tensor.copy_(ViewRows(weights.values, 1).view(weights.shape));
        }
        for (const auto& [name, weights] : policy.weights)
        {
            if (name.starts_with("module.") && !tensors.contains(name))
            {
                throw std::runtime_error(std::format("the module lacks the policy's '{}'", name));
            }
        }
    }

    PpoOutput Forward(const at::Tensor& observations, const at::Tensor& states) const
    {
        const PpoOutput output = m_module.forward(observations.to(m_device),
                                                  states.defined() ? states.to(m_device) : states);
        const auto reshape = [&](const char* name, const at::Tensor& tensor, int64_t width) {
            const std::vector shape{observations.size(0), width};
            if (!tensor.defined() || tensor.numel() != shape[0] * width ||
                (tensor.dim() > 0 && tensor.size(0) != shape[0]))
            {
                throw std::runtime_error(
                    std::format("the module's {} has the shape {}, expected {}",
                                name,
                                tensor.defined() ? tensor.sizes().vec() : std::vector<int64_t>(),
                                shape));
            }
            return tensor.reshape(shape);
        };
        return {reshape("policy", output.policy, m_module.outputCount),
                reshape("value", output.value, 1),
                states.defined() ? reshape("state", output.state, m_module.stateSize) : states};
    }

    /// Unrolls the module over the rollout, for backpropagation through time.
    PpoOutput ForwardSequences(const PpoUpdate& update,
                               std::span<const uint32_t> rows,
                               const at::Tensor& inputs) const
    {
        const int64_t sequenceCount = std::ssize(rows) / std::ssize(update.isEnd);
        at::Tensor states = at::empty({sequenceCount, m_module.stateSize});
        PpoUpdate::CopyRows(update.initialStates, rows.first(sequenceCount), ViewValues(states));
        std::vector<at::Tensor> policies;
        std::vector<at::Tensor> values;
        for (int64_t step = 0; step < std::ssize(update.isEnd); ++step)
        {
            const PpoOutput output =
                Forward(inputs.narrow(0, step * sequenceCount, sequenceCount).clone(), states);
            policies.push_back(output.policy);
            values.push_back(output.value);
            states = update.isEnd[step] != 0 ? at::zeros_like(output.state) : output.state;
        }
        return {at::cat(policies), at::cat(values)};
    }

    void TrainOnMinibatch(const PpoUpdate& update, std::span<const uint32_t> rows)
    {
        const at::Tensor inputs = at::empty({std::ssize(rows), m_module.inputCount});
        PpoUpdate::CopyRows(update.observations, rows, ViewValues(inputs));
        const PpoOutput output =
            m_module.stateSize > 0 ? ForwardSequences(update, rows, inputs) : Forward(inputs, {});
        // A linear function with the loss's gradient, which Ppo computes for every kind of network.
        const auto linearize = [&](const PpoUpdate::Loss& loss, const at::Tensor& outputs) {
            const at::Tensor gradient = at::empty(outputs.sizes());
            loss(rows, ViewValues(CopyToHost(outputs)), ViewValues(gradient));
            return outputs.mul(gradient.to(m_device)).sum();
        };
        linearize(update.policyLoss, output.policy)
            .add(linearize(update.valueLoss, output.value))
            .backward();
        ApplyAdamStep(update.learningRate);
    }

    void ApplyAdamStep(double learningRate)
    {
        const at::NoGradGuard noGradient;
        std::vector<at::Tensor> parameters;
        std::vector<at::Tensor> gradients;
        for (const at::Tensor& parameter : m_parameters)
        {
            parameters.push_back(parameter.flatten());
            gradients.push_back(parameter.grad().defined() ? parameter.grad().flatten()
                                                           : at::zeros_like(parameters.back()));
            parameter.mutable_grad().reset();
        }
        const at::Tensor flat = CopyToHost(at::cat(parameters));
        const at::Tensor gradient = CopyToHost(at::cat(gradients));
        gradient.mul_(std::min(1.0, m_maxGradientNorm / (gradient.norm().item<double>() + 1e-6)));
        m_adam.ApplyStep(ViewValues(flat), ViewValues(gradient), learningRate);
        int64_t offset = 0;
        for (const at::Tensor& parameter : m_parameters)
        {
            parameter.copy_(flat.narrow(0, offset, parameter.numel()).view(parameter.sizes()));
            offset += parameter.numel();
        }
    }

    PpoModule m_module;
    double m_maxGradientNorm;
    uint64_t m_seed;
    at::Device m_device{GetRuntime().device};
    std::vector<at::Tensor> m_parameters;
    ArrayAdam m_adam;
};

} // namespace

std::unique_ptr<PpoNetwork>
CreateTorchNetwork(const std::function<PpoModule()>& createModule,
                   double maxGradientNorm,
                   uint64_t seed,
                   const Policy* saved)
{
    at::manual_seed(seed);
    std::unique_ptr<PpoNetwork> network;
    CallModule([&] {
        network = std::make_unique<TorchNetwork>(createModule(), maxGradientNorm, seed, saved);
    });
    return network;
}

} // namespace ns3::cognitive::learn
