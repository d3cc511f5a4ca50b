// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-text-file.h"

#include "ns3/cognitive-error.h"

#include <algorithm>
#include <archive.h>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <iconv.h>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <sys/stat.h>
#include <unistd.h>
#include <utility>

namespace ns3::cognitive
{

namespace
{

constexpr size_t TEXT_BLOCK_BYTES = 1 << 16;

std::mutex g_pipeMutex;

/// Paths of the temporary copies, by the pipe's device and inode.
std::map<std::pair<dev_t, ino_t>, std::string> g_pipeCopies;

void
CheckInputSize(const std::string& path, uintmax_t bytes, uintmax_t maxBytes)
{
    if (bytes > maxBytes)
    {
        throw Error("{}: larger than the limit of {} MiB (uncompressed)", path, maxBytes >> 20);
    }
}

/// @return The path of an unlinked copy, whose descriptor stays open until the process exits.
std::string
CopyPipe(const std::string& path, uintmax_t maxBytes)
{
    std::error_code ignored;
    std::string name = std::filesystem::temp_directory_path(ignored) / "cognitive-XXXXXX";
    const int descriptor = mkostemp(name.data(), O_CLOEXEC);
    if (descriptor < 0)
    {
        throw Error("{}: cannot create {}: {}", path, name, std::strerror(errno));
    }
    std::ofstream copy(name, std::ios::binary);
    unlink(name.c_str());
    std::ifstream pipe(path, std::ios::binary);
    std::string block(TEXT_BLOCK_BYTES, '\0');
    uintmax_t bytes = 0;
    while (copy && bytes <= maxBytes && pipe.read(block.data(), TEXT_BLOCK_BYTES).gcount() > 0)
    {
        copy.write(block.data(), pipe.gcount());
        bytes += pipe.gcount();
    }
    if (!copy.flush() || !pipe.eof())
    {
        const std::string cause = std::strerror(errno);
        close(descriptor);
        CheckInputSize(path, bytes, maxBytes);
        throw Error("{}: cannot copy the pipe to {} (see TMPDIR): {}", path, name, cause);
    }
    return std::format("/proc/self/fd/{}", descriptor);
}

/// Streams the decompressed bytes of a file.
class Decompressor
{
  public:
    Decompressor(const std::string& path, const std::string& seekablePath)
        : m_path(path)
    {
        for (const auto enable : {archive_read_support_filter_gzip,
                                  archive_read_support_filter_bzip2,
                                  archive_read_support_filter_xz,
                                  archive_read_support_filter_zstd,
                                  archive_read_support_format_raw,
                                  archive_read_support_format_empty})
        {
            enable(m_archive.get());
        }
        Check(archive_read_open_filename(m_archive.get(), seekablePath.c_str(), TEXT_BLOCK_BYTES));
        archive_entry* entry = nullptr;
        m_isEmpty = Check(archive_read_next_header(m_archive.get(), &entry)) == ARCHIVE_EOF;
    }

    bool IsCompressed() const
    {
        return archive_filter_count(m_archive.get()) > 1;
    }

    /// @return The next block, which is empty at the end of the file.
    std::string_view ReadBlock()
    {
        return {m_block.data(),
                m_isEmpty
                    ? 0
                    : Check(archive_read_data(m_archive.get(), m_block.data(), m_block.size()))};
    }

  private:
    size_t Check(int64_t status) const
    {
        if (status < 0)
        {
            const char* cause = archive_error_string(m_archive.get());
            throw Error("{}: unreadable, truncated or corrupt ({})",
                        m_path,
                        cause != nullptr ? cause : "decompression failed");
        }
        return status;
    }

    const std::string& m_path;
    std::unique_ptr<archive, decltype(&archive_read_free)> m_archive{archive_read_new(),
                                                                     archive_read_free};
    std::string m_block = std::string(TEXT_BLOCK_BYTES, '\0');
    bool m_isEmpty = false;
};

/// Converts a stream of UTF-16 with a byte-order mark to UTF-8.
class Utf16Decoder
{
  public:
    /// @param block The next bytes; empty at the end of the stream.
    std::string_view Decode(const std::string& path, std::string_view block)
    {
        m_input += block;
        m_output.resize(2 * m_input.size());
        char* input = m_input.data();
        char* output = m_output.data();
        size_t inputBytes = m_input.size();
        size_t freeBytes = m_output.size();
        // EINVAL: the block ends within a character.
        if (iconv(m_converter.get(), &input, &inputBytes, &output, &freeBytes) == SIZE_MAX &&
            (errno != EINVAL || block.empty()))
        {
            throw Error("{}: invalid or truncated UTF-16", path);
        }
        m_input.erase(0, m_input.size() - inputBytes);
        return {m_output.data(), output};
    }

