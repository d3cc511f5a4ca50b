// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/attribute.h"

#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string>

namespace ns3::cognitive
{

/// Sets the default of "ns3::Class::Attribute", or a global value such as RngRun, from text.
/// ns-3 aborts on most malformed values; this throws an Error that says what is expected.
void SetDefaultFromText(const std::string& name, const std::string& text);

/// @return A function that restores the current default or global value.
std::function<void()> SaveDefault(const std::string& name);

/// @return "a value from A to B" for a range, or else the value's type.
std::string DescribeRange(const AttributeChecker& checker);

struct AttributeDefault
{
    std::string help;
    std::string value;
    bool isBool;
};

AttributeDefault DescribeDefault(const std::string& name);

/// The current default of an attribute, or a global value, as a JSON number, boolean or string.
nlohmann::ordered_json DefaultToJson(const std::string& name);

/// The current default as ns-3 serializes it.
std::string SerializeDefault(const std::string& name);

/// The names of all of this module's attributes that hold plain values.
std::vector<std::string> ListModuleAttributes();

/// All throw an Error that says what is expected. "10.0" and "1e4" are integers.
uint64_t ParseInteger(const std::string& text, uint64_t min, uint64_t max);
bool ParseBool(const std::string& text);
double ParseSeconds(const std::string& text);
double ParseRateBps(const std::string& text);

} // namespace ns3::cognitive
