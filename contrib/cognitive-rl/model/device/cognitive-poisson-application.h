// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/address.h"
#include "ns3/application.h"
#include "ns3/cognitive-traffic-source.h"
#include "ns3/event-id.h"
#include "ns3/socket.h"
#include "ns3/traced-callback.h"

namespace ns3::cognitive
{

/// Sends UDP packets as a Poisson process, with sizes from any distribution, over any device.
class PoissonApplication : public Application
{
  public:
    static TypeId GetTypeId();

    /// Call it after setting Size. Returns the number of streams used.
    int64_t AssignStreams(int64_t stream);
    /// AssignStreams with an explicit seed.
    int64_t AssignStreams(int64_t stream, Seed seed);

  private:
    void DoDispose() override;
    void StartApplication() override;
    void StopApplication() override;
    void SetSize(Ptr<RandomVariableStream> sizeBytes);
    Ptr<RandomVariableStream> GetSize() const;
    void ScheduleNext();
    void SendPacket();

    Address m_remote;
    TrafficSource m_source;
    Ptr<Socket> m_socket;
    EventId m_sendEvent;
    TracedCallback<Ptr<const Packet>> m_tx;
};

} // namespace ns3::cognitive
