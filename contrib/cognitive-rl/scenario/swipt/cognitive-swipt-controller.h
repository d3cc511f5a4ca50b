// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-battery.h"
#include "ns3/cognitive-harvester.h"
#include "ns3/cognitive-radio-energy-model.h"
#include "ns3/cognitive-slot-controller.h"
#include "ns3/cognitive-station-device.h"
#include "ns3/cognitive-swipt-metrics.h"

namespace ns3::cognitive
{

/// The ns-3 objects that a SwiptController drives.
struct SwiptParts
{
    Ptr<StationNetDevice> primary; ///< Its terminal is the PU's receiver.
    Ptr<StationNetDevice> iot;     ///< Its terminals are the IoT receiver, then the PU's.
    Ptr<Battery> battery;
    Ptr<RadioEnergyModel> radio;
    Ptr<TimeSwitchingHarvester> harvester;
    Ptr<ContentClient> hits;
    Ptr<ContentClient> misses;
    Ptr<ContentClient> primaryHits;
    Ptr<ContentClient> primaryMisses;
};

/**
 * Runs the SWIPT link on the simulator's clock, episode after episode.
 *
 * A slot's requests go out at its start. The node transmits first and harvests last, so the harvest
 * is usable only from the next slot. Receivers know what the cache holds, and ask it for hits
 * alone.
 */
class SwiptController : public SlotController
{
  public:
    static TypeId GetTypeId();

    SwiptController(const SwiptSetup& setup, SwiptParts parts, const Ptr<CellScheduler>& scheduler);

    /// Starts now, which must be time 0. The radios stop transmitting after the last episode.
    void Start(uint64_t episodes, bool training, uint64_t firstEpisode = 0);

    /// @return The metrics of all slots so far. Call it before Simulator::Destroy.
    SwiptMetrics GetMetrics();

  private:
    /// An interval of the slot with constant transmissions.
    struct Phase
    {
        double endFraction; ///< Of the slot.
        bool sending;
        bool overlay;
        bool forHits; ///< In the misses' fraction of the time, the node transmits to no receiver.
    };

    void DoDispose() override;
    const Observation& BeginSlot() override;
    void ApplyDecision(const Decision& decision) override;
    void StartEpisode();
    void SchedulePhases();
    void StartPhase(Phase phase, Nanos length);
    const Outcome& EndSlot() override;

    SwiptSetup m_setup;
    SwiptParts m_parts;

    SwiptLink m_link;
    SwiptMetrics m_metrics;

    bool m_training = false;

    uint64_t m_nextSlot = 0;

    const IotOutcome* m_open = nullptr; ///< Set while a slot is open.

    double m_harvestedBeforeJ = 0;
};

} // namespace ns3::cognitive
