// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-trace-split.h"
#include "ns3/cognitive-units.h"

#include <vector>

namespace ns3::cognitive
{

/// Measured requests. Objects are numbered by their request count in the training part.
struct RequestTrace
{
    static constexpr uint32_t MAX_OBJECTS = 5'000'000;

    std::vector<FileId> requests;
    std::vector<std::string> names; ///< Per object, its id in the file.
    TraceSplit split;
    std::string heading;   ///< Empty if the file has none.
    std::string orderNote; ///< For the report: whether the rows were sorted.
};

/// Reads a row per request, and sorts the requests by time. An id is any text.
/// @param column A heading or a number from 1; optional if there is one column or a default
/// heading.
/// @param timeColumn A heading, a number from 1, "none" for file order, or empty to detect it.
RequestTrace ReadRequestTrace(const std::string& path,
                              const std::string& column = "",
                              const std::string& timeColumn = "");

} // namespace ns3::cognitive
