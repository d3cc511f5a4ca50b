// SPDX-License-Identifier: GPL-2.0-only

#include "sparse-matrix.h"

#include "vectorized.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

namespace ns3::cognitive::learn
{

namespace
{

/// The operand's columns per pass. Eight AVX2 sums hide the latency of a fused multiply-add.
constexpr int64_t PANEL_WIDTH = 64;

/// A row-major block within a larger matrix.
struct Block
{
    float* data;
    int64_t stride;

    float* At(int64_t row, int64_t column) const
    {
        return data + row * stride + column;
    }
};

inline void
TransposeFourByFour(float* to, int64_t toStride, const float* from, int64_t fromStride)
{
    using Vector [[gnu::vector_size(16)]] = float;
    std::array<Vector, 4> v{};
    for (int64_t i = 0; i < 4; ++i)
    {
        std::memcpy(&v[i], from + i * fromStride, sizeof(Vector));
    }
    // Two perfect shuffles transpose the block.
    for (int round = 0; round < 2; ++round)
    {
        v = {__builtin_shufflevector(v[0], v[2], 0, 4, 1, 5),
             __builtin_shufflevector(v[0], v[2], 2, 6, 3, 7),
             __builtin_shufflevector(v[1], v[3], 0, 4, 1, 5),
             __builtin_shufflevector(v[1], v[3], 2, 6, 3, 7)};
    }
    for (int64_t i = 0; i < 4; ++i)
    {
        std::memcpy(to + i * toStride, &v[i], sizeof(Vector));
    }
}

inline void
TransposeTile(Block to, Block from, int64_t rows, int64_t columns)
{
    const int64_t step = rows % 4 == 0 && columns % 4 == 0 ? 4 : 1;
    for (int64_t j = 0; j < columns; j += step)
    {
        for (int64_t i = 0; i < rows; i += step)
        {
            if (step == 4)
            {
                TransposeFourByFour(to.At(j, i), to.stride, from.At(i, j), from.stride);
            }
            else
            {
                *to.At(j, i) = *from.At(i, j);
            }
        }
    }
}

/// `from` has the given size. Tiles of whole cache lines avoid the conflict misses of long strides.
VECTORIZED void
CopyTransposed(Block to, Block from, int64_t rows, int64_t columns)
{
    constexpr int64_t TILE = 16;
    for (int64_t top = 0; top < rows; top += TILE)
    {
        for (int64_t left = 0; left < columns; left += TILE)
        {
            TransposeTile({to.At(left, top), to.stride},
                          {from.At(top, left), from.stride},
                          std::min(TILE, rows - top),
                          std::min(TILE, columns - left));
        }
    }
}

inline void
CopyPanelRow(float* to, const float* from, int64_t width)
{
    if (width == PANEL_WIDTH)
    {
        // A constant size is copied inline.
        std::memcpy(to, from, PANEL_WIDTH * sizeof(float));
        return;
    }
    std::copy_n(from, width, to);
}

/// Multiplies the stored rows from `first` to `last` by `panel`, and writes `width` columns.
VECTORIZED_WITH_FMA void
MultiplyPanel(Block out,
              const SparseMatrix& matrix,
              int64_t first,
              int64_t last,
              const float* panel,
              int64_t width)
{
    const SparseMatrix::Entry* entries = matrix.entries.data();
    const size_t* starts = matrix.starts.data();
    for (int64_t row = first; row < last; ++row)
    {
        std::array<float, PANEL_WIDTH> sums{};
        for (size_t index = starts[row]; index < starts[row + 1]; ++index)
        {
            const float value = entries[index].value;
            const float* operand = panel + entries[index].column * PANEL_WIDTH;
#pragma GCC unroll 64
            for (int64_t j = 0; j < PANEL_WIDTH; ++j)
            {
                sums[j] += value * operand[j];
            }
        }
        CopyPanelRow(out.At(row - first, 0), sums.data(), width);
    }
}

void
MultiplyInPanels(const Matrix& out,
                 bool isOutTransposed,
                 const SparseMatrix& matrix,
                 const Matrix& operand,
                 bool isOperandTransposed)
{
    thread_local at::Tensor buffer;
    const int64_t panelRows = matrix.columns + matrix.rank;
    const Block panel{
        static_cast<float*>(Reserve(buffer, (panelRows + matrix.rows) * PANEL_WIDTH, at::kFloat)),
        PANEL_WIDTH};
    const Block product{panel.At(panelRows, 0), PANEL_WIDTH};
    const int64_t columnCount = isOperandTransposed ? operand.rows : operand.columns;
    for (int64_t first = 0; first < columnCount; first += PANEL_WIDTH)
    {
        const int64_t width = std::min(PANEL_WIDTH, columnCount - first);
        if (width < PANEL_WIDTH)
        {
            // Stale values in the unused columns might be denormal, which is slow.
            std::fill_n(panel.data, panelRows * PANEL_WIDTH, 0);
        }
        if (isOperandTransposed)
        {
            CopyTransposed(panel, {operand.Row(first), operand.columns}, width, matrix.columns);
        }
        for (int64_t row = 0; !isOperandTransposed && row < matrix.columns; ++row)
        {
            CopyPanelRow(panel.At(row, 0), operand.Row(row) + first, width);
        }
        const Block appended{panel.At(matrix.columns, 0), PANEL_WIDTH};
        MultiplyPanel(appended, matrix, 0, matrix.rank, panel.data, width);
        MultiplyPanel(isOutTransposed ? product : Block{out.data + first, out.columns},
                      matrix,
                      matrix.rank,
                      matrix.rank + matrix.rows,
                      panel.data,
                      width);
        if (isOutTransposed)
        {
            CopyTransposed({out.Row(first), out.columns}, product, matrix.rows, width);
        }
    }
}

/// A counting sort. The transposed factors swap their roles.
void
AssignTransposed(SparseMatrix& to, const SparseMatrix& from)
{
    to.rows = from.columns;
    to.columns = from.rows;
    to.rank = from.rank;
    to.entries.resize(std::max(to.entries.size(), from.starts.back()));
    // Indexed by the source's column, so that the rows of left come last.
    thread_local std::vector<size_t> cursors;
    cursors.assign(from.columns + from.rank, 0);
    for (const SparseMatrix::Entry& entry : std::span(from.entries).first(from.starts.back()))
    {
        ++cursors[entry.column];
    }
    to.starts.assign(1, 0);
    for (int64_t row = 0; row < std::ssize(cursors); ++row)
    {
        size_t& cursor = cursors[(row + from.columns) % cursors.size()];
        to.starts.push_back(to.starts.back() + std::exchange(cursor, to.starts.back()));
    }
    for (int64_t row = 0; row < from.rank + from.rows; ++row)
    {
        const auto column =
            static_cast<uint32_t>(row < from.rank ? from.rows + row : row - from.rank);
        for (const SparseMatrix::Entry& entry : std::span(from.entries.data() + from.starts[row],
                                                          from.starts[row + 1] - from.starts[row]))
        {
            to.entries[cursors[entry.column]++] = {column, entry.value};
        }
    }
}

} // namespace

void
SparseMatrix::Multiply(const Matrix& out, const Matrix& operand) const
{
    MultiplyInPanels(out, false, *this, operand, false);
}

void
SparseMatrix::MultiplyByTransposed(const Matrix& out, const Matrix& operand) const
{
    MultiplyInPanels(out, false, *this, operand, true);
}

void
SparseMatrix::PremultiplyByTransposed(const Matrix& out, const Matrix& operand) const
{
    thread_local SparseMatrix transposed;
    AssignTransposed(transposed, *this);
    MultiplyInPanels(out, true, transposed, operand, false);
}

} // namespace ns3::cognitive::learn
