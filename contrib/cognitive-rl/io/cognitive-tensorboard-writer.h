// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <utility>
#include <vector>

namespace ns3::cognitive
{

/// Writes scalars to a TensorBoard event file. Each call reaches the file at once.
class TensorBoardWriter
{
  public:
    using Scalars = std::vector<std::pair<std::string, double>>;

    /// Creates `directory`, and a new event file in it.
    explicit TensorBoardWriter(const std::filesystem::path& directory);

    /// Removes the event files that this class has written, and then `directory` if it is empty.
    static void RemoveEventFiles(const std::filesystem::path& directory);

    /// Makes TensorBoard discard the events from `step` on in earlier files.
    void MarkRestart(uint64_t step);

    /// Omits the values that are not finite.
    void Add(uint64_t step, const Scalars& scalars);

  private:
    void WriteEvent(uint64_t step, const std::string& payload);

    std::filesystem::path m_path;
    std::ofstream m_file;
};

} // namespace ns3::cognitive
