// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <cstdint>
#include <vector>

namespace ns3::cognitive
{

/// Records how deadline misses cluster in time, in up to 64 batches of slots whose length doubles
/// when all are full.
class MissBatches
{
  public:
    /// Appends one slot. `missCount` need only be proportional to the misses.
    void AddSlot(uint32_t missCount);

    /// Adds the misses of other queues over the same slots.
    void Merge(const MissBatches& other);

    /**
     * The design effect: the number of packets that count as one independent sample.
     *
     * It is the batch variance over the binomial one, enlarged for the few degrees of freedom.
     * @param misses,packets The true counts over all slots.
     * @param packetsPerDeadline The lower limit while fewer than 10 batches have a miss: too few to
     * estimate the clustering, so all packets within one deadline are taken to fail together.
     */
    double GetDesignEffect(uint64_t misses, uint64_t packets, double packetsPerDeadline) const;

    /// Passes the state to `archive`, which saves or restores it.
    template <typename Archive>
    void Serialize(Archive& archive)
    {
        archive(m_counts, m_batchSlots, m_slotCount);
    }

  private:
    std::vector<double> m_counts;
    uint64_t m_batchSlots = 1;
    uint64_t m_slotCount = 0;
};

} // namespace ns3::cognitive
