// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <string>
#include <vector>

namespace ns3::cognitive
{

/**
 * The whole `cognitive-rl` program, with a command for each registered scenario. A program with its
 * own scenario, scheduler, reward or features consists of those classes and this call.
 *
 * @param defaultCommand Runs if the first argument is an option. `compare` and `sweep` default to
 * it too.
 * @param defaults Options of that command, which the command line overrides.
 * @return The exit status.
 */
int RunProgram(int argc,
               char** argv,
               const std::string& defaultCommand = "",
               const std::vector<std::string>& defaults = {});

} // namespace ns3::cognitive
