// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace ns3::cognitive
{

/// A digest of each input file among a run's settings, by the setting's name.
nlohmann::ordered_json DigestInputs(const nlohmann::ordered_json& config);

/// @throws Error naming the first difference, unless the record at `path` has the `config` and
/// `inputs` of `current`.
void RequireSameRun(const std::string& path, const nlohmann::ordered_json& current);

uint64_t ComputeFileDigest(const std::string& path);

} // namespace ns3::cognitive