  private:
    std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)> m_converter{
        iconv_open("UTF-8", "UTF-16"),
        iconv_close};
    std::string m_input;
    std::string m_output;
};

} // namespace

std::string
GetSeekablePath(const std::string& path)
{
    struct stat status{};
    const bool isPipe = stat(path.c_str(), &status) == 0 && S_ISFIFO(status.st_mode);
    const std::scoped_lock lock(g_pipeMutex);
    const auto copy = g_pipeCopies.find({status.st_dev, status.st_ino});
    return isPipe && copy != g_pipeCopies.end() ? copy->second : path;
}

TextFile::TextFile(std::string path, uintmax_t maxBytes)
    : m_path(std::move(path)),
      m_seekablePath(GetSeekablePath(m_path))
{
    struct stat status{};
    if (stat(m_seekablePath.c_str(), &status) != 0)
    {
        throw Error("{}: {}", m_path, std::strerror(errno));
    }
    if (S_ISFIFO(status.st_mode))
    {
        const std::scoped_lock lock(g_pipeMutex);
        const std::pair key(status.st_dev, status.st_ino);
        if (!g_pipeCopies.contains(key))
        {
            g_pipeCopies.emplace(key, CopyPipe(m_path, maxBytes));
        }
        m_seekablePath = g_pipeCopies.at(key);
    }
    else if (!S_ISREG(status.st_mode))
    {
        throw Error("{}: not a regular file or a pipe", m_path);
    }
    CheckInputSize(m_path, std::filesystem::file_size(m_seekablePath), maxBytes);
    // Decompression is much faster than parsing, so oversized and truncated files fail early.
    Decompressor input(m_path, m_seekablePath);
    uintmax_t bytes = 0;
    while (const size_t size = input.IsCompressed() ? input.ReadBlock().size() : 0)
    {
        bytes += size;
        CheckInputSize(m_path, bytes, maxBytes);
    }
}

void
TextFile::ForEachBlock(const std::function<bool(std::string_view)>& onBlock) const
{
    Decompressor input(m_path, m_seekablePath);
    std::string_view block = input.ReadBlock();
    std::optional<Utf16Decoder> utf16;
    if (block.starts_with("\xFF\xFE") || block.starts_with("\xFE\xFF"))
    {
        utf16.emplace();
    }
    block.remove_prefix(block.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    for (bool isFirst = true;; block = input.ReadBlock())
    {
        const std::string_view text = utf16 ? utf16->Decode(m_path, block) : block;
        // Only the first block is checked, since a power loss can leave NUL bytes at a log's end.
        if (std::exchange(isFirst, false) && text.contains('\0'))
        {
            throw Error("{}: contains NUL bytes (a workbook, or a zip or tar archive?); expected "
                        "UTF-8 text, or UTF-16 with a byte-order mark",
                        m_path);
        }
        if (block.empty() || !onBlock(text))
        {
            return;
        }
    }
}

void
TextFile::ForEachLine(const std::function<bool(const TextLine&)>& onLine) const
{
    std::string line;
    uint64_t number = 1;
    bool isAfterCr = false;
    bool isActive = true;
    ForEachBlock([&](std::string_view block) {
        // Cached, so that a block with only CR line ends is searched once.
        const char* lineFeed = block.data() + std::min(block.find('\n'), block.size());
        while (isActive && !block.empty())
        {
            if (std::exchange(isAfterCr, false) && block.starts_with('\n'))
            {
                block.remove_prefix(1);
            }
            if (lineFeed < block.data())
            {
                lineFeed = block.data() + std::min(block.find('\n'), block.size());
            }
            std::string_view text = block.substr(0, lineFeed - block.data());
            text = text.substr(0, text.find('\r'));
            line += text;
            if (line.size() > MAX_LINE_BYTES)
            {
                throw Error("{}, line {}: longer than the limit of {} MiB",
                            m_path,
                            number,
                            MAX_LINE_BYTES >> 20);
            }
            if (text.size() == block.size())
            {
                break;
            }
            isAfterCr = block[text.size()] == '\r';
            block.remove_prefix(text.size() + 1);
            isActive = onLine({line, number++});
            line.clear();
        }
        return isActive;
    });
    if (!line.empty())
    {
        onLine({line, number, false});
    }
}

std::string
TextFile::ReadAll() const
{
    std::string text;
    ForEachBlock([&](std::string_view block) {
        text += block;
        return true;
    });
    return text;
}

} // namespace ns3::cognitive
