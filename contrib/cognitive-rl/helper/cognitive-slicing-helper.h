// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/application-container.h"
#include "ns3/cognitive-network.h"
#include "ns3/cognitive-slicing-controller.h"
#include "ns3/cognitive-slicing-scenario.h"

namespace ns3::cognitive
{

/// The nodes of a cell, in the layout's order.
struct SlicingNodes
{
    Ptr<Node> pbs;
    Ptr<Node> cbs;
    NodeContainer pus;
    NodeContainer sus;
    NodeContainer iotTransmitters{};
    NodeContainer iotReceivers{};
};

/// A slicing cell at the packet level. The addresses are those of a simulation's first cell; each
/// further one adds 8 to their second byte.
struct SlicingNetwork
{
    Ptr<OfdmaChannel> channel;
    StationNetwork primary;   ///< 10.2.0.0/16
    StationNetwork secondary; ///< 10.1.0.0/16
    Ptr<SlicingController> controller;
    /// From 10.4.0.0/24; the users are the receiver and the partner.
    std::vector<StationNetwork> pairs;
    std::vector<PairParts> pairParts;
    /// 10.3.0.0/16: per pair, the links from the origin server to both its nodes.
    NetDeviceContainer backhaul;
    NodeContainer iotNodes;                ///< The pairs' nodes and the origin server.
    std::vector<SlicingNetwork> neighbors; ///< The setup's further cells, which share `primary`.
};

/// Builds the slicing cell, with its IoT pairs if it has any, out of ns-3 nodes, devices and
/// applications.
class SlicingHelper
{
  public:
    /// The UDP destination port of the Poisson flows.
    static constexpr uint16_t PORT = 20020;

    explicit SlicingHelper(SlicingSetup setup, const Episode& episode = {});

    /// By default Install uses the channel of an earlier cell with the same band, with that cell's
    /// loss models, or else creates one.
    void SetChannel(const Ptr<OfdmaChannel>& channel)
    {
        m_channel = channel;
    }

    /// Whether the stacks that Install adds include IPv6, which doubles its time. The default is
    /// true.
    void SetIpv6StackInstall(bool enable)
    {
        m_withIpv6 = enable;
    }

    /// Creates the scheduler of each further cell. By default they get copies of the first's.
    void SetPeerFactory(std::function<Ptr<CellScheduler>()> createPeer)
    {
        m_createPeer = std::move(createPeer);
    }

    /// Creates empty nodes, to which a script may aggregate its own mobility models before Install.
    SlicingNodes CreateNodes() const;

    /// Installs devices and IP, and runs the scheduler from the current time for `duration`. A node
    /// without a mobility model gets its position from the layout.
    SlicingNetwork Install(const SlicingNodes& nodes,
                           const Ptr<CellScheduler>& scheduler,
                           const Time& duration) const;

    /// Adds each user's Poisson flows and their sinks. Returns the senders.
    ApplicationContainer InstallTraffic(const SlicingNetwork& network) const;

  private:
    void PlaceNode(const Ptr<Node>& node,
                   const Vector& position,
                   NodeKind kind,
                   uint32_t index) const;
    void PlaceUsers(const NodeContainer& nodes, NodeKind kind) const;
    Ptr<OfdmaChannel> FindOrCreateChannel() const;
    /// Installs this helper's one cell into `network`, which has its channel and, unless this is
    /// the first cell, its primary network.
    void InstallCell(const SlicingNodes& nodes,
                     const Ptr<CellScheduler>& scheduler,
                     uint64_t slots,
                     SlicingNetwork& network) const;
    void InstallPairs(const SlicingNodes& nodes,
                      uint32_t addressOffset,
                      SlicingNetwork& network) const;
    void InstallCellTraffic(const SlicingNetwork& network, ApplicationContainer& senders) const;
    SlicingHelper CreateNeighbor(uint32_t index) const;

    SlicingSetup m_allCells;
    SlicingSetup m_setup; ///< Of this helper's cell.
    Layout m_layout;      ///< The episode's layout.
    Episode m_episode;
    Ptr<OfdmaChannel> m_channel;
    bool m_withIpv6 = true;
    std::function<Ptr<CellScheduler>()> m_createPeer;
};

} // namespace ns3::cognitive
