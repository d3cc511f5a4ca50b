// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-request-trace.h"

#include "ns3/cognitive-csv-column.h"
#include "ns3/cognitive-request-times.h"

#include <algorithm>
#include <set>
#include <unordered_map>

namespace ns3::cognitive
{

namespace
{

bool
IsObjectHeading(const std::string& heading)
{
    static const std::set<std::string> HEADINGS{"object",
                                                "object_id",

                                                "obj_id",
                                                "content",
                                                "content_id",

                                                "file",
                                                "file_id",
                                                "key",
                                                "url"};
    return HEADINGS.contains(NormalizeHeading(heading));
}

/// A spreadsheet saves a long id as 4.29E+17, which merges distinct ids.
bool
IsRoundedNumber(const std::string& id)
{
    return id.size() > 2 && (id[1] == '.' || id[1] == ',') && id.contains("E+") &&
           ParseNumber(id.substr(2));
}

void
RankByPopularity(RequestTrace& trace)
{
    std::vector<uint32_t> counts(trace.names.size());
    for (uint64_t i = 0; i < trace.split.training.count; ++i)
    {
        ++counts[trace.requests[i]];
    }
    // Ties are broken by the time of the first request.
    std::vector<FileId> byRank;
    std::vector<bool> isListed(counts.size());
    for (const FileId file : trace.requests)
    {
        if (!isListed[file])
        {
            isListed[file] = true;
            byRank.push_back(file);
        }
    }
    std::ranges::stable_sort(byRank, [&](FileId a, FileId b) { return counts[a] > counts[b]; });
    std::vector<FileId> rankOf(byRank.size());
    std::vector<std::string> names(byRank.size());
    for (FileId rank = 0; rank < byRank.size(); ++rank)
    {
        rankOf[byRank[rank]] = rank;
        names[rank] = std::move(trace.names[byRank[rank]]);
    }
    trace.names = std::move(names);
    for (FileId& file : trace.requests)
    {
        file = rankOf[file];
    }
}

} // namespace

RequestTrace
ReadRequestTrace(const std::string& path, const std::string& column, const std::string& timeColumn)
{
    const CsvColumn ids(path, {"--requestColumn", column, IsObjectHeading});
    RequestTimes times(ids, timeColumn);
    RequestTrace trace;
    std::unordered_map<std::string, FileId> numbers;
    ids.ForEachRow([&](const CsvRow& row) {
        times.Add(row);
        const auto [entry, isNew] = numbers.try_emplace(row.cells[ids.GetIndex()], numbers.size());
        if (isNew && IsRoundedNumber(entry->first))
        {
            throw row.MakeError("the id {} was rounded by a spreadsheet; save the column as text",
                                Quote(entry->first));
        }
        if (numbers.size() > RequestTrace::MAX_OBJECTS)
        {
            throw row.MakeError("more than the limit of {} objects", RequestTrace::MAX_OBJECTS);
        }
        if (isNew)
        {
            trace.names.push_back(entry->first);
        }
        trace.requests.push_back(entry->second);
    });
    trace.split = TraceSplit(trace.requests.size());
    trace.heading = ids.GetHeading();
    trace.orderNote = times.Sort(trace.requests);
    RankByPopularity(trace);
    return trace;
}

} // namespace ns3::cognitive
