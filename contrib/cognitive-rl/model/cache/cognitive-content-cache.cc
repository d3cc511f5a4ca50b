// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-content-cache.h"

#include <algorithm>
#include <utility>

namespace ns3::cognitive
{

ContentCache::ContentCache(uint32_t files,
                           uint32_t capacity,
                           Policy policy,
                           uint32_t replacementsPerSlot,
                           const FileSizes& sizes)
    : m_sizes(sizes),
      m_capacityBytes(uint64_t{capacity} * sizes.meanBytes),
      m_replacementsPerSlot(replacementsPerSlot),
      m_replacementsLeft(replacementsPerSlot),
      m_isCached(policy == Policy::PLACED ? files : 0),
      m_listedAt(m_isCached.size())
{
    if (policy != Policy::PLACED)
    {
        m_eviction.emplace(files, capacity, policy == Policy::LFU, sizes);
    }
}

void
ContentCache::CountReplacement()
{
    --m_replacementsLeft;
    ++m_replacements;
}

void
ContentCache::Place(const std::vector<FileId>& rankedFiles)
{
    if (m_eviction)
    {
        return;
    }
    ++m_clock;
    m_previous.swap(m_placed);
    m_placed.clear();
    uint64_t listedBytes = 0;
    uint64_t blockedBytes = 0;
    for (const FileId file : rankedFiles)
    {
        if (file >= m_isCached.size() || listedBytes + m_sizes.GetBytes(file) > m_capacityBytes ||
            std::exchange(m_listedAt[file], m_clock) == m_clock)
        {
            continue;
        }
        listedBytes += m_sizes.GetBytes(file);
        if (m_isCached[file] == 0 && m_replacementsLeft > 0)
        {
            m_isCached[file] = 1;
            CountReplacement();
        }
        if (m_isCached[file] != 0)
        {
            m_placed.push_back(file);
        }
        else
        {
            blockedBytes += m_sizes.GetBytes(file);
        }
    }
    for (const FileId old : m_previous)
    {
        if (m_listedAt[old] != m_clock)
        {
            m_isCached[old] = m_sizes.GetBytes(old) <= blockedBytes ? 1 : 0;
            if (m_isCached[old] != 0)
            {
                m_placed.push_back(old);
                blockedBytes -= m_sizes.GetBytes(old);
            }
        }
    }
}

bool
ContentCache::Request(FileId file)
{
    const bool hit = Contains(file);
    if (m_eviction && m_eviction->Update(file, m_replacementsLeft > 0))
    {
        CountReplacement();
    }
    return hit;
}

std::vector<FileId>
ContentCache::GetContents() const
{
    std::vector<FileId> contents = m_placed;
    std::ranges::sort(contents);
    if (m_eviction)
    {
        m_eviction->AppendRankedFiles(contents);
    }
    return contents;
}

} // namespace ns3::cognitive
