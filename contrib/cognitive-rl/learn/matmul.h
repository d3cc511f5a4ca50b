// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "matrix.h"

namespace ns3::cognitive::learn
{

enum class Transpose
{
    NONE,
    LEFT,
    RIGHT
};

/// out = left * right, with at most one operand transposed.
void Multiply(const Matrix& out, const Matrix& left, const Matrix& right, Transpose transpose);

/// out = in * weights + bias, with an optional ReLU. The bias is a single row.
void ApplyLayer(const Matrix& out,
                const Matrix& in,
                const Matrix& weights,
                const Matrix& bias,
                bool relu);

} // namespace ns3::cognitive::learn
