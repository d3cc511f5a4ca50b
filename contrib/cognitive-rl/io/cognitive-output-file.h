// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <filesystem>
#include <string_view>

namespace ns3::cognitive
{

/// Writes PATH.partial and commits it. After a crash or a failed write, `path` has either its old
/// content or all of `content`. A device or a pipe is written directly.
/// @throws Error naming the path and the cause.
void WriteFileAtomically(const std::filesystem::path& path, std::string_view content);

/// Syncs a complete file, renames it, and syncs the destination's directory.
void CommitFile(const std::filesystem::path& source, const std::filesystem::path& destination);

/// Blocks until a file or a directory is on the storage device.
void SyncFile(const std::filesystem::path& path);

} // namespace ns3::cognitive
