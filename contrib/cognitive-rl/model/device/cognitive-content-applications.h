// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/application.h"
#include "ns3/cognitive-file-sizes.h"
#include "ns3/cognitive-histogram.h"
#include "ns3/inet-socket-address.h"
#include "ns3/socket.h"
#include "ns3/traced-callback.h"

namespace ns3::cognitive
{

class ContentClient;

/// Answers each UDP request with one packet of content.
class ContentServer : public Application
{
  public:
    static constexpr uint16_t PORT = 20021;

    static TypeId GetTypeId();

    /// Gives each file its own size, which includes the IPv4 and UDP headers.
    /// @param fileBytes Per file; null for the attribute ContentBytes.
    void SetFileBytes(std::shared_ptr<const std::vector<uint32_t>> fileBytes)
    {
        m_sizes.bytes = std::move(fileBytes);
    }

    /**
     * Exchanges `client`'s packets directly between two devices of one link, with the same sizes
     * and times as through UDP and IPv4. It takes the devices from their IP stacks, so use it only
     * if no capture, FlowMonitor or other application is on them. It does nothing if IPv4 would
     * fragment the content, or UDP would drop it.
     */
    void BypassIpStacks(const Ptr<NetDevice>& device,
                        ContentClient& client,
                        const Ptr<NetDevice>& clientDevice);

  private:
    void DoDispose() override;
    void StartApplication() override;
    Ptr<Packet> CreateResponse(const Packet& request, uint32_t paddingBytes) const;
    void HandleRequest(Ptr<Socket> socket) const;
    bool HandleFrame(Ptr<NetDevice> device,
                     Ptr<const Packet> request,
                     uint16_t protocol,
                     const Address& from);

    FileSizes m_sizes;
    Ptr<Socket> m_socket;
};

/// Requests files from one ContentServer, and measures the response times.
class ContentClient : public Application
{
  public:
    struct Stats
    {
        uint64_t requested = 0;
        uint64_t delivered = 0;
        double deliveredBits = 0; ///< Headers included.
        LogHistogram latencyS;
    };

    using DeliveryCallback = void (*)(FileId file, Time latency);

    static TypeId GetTypeId();

    explicit ContentClient(Ipv4Address server);

    void Request(FileId file);

    const Stats& GetStats() const
    {
        return m_stats;
    }

  private:
    friend class ContentServer;

    void DoDispose() override;
    void HandleResponse(Ptr<Socket> socket);
    bool HandleFrame(Ptr<NetDevice> device,
                     Ptr<const Packet> content,
                     uint16_t protocol,
                     const Address& from);
    void RecordResponse(const Packet& content, uint32_t bytes);

    Ipv4Address m_server;
    Ptr<NetDevice> m_device; ///< Set if the IP stack is bypassed.
    Address m_serverDeviceAddress;
    Ptr<Socket> m_socket;
    Stats m_stats;
    TracedCallback<FileId, Time> m_delivery;
};

} // namespace ns3::cognitive
