// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/type-id.h"

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

namespace ns3::cognitive
{

// Reads and writes the files of ns-3's ConfigStore, which itself aborts on an invalid value,
// ignores a missing file, and rounds numbers to six digits.

/// The outcome of LoadConfigStore.
struct ConfigStoreResult
{
    std::vector<std::string> changed; ///< Names of the defaults and global values that changed.
    std::string note;                 ///< One line that counts the skipped entries; empty if none.
};

/// Sets the defaults and global values of a RawText or XML file. It skips `value` entries, and
/// entries that the program's ns-3 modules do not have or accept.
/// @throws Error for a syntax error, or an invalid name or value of this module.
ConfigStoreResult LoadConfigStore(const std::string& path);

/// Writes the attributes and global values among a run's `settings` as RawText.
/// @param learnerBase Attributes of its subclasses get the keyword `learner`. LoadConfigStore
/// applies them, and ns-3's ConfigStore, which aborts on a class that is not linked, ignores them.
void SaveConfigStore(const nlohmann::ordered_json& settings,
                     TypeId learnerBase,
                     const std::string& path);

} // namespace ns3::cognitive
