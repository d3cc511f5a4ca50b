// SPDX-License-Identifier: GPL-2.0-only

#include "relu-split.h"

#include "cognitive-learn-runtime.h"
#include "kernels.h"
#include "vectorized.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace ns3::cognitive::learn
{

namespace
{

/// The rows from which each column's majority is estimated. Any estimate gives the same matrix.
constexpr int64_t SAMPLE_ROWS = 32;

/// Above this number of entries per element, the dense product is faster.
constexpr double MAX_DENSITY = 0.45;

/// For each 8-bit mask, the indices of its set bits.
constexpr auto SET_BITS = [] {
    std::array<std::array<uint32_t, 8>, 256> table{};
    for (uint32_t mask = 0; mask < table.size(); ++mask)
    {
        for (uint32_t bits = mask, count = 0; bits != 0; bits &= bits - 1)
        {
            table[mask][count++] = std::countr_zero(bits);
        }
    }
    return table;
}();

/// A NaN counts as active, so that it reaches the loss.
inline bool
IsActive(float activation)
{
    return !(activation <= 0);
}

VECTORIZED void
CountActive(std::span<int32_t> counts, const float* activations)
{
    for (size_t j = 0; j < counts.size(); ++j)
    {
        counts[j] += IsActive(activations[j]) ? 1 : 0;
    }
}

/// The state of one call of SplitByRelu.
struct Splitter
{
    SparseMatrix matrix;
    std::vector<int32_t> activeCounts;
    std::vector<uint8_t> isFolded;   ///< Per column, whether left * right includes it.
    std::vector<uint8_t> isMinority; ///< Per column of one row, padded to a multiple of 8.
    std::vector<float> residuals;
    std::vector<uint32_t> indices;
};

/// Masks one row, and writes its residual. @return The end of its entries.
VECTORIZED_WITH_FMA SparseMatrix::Entry*
SplitRow(Splitter& splitter, SparseMatrix::Entry* out, float* values, const float* activations)
{
    const int64_t columns = splitter.matrix.columns;
    const uint8_t* isFolded = splitter.isFolded.data();
    uint8_t* isMinority = splitter.isMinority.data();
    float* residuals = splitter.residuals.data();
    uint32_t* indices = splitter.indices.data();
    // `values` and `activations` are the same row or disjoint.
    INDEPENDENT_ITERATIONS
    for (int64_t j = 0; j < columns; ++j)
    {
        const bool isActive = IsActive(activations[j]);
        const float value = values[j];
        isMinority[j] = static_cast<uint8_t>(isActive) ^ isFolded[j];
        residuals[j] = isActive ? value : -value;
        values[j] = isActive ? value : 0;
    }
    // The flags are unpredictable, so eight are converted at a time, without a branch.
    int64_t count = 0;
    for (int64_t first = 0; first < columns; first += 8)
    {
        static_assert(std::endian::native == std::endian::little);
        uint64_t flags = 0;
        std::memcpy(&flags, isMinority + first, sizeof(flags));
        const uint64_t mask = flags * 0x0102040810204080 >> 56;
        for (size_t bit = 0; bit < 8; ++bit)
        {
            indices[count + bit] = static_cast<uint32_t>(first) + SET_BITS[mask][bit];
        }
        count += std::popcount(mask);
    }
    for (int64_t i = 0; i < count; ++i)
    {
        out[i] = {indices[i], residuals[indices[i]]};
    }
    return out + count;
}

/// Chooses the folded columns and the rank. @return The estimated number of entries.
int64_t
PlanSplit(Splitter& splitter, int64_t rank)
{
    SparseMatrix& matrix = splitter.matrix;
    int64_t plainCount = 0;
    int64_t foldedCount = rank * matrix.rows;
    for (int64_t j = 0; j < matrix.columns; ++j)
    {
        const int64_t activeRows = splitter.activeCounts[j] * matrix.rows / SAMPLE_ROWS;
        const int64_t countIfFolded = matrix.rows - activeRows + rank;
        splitter.isFolded[j] = countIfFolded < activeRows ? 1 : 0;
        plainCount += activeRows;
        foldedCount += std::min(countIfFolded, activeRows);
    }
    matrix.rank = foldedCount < plainCount ? rank : 0;
    if (matrix.rank == 0)
    {
        std::ranges::fill(splitter.isFolded, 0);
    }
    return std::min(plainCount, foldedCount);
}

} // namespace

bool
CanSplit(const Matrix& value, int64_t operandWidth)
{
    return value.device.is_cpu() && !GetRuntime().bf16 && value.rows >= 2 * SAMPLE_ROWS &&
           value.columns >= 128 && operandWidth >= 48;
}

const SparseMatrix*
SplitByRelu(const Product& product, const Matrix& activations, std::span<const int64_t> rows)
{
    thread_local Splitter splitter;
    const auto& [value, left, right, transpose] = product;
    const auto getActivations = [&](int64_t i) {
        return activations.Row(rows.empty() ? i : rows[i]);
    };
    SparseMatrix& matrix = splitter.matrix;
    matrix.rows = value.rows;
    matrix.columns = value.columns;
    splitter.activeCounts.assign(value.columns, 0);
    splitter.isFolded.resize(value.columns);
    for (int64_t i = 0; i < SAMPLE_ROWS; ++i)
    {
        CountActive(splitter.activeCounts, getActivations(i * value.rows / SAMPLE_ROWS));
    }
    const bool isTransposed = transpose == Transpose::RIGHT;
    const auto entryCount = PlanSplit(splitter, isTransposed ? right.columns : right.rows);
    if (static_cast<double>(entryCount) > MAX_DENSITY * static_cast<double>(value.AsSpan().size()))
    {
        MaskByRelu(value, activations, rows);
        return nullptr;
    }

    const size_t capacity = (value.rows + matrix.rank) * (value.columns + matrix.rank);
    matrix.entries.resize(std::max(matrix.entries.size(), capacity));
    splitter.isMinority.assign(value.columns + 8, 0);
    splitter.residuals.resize(value.columns);
    splitter.indices.resize(value.columns + 8);
    matrix.starts.assign(1, 0);
    SparseMatrix::Entry* end = matrix.entries.data();
    for (int64_t k = 0; k < matrix.rank; ++k)
    {
        for (int64_t j = 0; j < value.columns; ++j)
        {
            *end = {static_cast<uint32_t>(j), isTransposed ? right.Row(j)[k] : right.Row(k)[j]};
            end += splitter.isFolded[j];
        }
        matrix.starts.push_back(end - matrix.entries.data());
    }
    for (int64_t i = 0; i < value.rows; ++i)
    {
        end = SplitRow(splitter, end, value.Row(i), getActivations(i));
        for (int64_t k = 0; k < matrix.rank; ++k)
        {
            *end++ = {static_cast<uint32_t>(value.columns + k),
                      k < left.columns ? left.Row(i)[k] : 1};
        }
        matrix.starts.push_back(end - matrix.entries.data());
    }
    return &matrix;
}

} // namespace ns3::cognitive::learn
