// SPDX-License-Identifier: GPL-2.0-only

#include "mlp.h"

#include "cognitive-learn-runtime.h"
#include "kernels.h"
#include "relu-split.h"

#include <ATen/ops/empty.h>
#include <ATen/ops/zeros_like.h>
#include <array>
#include <cmath>

namespace ns3::cognitive::learn
{

Mlp::Mlp(std::string name,
         int64_t inputs,
         const std::vector<int64_t>& hidden,
         int64_t outputs,
         std::mt19937_64& random,
         const Policy* saved,
         bool onHost)
    : m_name(std::move(name)),
      m_sizes{inputs},
      m_offsets{0}
{
    if (saved == nullptr)
    {
        m_sizes.insert(m_sizes.end(), hidden.begin(), hidden.end());
    }
    while (saved != nullptr && saved->weights.contains(MakeKey(m_sizes.size(), "bias")))
    {
        m_sizes.push_back(static_cast<int64_t>(
            saved->GetWeights(MakeKey(m_sizes.size() - 1, "bias")).values.size()));
    }
    m_sizes.push_back(outputs);
    m_activationFunctions.assign(CountLayers(), Activation::RELU);
    m_activationFunctions.back() = Activation::NONE;
    for (size_t layer = 0; layer < CountLayers(); ++layer)
    {
        m_offsets.push_back(m_offsets.back() + (m_sizes[layer] + 1) * m_sizes[layer + 1]);
    }
    m_parameters = at::empty(m_offsets.back());
    auto* parameters = m_parameters.data_ptr<float>();
    for (size_t layer = 0; layer < CountLayers(); ++layer)
    {
        const float bound = 1 / std::sqrt(static_cast<float>(m_sizes[layer]));
        std::uniform_real_distribution<float> distribution(-bound, bound);
        std::generate(parameters + m_offsets[layer], parameters + m_offsets[layer + 1], [&] {
            return distribution(random);
        });
    }
    if (saved != nullptr)
    {
        Load(*saved);
    }
    m_parameters = m_parameters.to(at::Device(onHost ? "cpu" : GetRuntime().device));
    for (at::Tensor* flat : {&m_adamMean, &m_adamSquare})
    {
        *flat = at::zeros_like(m_parameters);
    }
}

std::unique_ptr<Mlp>
Mlp::Clone() const
{
    std::mt19937_64 unused;
    auto clone = std::make_unique<Mlp>(m_name,
                                       m_sizes.front(),
                                       std::vector(m_sizes.begin() + 1, m_sizes.end() - 1),
                                       m_sizes.back(),
                                       unused,
                                       nullptr,
                                       m_parameters.is_cpu());
    clone->m_parameters.copy_(m_parameters);
    return clone;
}

std::array<std::span<float>, 3>
Mlp::GetState() const
{
    const auto toSpan = [](const at::Tensor& flat) {
        return std::span(flat.data_ptr<float>(), flat.numel());
    };
    return {toSpan(m_parameters), toSpan(m_adamMean), toSpan(m_adamSquare)};
}

void
Mlp::LoadActivations(const Policy& policy)
{
    const std::vector<int64_t>& codes = policy.GetIntegers(m_name + ".activations");
    if (codes.size() != CountLayers() || std::ranges::min(codes) < 0 || std::ranges::max(codes) > 2)
    {
        throw std::runtime_error(
            std::format("the policy's '{}.activations' must hold 0, 1 or 2 for each of {} layers",
                        m_name,
                        CountLayers()));
    }
    std::ranges::transform(codes, m_activationFunctions.begin(), [](int64_t code) {
        return static_cast<Activation>(code);
    });
}

std::string
Mlp::MakeKey(size_t layer, const char* suffix) const
{
    return m_name + "." + std::to_string(layer) + "." + suffix;
}

Matrix
Mlp::GetLayerWeights(size_t layer) const
{
    return {m_parameters.data_ptr<float>() + m_offsets[layer],
            m_sizes[layer],
            m_sizes[layer + 1],
            m_parameters.device()};
}

Matrix
Mlp::GetLayerBias(size_t layer) const
{
    return GetLayerWeights(layer).Slice(m_sizes[layer], 1);
}

Matrix
Mlp::GetScratch(size_t index, int64_t rows, int64_t columns) const
{
    // Shared by all of a thread's networks, so that it stays in the cache.
    thread_local std::array<at::Tensor, 4> buffers;
    const at::Device device = m_parameters.device();
    void* buffer = Reserve(buffers.at(index), rows * columns, at::kFloat, device);
    return {static_cast<float*>(buffer), rows, columns, device};
}

Matrix
Mlp::GetRows(const at::Tensor& tensor) const
{
    return Matrix::FromTensor(tensor).Slice(0, m_rows);
}

Matrix
Mlp::Upload(const Buffer& buffer) const
{
    if (!buffer.device.is_cpu())
    {
        GetRows(buffer.device).AsTensor().copy_(GetRows(buffer.host).AsTensor());
    }
    return GetRows(buffer.device);
}

Matrix
Mlp::Download(const Buffer& buffer, int64_t rows)
{
    const Matrix host = Matrix::FromTensor(buffer.host).Slice(0, rows);
    if (!buffer.device.is_cpu())
    {
        host.AsTensor().copy_(buffer.device.narrow(0, 0, rows));
    }
    return host;
}

Matrix
Mlp::GetLayerInput(size_t layer) const
{
    Matrix input = GetRows(m_activations[layer].device);
    input.columns =
        layer == 0 && m_reduction != nullptr ? m_reduction->GetVaryingCount() : input.columns;
    return input;
}

Matrix
Mlp::PrepareLayer(size_t layer) const
{
    const Matrix full = GetLayerWeights(layer).Slice(0, m_sizes[layer] + 1);
    if (layer > 0 || m_reduction == nullptr)
    {
        return full;
    }
    const Matrix reduced = GetScratch(3, m_reduction->GetVaryingCount() + 1, full.columns);
    m_reduction->ReduceLayer(full, reduced);
    return reduced;
}

Matrix
Mlp::PrepareInput(int64_t rows, const InputReduction* reduction)
{
    if (m_activations.empty() || m_activations[0].host.size(0) < rows)
    {
        const auto create = [&](int64_t columns) {
            const at::Tensor host = at::empty({rows, columns});
            return Buffer{host, host.to(m_parameters.device())};
        };
        m_activations.resize(m_sizes.size());
        std::ranges::transform(m_sizes, m_activations.begin(), create);
        m_inputGradient = create(m_sizes.front());
        m_outputGradient = create(m_sizes.back());
    }
    m_rows = rows;
    m_reduction = reduction;
    return reduction != nullptr ? GetLayerInput(0) : GetRows(m_activations[0].host);
}

Mlp::Batch
Mlp::ComputeLayer(size_t layer, const Matrix& out, const Batch& input) const
{
    const Matrix parameters = PrepareLayer(layer);
    const Matrix weights = parameters.Slice(0, input.dense.columns);
    const Matrix bias = parameters.Slice(input.dense.columns, 1);
    const bool hasRelu = m_activationFunctions[layer] == Activation::RELU;
    // The split needs the negative pre-activations, and applies the ReLU itself.
    const bool splits = hasRelu && layer + 1 < CountLayers() && CanSplit(out, m_sizes[layer + 2]);
    if (input.sparse != nullptr)
    {
        input.sparse->Multiply(out, weights);
        AddBias(out, bias, hasRelu && !splits);
    }
    else
    {
        ApplyLayer(out, input.dense, weights, bias, hasRelu && !splits);
    }
    if (m_activationFunctions[layer] == Activation::TANH)
    {
        out.AsTensor().tanh_();
    }
    return {out,
            splits ? SplitByRelu({out, input.dense, parameters, Transpose::NONE}, out) : nullptr};
}

Matrix
Mlp::Forward(bool storeActivations)
{
    Upload(m_activations[0]);
    Batch values{GetLayerInput(0)};
    for (size_t layer = 0; layer < CountLayers(); ++layer)
    {
        const bool hidden = layer + 1 < CountLayers();
        const Matrix out = hidden && !storeActivations
                               ? GetScratch(layer % 2, m_rows, m_sizes[layer + 1])
                               : GetRows(m_activations[layer + 1].device);
        values = ComputeLayer(layer, out, values);
    }
    return Download(m_activations.back(), m_rows);
}

Matrix
Mlp::Forward(std::span<const float> inputs)
{
    std::ranges::copy(inputs, PrepareInput(std::ssize(inputs) / m_sizes.front()).data);
    return Forward();
}

Matrix
Mlp::ResetOutputGradient()
{
    const Matrix gradient = GetRows(m_outputGradient.host);
    std::ranges::fill(gradient.AsSpan(), 0);
    return gradient;
}

Mlp::Batch
Mlp::Backpropagate(size_t layer, const Batch& outputGradient, std::span<const int64_t> rows) const
{
    const int64_t rowCount = outputGradient.dense.rows;
    const Matrix inputGradient =
        layer > 0 ? GetScratch(layer % 2, rowCount, m_sizes[layer])
                  : Matrix::FromTensor(m_inputGradient.device).Slice(0, rowCount);
    const Matrix weights = GetLayerWeights(layer);
    if (outputGradient.sparse != nullptr)
    {
        outputGradient.sparse->MultiplyByTransposed(inputGradient, weights);
    }
    else
    {
        Multiply(inputGradient, outputGradient.dense, weights, Transpose::RIGHT);
    }
    if (layer == 0)
    {
        return {inputGradient};
    }
    const Matrix activations = GetRows(m_activations[layer].device);
    if (!CanSplit(inputGradient, GetLayerInput(layer - 1).columns))
    {
        MaskByRelu(inputGradient, activations, rows);
        return {inputGradient};
    }
    return {inputGradient,
            SplitByRelu({inputGradient, outputGradient.dense, weights, Transpose::RIGHT},
                        activations,
                        rows)};
}

Matrix
Mlp::ComputeLayerGradient(size_t layer, const Batch& outputGradient) const
{
    const Matrix input = GetLayerInput(layer);
    const Matrix gradient = GetScratch(2, input.columns + 1, outputGradient.dense.columns);
    SumRows(gradient.Slice(input.columns, 1), outputGradient.dense);
    const Matrix weightGradient = gradient.Slice(0, input.columns);
    if (outputGradient.sparse != nullptr)
    {
        outputGradient.sparse->PremultiplyByTransposed(weightGradient, input);
    }
    else
    {
        Multiply(weightGradient, input, outputGradient.dense, Transpose::LEFT);
    }
    if (layer > 0 || m_reduction == nullptr)
    {
        return gradient;
    }
    const Matrix full = GetScratch(3, m_sizes[0] + 1, gradient.columns);
    m_reduction->ExpandGradient(gradient, full);
    return full;
}

void
Mlp::ApplyAdamStep(double learningRate)
{
    ++m_steps;
    Batch outputGradient{Upload(m_outputGradient)};
    // Each layer is updated immediately, while its weights and gradient are in the CPU cache.
    for (size_t layer = CountLayers(); layer-- > 0;)
    {
        const Matrix gradient = ComputeLayerGradient(layer, outputGradient);
        if (layer > 0)
        {
            outputGradient = Backpropagate(layer, outputGradient);
        }
        const auto slice = [&](const at::Tensor& flat) {
            return Matrix{flat.data_ptr<float>() + m_offsets[layer],
                          gradient.rows,
                          gradient.columns,
                          gradient.device};
        };
        UpdateAdam(slice(m_parameters),
                   gradient,
                   slice(m_adamMean),
                   slice(m_adamSquare),
                   m_steps,
                   static_cast<float>(learningRate));
    }
}

Matrix
Mlp::ComputeInputGradient(std::span<const int64_t> rows, float weight)
{
    std::ranges::fill(GetRows(m_outputGradient.host).AsSpan(), weight);
    Batch outputGradient{Upload(m_outputGradient).Slice(0, std::ssize(rows))};
    for (size_t layer = CountLayers(); layer-- > 0;)
    {
        outputGradient = Backpropagate(layer, outputGradient, rows);
    }
    return Download(m_inputGradient, std::ssize(rows));
}

void
Mlp::ApplySoftUpdate(const Mlp& other, double tau)
{
    Interpolate(m_parameters, other.m_parameters, static_cast<float>(tau));
}

void
Mlp::Save(Policy& policy) const
{
    const auto toWeights = [](const at::Tensor& tensor) {
        const at::Tensor dense = tensor.cpu().contiguous();
        return Weights{dense.sizes().vec(),
                       {dense.data_ptr<float>(), dense.data_ptr<float>() + dense.numel()}};
    };
    for (size_t layer = 0; layer < CountLayers(); ++layer)
    {
        policy.weights[MakeKey(layer, "weight")] = toWeights(GetLayerWeights(layer).AsTensor().t());
        policy.weights[MakeKey(layer, "bias")] =
            toWeights(GetLayerBias(layer).AsTensor().flatten());
    }
}

void
Mlp::SerializeState(const StateArchive& archive)
{
    const auto serialize = [&](const char* name, const at::Tensor& flat) {
        const at::Tensor host = flat.cpu();
        archive.Serialize(name, std::span(host.data_ptr<float>(), host.numel()));
        flat.copy_(host);
    };
    archive.Serialize("steps", m_steps);
    serialize("parameters", m_parameters);
    if (m_steps > 0)
    {
        serialize("adam_mean", m_adamMean);
        serialize("adam_square", m_adamSquare);
    }
}

void
Mlp::Load(const Policy& policy)
{
    for (size_t layer = 0; layer < CountLayers(); ++layer)
    {
        const Matrix weights = GetLayerWeights(layer);
        Weights saved = policy.GetWeights(MakeKey(layer, "weight"));
        const Weights& bias = policy.GetWeights(MakeKey(layer, "bias"));
        if (saved.shape != std::vector{weights.columns, weights.rows} ||
            bias.shape != std::vector{weights.columns})
        {
            throw std::runtime_error(
                std::format("the policy's '{}' does not map {} inputs to {} outputs",
                            MakeKey(layer, "weight"),
                            weights.rows,
                            weights.columns));
        }
        weights.AsTensor().copy_(
            Matrix{saved.values.data(), weights.columns, weights.rows}.AsTensor().t());
        std::ranges::copy(bias.values, GetLayerBias(layer).data);
    }
}

} // namespace ns3::cognitive::learn
