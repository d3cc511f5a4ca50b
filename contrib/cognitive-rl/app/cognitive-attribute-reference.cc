// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/cognitive-attribute-text.h"
#include "ns3/cognitive-error.h"
#include "ns3/cognitive-subcommands.h"
#include "ns3/type-id.h"

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <map>

namespace ns3::cognitive
{

namespace
{

std::string
EscapeMarkdown(const std::string& text)
{
    return boost::replace_all_copy(text, "|", "\\|");
}

std::string
DescribeClass(TypeId type, const std::vector<std::string>& plain)
{
    std::string text;
    for (size_t i = 0; i < type.GetAttributeN(); ++i)
    {
        const TypeId::AttributeInformation attribute = type.GetAttribute(i);
        const std::string name = type.GetAttributeFullName(i);
        const bool isPlain = std::ranges::binary_search(plain, name);
        const std::string range = DescribeRange(*attribute.checker);
        constexpr std::string_view RANGE_PREFIX = "a value from ";
        text += std::format(
            "{}| `{}` | {} | {} | {} |\n",
            i == 0 ? "\n| attribute | default | range | meaning |\n|---|---|---|---|\n" : "",
            attribute.name,
            isPlain ? boost::erase_first_copy(DescribeDefault(name).value, "ns3::cognitive::") : "",
            boost::starts_with(range, RANGE_PREFIX) ? range.substr(RANGE_PREFIX.size()) : "",
            EscapeMarkdown(attribute.help));
    }
    for (size_t i = 0; i < type.GetTraceSourceN(); ++i)
    {
        const TypeId::TraceSourceInformation source = type.GetTraceSource(i);
        text += std::format("{}| `{}` | `{}` | {} |\n",
                            i == 0 ? "\n| trace source | callback | when |\n|---|---|---|\n" : "",
                            source.name,
                            source.callback,
                            EscapeMarkdown(source.help));
    }
    return text;
}

} // namespace

std::string
FormatAttributeReference()
{
    constexpr std::string_view PREFIX = "ns3::cognitive::";
    const std::vector<std::string> plain = ListModuleAttributes();
    std::map<std::string, TypeId> types;
    for (uint16_t index = 0; index < TypeId::GetRegisteredN(); ++index)
    {
        types.emplace(TypeId::GetRegistered(index).GetName(), TypeId::GetRegistered(index));
    }
    std::string text = "# Attributes and trace sources\n\nWritten by `./run attributes` from the "
                       "TypeIds. Set one as `--ns3::cognitive::Class::Attribute=VALUE`.\n"
                       "A class inherits the attributes of its parent.\n";
    for (const auto& [name, type] : types)
    {
        if (boost::starts_with(name, PREFIX) && type.GetAttributeN() + type.GetTraceSourceN() > 0)
        {
            text += std::format("\n## {}\n\nParent: `{}`\n{}",
                                name.substr(PREFIX.size()),
                                type.GetParent().GetName(),
                                DescribeClass(type, plain));
        }
    }
    return text;
}

} // namespace ns3::cognitive
