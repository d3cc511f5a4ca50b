// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-slicing-controller.h"
#include "ns3/cognitive-slicing-setup.h"

#include <optional>

namespace ns3::cognitive
{

/// What CognitiveRadioHelper has installed for one station, until the simulation starts. It is
/// aggregated to the station's device.
class StationConfig : public Object
{
  public:
    static TypeId GetTypeId();

    /// @throws Error unless the device is a station of this kind from CognitiveRadioHelper.
    static Ptr<StationConfig> Get(const Ptr<NetDevice>& device, bool isPrimary);

    /// Whether a station of this simulation has this scheduler object.
    static bool IsInUse(const Ptr<CellScheduler>& scheduler);

    /// Runs Start at the present simulation time.
    void ScheduleStart();

    /// Creates a cell's controller, once. A PBS that no cell has claimed starts its own slots.
    void Start();

    /// @throws Error once the station has started.
    void RequireOpen() const;

    bool isPrimary = false;
    SlicingSetup setup;
    Episode episode;
    Ptr<CellScheduler> scheduler;
    std::vector<PairParts> pairs;
    Ptr<StationConfig> primary; ///< Null for the nearest PBS on the channel.
    uint64_t slotCount = SlotController::UNLIMITED_SLOTS;
    Ptr<SlicingController> controller;

  private:
    void DoDispose() override;

    Ptr<StationNetDevice> GetDevice() const
    {
        return GetObject<StationNetDevice>();
    }

    Ptr<StationConfig> FindNearestPrimary() const;
    void StartCell();
    void StartPrimary();
    void RunPrimarySlot();

    bool m_hasStarted = false;
    std::optional<ActivityProcess> m_activity; ///< Of a PBS that runs its own slots.
};

} // namespace ns3::cognitive
