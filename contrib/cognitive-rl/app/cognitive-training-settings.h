// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-options.h"
#include "ns3/cognitive-scenario.h"

namespace ns3::cognitive
{

/// @return The attributes that a policy depends on, as JSON: the scenario's, and those that the
/// scheduler reads when it acts. Input files appear by name, without a directory.
std::string SerializeTrainingSettings(const Scenario& scenario,
                                      const RunConfig& config,
                                      const CellScheduler& scheduler,
                                      const Options& options);

/// @return A note that names each of a policy's stored settings that differs from this run's; empty
/// if none does.
std::string DescribeSettingChanges(const std::string& stored, const Options& options);

} // namespace ns3::cognitive
