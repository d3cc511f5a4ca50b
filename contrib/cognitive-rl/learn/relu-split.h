// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "matmul.h"
#include "sparse-matrix.h"

namespace ns3::cognitive::learn
{

/// A matrix whose value is left * right. If `right` has one more row than `left` has columns,
/// that row is a bias.
struct Product
{
    Matrix value;
    Matrix left;
    Matrix right;
    Transpose transpose; ///< NONE or RIGHT.
};

/**
 * Masks product.value as MaskByRelu does, and returns it as a sparse matrix.
 *
 * Within a batch, most ReLU units are active in nearly all rows or in nearly none. A mostly active
 * unit's column is that of left * right minus its few masked values, so if the product has a low
 * rank, only each column's minority needs entries.
 *
 * @return A matrix that is valid until this thread's next call, or null if dense
 * products are faster.
 */
const SparseMatrix* SplitByRelu(const Product& product,
                                const Matrix& activations,
                                std::span<const int64_t> rows = {});

/// Whether SplitByRelu can succeed for a matrix like `value`, which will meet `operandWidth`
/// columns in a product.
bool CanSplit(const Matrix& value, int64_t operandWidth);

} // namespace ns3::cognitive::learn
