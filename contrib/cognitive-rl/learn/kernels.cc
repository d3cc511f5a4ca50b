// SPDX-License-Identifier: GPL-2.0-only

#include "kernels.h"

#include "cognitive-learn-runtime.h"
#include "vectorized.h"

#include <ATen/ops/from_blob.h>
#include <ATen/ops/tensor.h>
#include <algorithm>
#include <cmath>

#ifdef COGNITIVE_ONEDNN
#include <dnnl.hpp>
#include <map>
#endif

namespace ns3::cognitive::learn
{

at::Tensor
Matrix::AsTensor() const
{
    return at::from_blob(data, {rows, columns}, at::TensorOptions(at::kFloat).device(device));
}

VECTORIZED void
AddBias(const Matrix& values, const Matrix& bias, bool relu)
{
    const float lowerBound = relu ? 0 : -INFINITY;
    if (!values.device.is_cpu())
    {
        values.AsTensor().add_(bias.AsTensor()).clamp_min_(lowerBound);
        return;
    }
    const float* shift = bias.data;
    for (int64_t i = 0; i < values.rows; ++i)
    {
        float* row = values.Row(i);
        for (int64_t j = 0; j < values.columns; ++j)
        {
            row[j] = std::max(row[j] + shift[j], lowerBound);
        }
    }
}

VECTORIZED void
MaskByRelu(const Matrix& gradient, const Matrix& activations, std::span<const int64_t> rows)
{
    if (!gradient.device.is_cpu())
    {
        const at::Tensor active = activations.AsTensor().gt(0);
        gradient.AsTensor().mul_(
            rows.empty()
                ? active
                : active.index_select(
                      0,
                      at::tensor(at::IntArrayRef(rows.data(), rows.size())).to(gradient.device)));
        return;
    }
    for (int64_t i = 0; i < gradient.rows; ++i)
    {
        float* row = gradient.Row(i);
        const float* activation = activations.Row(rows.empty() ? i : rows[i]);
        for (int64_t j = 0; j < gradient.columns; ++j)
        {
            const float upstream = row[j];
            row[j] = activation[j] <= 0 ? 0 : upstream;
        }
    }
}

VECTORIZED void
SumRows(const Matrix& sums, const Matrix& values)
{
    if (!values.device.is_cpu())
    {
        sums.AsTensor().copy_(values.AsTensor().sum(0));
        return;
    }
    float* total = sums.data;
    std::fill_n(total, values.columns, 0);
    for (int64_t i = 0; i < values.rows; ++i)
    {
        const float* row = values.Row(i);
        for (int64_t j = 0; j < values.columns; ++j)
        {
            total[j] += row[j];
        }
    }
}

VECTORIZED void
UpdateAdam(const Matrix& parameters,
           const Matrix& gradient,
           const Matrix& mean,
           const Matrix& square,
           int64_t step,
           float learningRate)
{
    constexpr double BETA1 = 0.9;
    constexpr double BETA2 = 0.999;
    constexpr float EPSILON = 1e-8F;
    // The moments of a dead unit would decay into denormals, which are slow on many processors.
    constexpr float MIN_MOMENT = 1e-25F;
    const auto stepSize = static_cast<float>(learningRate / (1 - std::pow(BETA1, step)));
    const auto squareScale = static_cast<float>(1 / (1 - std::pow(BETA2, step)));
    if (!parameters.device.is_cpu())
    {
        const at::Tensor denominator = square.AsTensor()
                                           .lerp_(gradient.AsTensor().square(), 1 - BETA2)
                                           .mul(squareScale)
                                           .sqrt_()
                                           .add_(EPSILON);
        parameters.AsTensor().addcdiv_(mean.AsTensor().lerp_(gradient.AsTensor(), 1 - BETA1),
                                       denominator,
                                       -stepSize);
        return;
    }
    float* p = parameters.data;
    const float* g = gradient.data;
    float* m = mean.data;
    float* v = square.data;
    const int64_t count = parameters.rows * parameters.columns;
    for (int64_t i = 0; i < count; ++i)
    {
        const float first = m[i] + static_cast<float>(1 - BETA1) * (g[i] - m[i]);
        const float second =
            std::max(v[i] + static_cast<float>(1 - BETA2) * (g[i] * g[i] - v[i]), MIN_MOMENT);
        m[i] = std::abs(first) < MIN_MOMENT ? 0 : first;
        v[i] = second;
        p[i] -= stepSize * first / (std::sqrt(second * squareScale) + EPSILON);
    }
}

VECTORIZED void
Interpolate(const at::Tensor& values, const at::Tensor& target, float tau)
{
    if (!values.is_cpu())
    {
        values.lerp_(target, tau);
        return;
    }
    auto* output = values.data_ptr<float>();
    const auto* other = target.data_ptr<float>();
    const int64_t count = values.numel();
    for (int64_t i = 0; i < count; ++i)
    {
        output[i] = (1 - tau) * output[i] + tau * other[i];
    }
}

#ifdef COGNITIVE_ONEDNN

namespace
{

void
ApplyTanhInOneDnn(float* values, int64_t count)
{
    thread_local const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
    thread_local dnnl::stream stream(engine);
    thread_local std::map<int64_t, dnnl::eltwise_forward> kernels;
    const dnnl::memory::desc shape({count},
                                   dnnl::memory::data_type::f32,
                                   dnnl::memory::format_tag::a);
    const auto [kernel, isNew] = kernels.try_emplace(count);
    if (isNew)
    {
        using Plan = dnnl::eltwise_forward::primitive_desc;
        const auto propagation = dnnl::prop_kind::forward_inference;
#if DNNL_VERSION_MAJOR >= 3
        kernel->second = Plan(engine, propagation, dnnl::algorithm::eltwise_tanh, shape, shape);
#else
        kernel->second = Plan({propagation, dnnl::algorithm::eltwise_tanh, shape}, engine);
#endif
    }
    const dnnl::memory memory(shape, engine, values);
    kernel->second.execute(stream, {{DNNL_ARG_SRC, memory}, {DNNL_ARG_DST, memory}});
    stream.wait();
}

} // namespace

#endif

void
ApplyTanh(const at::Tensor& values)
{
#ifdef COGNITIVE_ONEDNN
    if (GetRuntime().bf16)
    {
        ApplyTanhInOneDnn(values.data_ptr<float>(), values.numel());
        return;
    }
#endif
    values.tanh_();
}

} // namespace ns3::cognitive::learn
