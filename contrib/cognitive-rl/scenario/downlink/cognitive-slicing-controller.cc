// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-slicing-controller.h"

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/node.h"
#include "ns3/simulator.h"

namespace ns3::cognitive
{

NS_OBJECT_ENSURE_REGISTERED(SlicingController);

namespace
{

std::vector<uint32_t>
GetReceiverIndices(const StationNetDevice& station, size_t expected)
{
    if (station.GetNTerminals() != expected)
    {
        throw Error("a station has {} terminals, but the layout gives it {}",
                    station.GetNTerminals(),
                    expected);
    }
    std::vector<uint32_t> receivers;
    receivers.reserve(expected);
    for (uint32_t user = 0; user < expected; ++user)
    {
        receivers.push_back(station.GetTerminal(user)->GetPhy()->GetIndex());
    }
    return receivers;
}

CellRadios
RegisterRadios(const SlicingSetup& setup,
               const Ptr<StationNetDevice>& pbs,
               bool drivesPbs,
               StationNetDevice& cbs,
               const std::vector<PairParts>& pairs)
{
    CellRadios radios;
    if (pbs)
    {
        radios.pbs = pbs->GetPhy()->GetIndex();
        radios.pus = GetReceiverIndices(*pbs, setup.layout.pus.size());
    }
    radios.cbs = cbs.GetPhy()->GetIndex();
    radios.cbsReceiver = cbs.GetReversePhy()->GetIndex();
    radios.sus = GetReceiverIndices(cbs, setup.layout.sus.size());
    for (uint32_t n = 0; setup.uplink.IsScheduled() && n < radios.sus.size(); ++n)
    {
        radios.suTransmitters.push_back(cbs.GetTerminal(n)->GetReversePhy()->GetIndex());
    }
    if (pairs.size() != setup.layout.pairs.size())
    {
        throw Error("the controller got {} IoT pairs, but the layout has {}",
                    pairs.size(),
                    setup.layout.pairs.size());
    }
    for (const PairParts& pair : pairs)
    {
        radios.pairs.push_back(pair.GetRadios());
    }
    RadioMedium& medium = cbs.GetPhy()->GetChannel()->GetMedium();
    if (drivesPbs)
    {
        radios.RegisterPrimaryUsers(medium, setup);
    }
    radios.RegisterCell(medium, setup);
    return radios;
}

} // namespace

TypeId
SlicingController::GetTypeId()
{
    static TypeId tid = MakeTypeId<SlicingController, SlotController>("SlicingController");
    return tid;
}

SlicingController::SlicingController(const SlicingSetup& setup,
                                     const Episode& episode,
                                     const Ptr<StationNetDevice>& pbs,
                                     bool drivesPbs,
                                     const Ptr<StationNetDevice>& cbs,
                                     const Ptr<CellScheduler>& scheduler,
                                     std::vector<PairParts> pairs)
    : SlotController(scheduler, setup.cell.slotS),
      m_pbs(pbs),
      m_drivesPbs(drivesPbs),
      m_cbs(cbs),
      m_channel(cbs->GetPhy()->GetChannel()),

