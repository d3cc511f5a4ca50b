// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-harvest-trace.h"

#include "ns3/cognitive-csv-column.h"
#include "ns3/cognitive-units.h"

#include <boost/algorithm/string/replace.hpp>
#include <map>
#include <ranges>
#include <set>

namespace ns3::cognitive
{

namespace
{

constexpr double MAX_HARVEST_W = 1e4;

/// A negative reading up to this ratio of the peak is a sensor's offset, and else a missing value.
constexpr double MAX_SENSOR_OFFSET = 0.05;

constexpr const char* HARVEST_UNITS = "W, mW, uW, nW, dBm, W/m2 or mW/cm2";

struct HarvestUnit
{
    std::string name;
    double scale = 1; ///< To W or W/m^2; 0 for dBm.
    bool isIrradiance = false;
};

const std::map<std::string, HarvestUnit> POWER_UNITS{{"w", {"W", 1}},
                                                     {"mw", {"mW", 1e-3}},
                                                     {"uw", {"uW", 1e-6}},
                                                     {"nw", {"nW", 1e-9}},
                                                     {"dbm", {"dBm", 0}}};

/// Splits into lower-case words, with units in one spelling: "milli watts" becomes "mw".
std::vector<std::string>
SplitHeading(std::string_view heading)
{
    std::string text = "_" + NormalizeHeading(heading.substr(0, 1000)) + "_";
    // The escapes are the micro sign, mu and the superscript 2, in UTF-8 and Latin-1.
    static const std::vector<std::pair<std::string, std::string>> SPELLINGS{
        {"_power", "_power_"}, {"watts", "w"},    {"watt", "w"},     {"milli", "m"},
        {"micro", "u"},        {"nano", "n"},     {"kilo", "k"},     {"pico", "p"},
        {"\xC2\xB5", "u"},     {"\xCE\xBC", "u"}, {"\xB5", "u"},     {"\xC2\xB2", "2"},
        {"\xB2", "2"},         {"_m_w_", "_mw_"}, {"_u_w_", "_uw_"}, {"_n_w_", "_nw_"},
        {"_k_w_", "_kw_"},     {"_p_w_", "_pw_"}, {"_per_", "_"},    {"m_2_", "m2_"},
        {"_sqm_", "_m2_"},     {"wm2_", "w_m2_"}};
    for (const auto& [spelling, replacement] : SPELLINGS)
    {
        boost::replace_all(text, spelling, replacement);
    }
    std::vector<std::string> words;
    for (const auto word : std::views::split(text, '_'))
    {
        words.emplace_back(std::string_view(word));
    }
    return words;
}

bool
IsPowerHeading(const std::string& heading)
{
    return std::ranges::any_of(SplitHeading(heading), [](const std::string& word) {
        return word == "power" || word.starts_with("harvest") || POWER_UNITS.contains(word);
    });
}

/// @return The unit in `text`, unless there is none or it also has an unsupported one.
std::optional<HarvestUnit>
ParseHarvestUnit(std::string_view text)
{
    static const std::set<std::string> UNSUPPORTED{"kw",
                                                   "pw",
                                                   "db",
                                                   "dbw",
                                                   "j",
                                                   "mj",
                                                   "uj",
                                                   "wh",
                                                   "kwh",
                                                   "v",
                                                   "mv",
                                                   "ma",
                                                   "ua",
                                                   "lux"};
    const std::vector<std::string> words = SplitHeading(text);
    std::optional<HarvestUnit> unit;
    for (const auto& [word, next] : std::views::pairwise(words))
    {
        if (UNSUPPORTED.contains(word))
        {
            return std::nullopt;
        }
        if (!POWER_UNITS.contains(word))
        {
            continue;
        }
        unit = POWER_UNITS.at(word);
        if (unit->scale > 0 && (next == "m2" || next == "cm2"))
        {
            unit = {unit->name + "/" + next, unit->scale * (next == "m2" ? 1 : 1e4), true};
        }
        else if (!next.empty() && text.contains('/'))
        {
            return std::nullopt;
        }
    }
    return unit;
}

/// Whether a title suggests that a column without a heading is not in W.
bool
SuggestsOtherUnit(std::string_view title)
{
    static const std::set<std::string>
        WORDS{"mw", "uw", "nw", "kw", "dbm", "m2", "cm2", "lux", "ghi", "irradiance"};
    return std::ranges::any_of(SplitHeading(title),
                               [](const std::string& word) { return WORDS.contains(word); });
}

HarvestUnit
FindHarvestUnit(const std::string& path, const CsvColumn& column, const std::string& option)
{
    const std::string heading = column.GetHeading();
    const auto stated = ParseHarvestUnit(heading);
    if (!option.empty())
    {
        const auto unit = ParseHarvestUnit(option);
        if (!unit || option.starts_with("MW"))
        {
            throw Error("--harvestUnit={}: expected {}", option, HARVEST_UNITS);
        }
        if (stated && stated->name != unit->name)
        {
            throw Error("--harvestUnit={} contradicts the heading {} in {}",
                        option,
                        Quote(heading),
                        path);
        }
        return *unit;
    }
    if (stated)
    {
        return *stated;
    }
    if (!column.GetHeadings().empty())
    {
        throw Error(
            "{}: the heading {} has no unit of power or irradiance; give {} with --harvestUnit",
            path,
            Quote(heading),
            HARVEST_UNITS);
    }
    column.ForEachPreambleLine([&](const TextLine& line) {
        if (SuggestsOtherUnit(line.text))
        {
            throw Error("{}, line {}: {} suggests a unit other than W; give {} with --harvestUnit",
                        path,
                        line.number,
                        Quote(std::string(line.text)),
                        HARVEST_UNITS);
        }
    });
    return POWER_UNITS.at("w");
}

} // namespace

HarvestTrace
ReadHarvestTrace(const std::string& path, const HarvestSettings& settings)
{
    const CsvColumn column(path, {"--harvestColumn", settings.column, IsPowerHeading, true});
    const HarvestUnit unit = FindHarvestUnit(path, column, settings.unit);
    const double effectiveAreaM2 = settings.panelAreaM2 * settings.panelEfficiency;
    if (unit.isIrradiance && effectiveAreaM2 == 0)
    {
        throw Error("{}: irradiance in {} needs --panelArea (in m^2) and --panelEfficiency",
                    path,
                    unit.name);
    }
    if (!unit.isIrradiance && settings.panelAreaM2 + settings.panelEfficiency > 0)
    {
        throw Error(
            "--panelArea and --panelEfficiency need irradiance, but {} is in {}; see --harvestUnit",
            path,
            unit.name);
    }
    const double scale = unit.scale * (unit.isIrradiance ? effectiveAreaM2 : 1);
    HarvestTrace trace;
    double minValue = 0;
    double maxValue = 0;
    uint64_t minLine = 0;
    column.ForEachRow([&](const CsvRow& row) {
        const double value = row.GetNumber(column.GetIndex(), "the power");
        const double watts = unit.scale > 0 ? scale * value : DbmToWatts(value);
        if (watts > MAX_HARVEST_W)
        {
            throw row.MakeError("the power is {:g} {}, above the limit of {:g} W",
                                value,
                                unit.name,
                                MAX_HARVEST_W);
        }
        if (watts < 0 && value < minValue)
        {
            minValue = value;
            minLine = row.line;
        }
        maxValue = std::max(maxValue, value);
        trace.negativeRows += watts < 0 ? 1 : 0;
        trace.watts.push_back(std::max(watts, 0.0));
    });
    if (minLine > 0 && -minValue > MAX_SENSOR_OFFSET * maxValue)
    {
        throw Error("{}, line {}: the power is {:g} {}; a negative reading counts as 0 only up to "
                    "{:g}% of the peak, {:g} {}",
                    path,
                    minLine,
                    minValue,
                    unit.name,
                    100 * MAX_SENSOR_OFFSET,
                    maxValue,
                    unit.name);
    }
    trace.split = TraceSplit(trace.watts.size());
    trace.unit = unit.name;
    return trace;
}

} // namespace ns3::cognitive
