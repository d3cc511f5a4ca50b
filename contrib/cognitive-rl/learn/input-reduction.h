// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "matrix.h"

#include <vector>

namespace ns3::cognitive::learn
{

/// Moves the inputs that are equal in all rows of a batch into a linear layer's bias. In a static
/// layout the gains and roles are such inputs, and are half of an observation.
class InputReduction
{
  public:
    /// Finds the constant columns of `rows`, and copies the others.
    void Assign(std::span<const float> rows, int64_t columnCount);

    int64_t GetVaryingCount() const
    {
        return std::ssize(m_varyingColumns);
    }

    /// The rows without their constant columns.
    std::span<const float> GetRows() const
    {
        return m_rows;
    }

    /// Computes the equivalent layer for GetRows. Both have a row per input, and then the bias.
    void ReduceLayer(const Matrix& layer, const Matrix& reduced) const;
    /// Computes the full layer's gradient from that of the reduced layer.
    void ExpandGradient(const Matrix& gradient, const Matrix& full) const;

  private:
    std::vector<int64_t> m_varyingColumns;
    std::vector<std::pair<int64_t, float>> m_constants; ///< The last is the bias, with the value 1.
    std::vector<float> m_rows;
};

} // namespace ns3::cognitive::learn
