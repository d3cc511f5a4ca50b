// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-terminal-device.h"
#include "ns3/event-id.h"

#include <map>
#include <vector>

namespace ns3::cognitive
{

/**
 * A PBS or a CBS: one queue per terminal, served at the rate of the terminal's grants.
 *
 * Idealized: ARP and broadcast frames use the ideal link. Frames between two terminals are relayed.
 * The device does not enforce the constraints; EnforceConstraints does.
 */
class StationNetDevice : public CognitiveNetDevice
{
  public:
    using RateCallback = void (*)(uint32_t user, double rateBps);
    using DelayCallback = void (*)(uint32_t user, double delayS);

    static TypeId GetTypeId();

    StationNetDevice();

    /// Creates the queue of an installed terminal, and returns its index for Grant::user.
    uint32_t Attach(const Ptr<TerminalNetDevice>& terminal, const LinkQueue::Config& queue = {});

    uint32_t GetNTerminals() const;
    Ptr<TerminalNetDevice> GetTerminal(uint32_t user) const;
    const LinkQueue& GetQueue(uint32_t user);

    /// Transmits these grants, with or without queued data, until `duration` ends or the next call.
    /// The gains are those at the last call by any station on the channel.
    void Transmit(const std::vector<Grant>& grants, const Time& duration);

    /// Gives a terminal a queue that is served only during its uplink grants.
    void AddUplink(uint32_t user, const LinkQueue::Config& queue = {});

    const LinkQueue& GetUplinkQueue(uint32_t user) const;

    /// As Transmit, but each grant's user transmits to this station.
    void TransmitUplink(const std::vector<Grant>& grants, const Time& duration);

  private:
    struct Downlink
    {
        Ptr<TerminalNetDevice> terminal;
        Ptr<PacketLink> link;
        double rateBps = 0;
    };

    void DoDispose() override;
    bool Route(const Frame& frame) override;
    void DeliverFromIdealLink(const Frame& frame) override;
    void Receive(const Frame& frame) override;
    void StartTransmission(const std::vector<Grant>& grants, const Time& duration, bool isUplink);
    /// Sets the powers of the present grants on the channel, or clears them.
    void SetPowers(bool isOn, const Time& duration);
    void EndTransmission();
    void UpdateRates();

    std::vector<Downlink> m_downlinks;
    std::map<Mac48Address, uint32_t> m_users;
    std::vector<Grant> m_grants;
    bool m_isUplink = false;
    Ptr<PacketLink> m_feedbackLink; ///< The ideal link of the terminals.

    Nanos m_transmitEnd = NEVER;
    EventId m_endEvent;
    TracedCallback<uint32_t, double> m_rateTrace;
    TracedCallback<uint32_t, double> m_delayTrace;
};

} // namespace ns3::cognitive
