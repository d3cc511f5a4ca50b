// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-access-controller.h"
#include "ns3/net-device-container.h"
#include "ns3/node-container.h"

namespace ns3::cognitive
{

/**
 * Installs secondary pairs that sense and select channels on their own. The script owns the nodes,
 * their mobility, the channel, IP and the applications. Each pair is a link of its own.
 *
 * The slots continue until Simulator::Stop, unless SetSlotCount limits them.
 */
class AccessHelper
{
  public:
    /// Takes the slot length, the sensing and the PU activity from AccessScenario's defaults.
    AccessHelper();
    /// The pair count, the channel count and the bandwidth of `setup` are replaced in Install.
    explicit AccessHelper(AccessSetup setup);

    void SetChannel(const Ptr<OfdmaChannel>& channel);

    /// Sets an attribute of the AccessNetDevices.
    void SetDeviceAttribute(const std::string& name, const AttributeValue& value);

    /// @param name A scheduler of `access`; the default is myopic. Each Install creates its own.
    void SetScheduler(const std::string& name);
    /// For the next Install only, such as the result of LoadPolicy. With null, the script
    /// alternates the controller's Observe and Step.
    void SetScheduler(const Ptr<CellScheduler>& scheduler);

    /// The next Install adds a PU transmitter to `node`, which follows the setup's activity.
    /// @param powerDbm The transmit power on each busy channel.
    void SetPrimary(const Ptr<Node>& node, double powerDbm);

    void SetSlotCount(uint64_t slotCount);

    /// Sets the stream of the next Install. Returns the number of streams used.
    int64_t AssignStreams(int64_t stream);

    /// Pairs the nodes by index.
    /// @return For pair i, the transmitter's device at 2 i and the receiver's at 2 i + 1.
    NetDeviceContainer Install(const NodeContainer& transmitters, const NodeContainer& receivers);

    /// The controller of the last Install, which has the metrics and the Slot trace source.
    Ptr<AccessController> GetController() const
    {
        return m_controller;
    }

  private:
    AccessSetup m_setup;
    Ptr<OfdmaChannel> m_channel;
    std::vector<std::pair<std::string, Ptr<AttributeValue>>> m_deviceAttributes;
    std::string m_schedulerName = "myopic";
    std::optional<Ptr<CellScheduler>> m_scheduler;
    Ptr<Node> m_primaryNode;
    double m_primaryPowerDbm = 0;
    std::optional<uint64_t> m_slotCount;
    std::optional<int64_t> m_stream;
    Ptr<AccessController> m_controller;
};

} // namespace ns3::cognitive
