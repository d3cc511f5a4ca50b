// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-swipt-controller.h"

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/simulator.h"

#include <utility>

namespace ns3::cognitive
{

NS_OBJECT_ENSURE_REGISTERED(SwiptController);

TypeId
SwiptController::GetTypeId()
{
    static TypeId tid = MakeTypeId<SwiptController, SlotController>("SwiptController");
    return tid;
}

SwiptController::SwiptController(const SwiptSetup& setup,
                                 SwiptParts parts,
                                 const Ptr<CellScheduler>& scheduler)
    : SlotController(scheduler, setup.cell.slotS),
      m_setup(setup),
      m_parts(std::move(parts)),

      m_link(setup)
{
}

void
SwiptController::DoDispose()
{
    m_parts.harvester->Dispose();
    m_parts.radio->Dispose();
    m_parts.battery->Dispose();
    m_parts = {};
    SlotController::DoDispose();
}

void
SwiptController::Start(uint64_t episodes, bool training, uint64_t firstEpisode)
{
    m_training = training;
    m_nextSlot = firstEpisode * m_setup.node.episodeSlots;
    StartClock(m_parts.iot->GetNode()->GetId(),
               (episodes - firstEpisode) * m_setup.node.episodeSlots);
}

void
SwiptController::StartEpisode()
{
    const Episode episode = Episode::Numbered(m_nextSlot / m_setup.node.episodeSlots, m_training);
    m_link.StartEpisode(episode);
    m_parts.battery->Reset();
    m_parts.harvester->AssignStreams(DeriveStream(m_setup.stream, Purpose::HARVEST, episode.index),
                                     m_setup.GetSeed());
    if (m_scheduler)
    {
        m_setup.StartScheduler(*m_scheduler, episode);
    }
}

const Observation&
SwiptController::BeginSlot()
{
    if (m_nextSlot % m_setup.node.episodeSlots == 0)
    {
        StartEpisode();
    }
    ++m_nextSlot;
    const Ptr<OfdmaChannel> channel = m_parts.iot->GetPhy()->GetChannel();
    channel->UpdateGains();
    const RadioMedium& medium = channel->GetMedium();
    const uint32_t own = m_parts.iot->GetPhy()->GetIndex();
    const uint32_t receiver = m_parts.iot->GetTerminal(0)->GetPhy()->GetIndex();
    IotObservation& iot = m_link.Sense();
    iot.batteryJ = m_parts.battery->GetRemainingEnergy();
    iot.gain = medium.GetGain(own, receiver)[0];
    iot.gainFromPrimary = medium.GetGain(m_parts.primary->GetPhy()->GetIndex(), receiver)[0];
    iot.gainToPrimary =
        medium.GetGain(own, m_parts.primary->GetTerminal(0)->GetPhy()->GetIndex())[0];
    iot.foreignW = medium.GetForeignPower(receiver)[0];
    return m_link.Observe();
}

void
SwiptController::ApplyDecision(const Decision& decision)
{
    m_open = &m_link.Act(decision);
    m_harvestedBeforeJ = m_parts.harvester->GetHarvestedEnergy();
    m_parts.harvester->SetReplayedPower(m_link.GetReplayedHarvestW());
    m_parts.harvester->StartSlot(m_open->rho, NanoSeconds(m_slotLength));
    SchedulePhases();
    // A separate event, so that the servers have started before the first request.
    Simulator::ScheduleNow([this] {
        for (const auto& [file, hit] : m_open->ownRequests)
        {
            (hit ? m_parts.hits : m_parts.misses)->Request(file);
        }
        for (const auto& [file, hit] : m_open->primaryRequests)
        {
            (hit ? m_parts.primaryHits : m_parts.primaryMisses)->Request(file);
        }
    });
}

void
SwiptController::SchedulePhases()
{
    const double sending = m_open->powerW > 0 ? 1 - m_open->rho : 0;
    const double hits = sending * m_open->ownHitRatio;
    const double overlay = m_open->primaryHitRatio;
    Nanos start = 0;
    for (const Phase& phase : {Phase{hits * overlay, true, true, true},
                               Phase{hits, true, false, true},
                               Phase{hits + (sending - hits) * overlay, true, true, false},
                               Phase{sending, true, false, false},
                               Phase{1, false, false, false}})
    {
        const Nanos end = ToNanos(phase.endFraction * m_setup.cell.slotS);
        if (end > start)
        {
            Simulator::Schedule(NanoSeconds(start),
                                &SwiptController::StartPhase,
                                this,
                                phase,
                                end - start);
        }
        start = std::max(start, end);
    }
}

void
SwiptController::StartPhase(Phase phase, Nanos length)
{
    const bool busy = m_link.GetObservation().busy[0] != 0;
    const uint32_t receiver = phase.forHits ? 0 : Grant::NO_RECEIVER;
    const double ownFraction = 1 / m_setup.node.overlayDivisor;
    std::vector<Grant> grants;
    if (phase.overlay)
    {
        grants = {{receiver, 0, m_open->powerW, ownFraction},
                  {1, 0, m_open->powerW, 1 - ownFraction}};
    }
    else if (phase.sending)
    {
        grants = {{receiver, 0, busy ? m_open->underlayPowerW : m_open->powerW}};
    }
    // With a divisor of 1 no part of the band is left for the PU.
    if (phase.overlay && ownFraction == 1)
    {
        grants.pop_back();
    }
    m_parts.iot->Transmit(grants, NanoSeconds(length));
    // In overlay the PU does not transmit.
    m_parts.primary->Transmit(busy && !phase.overlay
                                  ? std::vector<Grant>{{0, 0, m_setup.cell.primaryPowerW}}
                                  : std::vector<Grant>{},
                              NanoSeconds(length));
    const double charged = phase.overlay && m_setup.node.chargeForServing ? 2 : 1;
    m_parts.radio->SetTransmitPower(phase.sending ? charged * m_open->powerW : 0);
}

const Outcome&
SwiptController::EndSlot()
{
    const double harvestW = m_parts.harvester->GetAvailablePower();
    m_parts.radio->SetTransmitPower(0);
    m_parts.harvester->EndSlot();
    const Outcome& outcome =
        m_link.Finish(harvestW,
                      m_parts.harvester->GetHarvestedEnergy() - m_harvestedBeforeJ,
                      m_parts.battery->GetRemainingEnergy());
    m_metrics.Record(m_link, *std::exchange(m_open, nullptr));
    return outcome;
}

SwiptMetrics
SwiptController::GetMetrics()
{
    if (!m_parts.iot)
    {
        throw Error("SwiptController::GetMetrics must be called before Simulator::Destroy");
    }
    FinishSlotIfOver();
    SwiptMetrics metrics = m_metrics;
    metrics.packets = {m_parts.hits->GetStats(),
                       m_parts.misses->GetStats(),
                       m_parts.primaryHits->GetStats(),
                       m_parts.primaryMisses->GetStats(),
                       m_parts.iot->GetQueue(0).GetStats()};
    return metrics;
}

} // namespace ns3::cognitive
