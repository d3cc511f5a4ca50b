// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <string>
#include <vector>

namespace ns3::cognitive
{

/// All of `cognitive-rl swipt`, as RunSlicingProgram is for the slicing cell. Returns the exit
/// status.
int RunSwiptProgram(int argc, char** argv, const std::vector<std::string>& defaults = {});

} // namespace ns3::cognitive
