// SPDX-License-Identifier: GPL-2.0-only

#pragma once

namespace ns3::cognitive
{

/**
 * Limits a cache's loss against LRU to the larger of 1% of LRU's hits and 3 hits, or 6 hits while
 * the requests appear independent.
 *
 * Without a cap on admissions that holds for every request sequence: a request loses at most one
 * hit, and the cache can copy LRU's contents before the next. Under a cap it is not guaranteed.
 */
class LruFloor
{
  public:
    explicit LruFloor(bool isCapped)
        : m_isCapped(isCapped)
    {
    }

    /// Adds one request's hit utilities: of the cache, of LRU, and of the best simulated cache.
    void RecordRequest(double utility, double lruUtility, double leaderUtility);

    /// Returns whether the cache's contents may differ from LRU's at the next request.
    /// @param leadSigmas The best simulated cache's recent lead over LRU, in standard deviations.
    /// @param areRequestsIndependent If so, LRU can lead only by chance.
    /// @param isDeviating Whether the contents differ now.
    bool AllowsDeviation(double leadSigmas, bool areRequestsIndependent, bool isDeviating) const;

  private:
    bool m_isCapped;
    double m_utility = 0;
    double m_lruUtility = 0;
    double m_forgoneUtility = 0; ///< The best simulated cache's lead over the cache.
};

} // namespace ns3::cognitive
