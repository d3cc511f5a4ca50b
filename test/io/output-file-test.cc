// SPDX-License-Identifier: GPL-2.0-only

#include "support/files.h"

#include "ns3/cognitive-output-file.h"

#include <sys/stat.h>
#include <thread>

namespace support
{

namespace
{

using ns3::cognitive::WriteFileAtomically;

TEST(OutputFile, WritesThroughALinkAndIntoAPipeWithoutReplacingThem)
{
    const TempDirectory directory;
    std::filesystem::create_symlink(directory.Write("target", "old"), directory / "link");
    WriteFileAtomically(directory / "link", "new");
    EXPECT_TRUE(std::filesystem::is_symlink(directory / "link"));
    EXPECT_EQ(ReadFile(directory / "target"), "new");

    ASSERT_EQ(mkfifo((directory / "pipe").c_str(), 0600), 0);
    const std::jthread reader([&] { EXPECT_EQ(ReadFile(directory / "pipe"), "data"); });
    WriteFileAtomically(directory / "pipe", "data");
    EXPECT_TRUE(std::filesystem::is_fifo(directory / "pipe"));
}

} // namespace

} // namespace support
