// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-program.h"
#include "ns3/cognitive-registry.h"

namespace ns3::cognitive
{

/// RunProgram with `cell` as the default command.
inline int
RunCellProgram(int argc, char** argv, const std::vector<std::string>& defaults = {})
{
    return RunProgram(argc, argv, CELL, defaults);
}

} // namespace ns3::cognitive
