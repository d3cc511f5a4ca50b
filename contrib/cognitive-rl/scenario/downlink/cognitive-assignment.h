// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <cstdint>
#include <vector>

namespace ns3::cognitive
{

/**
 * Solves the maximum-weight assignment problem by the Hungarian method.
 * @param values Non-negative weights in row-major order.
 * @return Each row's column, or -1 for unmatched rows if rows > columns.
 */
std::vector<int32_t> SolveAssignment(const std::vector<double>& values,
                                     uint32_t rows,
                                     uint32_t columns);

} // namespace ns3::cognitive
