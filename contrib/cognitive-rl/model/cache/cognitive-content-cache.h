// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-frequency-policies.h"

#include <optional>

namespace ns3::cognitive
{

/// A cache with no fetch delay. Each admission counts as a replacement.
class ContentCache
{
  public:
    enum class Policy
    {
        PLACED, ///< Holds the files last passed to Place.
        LRU,
        LFU, ///< Counts uncached files too; recency breaks ties.
    };

    static constexpr uint32_t NO_CAP = UINT32_MAX; ///< Equals an attribute value of -1.

    /// @param files Number of files in the library.
    /// @param capacity Capacity in files of the mean size.
    /// @param replacementsPerSlot Cap on admissions between calls of StartSlot.
    ContentCache(uint32_t files,
                 uint32_t capacity,
                 Policy policy = Policy::PLACED,
                 uint32_t replacementsPerSlot = NO_CAP,
                 const FileSizes& sizes = {});

    /// Resets the number of replacements allowed in the slot.
    void StartSlot()
    {
        m_replacementsLeft = m_replacementsPerSlot;
    }

    /// Allows any number of replacements until the next StartSlot.
    void LiftCap()
    {
        m_replacementsLeft = NO_CAP;
    }

    bool IsCapReached() const
    {
        return m_replacementsLeft == 0;
    }

    /// Sets the contents of a PLACED cache. If the cap blocks an admission, a cached file is
    /// retained.
    /// @param rankedFiles Highest priority first. Duplicates, unknown IDs and files that do not
    /// fit the remaining capacity are ignored.
    void Place(const std::vector<FileId>& rankedFiles);

    /// Returns whether it was a hit. LRU and LFU then update their contents.
    bool Request(FileId file);

    bool Contains(FileId file) const
    {
        return m_eviction ? m_eviction->Contains(file) : m_isCached[file] != 0;
    }

    /// Returns the cached files by ascending ID.
    std::vector<FileId> GetContents() const;

    /// Returns the number of admissions since construction.
    uint64_t GetReplacements() const
    {
        return m_replacements;
    }

  private:
    void CountReplacement();

    FileSizes m_sizes;
    uint64_t m_capacityBytes;
    uint32_t m_replacementsPerSlot;
    uint32_t m_replacementsLeft;
    uint64_t m_replacements = 0;
    std::vector<uint8_t> m_isCached;
    std::vector<FileId> m_placed;
    std::vector<FileId> m_previous;
    std::vector<uint64_t> m_listedAt;       ///< Per file, the last Place call that listed it.
    std::optional<LruLfuPolicy> m_eviction; ///< Empty for PLACED, which uses the vectors above.
    uint64_t m_clock = 0;
};

} // namespace ns3::cognitive
