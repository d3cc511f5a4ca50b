// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-request-times.h"

#include <algorithm>
#include <chrono>
#include <numeric>
#include <ranges>
#include <set>

namespace ns3::cognitive
{

namespace
{

/// Parses YYYY-MM-DD[Thh:mm[:ss[.fff]]][Z|+hh[:]mm] to seconds since 1970.
std::optional<double>
ParseIsoTime(std::string_view text)
{
    if (text.size() < 10 || text[4] != text[7] || (text[4] != '-' && text[4] != '/'))
    {
        return std::nullopt;
    }
    const size_t zone = std::min(text.find_first_of("Z+- ", 11), text.size());
    const auto getField = [](std::string_view part, size_t start, size_t length) {
        return start < part.size() ? ParseDecimal(part.substr(start, length)).value_or(NAN) : 0;
    };
    const std::string_view local = text.substr(0, zone);
    const std::string_view offset =
        text.substr(std::min(text.find_first_not_of("Z ", zone), text.size()));
    const double offsetS =
        offset.empty() || offset == "UTC"
            ? 0
            : 3600 * getField(offset, 0, 3) + std::copysign(60, getField(offset, 0, 3)) *
                                                  getField(offset, offset.contains(':') ? 4 : 3, 2);
    const double year = getField(local, 0, 4);
    const double month = getField(local, 5, 2);
    const double seconds = 86400 * (getField(local, 8, 2) - 1) + 3600 * getField(local, 11, 2) +
                           60 * getField(local, 14, 2) + getField(local, 17, 30) - offsetS;
    if (std::isnan(year + month + seconds) || year < 0 || month < 1 || month > 12)
    {
        return std::nullopt;
    }
    const std::chrono::sys_days first =
        std::chrono::year(static_cast<int>(year)) / static_cast<int>(month) / 1;
    return 86400 * static_cast<double>(first.time_since_epoch().count()) + seconds;
}

/// @return The numbers in a date such as "5 Mar 2024 10:00", with a month's name as its number.
std::vector<double>
ParseDateFields(const std::string& text)
{
    constexpr std::string_view MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec";
    const std::string words = NormalizeHeading(text);
    std::vector<double> fields;
    for (const auto part : std::views::split(words, '_'))
    {
        const std::string_view word(part);
        if (const auto number = ParseNumber(word))
        {
            fields.push_back(*number);
        }
        else if (word.size() >= 3 && MONTHS.contains(word.substr(0, 3)))
        {
            fields.push_back(static_cast<double>(MONTHS.find(word.substr(0, 3))) / 4);
        }
    }
    return fields;
}

bool
IsTimeHeading(const std::string& heading)
{
    static const std::set<std::string> HEADINGS{"t",
                                                "ts",
                                                "time",
                                                "timestamp",
                                                "time_stamp",
                                                "date",
                                                "datetime",
                                                "date_time",
                                                "unix_time",
                                                "arrival_time"};
    const std::string name = NormalizeHeading(heading.substr(0, heading.find_first_of("([")));
    // A suffix such as _s or _ms is a unit.
    const size_t suffix = name.rfind('_');
    return HEADINGS.contains(name) || (name.ends_with('s') && suffix + 3 >= name.size() &&
                                       HEADINGS.contains(name.substr(0, suffix)));
}

} // namespace

RequestTimes::RequestTimes(const CsvColumn& ids, const std::string& name)
    : m_isNamed(!name.empty() || !ids.GetHeadings().empty())
{
    const ColumnChoice choice{"", name, IsTimeHeading};
    const std::vector<std::string>& headings = ids.GetHeadings();
    const CsvRow& first = ids.GetSample()[0];
    const auto isTimeColumn = [&](size_t i) {
        if (const auto number = ParseNumber(name))
        {
            return *number == static_cast<double>(i + 1);
        }
        return m_isNamed ? i < headings.size() && choice.Matches(headings[i])
                         : Parse(first.cells[i]).has_value();
    };
    for (size_t i = 0; i < first.cells.size() && name != "none"; ++i)
    {
        if (i != ids.GetIndex() && isTimeColumn(i))
        {
            m_index = i;
            m_label = i < headings.size() ? Quote(headings[i]) : std::to_string(i + 1);
            return;
        }
    }
    if (!name.empty() && name != "none")
    {
        throw first.MakeError("--requestTimeColumn={}: no such column", name);
    }
}

/// Without a heading, only ISO 8601 and Unix times from 1989 to 2039 identify a time column.
std::optional<double>
RequestTimes::Parse(const std::string& text) const
{
    const auto number = ParseDecimal(text);
    return number && (m_isNamed || (*number > 6e8 && *number < 2.2e9)) ? number
                                                                       : ParseIsoTime(text);
}

void
RequestTimes::Add(const CsvRow& row)
{
    if (!m_index)
    {
        return;
    }
    std::string text = row.GetCell(*m_index);
    // A date and a time of day can be separate columns.
    if (const std::string& next = row.GetCell(*m_index + 1);
        text.size() <= 10 && !ParseDecimal(text) && next.find(':') == 2)
    {
        text += " " + next;
    }
    if (const auto time = Parse(text))
    {
        m_times.push_back(*time);
    }
    else if (m_isNamed)
    {
        CheckLocalDateOrder(row, text);
    }
    else
    {
        m_index.reset();
    }
}

/// A date such as 01/02/2024 is ambiguous, so it can confirm the file order but not replace it.
void
RequestTimes::CheckLocalDateOrder(const CsvRow& row, const std::string& text)
{
    std::vector<double> fields = ParseDateFields(text);
    const bool hasDate = fields.size() >= 3 && text.find(':') > 2;
    for (size_t reading = 0; reading < m_previousDates.size() && !fields.empty(); ++reading)
    {
        if (hasDate)
        {
            // To year, month, day: first from day, month, year, and then from month, day, year.
            std::swap(fields[reading], fields[2]);
        }
        auto& previous = m_previousDates.at(reading);
        previous = previous && *previous <= fields ? std::optional(fields) : std::nullopt;
    }
    const bool isOutOfOrder = !m_previousDates[0] && !m_previousDates[1];
    if (m_error.empty() || isOutOfOrder)
    {
        m_error =
            row.MakeError(
                   "the time column {} is out of order, and cannot be sorted since {} is neither a "
                   "number nor an ISO 8601 time; --requestTimeColumn=none keeps the file order",
                   m_label,
                   Quote(text))
                .what();
    }
    if (isOutOfOrder)
    {
        throw Error(m_error);
    }
}

std::string
RequestTimes::Sort(std::vector<FileId>& requests) const
{
    if (!m_index || std::ranges::is_sorted(m_times))
    {
        return "";
    }
    if (!m_error.empty())
    {
        throw Error(m_error);
    }
    std::vector<uint32_t> order(requests.size());
    std::ranges::iota(order, 0);
    std::ranges::stable_sort(order, {}, [&](uint32_t row) { return m_times[row]; });
    std::ranges::transform(order, order.begin(), [&](uint32_t row) { return requests[row]; });
    requests = std::move(order);
    return std::format(" The time column {} is out of order, so they are replayed in time order "
                       "(--requestTimeColumn=none keeps the file order).",
                       m_label);
}

} // namespace ns3::cognitive
