// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-scheduler.h"
#include "ns3/traced-callback.h"

namespace ns3::cognitive
{

/// Runs a scenario's slots on the simulator's clock. With a scheduler it asks that in each slot;
/// without one, the caller alternates Observe and Step in place of Simulator::Run.
class SlotController : public Object
{
  public:
    using SlotCallback = void (*)(const Observation& observation, const Outcome& outcome);

    static constexpr uint64_t UNLIMITED_SLOTS = UINT64_MAX;

    static TypeId GetTypeId();

    /// Starts the next slot.
    const Observation& Observe();

    /// Runs the simulator to the end of the slot.
    const Outcome& Step(const Decision& decision);

  protected:
    /// @param slotS The slot length in s.
    SlotController(const Ptr<CellScheduler>& scheduler, double slotS);

    /// Makes the present the start of the first of `slotCount` slots, in the context of a node.
    void StartClock(uint32_t nodeId, uint64_t slotCount);

    /// Ends the open slot if its time is over, and reports it.
    void FinishSlotIfOver();

    void DoDispose() override;

    Ptr<CellScheduler> m_scheduler;
    Nanos m_slotLength;
    std::optional<Nanos> m_slotStart; ///< Set from a slot's decision to its end.

  private:
    /// Called at the start of a slot. @return The time until BeginSlot, if it must wait for a
    /// measurement.
    virtual std::optional<Nanos> PrepareSlot()
    {
        return std::nullopt;
    }

    virtual const Observation& BeginSlot() = 0;
    virtual void ApplyDecision(const Decision& decision) = 0;
    virtual const Outcome& EndSlot() = 0;

    void HandleSlotBoundary();
    void OpenSlot();
    void AskScheduler();
    void Act(const Decision& decision);

    uint64_t m_slotsLeft = 0;
    Nanos m_openTime = 0;
    const Observation* m_observation = nullptr;
    const Outcome* m_outcome = nullptr;
    TracedCallback<const Observation&, const Outcome&> m_slotTrace;
};

} // namespace ns3::cognitive
