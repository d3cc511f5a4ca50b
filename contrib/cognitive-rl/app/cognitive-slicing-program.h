// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <string>
#include <vector>

namespace ns3::cognitive
{

/**
 * All of `cognitive-rl slicing`: options, training, evaluation beside the references, and the
 * result folder. Returns the exit status.
 *
 * A program with a scheduler, reward or features of its own is this call and the class. `defaults`
 * are options that the command line can still override.
 */
int RunSlicingProgram(int argc, char** argv, const std::vector<std::string>& defaults = {});

} // namespace ns3::cognitive
