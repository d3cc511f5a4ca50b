// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-config-store.h"

#include "ns3/cognitive-attribute-text.h"
#include "ns3/cognitive-error.h"
#include "ns3/cognitive-output-file.h"
#include "ns3/cognitive-text-file.h"
#include "ns3/cognitive-text.h"
#include "ns3/cognitive-xml-file.h"
#include "ns3/global-value.h"
#include "ns3/string.h"

#include <boost/algorithm/string.hpp>
#include <nlohmann/json.hpp>
#include <sstream>

namespace ns3::cognitive
{

namespace
{

bool
IsGlobal(const std::string& name)
{
    StringValue ignored;
    return GlobalValue::GetValueByNameFailSafe(name, ignored);
}

/// @return "Class" of "ns3::Class::Attribute".
std::string
GetUnqualifiedClass(const std::string& attribute)
{
    const std::string type = attribute.substr(0, attribute.rfind("::"));
    return type.substr(type.rfind(':') + 1);
}

/// Whether `name` belongs to this module, also if its namespace is misspelled or missing.
bool
IsModuleSetting(const std::string& name)
{
    if (boost::icontains(name, "cognitive:") || boost::istarts_with(name, "Rng"))
    {
        return true;
    }
    TypeId type;
    const std::string suffix = "::" + GetUnqualifiedClass(name);
    const bool isRegistered = TypeId::LookupByNameFailSafe(name.substr(0, name.rfind("::")), &type);
    for (uint16_t i = 0; !isRegistered && i < TypeId::GetRegisteredN(); ++i)
    {
        type = TypeId::GetRegistered(i);
        if (type.GetAttributeN() > 0 && boost::iequals(type.GetName(), "ns3::cognitive" + suffix))
        {
            return true;
        }
    }
    return false;
}

/// ns-3 aborts on malformed addresses, boxes and other compound values, which no scenario uses,
/// and on a simulator implementation that is not linked.
void
CheckLoadable(const std::string& name, const std::string& value)
{
    static const std::vector<std::string> TYPES{"Boolean",
                                                "DataRate",
                                                "Double",
                                                "Enum",
                                                "Integer",
                                                "Pointer",
                                                "QueueSize",
                                                "String",
                                                "Time",
                                                "TypeId",
                                                "Uinteger"};
    TypeId type;
    if (name == "SimulatorImplementationType" && !TypeId::LookupByNameFailSafe(value, &type))
    {
        throw Error("no such class");
    }
    if (TypeId::LookupByNameFailSafe(name.substr(0, name.rfind("::")), &type))
    {
        for (size_t i = 0; i < type.GetAttributeN(); ++i)
        {
            const std::string valueType = type.GetAttribute(i).checker->GetValueTypeName();
            if (type.GetAttributeFullName(i) == name &&
                std::ranges::none_of(TYPES, [&](const std::string& known) {
                    return valueType.contains(known + "Value");
                }))
            {
                throw Error("a {} cannot be loaded", valueType);
            }
        }
    }
}

class ConfigLoader
{
  public:
    void ReadText(const TextFile& file)
    {
        // A quoted value may span lines.
        std::string entry;
        uint64_t entryLine = 0;
        const auto flush = [&] {
            try
            {
                ParseEntry(std::exchange(entry, ""));
            }
            catch (const Error& error)
            {
                throw Error("{}, line {}: {}", file.GetPath(), entryLine, error.what());
            }
        };
        file.ForEachLine([&](const TextLine& line) {
            const std::string text = boost::trim_copy(std::string(line.text));
            if (!text.empty() && !text.starts_with('#'))
            {
                entryLine = entry.empty() ? line.number : entryLine;
                entry += text;
                const bool isOpen =
                    std::ranges::count(entry, '"') == 1 && entry.size() < MAX_ENTRY_BYTES;
                if (!isOpen)
                {
                    flush();
                }
            }
            return true;
        });
        flush();
    }

