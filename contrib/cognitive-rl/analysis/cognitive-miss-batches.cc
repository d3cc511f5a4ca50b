// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-miss-batches.h"

#include "ns3/cognitive-units.h"

#include <algorithm>
#include <functional>
#include <ranges>

namespace ns3::cognitive
{

void
MissBatches::AddSlot(uint32_t missCount)
{
    constexpr size_t MAX_BATCH_COUNT = 64;
    if (m_slotCount == MAX_BATCH_COUNT * m_batchSlots)
    {
        for (size_t i = 0; i < MAX_BATCH_COUNT / 2; ++i)
        {
            m_counts[i] = m_counts[2 * i] + m_counts[2 * i + 1];
        }
        m_counts.resize(MAX_BATCH_COUNT / 2);
        m_batchSlots *= 2;
    }
    m_counts.resize(m_slotCount++ / m_batchSlots + 1);
    m_counts.back() += missCount;
}

void
MissBatches::Merge(const MissBatches& other)
{
    for (const auto& [count, otherCount] : std::views::zip(m_counts, other.m_counts))
    {
        count += otherCount;
    }
}

double
MissBatches::GetDesignEffect(uint64_t misses, uint64_t packets, double packetsPerDeadline) const
{
    constexpr int64_t MIN_BATCHES_WITH_MISSES = 10;
    // The squared ratio of Student's 95% quantile, at 31 degrees of freedom, to the normal one.
    constexpr double SMALL_SAMPLE_FACTOR = 1.063;
    const double total = std::ranges::fold_left(m_counts, 0.0, std::plus());
    const auto missCount = static_cast<double>(misses);
    // Misses that no batch recorded count as one cluster.
    double effect = missCount;
    if (total > 0 && misses < packets && m_counts.size() > 1)
    {
        double variance = 0;
        for (size_t i = 0; i < m_counts.size(); ++i)
        {
            const double expected =
                Share(std::min(m_batchSlots, m_slotCount - i * m_batchSlots), m_slotCount);
            const double deviation = missCount * (m_counts[i] / total - expected);
            variance += deviation * deviation * Share(m_counts.size(), m_counts.size() - 1);
        }
        effect = SMALL_SAMPLE_FACTOR * Share(variance, missCount * (1 - Share(misses, packets)));
    }
    const bool isEstimable =
        std::ranges::count_if(m_counts, [](double count) { return count > 0; }) >=
            MIN_BATCHES_WITH_MISSES &&
        misses > 0;
    return std::max({1.0, effect, isEstimable ? 1 : packetsPerDeadline});
}

} // namespace ns3::cognitive