      m_pairs(std::move(pairs)),
      m_cell(setup, episode, RegisterRadios(setup, pbs, drivesPbs, *cbs, m_pairs)),
      m_metrics(setup),
      m_sensingLength(ToNanos(setup.sensing.seconds)),
      m_reportDelay(setup.uplink.reportSlots * m_slotLength),
      m_ownTransmitterCount(setup.cellCount * (m_cell.GetRadios().CountTransmitters() - 1) + 1)
{
    m_channel->AddListener([this] {
        if (m_sensingStart)
        {
            m_cell.MeasureSensing(m_channel->GetMedium(), Now().GetNanoSeconds() - *m_sensingStart);
        }
        else if (m_slotStart)
        {
            m_cell.Measure(m_channel->GetMedium(),
                           Share(Now().GetNanoSeconds() - *m_slotStart, m_slotLength));
        }
    });
}

void
SlicingController::DoDispose()
{
    for (PairParts& pair : m_pairs)
    {
        pair.energy.Dispose();
    }
    m_pairs.clear();
    m_pbs = nullptr;
    m_cbs = nullptr;
    m_channel = nullptr;
    SlotController::DoDispose();
}

void
SlicingController::Start(uint64_t slots)
{
    StartClock(m_cbs->GetNode()->GetId(), slots);
}

std::optional<Nanos>
SlicingController::PrepareSlot()
{
    // With no other signals, the result of sensing is known at once, as at the slot level.
    if (!m_channel->HasForeignPhys() &&
        m_channel->GetMedium().GetTransmitterCount() <= m_ownTransmitterCount)
    {
        return std::nullopt;
    }
    ReadQueues();
    m_sensingStart = Now().GetNanoSeconds();
    m_cell.StartSensing(m_channel->GetMedium());
    if (m_drivesPbs)
    {
        m_pbs->Transmit(m_cell.GetPrimaryGrants(),
                        NanoSeconds(std::max<Nanos>(m_sensingLength, 1)));
    }
    return m_sensingLength;
}

void
SlicingController::ReadQueues()
{
    m_channel->UpdateGains();
    m_queueStates.clear();
    for (uint32_t n = 0; n < m_cbs->GetNTerminals(); ++n)
    {
        m_queueStates.push_back(m_cbs->GetQueue(n).GetState());
    }
    for (const PairParts& pair : m_pairs)
    {
        for (const LinkQueue* queue :
             {pair.GetQueue(IotPairs::RECEIVER), pair.GetQueue(IotPairs::PARTNER)})
        {
            m_queueStates.push_back(queue != nullptr ? queue->GetState() : QueueState{});
        }
    }
    for (uint32_t n = 0; n < m_cell.GetRadios().suTransmitters.size(); ++n)
    {
        m_queueStates.push_back(m_cbs->GetUplinkQueue(n).GetReportedState(m_reportDelay));
    }
}

const Observation&
SlicingController::BeginSlot()
{
    m_skipsSensingPhase = m_sensingStart && m_sensingLength > 0;
    if (!std::exchange(m_sensingStart, std::nullopt))
    {
        ReadQueues();
    }
    return m_cell.Observe(m_channel->GetMedium(), m_queueStates);
}

void
SlicingController::ApplyDecision(const Decision& decision)
{
    m_cell.Admit(decision);
    if (m_skipsSensingPhase)
    {
        m_cell.EnterPhase();
    }

    StartPhase();
    if (!m_pairs.empty())
    {
        // A separate event, so that the servers have started before the first request.
        Simulator::ScheduleNow([this] {
            for (uint32_t i = 0; i < m_pairs.size(); ++i)
            {
                m_pairs[i].SendRequests(m_cell.GetPairs()[i], m_cell.GetOutcome().iot[i]);
            }
        });
    }
}

void
SlicingController::StartPhase()
{
    const SlicingCell::Phase phase = m_cell.EnterPhase();
    const Time length = NanoSeconds(phase.end - phase.start);
    if (!phase.isLast)
    {
        Simulator::Schedule(length, &SlicingController::StartPhase, this);
    }
    if (m_drivesPbs)
    {
        m_pbs->Transmit(m_cell.GetPrimaryGrants(), length);
    }
    m_cell.GetObservation().isUplink ? m_cbs->TransmitUplink(m_cell.GetSecondaryGrants(), length)
                                     : m_cbs->Transmit(m_cell.GetSecondaryGrants(), length);
    for (uint32_t i = 0; i < m_pairs.size(); ++i)
    {
        m_pairs[i].EnterPhase(m_cell.GetPairs()[i],
                              m_cell.GetOutcome().iot[i].rho,
                              phase,
                              m_slotLength);
    }
}

const Outcome&
SlicingController::EndSlot()
{
    std::vector<EnergyAccount> energy(m_pairs.size());
    std::ranges::transform(m_pairs, energy.begin(), std::mem_fn(&PairParts::EndSlot));
    const Outcome& outcome = m_cell.Finish(energy);
    m_metrics.Record(m_cell);
    return outcome;
}

SlicingMetrics
SlicingController::GetMetrics()
{
    if (!m_cbs)
    {
        throw Error("SlicingController::GetMetrics must be called before Simulator::Destroy");
    }
    FinishSlotIfOver();
    SlicingMetrics metrics = m_metrics;
    metrics.hasPackets = true;
    for (uint32_t n = 0; n < metrics.sus.size(); ++n)
    {
        metrics.sus[n].flow = m_cbs->GetQueue(n).GetStats();
    }
    for (uint32_t n = 0; n < metrics.uplinks.size(); ++n)
    {
        metrics.uplinks[n].flow = m_cbs->GetUplinkQueue(n).GetStats();
    }
    for (uint32_t m = 0; m < metrics.pus.size(); ++m)
    {
        metrics.pus[m].flow = m_pbs->GetQueue(m).GetStats();
    }
    for (size_t i = 0; i < m_pairs.size(); ++i)
    {
        metrics.pairs[i].flow = m_pairs[i].GetQueue(IotPairs::RECEIVER)->GetStats();
        if (const LinkQueue* queue = m_pairs[i].GetQueue(IotPairs::PARTNER))
        {
            metrics.pairs[i].primaryFlow = queue->GetStats();
        }
    }
    return metrics;
}

} // namespace ns3::cognitive
