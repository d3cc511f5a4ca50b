// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-units.h"

#include <cstdint>
#include <memory>
#include <vector>

namespace ns3::cognitive
{

/// The sizes of a library's files. The default is one byte for every file.
struct FileSizes
{
    uint32_t meanBytes = 1; ///< The unit of a cache's capacity.
    /// Per file; null if every file has `meanBytes`.
    std::shared_ptr<const std::vector<uint32_t>> bytes{};

    uint32_t GetBytes(FileId file) const
    {
        return bytes && file < bytes->size() ? (*bytes)[file] : meanBytes;
    }

    /// Returns a file's size divided by `meanBytes`.
    double GetRelativeSize(FileId file) const
    {
        return bytes ? static_cast<double>(GetBytes(file)) / meanBytes : 1;
    }
};

} // namespace ns3::cognitive
