// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "cognitive-access-state.h"

#include "ns3/cognitive-slot-controller.h"
#include "ns3/cognitive-station-device.h"

namespace ns3::cognitive
{

/// The slot clock of a group of pairs. It carries each pair's results to the scheduler and its
/// channel to the device, and drives the PU's transmitter. AccessHelper creates it.
class AccessController : public SlotController
{
  public:
    /// A transmitter that radiates on the channels that AccessSetup::activity marks busy.
    struct Primary
    {
        Ptr<StationNetDevice> device; ///< Null for none.
        double powerW = 0;            ///< Per busy channel.
    };

    static TypeId GetTypeId();

    /// Starts the first of `slotCount` slots now.
    /// @param scheduler Null if the caller alternates Observe and Step.
    AccessController(const AccessSetup& setup,
                     std::vector<Ptr<AccessNetDevice>> transmitters,
                     Primary primary,
                     const Ptr<CellScheduler>& scheduler,
                     uint64_t slotCount);

    /// Restarts the PU activity and the pairs' histories. The queues stay.
    void StartEpisode(const Episode& episode);

    /// `handler` runs at the start of each slot, before the queues are observed.
    void SetSlotStartHandler(std::function<void()> handler)
    {
        m_slotStartHandler = std::move(handler);
    }

    AccessMetrics GetMetrics() const;

  private:
    void DoDispose() override;
    const Observation& BeginSlot() override;
    void ApplyDecision(const Decision& decision) override;
    const Outcome& EndSlot() override;

    AccessState m_state;
    std::vector<Ptr<AccessNetDevice>> m_transmitters;
    Primary m_primary;
    std::optional<ActivityProcess> m_activity;
    std::vector<uint8_t> m_busy;
    std::function<void()> m_slotStartHandler;
};

} // namespace ns3::cognitive
