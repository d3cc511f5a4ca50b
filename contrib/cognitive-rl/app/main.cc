// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/cognitive-learners-loader.h"
#include "ns3/cognitive-program.h"
#include "ns3/cognitive-registry.h"

#include <iostream>
#include <set>
#include <span>

using namespace ns3::cognitive;

#ifdef COGNITIVE_LEARNERS
namespace
{

/// LibTorch takes most of a second to load, which is longer than many runs without a learner.
bool
NeedsLearners(const std::string& command, std::span<char*> arguments)
{
    const std::set<std::string> learnerOptions{"help", "repeat", "resume", "config", "pcrFloor"};
    bool learns = command == "demo" || command == "attributes" || command == "batch-task" ||
                  HasSchedulers(command);
    if (!learns)
    {
        return false;
    }
    for (const std::string argument : arguments)
    {
        const size_t start = std::min(argument.find_first_not_of('-'), argument.size());
        const std::string name = argument.substr(start, argument.find('=') - start);
        if (name == "scheduler")
        {
            learns = !HasScheduler(argument.substr(argument.find('=') + 1), command);
        }
        if (ns3::TypeId type;
            name.starts_with("Print") || learnerOptions.contains(name) ||
            (name.contains("::") &&
             !ns3::TypeId::LookupByNameFailSafe(name.substr(0, name.rfind("::")), &type)))
        {
            return true;
        }
    }
    return learns;
}

} // namespace
#endif

int
main(int argc, char** argv)
{
#ifdef COGNITIVE_LEARNERS
    if (argc > 1 && NeedsLearners(argv[1], {argv + 2, argv + argc}))
    {
        if (const std::string error = LoadLearners(); !error.empty())
        {
            std::cerr << "warning: the learners did not load: " << error << '\n';
        }
    }
#endif
#ifdef COGNITIVE_COMMAND
    return RunProgram(argc, argv, COGNITIVE_COMMAND);
#else
    return RunProgram(argc, argv);
#endif
}
