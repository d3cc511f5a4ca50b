// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-program.h"

#include "ns3/cognitive-campaign-batches.h"
#include "ns3/cognitive-registry.h"
#include "ns3/cognitive-scenario-registry.h"
#include "ns3/cognitive-subcommands.h"
#include "ns3/cognitive-version.h"

#include <boost/algorithm/string/replace.hpp>
#include <filesystem>
#include <functional>
#include <iostream>

namespace ns3::cognitive
{

namespace
{

struct Subcommand
{
    std::string name;
    std::string help;
    std::function<void(int argc, char** argv)> run;
};

std::vector<Subcommand>
ListSubcommands(const std::string& self,
                const std::string& defaultCommand,
                const std::vector<std::string>& defaults)
{
    std::vector<Subcommand> commands{
        {"demo",
         "train schedulers, simulate packets and write reports, in about a minute",
         RunDemoCommand}};
    for (const auto& [name, definition] : GetScenarios())
    {
        commands.emplace_back(
            name,
            definition.description,
            std::bind_back(RunScenarioCommand,
                           name,
                           name == defaultCommand ? defaults : std::vector<std::string>()));
    }
    const std::string scenario = GetScenarios().contains(defaultCommand) ? defaultCommand : SLICING;
    commands.emplace_back("compare",
                          "compare schedulers over several seeds",
                          std::bind_back(RunCompareCommand, self, scenario));
    commands.emplace_back("sweep",
                          "run every combination of option values, locally or on Slurm",
                          std::bind_back(RunSweepCommand, self, scenario));
    commands.emplace_back("reproduce",
                          "regenerate both papers' figures, with a verdict on each claim",
                          std::bind_back(RunReproduceCommand, self));
    commands.emplace_back("queue",
                          "compare a link's measured delay with the queueing formulas",
                          RunQueueCommand);
    commands.emplace_back("report",
                          "compare a FlowMonitor file's delays with the queueing formulas",
                          RunReportCommand);
    commands.emplace_back(
        "attributes",
        "list every attribute and trace source",
        [](int /*argc*/, char** /*argv*/) { std::cout << FormatAttributeReference(); });
    return commands;
}

/// Runs a command. An exception becomes one line on stderr and the exit status 1.
int
RunReportingErrors(const std::function<void(int, char**)>& run, std::vector<char*> arguments)
{
    try
    {
        run(static_cast<int>(arguments.size()), arguments.data());
        return 0;
    }
    catch (const std::exception& error)
    {
        std::cerr << "error: " << boost::replace_all_copy(std::string(error.what()), "\n", " ")
                  << '\n';
        return 1;
    }
}

std::string
FormatUsage(const std::string& program, const std::vector<Subcommand>& commands)
{
    std::string usage = std::format("Usage: {} COMMAND [--option=value ...]\n\n", program);
    for (const Subcommand& command : commands)
    {
        usage += std::format("  {:11} {}\n", command.name, command.help);
    }
    return usage + std::format("\n{} COMMAND --PrintHelp lists a command's options.\n", program);
}

} // namespace

int
RunProgram(int argc,
           char** argv,
           const std::string& defaultCommand,
           const std::vector<std::string>& defaults)
{
    const std::vector<Subcommand> commands = ListSubcommands(argv[0], defaultCommand, defaults);
    const std::string program = std::filesystem::path(argv[0]).filename();
    const bool hasCommand = argc > 1 && (defaultCommand.empty() || argv[1][0] != '-');
    const std::string name = hasCommand ? argv[1] : defaultCommand;

    // A command's first argument is its title in the help.
    std::string title = hasCommand ? program + " " + name : program;
    std::vector<char*> arguments(argv + (hasCommand ? 1 : 0), argv + argc);
    arguments[0] = title.data();
    if (const auto command = std::ranges::find(commands, name, &Subcommand::name);
        command != commands.end())
    {
        return RunReportingErrors(command->run, arguments);
    }
    if (name == "campaign-task")
    {
        return RunReportingErrors(RunCampaignTask, {argv + 1, argv + argc});
    }
    if (name == "batch-task")
    {
        return RunReportingErrors(RunBatchTask, {argv + 1, argv + argc});
    }
    if (name == "--version")
    {
        std::cout << "cognitive-rl " << VERSION << '\n';
        return 0;
    }
    const bool asksForHelp =
        name == "help" || name == "-h" || name == "--help" || name == "--PrintHelp";
    (asksForHelp ? std::cout : std::cerr)
        << (asksForHelp || name.empty()
                ? FormatUsage(program, commands)
                : std::format("error: no command is named '{}'; see --help\n", name));
    return asksForHelp ? 0 : 1;
}

} // namespace ns3::cognitive
