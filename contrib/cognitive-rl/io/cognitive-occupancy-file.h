// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-csv-reader.h"
#include "ns3/cognitive-occupancy.h"

#include <string>
#include <vector>

namespace ns3::cognitive
{

/// Reads a 0/1 table: a row per slot and a column per channel, after an optional index or time
/// column; or in long format, with the headings slot, channel and busy.
/// @param[out] notes Receives a note for each ignored text column.
Occupancy ReadOccupancy(const CsvFile& file, std::vector<std::string>& notes);

} // namespace ns3::cognitive
