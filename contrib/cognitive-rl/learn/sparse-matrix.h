// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "matrix.h"

#include <vector>

namespace ns3::cognitive::learn
{

/**
 * A CPU matrix of the form residual + left * right, where the residual is sparse and `right` has
 * `rank` rows.
 *
 * The stored rows are those of `right`, followed by those of [residual | left]. A product first
 * appends right * operand to the operand, so that one kernel serves both terms.
 */
struct SparseMatrix
{
    struct Entry
    {
        uint32_t column;
        float value;
    };

    int64_t rows = 0;
    int64_t columns = 0;
    int64_t rank = 0;
    std::vector<Entry> entries; ///< May be longer than the last of `starts`.
    std::vector<size_t> starts; ///< The index of each stored row's first entry, and then the end.

    /// out = this * operand
    void Multiply(const Matrix& out, const Matrix& operand) const;

    /// out = this * transpose(operand)
    void MultiplyByTransposed(const Matrix& out, const Matrix& operand) const;

    /// out = transpose(operand) * this
    void PremultiplyByTransposed(const Matrix& out, const Matrix& operand) const;
};

} // namespace ns3::cognitive::learn
