// SPDX-License-Identifier: GPL-2.0-only

// sb3.py is driven through two pipes, so that its repetitions interleave with ours.

#include "bench.h"

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace bench
{

void
RegisterSb3()
{
    const char* requestPath = std::getenv("COGNITIVE_SB3_REQUESTS");
    const char* responsePath = std::getenv("COGNITIVE_SB3_ANSWERS");
    if (requestPath == nullptr || responsePath == nullptr)
    {
        return;
    }
    static std::ofstream requests(requestPath);
    static std::ifstream responses(responsePath);
    static const auto readResponse = [] {
        std::string line;
        if (!std::getline(responses, line))
        {
            throw std::runtime_error("sb3.py closed its output pipe");
        }
        return line;
    };
    std::istringstream names(readResponse());
    for (std::string name; names >> name;)
    {
        const auto measure = [name](benchmark::State& state) {
            while (state.KeepRunning())
            {
                requests << name << '\n' << std::flush;
                state.SetIterationTime(std::stod(readResponse()));
            }
        };
        benchmark::RegisterBenchmark(name.c_str(), measure)->Apply(ManyRuns);
    }
}

} // namespace bench
