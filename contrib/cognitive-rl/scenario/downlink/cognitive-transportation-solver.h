// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

namespace ns3::cognitive
{

/// Two doubles in one SIMD register. Operators, comparisons and `?:` act on each lane.
using DoubleLanes [[gnu::vector_size(16)]] = double;

inline DoubleLanes
LoadLanes(const double* values)
{
    DoubleLanes lanes;
    std::memcpy(&lanes, values, sizeof lanes);
    return lanes;
}

inline void
StoreLanes(double* values, DoubleLanes lanes)
{
    std::memcpy(values, &lanes, sizeof lanes);
}

/**
 * Solves a sequence of maximum-weight assignment problems in which row i takes exactly
 * `rowDemands[i]` columns, and a column goes to at most one row.
 *
 * It augments along shortest paths, and starts from the previous problem's dual variables. Merging
 * identical rows into one row of a higher demand divides the work by that demand.
 */
class TransportationSolver
{
  public:
    static constexpr int32_t NO_ROW = -1;

    /// @throws Error if the demands sum to more than `columnCount`.
    TransportationSolver(const std::vector<uint32_t>& rowDemands, uint32_t columnCount);

    /// `columnCount`, rounded up to a whole number of iterations of the SIMD loops.
    static size_t GetPaddedSize(size_t columnCount)
    {
        return (columnCount + 3) / 4 * 4;
    }

    /// The finite weights of a row, to be set before Solve. Entries from `columnCount` on are
    /// padding, and do not affect the solution.
    std::span<double> GetWeights(size_t row)
    {
        return std::span(m_weights).subspan(row * m_stride, m_stride);
    }

    /// @return Each column's row, or NO_ROW.
    std::vector<int32_t> Solve();

  private:
    struct Row
    {
        uint32_t demand;
        uint32_t offset; ///< Of its columns in m_rowColumns.
        uint32_t columnCount = 0;
        double dual = 0;
    };

    /// A row that the shortest-path search has reached, through one of its columns.
    struct Visit
    {
        int32_t row;
        int32_t column;
        double distance;
    };

    std::span<int32_t> GetColumns(int32_t row);
    void AssignTightColumns();
    void AssignColumn(int32_t row, int32_t column);
    double RelaxRow(const Visit& visit);
    int32_t FindColumnAtDistance(double distance) const;
    size_t FindPredecessor(int32_t column, size_t visitCount) const;
    void AugmentFromRow(int32_t row);

    uint32_t m_columnCount;
    size_t m_stride;
    /// The last row is a slack row of weight 0, which takes the unassigned columns.
    std::vector<Row> m_rows;
    std::vector<double> m_weights;
    /// A row's dual plus a column's is at least their weight, with equality if they are assigned.
    std::vector<double> m_columnDuals;
    std::vector<int32_t> m_rowColumns;
    std::vector<int32_t> m_columnRows;
    std::vector<int32_t> m_freeColumns;

    std::vector<Visit> m_visits;
    /// Both are infinite for the padding and for the columns of visited rows.
    std::vector<double> m_distances;
    std::vector<double> m_maskedDuals;
};

} // namespace ns3::cognitive
