// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-slot-controller.h"

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/simulator.h"

namespace ns3::cognitive
{

NS_OBJECT_ENSURE_REGISTERED(SlotController);

TypeId
SlotController::GetTypeId()
{
    static TypeId tid =
        MakeTypeId<SlotController, Object>("SlotController")
            .AddTraceSource("Slot",
                            "A slot ended, with the scheduler's observation and the outcome",
                            MakeTraceSourceAccessor(&SlotController::m_slotTrace),
                            "ns3::cognitive::SlotController::SlotCallback");
    return tid;
}

SlotController::SlotController(const Ptr<CellScheduler>& scheduler, double slotS)
    : m_scheduler(scheduler),
      m_slotLength(ToNanos(slotS))
{
}

void
SlotController::DoDispose()
{
    m_scheduler = nullptr;
    Object::DoDispose();
}

void
SlotController::StartClock(uint32_t nodeId, uint64_t slotCount)
{
    constexpr double MAX_RUN_S = 3e9;
    if (slotCount != UNLIMITED_SLOTS &&
        static_cast<double>(slotCount) * ToSeconds(m_slotLength) > MAX_RUN_S)
    {
        throw Error("{} slots exceed the {:g} s that ns-3's clock can count", slotCount, MAX_RUN_S);
    }
    m_slotsLeft = slotCount;
    Simulator::ScheduleWithContext(nodeId, Time(), &SlotController::HandleSlotBoundary, this);
}

void
SlotController::HandleSlotBoundary()
{
    FinishSlotIfOver();
    if (!m_scheduler)
    {
        Simulator::Stop();
    }
    else if (m_slotsLeft > 0)
    {
        OpenSlot();
        if (const auto delay = PrepareSlot())
        {
            Simulator::Schedule(NanoSeconds(*delay), &SlotController::AskScheduler, this);
        }
        else
        {
            AskScheduler();
        }
    }
}

void
SlotController::AskScheduler()
{
    m_observation = &BeginSlot();
    Act(m_scheduler->Ask(*m_observation));
}

void
SlotController::OpenSlot()
{
    m_openTime = Simulator::Now().GetNanoSeconds();
    --m_slotsLeft;
    // Scheduled first, so that the next slot renews the grants before they expire.
    Simulator::Schedule(NanoSeconds(m_slotLength), &SlotController::HandleSlotBoundary, this);
}

void
SlotController::Act(const Decision& decision)
{
    m_slotStart = m_openTime;
    ApplyDecision(decision);
}

void
SlotController::FinishSlotIfOver()
{
    if (!m_slotStart || Simulator::Now().GetNanoSeconds() < *m_slotStart + m_slotLength)
    {
        return;
    }
    m_slotStart.reset();
    m_outcome = &EndSlot();
    if (m_scheduler)
    {
        m_scheduler->Feedback(*m_observation, *m_outcome);
    }
    m_slotTrace(*m_observation, *m_outcome);
}

const Observation&
SlotController::Observe()
{
    if (m_observation == nullptr)
    {
        Simulator::Run();
    }
    OpenSlot();
    m_observation = &BeginSlot();
    return *m_observation;
}

const Outcome&
SlotController::Step(const Decision& decision)
{
    Act(decision);
    Simulator::Run();
    return *m_outcome;
}

} // namespace ns3::cognitive
