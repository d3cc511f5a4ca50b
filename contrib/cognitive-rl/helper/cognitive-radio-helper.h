// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-registry.h"
#include "ns3/cognitive-slicing-controller.h"
#include "ns3/cognitive-slicing-setup.h"
#include "ns3/net-device-container.h"
#include "ns3/node-container.h"
#include "ns3/trace-helper.h"

#include <map>
#include <optional>

namespace ns3::cognitive
{

/**
 * Installs cognitive radio devices on a script's own nodes and channel.
 *
 * The script owns mobility, propagation, IP, addresses, routing and applications. Each station
 * forms one subnet with its terminals. The cells start with the simulation, and run until
 * Simulator::Stop. A setting applies to the stations installed after it.
 */
class CognitiveRadioHelper : public PcapHelperForDevice, public AsciiTraceHelperForDevice
{
  public:
    /// The radio attributes of CellScenario, with the TDD pattern DDDU and without DropExpired.
    CognitiveRadioHelper();

    /// The radio of a scenario's setup, with its random streams and its pairs' content.
    CognitiveRadioHelper(SlicingSetup setup, const Episode& episode);

    /// Sets an attribute of CellScenario, such as CbsPowerDbm, SensingTime or TddPattern.
    /// @throws Error for one that describes positions, propagation or content, which are the
    /// script's.
    void SetAttribute(const std::string& name, const AttributeValue& value);

    /// @return A channel with the attributes' band, noise and rate model, and without loss models.
    Ptr<OfdmaChannel> CreateChannel() const;

    /// @param channel An OfdmaChannel, which other PHYs may share. Its band replaces the
    /// attributes'.
    void SetChannel(const Ptr<SpectrumChannel>& channel);

    /// Gives each station a scheduler of its own; the default is max-weight.
    /// @param name A scheduler of `cell`, or a TypeId.
    /// @param attributes Pairs of a name and an AttributeValue.
    template <typename... Attributes>
    void SetScheduler(const std::string& name, const Attributes&... attributes)
    {
        const Ptr<CellScheduler> scheduler = CreateScheduler(name, CELL);
        SetAttributes(*scheduler, attributes...);
        SetScheduler(scheduler);
    }

    /// The next station gets this object, such as one from LoadPolicy, and later ones get copies.
    void SetScheduler(const Ptr<CellScheduler>& scheduler);

    /// @return The attributes' QoS requirements and offered load for a role.
    UserProfile GetQos(Role role) const
    {
        return m_profiles.at(role);
    }

    /// Installs PBSs, whose channels follow the Activity attribute. A cell senses the nearest one.
    NetDeviceContainer InstallPrimaryStations(const NodeContainer& nodes);

    /// Installs the PUs of a PBS. Channel k belongs to PU k mod their number.
    NetDeviceContainer InstallPrimaryUsers(const NodeContainer& nodes,
                                           const Ptr<NetDevice>& station,
                                           const std::optional<UserProfile>& qos = {}) const;

    /// Installs CBSs, each with a cell of its own.
    NetDeviceContainer InstallStations(const NodeContainer& nodes);

    /// Installs SUs of a CBS.
    /// @param qos The deadline, minimum rate and expected load of both directions; eMBB's by
    /// default.
    NetDeviceContainer InstallTerminals(const NodeContainer& nodes,
                                        const Ptr<NetDevice>& station,
                                        const std::optional<UserProfile>& qos = {}) const;

    /// Installs an IoT pair that a CBS schedules, with a battery and an RF harvester on the
    /// transmitter.
    /// @return The transmitter's device and the receiver's, which form a subnet.
    static NetDeviceContainer InstallIotPair(const Ptr<Node>& transmitter,
                                             const Ptr<Node>& receiver,
                                             const Ptr<NetDevice>& station);

    /// Makes the deadline and the delay of each packet that these nodes send count from that time.
    /// Call it after the IP stack is installed.
    static void CountDeadlinesFrom(const NodeContainer& sources);

    /// Fixes the random streams of the stations among `devices`. @return The number of streams
    /// used.
    static int64_t AssignStreams(const NetDeviceContainer& devices, int64_t stream);

    /// @return A CBS's controller, with its metrics and its Slot trace. The cell then takes no
    /// further devices or streams.
    static Ptr<SlicingController> GetController(const Ptr<NetDevice>& station);

  private:
    static void SetAttributes(Object& /*object*/)
    {
    }

    template <typename... Rest>
    static void SetAttributes(Object& object,
                              const std::string& name,
                              const AttributeValue& value,
                              const Rest&... rest)
    {
        if (!object.SetAttributeFailSafe(name, value))
        {
            throw Error("{} has no attribute {} that takes this value",
                        object.GetInstanceTypeId().GetName(),
                        name);
        }
        SetAttributes(object, rest...);
    }

    void CreateSetup();
    NetDeviceContainer InstallStationDevices(const NodeContainer& nodes, bool isPrimary);
    static NetDeviceContainer InstallUsers(const NodeContainer& nodes,
                                           const Ptr<NetDevice>& station,
                                           const UserProfile& qos,
                                           bool isPrimary);
    void EnablePcapInternal(std::string prefix,
                            Ptr<NetDevice> device,
                            bool promiscuous,
                            bool explicitFilename) override;
    void EnableAsciiInternal(Ptr<OutputStreamWrapper> stream,
                             std::string prefix,
                             Ptr<NetDevice> device,
                             bool explicitFilename) override;

    bool m_hasGivenSetup = false; ///< Otherwise the setup follows m_attributes and the channel.
    std::map<std::string, Ptr<AttributeValue>> m_attributes;

    SlicingSetup m_setup;
    Episode m_episode;
    std::map<Role, UserProfile> m_profiles;
    Ptr<OfdmaChannel> m_channel;
    Ptr<CellScheduler> m_scheduler; ///< Null if the caller steps the cell.
};

} // namespace ns3::cognitive
