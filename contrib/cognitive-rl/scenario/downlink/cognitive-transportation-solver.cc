// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-transportation-solver.h"

#include "ns3/cognitive-error.h"
#include "ns3/cognitive-units.h"

#include <algorithm>
#include <utility>

namespace ns3::cognitive
{

TransportationSolver::TransportationSolver(const std::vector<uint32_t>& rowDemands,
                                           uint32_t columnCount)
    : m_columnCount(columnCount),
      m_stride(GetPaddedSize(columnCount)),
      m_weights((rowDemands.size() + 1) * m_stride),
      m_rowColumns(columnCount)
{
    uint32_t totalDemand = 0;
    for (const uint32_t demand : rowDemands)
    {
        if (demand > columnCount - totalDemand)
        {
            throw Error("TransportationSolver: rowDemands sum to more than columnCount ({})",
                        columnCount);
        }
        m_rows.push_back({demand, totalDemand});
        totalDemand += demand;
    }
    m_rows.push_back({columnCount - totalDemand, totalDemand});
}

std::vector<int32_t>
TransportationSolver::Solve()
{
    AssignTightColumns();
    for (int32_t row = 0; row < std::ssize(m_rows); ++row)
    {
        while (m_rows[row].columnCount < m_rows[row].demand)
        {
            AugmentFromRow(row);
        }
    }
    std::vector<int32_t> rows = m_columnRows;
    std::ranges::replace(rows, static_cast<int32_t>(m_rows.size() - 1), NO_ROW);
    return rows;
}

std::span<int32_t>
TransportationSolver::GetColumns(int32_t row)
{
    return std::span(m_rowColumns).subspan(m_rows[row].offset, m_rows[row].columnCount);
}

/// Derives feasible column duals from the previous row duals, and assigns tight pairs greedily.
void
TransportationSolver::AssignTightColumns()
{
    const auto slackRow = static_cast<int32_t>(m_rows.size() - 1);
    m_columnDuals.assign(m_stride, -UNLIMITED);
    // Row indices as doubles, so that one comparison selects both the dual and the row.
    std::vector<double> bestRows(m_stride);
    for (int32_t row = 0; row < slackRow; ++row)
    {
        const double* weights = GetWeights(row).data();
        const double rowDual = m_rows[row].dual;
        const DoubleLanes index = DoubleLanes{} + static_cast<double>(row);
        double* const duals = m_columnDuals.data();
        for (size_t j = 0, end = m_stride; j < end; j += 2)
        {
            const DoubleLanes candidate = LoadLanes(weights + j) - rowDual;
            const DoubleLanes dual = LoadLanes(duals + j);
            StoreLanes(&bestRows[j], candidate > dual ? index : LoadLanes(&bestRows[j]));
            StoreLanes(duals + j, candidate > dual ? candidate : dual);
        }
        m_rows[row].columnCount = 0;
    }
    std::fill(m_columnDuals.begin() + m_columnCount, m_columnDuals.end(), UNLIMITED);

    // The slack row's dual is set so that it takes the columns of the lowest duals.
    Row& slack = m_rows.back();
    slack.columnCount = 0;
    double minDual = -UNLIMITED;
    if (slack.demand > 0)
    {
        std::vector<double> duals = m_columnDuals;
        std::ranges::nth_element(duals, duals.begin() + slack.demand - 1);
        minDual = duals[slack.demand - 1];
        slack.dual = -minDual;
    }
    m_columnRows.assign(m_columnCount, NO_ROW);
    m_freeColumns.clear();
    for (int32_t column = 0; std::cmp_less(column, m_columnCount); ++column)
    {
        if (m_columnDuals[column] < minDual)
        {
            m_columnDuals[column] = minDual;
            AssignColumn(slackRow, column);
        }
    }
    for (int32_t column = 0; std::cmp_less(column, m_columnCount); ++column)
    {
        if (m_columnRows[column] != NO_ROW)
        {
            continue;
        }
        const auto bestRow = static_cast<int32_t>(bestRows[column]);
        if (m_rows[bestRow].columnCount < m_rows[bestRow].demand)
        {
            AssignColumn(bestRow, column);
        }
        else if (m_columnDuals[column] == minDual && slack.columnCount < slack.demand)
        {
            AssignColumn(slackRow, column);
        }
        else
        {
            m_freeColumns.push_back(column);
        }
    }
}

void
TransportationSolver::AssignColumn(int32_t row, int32_t column)
{
    m_rowColumns[m_rows[row].offset + m_rows[row].columnCount++] = column;
    m_columnRows[column] = row;
}

/// Extends the paths through a row. @return The least distance of a column not yet reached.
double
TransportationSolver::RelaxRow(const Visit& visit)
{
    for (const int32_t column : GetColumns(visit.row))
    {
        m_distances[column] = m_maskedDuals[column] = UNLIMITED;
    }
    const double* const weights = GetWeights(visit.row).data();
    const double* const duals = m_maskedDuals.data();
    double* const distances = m_distances.data();
    const double offset = visit.distance + m_rows[visit.row].dual;
    const auto selectMin = [](DoubleLanes a, DoubleLanes b) { return a < b ? a : b; };
    const auto relaxLanes = [&](size_t j) {
        const DoubleLanes distance =
            selectMin(LoadLanes(duals + j) - LoadLanes(weights + j) + offset,
                      LoadLanes(distances + j));
        StoreLanes(distances + j, distance);
        return distance;
    };
    DoubleLanes minimum{UNLIMITED, UNLIMITED};
    for (size_t j = 0, end = m_stride; j < end; j += 4)
    {
        minimum = selectMin(minimum, selectMin(relaxLanes(j), relaxLanes(j + 2)));
    }
    return std::min(minimum[0], minimum[1]);
}

int32_t
TransportationSolver::FindColumnAtDistance(double distance) const
{
    // Ties are common, and a free column ends the search.
    for (const int32_t column : m_freeColumns)
    {
        if (m_distances[column] == distance)
        {
            return column;
        }
    }
    return static_cast<int32_t>(std::ranges::find(m_distances, distance) - m_distances.begin());
}

/// @return The index of the visit, among the first `visitCount`, that is nearest to `column`.
/// Computing this for the final path only keeps predecessors out of RelaxRow's loop.
size_t
TransportationSolver::FindPredecessor(int32_t column, size_t visitCount) const
{
    size_t predecessor = 0;
    double minDistance = UNLIMITED;
    for (size_t i = 0; i < visitCount; ++i)
    {
        const Visit& visit = m_visits[i];
        const double distance = m_columnDuals[column] - m_weights[visit.row * m_stride + column] +
                                (visit.distance + m_rows[visit.row].dual);
        if (distance < minDistance)
        {
            minDistance = distance;
            predecessor = i;
        }
    }
    return predecessor;
}

/// Gives `row` one more column, by Dijkstra's algorithm on the reduced costs.
void
TransportationSolver::AugmentFromRow(int32_t row)
{
    m_maskedDuals = m_columnDuals;
    m_distances.assign(m_stride, UNLIMITED);
    m_visits.clear();
    Visit next{row, 0, 0};
    while (next.row != NO_ROW)
    {
        m_visits.push_back(next);
        next.distance = RelaxRow(next);
        if (!(next.distance < UNLIMITED))
        {
            throw Error("TransportationSolver: the weights must be finite");
        }
        next.column = FindColumnAtDistance(next.distance);
        next.row = m_columnRows[next.column];
    }

    std::erase(m_freeColumns, next.column);
    std::vector<std::pair<size_t, int32_t>> path{{m_visits.size(), next.column}};
    // Each element becomes a visit and the column that it gains.
    while ((path.back().first = FindPredecessor(path.back().second, path.back().first)) > 0)
    {
        const size_t index = path.back().first;
        path.emplace_back(index, m_visits[index].column);
    }
    for (const Visit& visit : m_visits)
    {
        const double change = next.distance - visit.distance;
        m_rows[visit.row].dual -= change;
        for (const int32_t column : GetColumns(visit.row))
        {
            m_columnDuals[column] += change;
        }
    }
    for (const auto& [index, column] : path)
    {
        if (const Visit& visit = m_visits[index]; index > 0)
        {
            *std::ranges::find(GetColumns(visit.row), visit.column) = column;
            m_columnRows[column] = visit.row;
        }
    }
    AssignColumn(row, path.back().second);
}

} // namespace ns3::cognitive
