// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-random.h"
#include "ns3/mobility-model.h"

#include <algorithm>

namespace ns3::cognitive
{

/**
 * Identifies a link endpoint for shadowing and fading, so that a link's draws depend neither on
 * call order nor on the level. Aggregate it to a MobilityModel; without it the node id is used.
 */
class RadioIdentity : public Object
{
  public:
    static TypeId GetTypeId();

    explicit RadioIdentity(uint64_t id);

    /// The aggregated identity's id, else one derived from the node id, else a new automatic one.
    static uint64_t GetId(const Ptr<const MobilityModel>& mobility);

    /// The stream of the link between two ids, the same in both directions.
    static Random GetLinkStream(const Random& parent, uint64_t a, uint64_t b)
    {
        return parent.For(std::min(a, b), std::max(a, b));
    }

  private:
    uint64_t m_id;
};

} // namespace ns3::cognitive
