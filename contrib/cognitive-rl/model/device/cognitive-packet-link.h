// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-link-queue.h"
#include "ns3/mac48-address.h"
#include "ns3/nstime.h"
#include "ns3/packet.h"

#include <deque>
#include <functional>

namespace ns3::cognitive
{

class CognitiveNetDevice;

/// A packet with its link-layer metadata. Only the packet's bytes count toward the transmission
/// time.
struct Frame
{
    Ptr<Packet> packet;
    uint16_t protocol = 0;
    Mac48Address from;
    Mac48Address to;
    CognitiveNetDevice* sender = nullptr; ///< Set on the ideal link, which devices share.
};

/// Carries ns-3 packets through a LinkQueue on the simulator's clock.
class PacketLink : public SimpleRefCount<PacketLink>
{
  public:
    using FrameHandler = std::function<void(const Frame&)>;
    using DeliveryHandler = std::function<void(const Frame&, Nanos delay)>;

    PacketLink(const LinkQueue::Config& config, DeliveryHandler onDelivery, FrameHandler onDrop);

    /// Returns false if the queue is full.
    bool Send(const Frame& frame);

    /// Sets the rate in bit/s. The caller must call again by `until`, so no later event is
    /// scheduled.
    void SetRate(double rateBps, Nanos until = NEVER);

    /// The queue, advanced to the current time.
    const LinkQueue& GetQueue();

  private:
    void ScheduleDeparture();
    void HandleDeparture();

    LinkQueue m_queue;
    std::deque<Frame> m_frames;
    DeliveryHandler m_onDelivery;
    FrameHandler m_onDrop;
    Nanos m_rateExpiry = NEVER;
    Nanos m_nextEventTime = NEVER;
};

} // namespace ns3::cognitive