    void ReadXml(const std::string& path)
    {
        const boost::property_tree::ptree document = ReadXmlFile(path);
        const boost::property_tree::ptree absent;
        try
        {
            for (const auto& [kind, entry] : document.get_child("ns3", absent))
            {
                if (kind[0] != '<')
                {
                    Apply(kind, entry.get("<xmlattr>.name", ""), entry.get("<xmlattr>.value", ""));
                }
            }
        }
        catch (const Error& error)
        {
            throw Error("{}: {}", path, error.what());
        }
    }

    ConfigStoreResult Finish(const std::string& path) const
    {
        if (m_entries == 0)
        {
            throw Error("{}: no entries of a ConfigStore file", path);
        }
        if (m_objectValues + m_foreignEntries == 0)
        {
            return {m_changed, ""};
        }
        return {m_changed,
                std::format("{}: skipped {} of {} entries: {} values of single objects, and {} "
                            "that this program's ns-3 modules do not have or accept{}.",
                            path,
                            m_objectValues + m_foreignEntries,
                            m_entries,
                            m_objectValues,
                            m_foreignEntries,
                            m_foreignEntries > 0 ? ", such as " + m_foreignExample : "")};
    }

  private:
    static constexpr size_t MAX_ENTRY_BYTES = 10000;

    void ParseEntry(const std::string& text)
    {
        std::istringstream words(text);
        std::string kind;
        std::string name;
        std::string value;
        std::getline(words >> kind >> name >> std::ws, value);
        boost::to_lower(kind);
        const bool isTitle =
            m_entries == 0 && !text.contains("::") && !text.contains('"') && !IsGlobal(name);
        if (text.empty() || isTitle)
        {
            return;
        }
        const bool isQuoted = value.starts_with('"');
        if (isQuoted &&
            (value.size() < 2 || !value.ends_with('"') || std::ranges::count(value, '"') % 2 != 0))
        {
            throw Error("a quotation mark is never closed");
        }
        Apply(kind, name, isQuoted ? value.substr(1, value.size() - 2) : value);
    }

    void Apply(const std::string& kind, const std::string& name, const std::string& value)
    {
        if (kind != "default" && kind != "global" && kind != "learner" && kind != "value")
        {
            throw Error(R"(expected default NAME "VALUE" or global NAME "VALUE")");
        }
        ++m_entries;
        if (kind == "value")
        {
            ++m_objectValues;
            return;
        }
        try
        {
            // ns-3 saves every default, including those that it cannot parse.
            if (SerializeDefault(name) != value)
            {
                CheckLoadable(name, value);
                SetDefaultFromText(name, value);
                m_changed.push_back(name);
            }
        }
        catch (const Error& error)
        {
            if (IsModuleSetting(name))
            {
                throw Error("{} is {}: {}", name.substr(0, 200), Quote(value), error.what());
            }
            m_foreignExample = m_foreignEntries++ == 0 ? name.substr(0, 200) : m_foreignExample;
        }
    }

    size_t m_entries = 0;
    size_t m_objectValues = 0;
    size_t m_foreignEntries = 0;
    std::string m_foreignExample;
    std::vector<std::string> m_changed;
};

} // namespace

ConfigStoreResult
LoadConfigStore(const std::string& path)
{
    const TextFile file(path);
    bool isXml = false;
    file.ForEachLine([&](const TextLine& line) {
        const size_t first = line.text.find_first_not_of(" \t");
        isXml = first != std::string::npos && line.text[first] == '<';
        return first == std::string::npos;
    });
    ConfigLoader loader;
    isXml ? loader.ReadXml(path) : loader.ReadText(file);
    return loader.Finish(path);
}

void
SaveConfigStore(const nlohmann::ordered_json& settings, TypeId learnerBase, const std::string& path)
{
    std::string text;
    for (const auto& [name, value] : settings.items())
    {
        std::string kind = IsGlobal(name) ? "global" : "";
        if (TypeId type; name.starts_with("ns3::") &&
                         TypeId::LookupByNameFailSafe(name.substr(0, name.rfind("::")), &type))
        {
            kind = type.IsChildOf(learnerBase) ? "learner" : "default";
        }
        if (!kind.empty())
        {
            text += std::format("{} {} \"{}\"\n",
                                kind,
                                name,
                                value.is_string() ? value.get<std::string>() : value.dump());
        }
    }
    WriteFileAtomically(path, text);
}

} // namespace ns3::cognitive
