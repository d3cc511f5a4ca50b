// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-observation.h"
#include "ns3/cognitive-random.h"

#include <deque>

namespace ns3::cognitive
{

/**
 * Imperfect channel state information (CSI): delays and perturbs the observed gains to the SUs and
 * to the IoT receivers. The gains to the PUs stay exact, since the guard depends on them.
 */
class CsiModel
{
  public:
    uint32_t delaySlots = 0;
    /// Standard deviation of a log-normal error, independent per link and slot.
    double errorDb = 0;

    bool IsPerfect() const
    {
        return delaySlots == 0 && errorDb == 0;
    }

    /// Call it once per slot, on an observation with the true gains.
    void ApplyCsiError(Observation& observation, Random random);

  private:
    std::deque<std::vector<PerChannel>> m_history;
};

} // namespace ns3::cognitive
