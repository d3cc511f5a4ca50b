// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace ns3::cognitive
{

/// Default limit on the decompressed size of an input file.
constexpr uintmax_t MAX_TEXT_BYTES = uintmax_t{256} << 20;

/// Limit on the length of a line. A row of rtl_power has up to 2^21 levels.
constexpr size_t MAX_LINE_BYTES = size_t{32} << 20;

/// One line of a text file.
struct TextLine
{
    std::string_view text;    ///< UTF-8, without the terminator. Valid during the callback only.
    uint64_t number = 0;      ///< From 1.
    bool isTerminated = true; ///< False for a last line without LF, CR or CRLF.
};

/**
 * A text input that can be read repeatedly.
 *
 * It may be compressed with gzip, bzip2, xz or zstd, and is UTF-8, or UTF-16 with a byte-order
 * mark. A pipe is copied to an unlinked temporary file, once per process.
 */
class TextFile
{
  public:
    /// @throws Error if the file is unreadable, or exceeds `maxBytes` after decompression.
    explicit TextFile(std::string path, uintmax_t maxBytes = MAX_TEXT_BYTES);

    /// @return The path that was passed to the constructor.
    const std::string& GetPath() const
    {
        return m_path;
    }

    /// Streams the lines until `onLine` returns false.
    void ForEachLine(const std::function<bool(const TextLine&)>& onLine) const;

    /// @return The whole content, in UTF-8.
    std::string ReadAll() const;

  private:
    void ForEachBlock(const std::function<bool(std::string_view)>& onBlock) const;

    std::string m_path;
    std::string m_seekablePath;
};

/// @return The path of the temporary copy if `path` is a pipe that a TextFile has read, else
/// `path`.
std::string GetSeekablePath(const std::string& path);

} // namespace ns3::cognitive
