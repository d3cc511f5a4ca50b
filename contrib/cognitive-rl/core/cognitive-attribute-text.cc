// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-attribute-text.h"

#include "ns3/address.h"
#include "ns3/boolean.h"
#include "ns3/cognitive-error.h"
#include "ns3/cognitive-text.h"
#include "ns3/config.h"
#include "ns3/data-rate.h"
#include "ns3/double.h"
#include "ns3/global-value.h"
#include "ns3/integer.h"
#include "ns3/nstime.h"
#include "ns3/object-factory.h"
#include "ns3/pointer.h"
#include "ns3/string.h"
#include "ns3/uinteger.h"

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <charconv>
#include <nlohmann/json.hpp>
#include <utility>

namespace ns3::cognitive
{

namespace
{

/// An attribute's or a global value's description, with its current default.
TypeId::AttributeInformation
LookUpDefault(const std::string& name)
{
    TypeId::AttributeInformation found{};
    for (auto global = GlobalValue::Begin(); global != GlobalValue::End(); ++global)
    {
        if ((*global)->GetName() == name)
        {
            found.checker = (*global)->GetChecker();
            const Ptr<AttributeValue> value = found.checker->Create();
            (*global)->GetValue(*value);
            found.initialValue = value;
            return found;
        }
    }
    const size_t split = name.rfind("::");
    TypeId type;
    if (split == std::string::npos)
    {
        throw Error("no such option; see --PrintHelp");
    }
    if (!TypeId::LookupByNameFailSafe(name.substr(0, split), &type))
    {
        throw Error("no such class; see --PrintTypeIds");
    }
    for (size_t i = 0; i < type.GetAttributeN(); ++i)
    {
        if (type.GetAttribute(i).name == name.substr(split + 2))
        {
            return type.GetAttribute(i);
        }
    }
    throw Error("no such attribute; see --PrintAttributes={}", type.GetName());
}

template <typename Value>
bool
Holds(const Ptr<const AttributeValue>& value)
{
    return DynamicCast<const Value>(value) != nullptr;
}

std::string
NormalizeInteger(const std::string& text)
{
    int64_t integer = 0;
    const char* end = text.data() + text.size();
    if (const auto read = std::from_chars(text.data(), end, integer);
        read.ec == std::errc() && read.ptr == end)
    {
        return text;
    }
    const auto number = ParseNumber(text);
    if (!number || *number != std::floor(*number) || std::abs(*number) > 1e18)
    {
        throw Error("expected an integer");
    }
    return std::format("{}", std::llround(*number));
}

/// Requires a non-negative number, without an exponent unless `allowsExponent`, and one of `units`.
void
RequireQuantity(std::string_view text,
                bool allowsExponent,
                const std::vector<std::string_view>& units,
                const char* expected)
{
    const size_t end =
        std::min(text.find_first_not_of(allowsExponent ? "0123456789.eE+-" : "0123456789."),
                 text.size());
    if (ParseNumber(text.substr(0, end)).value_or(-1) < 0 ||
        !std::ranges::contains(units, text.substr(end)))
    {
        throw Error("expected {}", expected);
    }
}

/// @return `text` in a form that ns-3 parses for this value type without aborting.
std::string
NormalizeValue(const Ptr<const AttributeValue>& kind, const std::string& text)
{
    TypeId type;
    if (Holds<BooleanValue>(kind))
    {
        return ParseBool(text) ? "true" : "false";
    }
    if (Holds<UintegerValue>(kind) || Holds<IntegerValue>(kind))
    {
        return NormalizeInteger(text);
    }
    if (Holds<DoubleValue>(kind) && !ParseNumber(text))
    {
        throw Error("expected a number");
    }
    if (Holds<TimeValue>(kind))
    {
        RequireQuantity(text,
                        true,
                        {"", "s", "ms", "us", "ns", "min", "h"},
                        "a time, such as 0.5ms");
    }
    if (Holds<DataRateValue>(kind))
    {
        std::string unprefixed = text;
        if (const size_t prefix = text.find_first_not_of("0123456789.");
            prefix == text.find_first_of("kMG") && prefix != std::string::npos)
        {
            unprefixed.erase(prefix, 1);
        }
        RequireQuantity(unprefixed, false, {"bps", "b/s", "Bps", "B/s"}, "a rate, such as 10Mbps");
    }
    const bool namesType =
        Holds<TypeIdValue>(kind) || Holds<PointerValue>(kind) || Holds<ObjectFactoryValue>(kind);
    if (namesType && !TypeId::LookupByNameFailSafe(text.substr(0, text.find('[')), &type))
    {
        throw Error("expected a class; see --PrintTypeIds");
    }
    return text;
}

} // namespace

std::string
DescribeRange(const AttributeChecker& checker)
{
    // ns-3 describes a range as "TYPE min:max".
    const std::string range = checker.HasUnderlyingTypeInformation()
                                  ? checker.GetUnderlyingTypeInformation()
                                  : checker.GetValueTypeName();
    const size_t space = range.find(' ');
    return space == std::string::npos || range.contains("::")
               ? range
               : "a value from " + boost::replace_all_copy(range.substr(space + 1), ":", " to ");
}

std::function<void()>
SaveDefault(const std::string& name)
{
    return [name, value = LookUpDefault(name).initialValue] {
        if (!Config::SetGlobalFailSafe(name, *value))
        {
            Config::SetDefault(name, *value);
        }
    };
}

uint64_t
ParseInteger(const std::string& text, uint64_t min, uint64_t max)
{
    const int64_t count = std::stoll(NormalizeInteger(text));
    if (count < 0 || std::cmp_less(count, min) || std::cmp_greater(count, max))
    {
        throw Error("expected a value from {} to {}", min, max);
    }
    return count;
}

bool
ParseBool(const std::string& text)
{
    const std::string word = boost::to_lower_copy(text);
    const bool on = word.empty() || word == "true" || word == "t" || word == "1";
    if (!on && word != "false" && word != "f" && word != "0")
    {
        throw Error("expected true or false");
    }
    return on;
}

double
ParseSeconds(const std::string& text)
{
    return Time(NormalizeValue(Create<TimeValue>(), text)).GetSeconds();
}

double
ParseRateBps(const std::string& text)
{
    const auto plain = ParseNumber(text);
    const double rateBps =
        plain ? *plain
              : static_cast<double>(
                    DataRate(NormalizeValue(Create<DataRateValue>(), text)).GetBitRate());
    if (rateBps <= 0)
    {
        throw Error("expected a rate above 0");
    }
    return rateBps;
}

void
SetDefaultFromText(const std::string& name, const std::string& text)
{
    const TypeId::AttributeInformation attribute = LookUpDefault(name);
    const Ptr<const AttributeValue> kind = attribute.checker->Create();
    const StringValue value(NormalizeValue(kind, text));
    // ns-3's generator takes a narrower range of seeds than its checker says.
    constexpr uint64_t MAX_SEED = 4294944442;
    if (name == "RngSeed")
    {
        ParseInteger(text, 1, MAX_SEED);
    }
    const bool wrapsAround = Holds<UintegerValue>(kind) && value.Get()[0] == '-';
    if (wrapsAround ||
        !(Config::SetGlobalFailSafe(name, value) || Config::SetDefaultFailSafe(name, value)))
    {
        throw Error("expected {}", DescribeRange(*attribute.checker));
    }
}

nlohmann::ordered_json
DefaultToJson(const std::string& name)
{
    const TypeId::AttributeInformation attribute = LookUpDefault(name);
    const Ptr<const AttributeValue> value = attribute.initialValue;
    if (const auto number = DynamicCast<const DoubleValue>(value))
    {
        return number->Get();
    }
    if (const auto number = DynamicCast<const UintegerValue>(value))
    {
        return number->Get();
    }
    if (const auto number = DynamicCast<const IntegerValue>(value))
    {
        return number->Get();
    }
    if (const auto flag = DynamicCast<const BooleanValue>(value))
    {
        return flag->Get();
    }
    // ns-3 writes a time with six digits.
    if (const auto time = DynamicCast<const TimeValue>(value);
        time &&
        std::format("{:g}", static_cast<double>(time->Get().GetNanoSeconds())).contains('.'))
    {
        return std::format("{}ns", time->Get().GetNanoSeconds());
    }
    return SerializeDefault(name);
}

std::string
SerializeDefault(const std::string& name)
{
    const TypeId::AttributeInformation attribute = LookUpDefault(name);
    return attribute.initialValue->SerializeToString(attribute.checker);
}

AttributeDefault
DescribeDefault(const std::string& name)
{
    const nlohmann::ordered_json value = DefaultToJson(name);
    const std::string text =
        value.is_number_float() ? FormatDouble(value.get<double>()) : value.dump();
    return {LookUpDefault(name).help,
            value.is_string() ? value.get<std::string>() : text,
            value.is_boolean()};
}

std::vector<std::string>
ListModuleAttributes()
{
    std::vector<std::string> names;
    for (uint16_t index = 0; index < TypeId::GetRegisteredN(); ++index)
    {
        const TypeId type = TypeId::GetRegistered(index);
        for (size_t i = 0;
             boost::starts_with(type.GetName(), "ns3::cognitive::") && i < type.GetAttributeN();
             ++i)
        {
            if (const auto kind = type.GetAttribute(i).checker->Create();
                !Holds<PointerValue>(kind) && !Holds<AddressValue>(kind))
            {
                names.push_back(type.GetAttributeFullName(i));
            }
        }
    }
    std::ranges::sort(names);
    return names;
}

} // namespace ns3::cognitive
