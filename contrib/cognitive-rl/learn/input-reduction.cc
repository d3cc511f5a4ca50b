// SPDX-License-Identifier: GPL-2.0-only

#include "input-reduction.h"

#include <algorithm>
#include <ranges>

namespace ns3::cognitive::learn
{

void
InputReduction::Assign(std::span<const float> rows, int64_t columnCount)
{
    std::vector<int32_t> varies(columnCount);
    // A matrix product needs at least one column.
    varies[0] = 1;
    for (const auto row : rows | std::views::chunk(columnCount))
    {
        for (int64_t column = 0; column < columnCount; ++column)
        {
            varies[column] |= row[column] != rows[column] ? 1 : 0;
        }
    }
    m_varyingColumns.clear();
    m_constants.clear();
    for (int64_t column = 0; column < columnCount; ++column)
    {
        if (varies[column] != 0)
        {
            m_varyingColumns.push_back(column);
        }
        else
        {
            m_constants.emplace_back(column, rows[column]);
        }
    }
    m_constants.emplace_back(columnCount, 1);

    m_rows.resize(rows.size() / columnCount * m_varyingColumns.size());
    auto next = m_rows.begin();
    for (const auto row : rows | std::views::chunk(columnCount))
    {
        next = std::ranges::transform(m_varyingColumns, next, [&](int64_t column) {
                   return row[column];
               }).out;
    }
}

void
InputReduction::ReduceLayer(const Matrix& layer, const Matrix& reduced) const
{
    for (const auto& [index, column] : std::views::enumerate(m_varyingColumns))
    {
        std::copy_n(layer.Row(column), layer.columns, reduced.Row(index));
    }
    float* bias = reduced.Row(GetVaryingCount());
    std::fill_n(bias, layer.columns, 0);
    for (const auto& [column, value] : m_constants)
    {
        std::transform(bias,
                       bias + layer.columns,
                       layer.Row(column),
                       bias,
                       [&](float sum, float weight) { return sum + value * weight; });
    }
}

void
InputReduction::ExpandGradient(const Matrix& gradient, const Matrix& full) const
{
    for (const auto& [index, column] : std::views::enumerate(m_varyingColumns))
    {
        std::copy_n(gradient.Row(index), gradient.columns, full.Row(column));
    }
    const float* bias = gradient.Row(GetVaryingCount());
    for (const auto& [column, value] : m_constants)
    {
        std::transform(bias, bias + gradient.columns, full.Row(column), [&](float sum) {
            return value * sum;
        });
    }
}

} // namespace ns3::cognitive::learn
