// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-packet-link.h"
#include "ns3/cognitive-phy.h"
#include "ns3/cognitive-subnet-channel.h"
#include "ns3/data-rate.h"
#include "ns3/net-device.h"
#include "ns3/node.h"
#include "ns3/traced-callback.h"

namespace ns3::cognitive
{

/// Represents all of a device's queues at the path where FlowMonitor traces drops: TxQueue/Drop.
class TxQueueTraces : public Object
{
  public:
    static TypeId GetTypeId();

    TracedCallback<Ptr<const Packet>> drop;
};

/**
 * The base of stations and terminals: a PHY, an address, and a fixed-rate link for all frames
 * that are not scheduled.
 *
 * Idealized: that link uses no spectrum and has no bit errors. A station's terminals share one.
 */
class CognitiveNetDevice : public NetDevice
{
  public:
    using SnifferCallback = void (*)(Ptr<const Packet> packet, uint16_t protocol);

    static TypeId GetTypeId();

    /// Adds the device to a node and its PHY to a channel.
    void Install(const Ptr<Node>& node, const Ptr<OfdmaChannel>& channel);

    Ptr<OfdmaPhy> GetPhy() const
    {
        return m_phy;
    }

    /// The PHY for the other direction: a station's receiver or a terminal's transmitter. The first
    /// call adds it to the channel.
    Ptr<OfdmaPhy> GetReversePhy();

    /// Schedules the reception of a frame whose last bit has arrived.
    void Deliver(const Frame& frame);

    bool Send(Ptr<Packet> packet, const Address& to, uint16_t protocol) override;
    bool SendFrom(Ptr<Packet> packet,
                  const Address& from,
                  const Address& to,
                  uint16_t protocol) override;

    void SetIfIndex(uint32_t index) override
    {
        m_ifIndex = index;
    }

    uint32_t GetIfIndex() const override
    {
        return m_ifIndex;
    }

    Ptr<Channel> GetChannel() const override;

    void SetAddress(Address address) override
    {
        m_address = Mac48Address::ConvertFrom(address);
    }

    Address GetAddress() const override
    {
        return m_address;
    }

    bool SetMtu(uint16_t mtu) override
    {
        m_mtu = mtu;
        return true;
    }

    uint16_t GetMtu() const override
    {
        return m_mtu;
    }

    bool IsLinkUp() const override
    {
        return true;
    }

    void AddLinkChangeCallback(Callback<void> /*callback*/) override
    {
        // The link is always up.
    }

    bool IsBroadcast() const override
    {
        return true;
    }

    Address GetBroadcast() const override
    {
        return Mac48Address::GetBroadcast();
    }

    bool IsMulticast() const override
    {
        return true;
    }

    Address GetMulticast(Ipv4Address group) const override
    {
        return Mac48Address::GetMulticast(group);
    }

    Address GetMulticast(Ipv6Address group) const override
    {
        return Mac48Address::GetMulticast(group);
    }

    bool IsBridge() const override
    {
        return false;
    }

    bool IsPointToPoint() const override
    {
        return false;
    }

    Ptr<Node> GetNode() const override
    {
        return m_node;
    }

    void SetNode(Ptr<Node> node) override
    {
        m_node = node;
    }

    bool NeedsArp() const override
    {
        return true;
    }

    void SetReceiveCallback(ReceiveCallback callback) override
    {
        m_receive = callback;
    }

    void SetPromiscReceiveCallback(PromiscReceiveCallback callback) override
    {
        m_promiscReceive = callback;
    }

    bool SupportsSendFrom() const override
    {
        return false;
    }

  protected:
    explicit CognitiveNetDevice(bool transmits);

    void DoDispose() override;

    /// Enqueues a frame on the link for its destination. Returns false if it was dropped.
    virtual bool Route(const Frame& frame) = 0;
    virtual void DeliverFromIdealLink(const Frame& frame) = 0;
    virtual void Receive(const Frame& frame);

    /// ARP, broadcast and multicast frames, which are never scheduled.
    static bool IsControlFrame(const Frame& frame);
    /// Creates an ideal link at IdealLinkRate, or at the band's peak rate if that is lower.
    Ptr<PacketLink> CreateIdealLink() const;
    bool SendOnIdealLink(Frame frame);
    void Drop(const Frame& frame);
    /// Adds this device to the subnet of `owner`, which may be itself.
    void JoinSubnet(CognitiveNetDevice& owner);

    Ptr<PacketLink> m_idealLink; ///< Created on first use.

  private:
    Ptr<TxQueueTraces> GetTxQueue() const
    {
        return m_txQueue;
    }

    Ptr<Node> m_node;
    Ptr<OfdmaPhy> m_phy;
    Ptr<OfdmaPhy> m_reversePhy;
    bool m_transmits;
    Ptr<SubnetChannel> m_subnet;
    Ptr<TxQueueTraces> m_txQueue;
    DataRate m_idealRate;
    uint32_t m_idealCapacity = 0;
    Mac48Address m_address;
    uint32_t m_ifIndex = 0;
    uint16_t m_mtu = 0;
    ReceiveCallback m_receive;
    PromiscReceiveCallback m_promiscReceive;
    TracedCallback<Ptr<const Packet>> m_macTx;
    TracedCallback<Ptr<const Packet>> m_macRx;
    TracedCallback<Ptr<const Packet>, uint16_t> m_sniffer;
};

} // namespace ns3::cognitive
