// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-request-predictor.h"

#include <algorithm>
#include <cmath>

namespace ns3::cognitive
{

namespace
{

constexpr int64_t HISTORY_LENGTH = 1 << 20;

/// Half-life of a count, in requests per file of cache capacity.
constexpr double HALF_LIFE_PER_FILE = 16;

/// Number of requests searched for a repeat, and predicted from it.
constexpr int64_t SEQUENCE_LENGTH = 16;

} // namespace

RequestPredictor::RequestPredictor(uint32_t files, uint32_t cacheSize)
    : m_cacheSize(cacheSize),
      m_top(files, cacheSize, -HUGE_VAL),
      m_last(files, -1)
{
}

const RequestPredictor::Request&
RequestPredictor::GetRequest(int64_t index) const
{
    return m_history[index % HISTORY_LENGTH];
}

bool
RequestPredictor::RecordRequest(FileId file)
{
    const double now =
        static_cast<double>(m_requestCount) / (HALF_LIFE_PER_FILE * std::max(m_cacheSize, 1U));
    m_top.Update(file, now + std::log2(1 + std::exp2(m_top.GetScore(file) - now)));
    m_history.resize(std::min(m_requestCount + 1, HISTORY_LENGTH));
    m_history[m_requestCount % HISTORY_LENGTH] = {file, m_last[file]};
    m_last[file] = m_requestCount++;
    return true;
}

bool
RequestPredictor::IsSequenceRepeat(int64_t index) const
{
    // At this reuse distance the file is cached anyway.
    const int64_t previous = GetRequest(index).previous;
    if (previous < std::max<int64_t>(0, m_requestCount - HISTORY_LENGTH) ||
        index - previous <= m_cacheSize)
    {
        return false;
    }
    // Sequences of several clients interleave, so neighbors need only match approximately.
    for (int64_t neighbor = std::max<int64_t>(0, index - SEQUENCE_LENGTH / 4); neighbor < index;
         ++neighbor)
    {
        if (const int64_t neighborPrevious = GetRequest(neighbor).previous;
            neighborPrevious >= 0 && std::abs(neighborPrevious - previous) <= SEQUENCE_LENGTH / 2)
        {
            return true;
        }
    }
    return false;
}

void
RequestPredictor::AppendRankedFiles(std::vector<FileId>& files) const
{
    int64_t index = m_requestCount - 1;
    const int64_t oldest = std::max<int64_t>(0, m_requestCount - SEQUENCE_LENGTH);
    while (index >= oldest && !IsSequenceRepeat(index))
    {
        --index;
    }
    if (index >= oldest)
    {
        const size_t maxSize = files.size() + m_cacheSize / 2;
        const int64_t previous = GetRequest(index).previous;
        const int64_t end =
            std::min(m_requestCount, previous + SEQUENCE_LENGTH + m_requestCount - index);
        for (int64_t next = previous + 1; next < end && files.size() < maxSize; ++next)
        {
            if (m_last[GetRequest(next).file] == next)
            {
                files.push_back(GetRequest(next).file);
            }
        }
    }
    m_top.AppendTo(files);
}

} // namespace ns3::cognitive
