// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-pair-driver.h"
#include "ns3/cognitive-slicing-metrics.h"
#include "ns3/cognitive-slot-controller.h"
#include "ns3/cognitive-station-device.h"

#include <optional>

namespace ns3::cognitive
{

/// The packet level of `slicing` and `cell`: drives the stations and the IoT pairs from a
/// SlicingCell.
class SlicingController : public SlotController
{
  public:
    static TypeId GetTypeId();

    /// The stations' terminals are the layout's PUs and SUs, in order.
    /// @param pbs May be null. Of the cells that share it, one has `drivesPbs` and sends its
    /// grants.
    SlicingController(const SlicingSetup& setup,
                      const Episode& episode,
                      const Ptr<StationNetDevice>& pbs,
                      bool drivesPbs,
                      const Ptr<StationNetDevice>& cbs,
                      const Ptr<CellScheduler>& scheduler,
                      std::vector<PairParts> pairs = {});

    /// Makes the present the start of slot 0. The stations stop transmitting after `slots`.
    void Start(uint64_t slots);

    /// @return The metrics of all slots so far. Call it before Simulator::Destroy.
    SlicingMetrics GetMetrics();

  private:
    void DoDispose() override;
    std::optional<Nanos> PrepareSlot() override;
    void ReadQueues();
    const Observation& BeginSlot() override;
    void ApplyDecision(const Decision& decision) override;
    void StartPhase();
    const Outcome& EndSlot() override;

    Ptr<StationNetDevice> m_pbs;
    bool m_drivesPbs;
    Ptr<StationNetDevice> m_cbs;
    Ptr<OfdmaChannel> m_channel;

    std::vector<PairParts> m_pairs;
    SlicingCell m_cell;
    SlicingMetrics m_metrics;
    std::vector<QueueState> m_queueStates;
    Nanos m_sensingLength;
    Nanos m_reportDelay;
    size_t m_ownTransmitterCount; ///< Of the PBS and of all the setup's cells, which sense at the
                                  ///< same time.
    std::optional<Nanos> m_sensingStart; ///< Set while the sensors measure.
    bool m_skipsSensingPhase = false;
};

} // namespace ns3::cognitive
