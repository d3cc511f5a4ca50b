// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-energy-store.h"
#include "ns3/cognitive-swipt-link.h"

#include <array>

namespace ns3::cognitive
{

/// The SWIPT link as a reset, observe and step environment that never uses the simulator. It is a
/// value: a copy continues identically and independently, on any thread.
class SlotLevelSwipt
{
  public:
    explicit SlotLevelSwipt(const SwiptSetup& setup);

    /// Starts an episode, which lasts the setup's number of slots.
    void Reset(const Episode& episode);

    /// Starts the next slot. Call Step before the next Observe.
    const Observation& Observe();

    /// Applies a decision and ends the slot. The result is valid until the next Step or Reset.
    const Outcome& Step(const Decision& decision);

    const SwiptLink& GetLink() const
    {
        return m_link;
    }

  private:
    struct Path
    {
        double meanGain;
        std::array<Random, 2> fading; ///< In evaluation, and in training.
    };

    Path MakePath(SwiptNode from, SwiptNode to) const;
    double GetGain(const Path& path) const;

    SwiptLink m_link;
    Path m_own;
    Path m_fromPrimary;
    Path m_toPrimary;
    Path m_toHarvester;
    EnergyStore m_battery{0, 0};
    Random m_ambient{0};
    bool m_training = false;
    uint64_t m_block = 0;
};

} // namespace ns3::cognitive
