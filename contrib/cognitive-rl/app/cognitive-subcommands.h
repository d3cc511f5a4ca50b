// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <string>
#include <vector>

namespace ns3::cognitive
{

// The commands of RunProgram. Each throws Error on invalid input. `self` is the path of this
// program, and `scenario` is the default of --scenario.

/// Runs the command of a registered scenario. The command line overrides `defaults`.
void RunScenarioCommand(int argc,
                        char** argv,
                        const std::string& name,
                        const std::vector<std::string>& defaults);

/// Runs `slicing` with the given options, and then `cell` in the subdirectory cell/.
void RunDemoCommand(int argc, char** argv);

void RunCompareCommand(int argc, char** argv, const std::string& self, const std::string& scenario);
void RunSweepCommand(int argc, char** argv, const std::string& self, const std::string& scenario);
void RunReproduceCommand(int argc, char** argv, const std::string& self);
void RunQueueCommand(int argc, char** argv);
void RunReportCommand(int argc, char** argv);

/// Runs one task of a Slurm job array: `cognitive-rl campaign-task DIR RUN_INDEX...`.
void RunCampaignTask(int argc, char** argv);

/// Every class of this module with its attributes and trace sources, from the TypeIds, in Markdown.
std::string FormatAttributeReference();

} // namespace ns3::cognitive
