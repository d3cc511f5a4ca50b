// SPDX-License-Identifier: GPL-2.0-only

#include "support/files.h"

#include "ns3/cognitive-text-file.h"

#include <archive.h>
#include <archive_entry.h>
#include <format>
#include <unistd.h>

namespace support
{

namespace
{

using ns3::cognitive::TextFile;
using ns3::cognitive::TextLine;

std::string
Compress(const std::string& text, const char* filter)
{
    std::string bytes(text.size() + 1000, '\0');
    size_t size = 0;
    archive* output = archive_write_new();
    archive_write_add_filter_by_name(output, filter);
    archive_write_set_format_raw(output);
    archive_write_set_bytes_in_last_block(output, 1);
    archive_write_open_memory(output, bytes.data(), bytes.size(), &size);
    archive_entry* entry = archive_entry_new();
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_write_header(output, entry);
    archive_write_data(output, text.data(), text.size());
    archive_entry_free(entry);
    archive_write_free(output);
    return bytes.substr(0, size);
}

TEST(TextFile, DecompressesAndLimitsTheDecompressedSize)
{
    const TempDirectory directory;
    std::string text;
    for (int row = 0; row < 30000; ++row)
    {
        text += std::format("{}\n", row % 997);
    }
    for (const char* filter : {"gzip", "bzip2", "xz", "zstd"})
    {
        const std::string bytes = Compress(text, filter);
        const std::string path = directory.Write("in", bytes);
        EXPECT_TRUE(TextFile(path, text.size()).ReadAll() == text) << filter;
        EXPECT_THAT(GetErrorMessage([&] { return TextFile(path, text.size() - 1); }),
                    testing::HasSubstr("larger than the limit"))
            << filter;
        directory.Write("in", bytes.substr(0, bytes.size() / 2));
        EXPECT_THAT(GetErrorMessage([&] { return TextFile(path); }),
                    testing::HasSubstr("truncated or corrupt"))
            << filter;
    }
}

TEST(TextFile, DecodesUtf16AcrossBlocks)
{
    const TempDirectory directory;
    // The two-byte mark puts a surrogate pair on each block boundary.
    std::string littleEndian = "\xFF\xFE";
    std::string bigEndian = "\xFE\xFF";
    std::string expected;
    for (int i = 0; i < 40000; ++i)
    {
        littleEndian += "\x3D\xD8\xE1\xDC";
        bigEndian += "\xD8\x3D\xDC\xE1";
        expected += "\U0001F4E1";
    }
    EXPECT_TRUE(TextFile(directory.Write("in", littleEndian)).ReadAll() == expected);
    EXPECT_TRUE(TextFile(directory.Write("in", Compress(bigEndian, "gzip"))).ReadAll() == expected);
    EXPECT_THAT(
        GetErrorMessage([&] { TextFile(directory.Write("in", bigEndian + "x")).ReadAll(); }),
        testing::HasSubstr("truncated UTF-16"));
}

TEST(TextFile, NumbersLinesWithAnyTerminator)
{
    const TempDirectory directory;
    // The first CRLF spans a block boundary.
    const TextFile file(directory.Write("in", std::string(65535, 'a') + "\r\nb\rc\n\nd"));
    std::string lines;
    file.ForEachLine([&](const TextLine& line) {
        lines += std::format("{}:{}{}",
                             line.number,
                             line.text.substr(0, 1),
                             line.isTerminated ? " " : "");
        return true;
    });
    EXPECT_EQ(lines, "1:a 2:b 3:c 4: 5:d");
}

TEST(TextFile, APipeCanBeReadRepeatedly)
{
    std::array<int, 2> descriptors{};
    ASSERT_EQ(pipe(descriptors.data()), 0);
    const std::string bytes = Compress("a,b\n", "gzip");
    ASSERT_EQ(write(descriptors[1], bytes.data(), bytes.size()), std::ssize(bytes));
    close(descriptors[1]);
    const std::string path = std::format("/dev/fd/{}", descriptors[0]);
    EXPECT_EQ(TextFile(path).ReadAll(), "a,b\n");
    EXPECT_EQ(TextFile(path).ReadAll(), "a,b\n");
    close(descriptors[0]);
}

} // namespace

} // namespace support
