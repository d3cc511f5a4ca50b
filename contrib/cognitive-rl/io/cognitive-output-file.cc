// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-output-file.h"

#include "ns3/cognitive-error.h"

#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <unistd.h>

namespace ns3::cognitive
{

void
WriteFileAtomically(const std::filesystem::path& path, std::string_view content)
{
    // A rename would replace a symbolic link, a device or a pipe instead of writing to it.
    const bool isSpecial = std::filesystem::exists(path) && !std::filesystem::is_regular_file(path);
    const std::filesystem::path target = isSpecial ? path : std::filesystem::weakly_canonical(path);
    const std::string partial = target.string() + (isSpecial ? "" : ".partial");
    std::ofstream file(partial, std::ios::binary);
    file << content;
    file.close();
    if (!file)
    {
        const std::string cause = std::strerror(errno);
        if (!isSpecial)
        {
            std::remove(partial.c_str());
        }
        throw Error(path.string() + ": cannot be written: " + cause);
    }
    if (!isSpecial)
    {
        CommitFile(partial, target);
    }
}

void
CommitFile(const std::filesystem::path& source, const std::filesystem::path& destination)
{
    SyncFile(source);
    std::filesystem::rename(source, destination);
    SyncFile(std::filesystem::absolute(destination).parent_path());
}

void
SyncFile(const std::filesystem::path& path)
{
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    // EINVAL: the file system does not support fsync on this kind of file.
    const int error = descriptor < 0 || fsync(descriptor) != 0 ? errno : 0;
    close(descriptor);
    if (error != 0 && error != EINVAL)
    {
        throw Error(path.string() + ": cannot be synced: " + std::strerror(error));
    }
}

} // namespace ns3::cognitive
