// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-csv-separator.h"

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-csv-reader.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <ranges>
#include <span>

namespace ns3::cognitive
{

NS_OBJECT_ENSURE_REGISTERED(TableInput);

namespace
{

using SampleLines = std::vector<std::string>;

bool
IsDigitAt(std::string_view text, size_t index)
{
    return index < text.size() && text[index] >= '0' && text[index] <= '9';
}

/// Keeps only the opening quote of each quoted cell.
void
EraseQuotedText(std::string& line)
{
    std::string result;
    bool isQuoted = false;
    for (const char c : line)
    {
        if (!isQuoted)
        {
            result += c;
        }
        isQuoted = isQuoted != (c == '"');
    }
    line = result;
}

/// Blanks beside another separator, or at either end of the line, are padding.
size_t
CountSeparators(std::string_view line, std::string_view separator)
{
    constexpr std::string_view OTHERS = ",;|:\t";
    size_t count = 0;
    for (size_t start = line.find(separator); start != std::string::npos;)
    {
        const size_t end =
            separator == " " ? line.find_first_not_of(' ', start) : start + separator.size();
        const bool isPadding =
            separator == " " && (start == 0 || end == std::string::npos ||
                                 OTHERS.contains(line[start - 1]) || OTHERS.contains(line[end]));
        count += isPadding ? 0 : 1;
        start = line.find(separator, end);
    }
    return count;
}

size_t
CountLinesWith(const SampleLines& lines, std::string_view separator)
{
    return std::ranges::count_if(lines, [&](const auto& line) {
        return CountSeparators(line, separator) > 0;
    });
}

/// The number of lines that have the most common column count.
size_t
CountConsistentLines(const SampleLines& lines, std::string_view separator)
{
    std::map<size_t, size_t> frequencies;
    for (const std::string& line : lines)
    {
        ++frequencies[CountSeparators(line, separator)];
    }
    frequencies[0] = 0;
    return std::ranges::max(frequencies | std::views::values);
}

/// The last lines, where titles are least likely. Rows of numbers take precedence over messages.
SampleLines
SelectDataLines(const SampleLines& lines)
{
    const auto tail = std::span(lines).last(std::min<size_t>(50, (lines.size() + 1) / 2));
    SampleLines data(tail.begin(), tail.end());
    const auto isText = [](const std::string& line) {
        return !IsDigitAt(line, line.find_first_not_of(" -"));
    };
    if (4 * std::ranges::count_if(data, isText) <= 3 * std::ssize(data))
    {
        std::erase_if(data, isText);
    }
    return data;
}

bool
HasOnlyDecimalCommas(std::string_view line)
{
    for (size_t comma = line.find(','); comma != std::string::npos;
         comma = line.find(',', comma + 1))
    {
        const size_t end = line.find_first_not_of("0123456789", comma + 1);
        if (!IsDigitAt(line, comma - 1) || !IsDigitAt(line, comma + 1) ||
            (end != std::string::npos && line[end] == ','))
        {
            return false;
        }
    }
    return true;
}

/// The separators that occur in the most data lines.
SampleLines
FindCandidates(const SampleLines& data)
{
    SampleLines candidates{";", "\t", "|", ",", "::", " "};
    // These two are common within values, so an occasional one is no evidence.
    std::erase_if(candidates, [&](const std::string& separator) {
        return (separator == "::" || separator == " ") &&
               2 * CountLinesWith(data, separator) < data.size();
    });
    const auto countLines = [&](const std::string& separator) {
        return CountLinesWith(data, separator);
    };
    const size_t max = std::ranges::max(candidates | std::views::transform(countLines));
    std::erase_if(candidates, [&](const std::string& separator) {
        return max == 0 || countLines(separator) < max;
    });
    return candidates;
}

/// Removes the candidates that belong to values: the blank in a timestamp, and decimal commas.
void
RemoveEmbeddedCandidates(const SampleLines& data, SampleLines& candidates)
{
    const bool hasBlanks = std::erase(candidates, " ") > 0;
    if (candidates.size() > 1 && std::ranges::all_of(data, HasOnlyDecimalCommas))
    {
        std::erase(candidates, ",");
    }
    const auto suggestsBlanks = [&](const std::string& line) {
        return CountSeparators(line, " ") > CountSeparators(line, candidates[0]) ||
               line.find_first_not_of("0123456789+-eE., \t") == std::string::npos;
    };
    if (hasBlanks && (candidates.empty() || std::ranges::all_of(data, suggestsBlanks)))
    {
        candidates.emplace_back(" ");
    }
}

} // namespace

TypeId
TableInput::GetTypeId()
{
    static TypeId tid =
        AttributeBuilder<TableInput>(MakeTypeId<TableInput, Object>("TableInput"))
            .AddString("Separator",
                       "Column separator of the input tables: comma, semicolon, tab, space, none "
                       "(one column), :: or any character; empty to detect it",
                       &TableInput::m_separator);
    return tid;
}

std::string
TableInput::GetSeparator()
{
    static const std::map<std::string, std::string> NAMES{{"comma", ","},
                                                          {"semicolon", ";"},
                                                          {"tab", "\t"},
                                                          {"\\t", "\t"},
                                                          {"space", " "},
                                                          {"none", NO_SEPARATOR}};
    const std::string text = CreateObject<TableInput>()->m_separator;
    if (!NAMES.contains(text) && text != "::" && (text.size() > 1 || text == "\""))
    {
        throw Error("--separator={}: expected comma, semicolon, tab, space, none, :: or one "
                    "character other than a quote",
                    text);
    }
    return NAMES.contains(text) ? NAMES.at(text) : text;
}

namespace
{

std::string
SelectSeparator(const std::string& path,
                std::vector<std::string> lines,
                const std::string& preferred)
{
    const SampleLines originals = SelectDataLines(lines);
    std::ranges::for_each(lines, EraseQuotedText);
    const SampleLines data = SelectDataLines(lines);
    SampleLines candidates = FindCandidates(data);
    if (!preferred.empty() && (candidates.empty() || CountLinesWith(data, preferred) > 0))
    {
        return preferred;
    }
    if (candidates.empty())
    {
        // One column, or trailing columns that only the header has.
        return std::ranges::max({",", ";", "\t", "|"}, {}, [&](const char* separator) {
            return CountLinesWith(lines, separator);
        });
    }
    RemoveEmbeddedCandidates(data, candidates);
    // A header, or values of varying form, break the tie.
    const auto score = [&](const std::string& separator) {
        return CountConsistentLines(lines, separator);
    };
    std::ranges::stable_sort(candidates, std::greater(), score);
    if (candidates.size() > 1 && score(candidates[0]) == score(candidates[1]))
    {
        throw Error(
            "{}: both {:?} and {:?} could separate the columns of {}; choose one with --separator",
            path,
            candidates[0],
            candidates[1],
            Quote(originals.back()));
    }
    return candidates[0];
}

std::mutex g_detectedSeparatorMutex;
/// The last result of DetectSeparator, by path and preferred separator.
std::map<std::pair<std::string, std::string>, std::string> g_detectedSeparators;

/// Opens a table only if it has not been read yet, since opening decompresses the whole file.
std::string
GetDetectedSeparator(const std::string& path, const std::string& preferred)
{
    {
        const std::scoped_lock lock(g_detectedSeparatorMutex);
        if (const auto entry = g_detectedSeparators.find({path, preferred});
            entry != g_detectedSeparators.end())
        {
            return entry->second;
        }
    }
    return CsvFile(path).GetSeparator();
}

} // namespace

std::string
DetectSeparator(const std::string& path,
                std::vector<std::string> lines,
                const std::string& preferred)
{
    std::string separator = SelectSeparator(path, std::move(lines), preferred);
    const std::scoped_lock lock(g_detectedSeparatorMutex);
    g_detectedSeparators[{path, preferred}] = separator;
    return separator;
}

std::string
ReplaceSeparators(std::string_view line, std::string_view separator, bool isQuoted)
{
    std::string result;
    while (!line.empty())
    {
        size_t length = 1;
        if (isQuoted && line.starts_with('\\') && line.size() > 1)
        {
            // Server logs escape a quote with a backslash, and CSV by doubling it.
            length = 2;
            result += line[1] == '"' ? "\"\"" : line.substr(0, 2);
        }
        else if (!isQuoted && separator == " " && (line[0] == ' ' || line[0] == '\t'))
        {
            length = std::min(line.find_first_not_of(" \t"), line.size());
            result += result.empty() ? "" : NO_SEPARATOR;
        }
        else if (!isQuoted && line.starts_with(separator))
        {
            length = separator.size();
            result += NO_SEPARATOR;
        }
        else
        {
            isQuoted = isQuoted != (line[0] == '"');
            result += line[0];
        }
        line.remove_prefix(length);
    }
    return result;
}

void
TableInput::DeclareUsage(AttributeUsage& usage,
                         const std::vector<std::string>& paths,
                         bool allowsOneColumn)
{
    const std::string separator = GetSeparator();
    const auto usesSeparator = [&](const std::string& path) {
        return !path.empty() &&
               (separator == NO_SEPARATOR ? allowsOneColumn
                                          : GetDetectedSeparator(path, separator) == separator);
    };
    usage.Add(GetTypeId())
        .IgnoreIf(
            separator.empty() || std::ranges::none_of(paths, usesSeparator),
            {},
            "it applies to no table of --layout, --occupancy, --requestTrace or --harvestTrace");
}

} // namespace ns3::cognitive
