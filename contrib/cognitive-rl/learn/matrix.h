// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>
#include <span>

namespace ns3::cognitive::learn
{

/// A non-owning view of a row-major float matrix. Unlike a tensor view, it allocates nothing.
struct Matrix
{
    float* data;
    int64_t rows;
    int64_t columns;
    at::Device device = at::kCPU;

    static Matrix FromTensor(const at::Tensor& tensor)
    {
        return {tensor.data_ptr<float>(), tensor.size(0), tensor.size(1), tensor.device()};
    }

    float* Row(int64_t row) const
    {
        return data + row * columns;
    }

    std::span<float> AsSpan() const
    {
        return {data, static_cast<size_t>(rows * columns)};
    }

    Matrix Slice(int64_t first, int64_t count) const
    {
        return {Row(first), count, columns, device};
    }

    /// A tensor on the same memory.
    at::Tensor AsTensor() const;
};

/// Returns memory for `count` values. Reallocates `buffer` only if it is too small or on another
/// device.
inline void*
Reserve(at::Tensor& buffer, int64_t count, at::ScalarType type, at::Device device = at::kCPU)
{
    if (!buffer.defined() || buffer.numel() < count || buffer.device() != device)
    {
        buffer = at::empty(count, at::TensorOptions(type).device(device));
    }
    return buffer.data_ptr();
}

} // namespace ns3::cognitive::learn
