// SPDX-License-Identifier: GPL-2.0-only

#pragma once

// The element-wise steps of a network. On the CPU each is one fused loop; elsewhere, LibTorch's
// operators.

#include "matrix.h"

namespace ns3::cognitive::learn
{

/// Adds the bias row to each row, with an optional fused ReLU.
void AddBias(const Matrix& values, const Matrix& bias, bool relu);

/// Zeroes the gradient where ReLU's output was 0. If `rows` is not empty, gradient row i
/// corresponds to activation row rows[i].
void MaskByRelu(const Matrix& gradient, const Matrix& activations, std::span<const int64_t> rows);

/// sums = the sum of the rows of `values`.
void SumRows(const Matrix& sums, const Matrix& values);

/// One Adam step. `step` counts from 1.
void UpdateAdam(const Matrix& parameters,
                const Matrix& gradient,
                const Matrix& mean,
                const Matrix& square,
                int64_t step,
                float learningRate);

/// values = (1 - tau) * values + tau * target, on flat tensors.
void Interpolate(const at::Tensor& values, const at::Tensor& target, float tau);

/// Applies tanh in place to a contiguous CPU tensor. With bf16 enabled it uses oneDNN, which is
/// several times faster than LibTorch and differs from it in the last bit.
void ApplyTanh(const at::Tensor& values);

} // namespace ns3::cognitive::learn
