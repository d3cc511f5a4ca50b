// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-file-sizes.h"

#include <cstdint>
#include <ranges>
#include <set>
#include <utility>
#include <vector>

namespace ns3::cognitive
{

/// Ranks files for a cache, from the requests so far.
class CachePolicy
{
  public:
    virtual ~CachePolicy() = default;

    /// Records a request.
    /// @return Whether the cache should be placed again, from AppendRankedFiles.
    virtual bool RecordRequest(FileId file) = 0;

    /// Ends a batch of requests, for policies that update once per slot or episode.
    virtual void EndBatch()
    {
    }

    /// Appends the files to cache, highest priority first. ContentCache::Place ignores duplicates
    /// and files beyond its capacity.
    virtual void AppendRankedFiles(std::vector<FileId>& files) const = 0;
};

/// A score for each file, and the set of the files with the highest scores that fit the capacity. A
/// file enters only when its own score is updated. The higher ID wins a tie.
template <typename Score>
class TopKFiles
{
  public:
    /// @param capacity In files of the mean size.
    TopKFiles(uint32_t fileCount, uint32_t capacity, Score initialScore = {}, FileSizes sizes = {})
        : m_sizes(std::move(sizes)),
          m_freeBytes(uint64_t{capacity} * m_sizes.meanBytes),
          m_scores(fileCount, initialScore),
          m_isMember(fileCount),
          m_keys(fileCount, initialScore)
    {
    }

    /// Returns a file's score, whether or not it is in the set.
    const Score& GetScore(FileId file) const
    {
        return m_scores[file];
    }

    bool Contains(FileId file) const
    {
        return m_isMember[file] != 0;
    }

    /// Returns the highest score that the admission of `file` evicts, or null if it evicts none.
    const Score* GetEvictionScore(FileId file) const
    {
        const Entry* victim = FindLastVictim(file);
        return victim != nullptr ? &victim->first : nullptr;
    }

    /// Sets a file's score in O(log capacity).
    /// @param mayAdmit Whether a file outside the set may enter it.
    /// @param[out] evicted If not null, the evicted files are appended to it.
    /// @return Whether the file was admitted.
    bool Update(FileId file,
                const Score& score,
                bool mayAdmit = true,
                std::vector<FileId>* evicted = nullptr)
    {
        m_scores[file] = score;
        const Entry entry{score, file};
        if (Contains(file))
        {
            if (score < m_keys[file])
            {
                UpdateKey(m_top.find({m_keys[file], file}));
            }
            return false;
        }
        const uint32_t bytes = m_sizes.GetBytes(file);
        const Entry* victim = mayAdmit ? FindLastVictim(file) : nullptr;
        if (!mayAdmit || (victim != nullptr ? entry < *victim : m_freeBytes < bytes))
        {
            return false;
        }
        while (m_freeBytes < bytes)
        {
            const FileId lowest = m_top.begin()->second;
            m_top.erase(m_top.begin());
            m_isMember[lowest] = 0;
            m_freeBytes += m_sizes.GetBytes(lowest);
            if (evicted != nullptr)
            {
                evicted->push_back(lowest);
            }
        }
        m_top.insert(entry);
        m_keys[file] = score;
        m_isMember[file] = 1;
        m_freeBytes -= bytes;
        return true;
    }

    /// Appends the set, highest score first.
    void AppendTo(std::vector<FileId>& files) const
    {
        for (auto entry = SkipStaleKeys(m_top.begin()); entry != m_top.end();)
        {
            entry = SkipStaleKeys(std::next(entry));
        }
        files.append_range(m_top | std::views::reverse | std::views::values);
    }

  private:
    using Entry = std::pair<Score, FileId>;
    using Iterator = std::set<Entry>::const_iterator;

    /// Moves an entry to its file's present score. Returns its new position.
    Iterator UpdateKey(Iterator entry) const
    {
        auto node = m_top.extract(entry);
        const FileId file = node.value().second;
        node.value().first = m_keys[file] = m_scores[file];
        return m_top.insert(std::move(node)).position;
    }

    /// Returns the entry with the lowest present score from `entry` on.
    Iterator SkipStaleKeys(Iterator entry) const
    {
        while (entry != m_top.end() && entry->first < m_scores[entry->second])
        {
            const auto next = std::next(entry);
            const auto moved = UpdateKey(entry);
            entry = next == m_top.end() || *moved < *next ? moved : next;
        }
        return entry;
    }

    /// Returns null if `file` fits the free space, or exceeds the capacity.
    const Entry* FindLastVictim(FileId file) const
    {
        const uint32_t bytes = m_sizes.GetBytes(file);
        uint64_t freeBytes = m_freeBytes;
        for (auto entry = m_top.begin(); freeBytes < bytes && entry != m_top.end(); ++entry)
        {
            entry = SkipStaleKeys(entry);
            freeBytes += m_sizes.GetBytes(entry->second);
            if (freeBytes >= bytes)
            {
                return &*entry;
            }
        }
        return nullptr;
    }

    FileSizes m_sizes;
    uint64_t m_freeBytes;
    std::vector<Score> m_scores;
    std::vector<uint8_t> m_isMember;
    /// A hit raises a score without reordering m_top, so a key can be below its file's score.
    mutable std::vector<Score> m_keys;
    mutable std::set<Entry> m_top;
};

} // namespace ns3::cognitive
