// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-attribute-usage.h"

#include <algorithm>
#include <format>
#include <ranges>

namespace ns3::cognitive
{

AttributeUsage&
AttributeUsage::Add(TypeId type)
{
    m_hasUserClass =
        m_hasUserClass || type.GetGroupName().empty() || !type.GetName().starts_with("ns3::");
    auto& entries = m_types.emplace_back();
    for (; type.HasParent(); type = type.GetParent())
    {
        for (size_t i = 0; i < type.GetAttributeN(); ++i)
        {
            entries[type.GetAttributeFullName(i)] = {type.GetAttribute(i), {}};
        }
    }
    return *this;
}

void
AttributeUsage::AddGlobals(const std::vector<std::string>& names)
{
    m_globals.insert_range(names);
}

AttributeUsage&
AttributeUsage::IgnoreIf(bool condition,
                         const std::vector<std::string>& attributes,
                         const std::string& reason)
{
    for (auto& [attribute, unused] : m_types.back() | std::views::values)
    {
        if (condition && !unused &&
            (attributes.empty() || std::ranges::contains(attributes, attribute.name)))
        {
            const bool isInitial =
                attribute.initialValue->SerializeToString(attribute.checker) ==
                attribute.originalInitialValue->SerializeToString(attribute.checker);
            unused = {reason,
                      isInitial ? UnusedSetting::Kind::DEFAULT : UnusedSetting::Kind::IGNORED};
        }
    }
    return *this;
}

AttributeUsage&
AttributeUsage::IgnoreAllExcept(bool condition,
                                const std::vector<std::string>& attributes,
                                const std::string& reason)
{
    for (const Entry& entry : m_types.back() | std::views::values)
    {
        IgnoreIf(condition && !std::ranges::contains(attributes, entry.attribute.name),
                 {entry.attribute.name},
                 reason);
    }
    return *this;
}

AttributeUsage&
AttributeUsage::OverrideIf(bool condition,
                           const std::vector<std::string>& attributes,
                           const std::string& reason)
{
    for (auto& [attribute, unused] : m_types.back() | std::views::values)
    {
        if (condition && (attributes.empty() || std::ranges::contains(attributes, attribute.name)))
        {
            unused = {reason, UnusedSetting::Kind::OVERRIDDEN};
        }
    }
    return *this;
}

void
AttributeUsage::AddReferencedTypes()
{
    std::set<TypeId> referenced;
    for (const auto& [attribute, unused] : m_types | std::views::join | std::views::values)
    {
        if (const auto value = DynamicCast<const TypeIdValue>(attribute.initialValue);
            value && !unused)
        {
            referenced.insert(value->Get());
        }
    }
    std::ranges::for_each(referenced, [&](TypeId type) { Add(type); });
}

std::optional<UnusedSetting>
AttributeUsage::FindUnused(const std::string& name) const
{
    std::optional<UnusedSetting> found;
    for (const auto& entries : m_types)
    {
        if (const auto entry = entries.find(name); entry != entries.end())
        {
            if (!entry->second.unused)
            {
                return std::nullopt;
            }
            found = entry->second.unused;
        }
    }
    const size_t split = name.rfind("::");
    if (found || m_globals.contains(name))
    {
        return found;
    }
    if (split == std::string::npos)
    {
        return UnusedSetting{"this run does not read that global value"};
    }
    // A user's class may create objects of any type but a scenario.
    const TypeId type = TypeId::LookupByName(name.substr(0, split));
    if (m_hasUserClass && !type.IsChildOf(TypeId::LookupByName("ns3::cognitive::Scenario")))
    {
        return std::nullopt;
    }
    return UnusedSetting{std::format("this run takes no {} from the defaults", type.GetName())};
}

std::set<std::string>
AttributeUsage::ListAttributes() const
{
    return m_types | std::views::join | std::views::keys | std::ranges::to<std::set<std::string>>();
}

} // namespace ns3::cognitive
