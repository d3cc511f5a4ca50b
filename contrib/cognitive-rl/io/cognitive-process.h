// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace ns3::cognitive
{

/// The outcome of a child process.
struct ProcessResult
{
    bool succeeded;     ///< Whether it exited with status 0.
    std::string output; ///< Standard output.
    std::string errors; ///< Standard error, then "exited on signal N" if a signal ended it.
};

/// The input and working directory of a child process.
struct ProcessSettings
{
    std::string input{};     ///< Standard input.
    std::string directory{}; ///< Working directory; empty to inherit the caller's.
    /// Descriptor of an empty file, open for reading and writing, that the child inherits as its
    /// standard error, with any flock on it. -1 for a temporary file.
    int errorFile = -1;
};

/// Runs a program without a shell and waits for it to exit. Thread-safe.
/// @param arguments The program, searched in PATH unless it contains a slash, and its arguments.
/// @throws Error if the program cannot be started.
ProcessResult RunProcess(std::vector<std::string> arguments, const ProcessSettings& settings = {});

/// @return The number of cores in this process's affinity mask, which taskset and Slurm restrict.
uint32_t CountUsableCores();

} // namespace ns3::cognitive
