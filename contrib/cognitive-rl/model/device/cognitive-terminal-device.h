// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-net-device.h"

namespace ns3::cognitive
{

/// A PU or an SU. It sends on its scheduled uplink if it has one, and else on the ideal link.
class TerminalNetDevice : public CognitiveNetDevice
{
  public:
    static TypeId GetTypeId();

    TerminalNetDevice();

  private:
    friend class StationNetDevice;

    void DoDispose() override;
    bool Route(const Frame& frame) override;
    void DeliverFromIdealLink(const Frame& frame) override;

    Ptr<CognitiveNetDevice> m_station;
    Ptr<PacketLink> m_uplink;
};

} // namespace ns3::cognitive
