// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-csv-column.h"
#include "ns3/cognitive-units.h"

#include <array>

namespace ns3::cognitive
{

/// Collects the timestamps of a request trace, and sorts its requests by them.
class RequestTimes
{
  public:
    /// @param ids The column of object ids.
    /// @param name The time column's heading or number from 1, "none", or empty to detect it.
    RequestTimes(const CsvColumn& ids, const std::string& name);

    /// Records the time of the next request.
    void Add(const CsvRow& row);

    /// Sorts stably by time.
    /// @return A sentence for the report; empty if the rows were in time order.
    /// @throws Error if the rows are out of order, and the times are invalid or ambiguous.
    std::string Sort(std::vector<FileId>& requests) const;

  private:
    std::optional<double> Parse(const std::string& text) const;
    void CheckLocalDateOrder(const CsvRow& row, const std::string& text);

    bool m_isNamed; ///< Whether a heading or an option identifies the column.
    std::optional<size_t> m_index;
    std::string m_label;
    std::string m_error; ///< Message for the first time that is neither a number nor ISO 8601.
    std::vector<double> m_times;

    /// The previous local date's fields, read day first and month first; none once out of order.
    std::array<std::optional<std::vector<double>>, 2> m_previousDates{std::vector<double>(),
                                                                      std::vector<double>()};
};

} // namespace ns3::cognitive
