// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-tensorboard-writer.h"

#include "ns3/cognitive-error.h"

#include <bit>
#include <boost/crc.hpp>
#include <chrono>
#include <cmath>
#include <cstring>
#include <format>

namespace ns3::cognitive
{

// An event file is a sequence of TFRecords, each with one protocol buffer `Event`. The four message
// types in use are too small to justify a dependency on protobuf.

namespace
{

constexpr const char* EVENT_FILE_EXTENSION = ".cognitive-rl";

/// The first byte of a field: its number times 8, plus its wire type.
enum class EventKey : char
{
    WALL_TIME = 1 * 8 + 1,
    STEP = 2 * 8,
    FILE_VERSION = 3 * 8 + 2,
    SUMMARY = 5 * 8 + 2,
    SESSION_LOG = 7 * 8 + 2,
    SUMMARY_VALUE = 1 * 8 + 2,
    VALUE_TAG = 1 * 8 + 2,
    SIMPLE_VALUE = 2 * 8 + 5,
    SESSION_STATUS = 1 * 8,
};

template <std::unsigned_integral Number>
std::string
EncodeLittleEndian(Number number)
{
    std::string bytes;
    for (size_t i = 0; i < sizeof number; ++i)
    {
        bytes.push_back(static_cast<char>(number >> (8 * i)));
    }
    return bytes;
}

std::string
EncodeVarintField(EventKey key, uint64_t number)
{
    std::string bytes{std::to_underlying(key)};
    for (; number >= 0x80; number >>= 7)
    {
        bytes.push_back(static_cast<char>(number | 0x80));
    }
    return bytes + static_cast<char>(number);
}

std::string
EncodeBytesField(EventKey key, const std::string& bytes)
{
    return EncodeVarintField(key, bytes.size()) + bytes;
}

/// Appends TFRecord's masked CRC-32C.
std::string
AppendRecordChecksum(const std::string& bytes)
{
    boost::crc_optimal<32, 0x1EDC6F41, 0xFFFFFFFF, 0xFFFFFFFF, true, true> crc;
    crc.process_bytes(bytes.data(), bytes.size());
    return bytes +
           EncodeLittleEndian(std::rotr(static_cast<uint32_t>(crc.checksum()), 15) + 0xA282EAD8U);
}

double
GetUnixSeconds()
{
    return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch())
        .count();
}

} // namespace

TensorBoardWriter::TensorBoardWriter(const std::filesystem::path& directory)
    : m_path(directory /
             std::format("events.out.tfevents.{:.6f}{}", GetUnixSeconds(), EVENT_FILE_EXTENSION))
{
    std::error_code reportedByWrite;
    std::filesystem::create_directories(directory, reportedByWrite);
    m_file.open(m_path, std::ios::binary);
    WriteEvent(0, EncodeBytesField(EventKey::FILE_VERSION, "brain.Event:2"));
}

void
TensorBoardWriter::RemoveEventFiles(const std::filesystem::path& directory)
{
    std::error_code ignored;
    bool hadEventFiles = false;
    for (const auto& entry : std::filesystem::directory_iterator(directory, ignored))
    {
        if (entry.path().extension() == EVENT_FILE_EXTENSION)
        {
            hadEventFiles = std::filesystem::remove(entry, ignored);
        }
    }
    if (hadEventFiles && !std::filesystem::is_symlink(directory))
    {
        std::filesystem::remove(directory, ignored);
    }
}

void
TensorBoardWriter::MarkRestart(uint64_t step)
{
    constexpr uint64_t STATUS_START = 1;
    WriteEvent(step,
               EncodeBytesField(EventKey::SESSION_LOG,
                                EncodeVarintField(EventKey::SESSION_STATUS, STATUS_START)));
}

void
TensorBoardWriter::Add(uint64_t step, const Scalars& scalars)
{
    std::string summary;
    for (const auto& [tag, value] : scalars)
    {
        if (std::isfinite(value))
        {
            summary += EncodeBytesField(
                EventKey::SUMMARY_VALUE,
                EncodeBytesField(EventKey::VALUE_TAG, tag) +
                    std::to_underlying(EventKey::SIMPLE_VALUE) +
                    EncodeLittleEndian(std::bit_cast<uint32_t>(static_cast<float>(value))));
        }
    }
    WriteEvent(step, EncodeBytesField(EventKey::SUMMARY, summary));
}

void
TensorBoardWriter::WriteEvent(uint64_t step, const std::string& payload)
{
    const std::string event = std::to_underlying(EventKey::WALL_TIME) +
                              EncodeLittleEndian(std::bit_cast<uint64_t>(GetUnixSeconds())) +
                              EncodeVarintField(EventKey::STEP, step) + payload;
    m_file << AppendRecordChecksum(EncodeLittleEndian(uint64_t{event.size()}))
           << AppendRecordChecksum(event);
    if (!m_file.flush())
    {
        throw Error("{}: cannot write: {}", m_path.string(), std::strerror(errno));
    }
}

} // namespace ns3::cognitive
