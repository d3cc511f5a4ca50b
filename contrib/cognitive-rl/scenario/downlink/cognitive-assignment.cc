// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-assignment.h"

#include "ns3/cognitive-units.h"

#include <utility>

namespace ns3::cognitive
{

namespace
{

/// Adds the rows one by one along shortest augmenting paths. Requires rows <= columns.
class Matcher
{
  public:
    Matcher(const std::vector<double>& values, uint32_t rows, uint32_t columns)
        : m_values(values),
          m_columns(static_cast<int32_t>(columns)),
          m_rowPrice(rows),
          m_columnPrice(columns),
          m_columnOf(rows, -1),
          m_rowOf(columns, -1),
          m_predecessor(columns)
    {
    }

    std::vector<int32_t> Run()
    {
        for (int32_t row = 0; std::cmp_less(row, m_columnOf.size()); ++row)
        {
            for (int32_t column = FindPath(row); column >= 0;)
            {
                m_rowOf[column] = m_predecessor[column];
                column = std::exchange(m_columnOf[m_predecessor[column]], column);
            }
        }
        return m_columnOf;
    }

  private:
    /// Dijkstra on reduced costs. Returns the free column reached, with the prices updated.
    int32_t FindPath(int32_t start)
    {
        m_distance.assign(m_columns, UNLIMITED);
        m_visited.assign(m_columns, 0);
        double length = 0;
        int32_t nearest = -1;
        for (int32_t row = start; row >= 0; row = m_rowOf[nearest])
        {
            nearest = Relax(row, length);
            length = m_distance[nearest];
            m_visited[nearest] = 1;
        }
        m_rowPrice[start] += length;
        for (int32_t column = 0; column < m_columns; ++column)
        {
            if (m_visited[column] != 0 && column != nearest)
            {
                m_rowPrice[m_rowOf[column]] += length - m_distance[column];
                m_columnPrice[column] -= length - m_distance[column];
            }
        }
        return nearest;
    }

    /// Extends the paths through a row, and returns the nearest column not yet reached.
    int32_t Relax(int32_t row, double length)
    {
        const double* values = &m_values[static_cast<size_t>(row) * m_columns];
        int32_t nearest = -1;
        double minDistance = UNLIMITED;
        for (int32_t column = 0; column < m_columns; ++column)
        {
            if (m_visited[column] != 0)
            {
                continue;
            }
            const double distance =
                length - values[column] - m_rowPrice[row] - m_columnPrice[column];
            if (distance < m_distance[column])
            {
                m_distance[column] = distance;
                m_predecessor[column] = row;
            }
            // Ties are common among idle channels; preferring a free column ends the search early.
            if (m_distance[column] < minDistance ||
                (m_distance[column] == minDistance && m_rowOf[column] < 0))
            {
                minDistance = m_distance[column];
                nearest = column;
            }
        }
        return nearest;
    }

    const std::vector<double>& m_values;
    int32_t m_columns;
    std::vector<double> m_rowPrice;
    std::vector<double> m_columnPrice;
    std::vector<int32_t> m_columnOf;
    std::vector<int32_t> m_rowOf;
    std::vector<int32_t> m_predecessor;
    std::vector<double> m_distance;
    std::vector<uint8_t> m_visited;
};

} // namespace

std::vector<int32_t>
SolveAssignment(const std::vector<double>& values, uint32_t rows, uint32_t columns)
{
    if (rows <= columns)
    {
        return Matcher(values, rows, columns).Run();
    }
    std::vector<double> transposed(values.size());
    for (size_t i = 0; i < values.size(); ++i)
    {
        transposed[i % columns * rows + i / columns] = values[i];
    }
    const std::vector<int32_t> rowOf = Matcher(transposed, columns, rows).Run();
    std::vector<int32_t> columnOf(rows, -1);
    for (size_t column = 0; column < columns; ++column)
    {
        columnOf[rowOf[column]] = static_cast<int32_t>(column);
    }
    return columnOf;
}

} // namespace ns3::cognitive
