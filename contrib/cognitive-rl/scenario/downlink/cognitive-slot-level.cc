// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-slot-level.h"

#include "ns3/cognitive-error.h"
#include "ns3/cognitive-log.h"
#include "ns3/cognitive-radio-identity.h"
#include "ns3/constant-position-mobility-model.h"

#include <algorithm>
#include <ranges>

namespace ns3::cognitive
{

COGNITIVE_LOG_DEFINE(SlotLevelCell);

namespace
{

/// Skips a queue that continues to wait, as most do in most phases.
void
SetQueueRate(LinkQueue& queue, Nanos now, double rateBps)
{
    if (rateBps > 0 || queue.GetRate() > 0)
    {
        queue.SetRate(now, rateBps);
    }
}

} // namespace

/// The ns-3 objects on which the loss chain is evaluated, under the Ns3Lock. Copies of a cell share
/// them, and each sets the positions of the moving users before it evaluates the chain.
struct SlotLevelCell::Nodes
{
    std::vector<Ptr<MobilityModel>> transmitters;
    std::vector<Ptr<MobilityModel>> receivers;
    std::vector<Ptr<MobilityModel>> users; ///< The SUs, and then the PUs.
    std::vector<uint64_t> transmitterIds;
    std::vector<uint64_t> receiverIds;

    ~Nodes()
    {
        const Ns3Lock lock;
        transmitters.clear();
        receivers.clear();
        users.clear();
    }
};

SlotLevelCell::SlotLevelCell(SlicingSetup setup, Scoring scoring, const Episode& first)
    : m_scoring(scoring),
      m_slotLength(ToNanos(setup.cell.slotS)),
      m_medium(setup.cell.band)
{
    setup.seed = setup.GetSeed();
    m_setup = std::make_shared<SlicingSetup>(std::move(setup));
    const Layout& layout = m_setup->layout;
    if (!layout.pairs.empty() && scoring == Scoring::FORMULAS)
    {
        throw Error("Scoring::FORMULAS does not support IoT pairs; use Scoring::QUEUES");
    }
    CellRadios primary;
    primary.pbs = m_medium.AddTransmitter();
    while (primary.pus.size() < layout.pus.size())
    {
        primary.pus.push_back(m_medium.AddReceiver());
    }
    primary.RegisterPrimaryUsers(m_medium, *m_setup);
    m_radios.assign(m_setup->cellCount, primary);
    for (CellRadios& radios : m_radios)
    {
        radios.cbs = m_medium.AddTransmitter();
        radios.cbsReceiver = m_medium.AddReceiver();
        while (radios.sus.size() < layout.sus.size())
        {
            radios.sus.push_back(m_medium.AddReceiver());
            if (m_setup->uplink.IsScheduled())
            {
                radios.suTransmitters.push_back(m_medium.AddTransmitter());
            }
        }
        while (radios.pairs.size() < layout.pairs.size())
        {
            radios.pairs.push_back(
                {m_medium.AddTransmitter(), m_medium.AddReceiver(), m_medium.AddReceiver()});
        }
        radios.RegisterCell(m_medium, *m_setup);
    }
    Reset(first);
}

void
SlotLevelCell::Reset(const Episode& episode)
{
    COGNITIVE_LOG(SlotLevelCell, INFO, "episode {} in layout {}", episode.index, episode.layout);
    if (!m_nodes || m_episode.layout != episode.layout)
    {
        PlaceNodes(episode);
    }
    m_fading = m_setup->GetRandom(Purpose::FADING, episode.index);
    m_episode = episode;
    m_slot = 0;
    for (uint32_t tx = 0; tx < m_medium.GetTransmitterCount(); ++tx)
    {
        m_medium.Transmit(tx, {});
    }
    m_sites.clear();
    while (m_sites.size() < m_setup->cellCount)
    {
        AddSite(m_setup->CreateCell(m_sites.size(), episode), episode);
    }
}

void
SlotLevelCell::AddSite(const SlicingSetup& setup, const Episode& episode)
{
    const CellRadios& radios = m_radios[m_sites.size()];
    Site& site =
        m_sites.emplace_back(Site{{setup, episode, radios}, MaxWeight(setup.cell.usesCellReward)});
    const auto addFlow = [&](const UserProfile& profile,
                             NodeKind kind,
                             uint32_t su,
                             bool hasTraffic) {
        ProfileTraffic source(profile, setup.GetTrafficStream(episode, kind, su), setup.GetSeed());
        const Nanos firstArrival = hasTraffic ? source.DrawGap() : NEVER;
        site.flows.push_back({source, LinkQueue(setup.GetQueueConfig(profile)), firstArrival});
    };
    for (uint32_t n = 0; m_scoring == Scoring::QUEUES && n < radios.sus.size(); ++n)
    {
        addFlow(setup.layout.sus[n].profile, NodeKind::SU, n, true);
    }
    for (uint32_t n = 0; m_scoring == Scoring::QUEUES && n < radios.suTransmitters.size(); ++n)
    {
        addFlow(setup.uplink.GetProfile(setup.layout.sus[n].profile),
                NodeKind::SU_UPLINK,
                n,
                setup.uplink.load > 0);
    }
    for (size_t i = 0; i < 2 * radios.pairs.size(); ++i)
    {
        site.pairQueues.emplace_back(setup.GetPairQueueConfig(i % 2 == IotPairs::PARTNER));
    }
    const double capacityJ = setup.pairs.node.batteryMaxJ;
    site.batteries.assign(radios.pairs.size(),
                          {capacityJ, setup.pairs.batteryStartFraction * capacityJ});
    site.energy.resize(radios.pairs.size());
    site.queueStates.resize(site.flows.size() + site.pairQueues.size());
}

void
SlotLevelCell::PlaceNodes(const Episode& episode)
{
    const Ns3Lock lock;
    const auto nodes = std::make_shared<Nodes>();
    // In the order of the constructor's radios.
    for (uint32_t index = 0; index < m_setup->cellCount; ++index)
    {
        const SlicingSetup setup = m_setup->CreateCell(index, episode);
        const Layout layout = setup.GetLayout(episode);
        const auto createNode =
            [&](const Vector& position, NodeKind kind, uint32_t number) -> Ptr<MobilityModel> {
            const auto mobility = CreateObject<ConstantPositionMobilityModel>();
            mobility->SetPosition(position);
            setup.AssignRadioIdentity(mobility, episode, kind, number);
            return mobility;
        };
        if (index == 0)
        {
            nodes->transmitters.push_back(createNode(layout.pbs, NodeKind::PBS, 0));
            for (uint32_t m = 0; m < layout.pus.size(); ++m)
            {
                nodes->receivers.push_back(createNode(layout.pus[m].position, NodeKind::PU, m));
            }
        }
        nodes->transmitters.push_back(createNode(layout.cbs, NodeKind::CBS, 0));
        nodes->receivers.push_back(nodes->transmitters.back());
        for (uint32_t n = 0; n < layout.sus.size(); ++n)
        {
            nodes->users.push_back(
                nodes->receivers.emplace_back(createNode(layout.sus[n].position, NodeKind::SU, n)));
            if (setup.uplink.IsScheduled())
            {
                nodes->transmitters.push_back(nodes->receivers.back());
            }
        }
        for (uint32_t i = 0; i < layout.pairs.size(); ++i)
        {
            nodes->transmitters.push_back(
                createNode(layout.pairs[i].transmitter, NodeKind::IOT_TX, i));
            nodes->receivers.push_back(createNode(layout.pairs[i].receiver, NodeKind::IOT_RX, i));
            nodes->receivers.push_back(nodes->transmitters.back());
        }
    }
    nodes->users.append_range(std::span(nodes->receivers).first(m_setup->layout.pus.size()));
    const auto toIds = std::views::transform(RadioIdentity::GetId);
    nodes->transmitterIds.assign_range(nodes->transmitters | toIds);
    nodes->receiverIds.assign_range(nodes->receivers | toIds);
    m_nodes = nodes;
    m_gains = {};
    m_gains.UpdatePathLoss(m_medium, m_setup->loss, nodes->transmitters, nodes->receivers);
}

const Observation&
SlotLevelCell::Observe()
{
    if (const bool moves = m_setup->Moves(m_episode); moves || !m_gains.IsStatic())
    {
        const Ns3Lock lock;
        if (moves)
        {
            m_setup->Move(m_nodes->users, m_episode, m_slot);
        }
        m_gains.UpdatePathLoss(m_medium, m_setup->loss, m_nodes->transmitters, m_nodes->receivers);
    }
    GainTable::FadingFunction fading;
    if (m_setup->fading)
    {
        fading = [this](uint32_t tx, uint32_t rx) {
            return RayleighBlockFading::DrawGains(
                RadioIdentity::GetLinkStream(m_fading,
                                             m_nodes->transmitterIds[tx],
                                             m_nodes->receiverIds[rx]),
                m_slot,
                m_setup->cell.band.channels);
        };
    }
    m_gains.Apply(m_medium, fading);
    for (Site& site : m_sites)
    {
        site.cell.Observe(m_medium, site.queueStates);
    }
    return GetCell().GetObservation();
}

void
SlotLevelCell::Admit(uint32_t index, const Decision& decision)
{
    m_sites.at(index).cell.Admit(decision);
    m_sites[index].isAdmitted = true;
}

void
SlotLevelCell::EnterPhase(Site& site)
{
    site.phase = site.cell.EnterPhase();
    const CellRadios& radios = site.cell.GetRadios();
    if (&site == m_sites.data() && site.phase.changesPrimary)
    {
        m_medium.Transmit(radios.pbs, site.cell.GetPrimaryGrants());
    }
    if (site.phase.start == 0 || site.phase.startsData)
    {
        const std::vector<Grant> none;
        const bool isUplink = site.cell.GetObservation().isUplink;
        m_medium.Transmit(radios.cbs, isUplink ? none : site.cell.GetSecondaryGrants());
        for (const Grant& grant : site.uplinkGrants)
        {
            m_medium.Transmit(radios.suTransmitters[grant.user], none);
        }
        site.uplinkGrants = isUplink ? site.cell.GetSecondaryGrants() : none;
        ForEachUser(site.uplinkGrants, [&](uint32_t su, const std::vector<Grant>& grants) {
            m_medium.Transmit(radios.suTransmitters[su], grants);
        });
    }
    for (uint32_t i = 0; i < radios.pairs.size(); ++i)
    {
        if (const IotPairs::State& pair = site.cell.GetPairs()[i];
            site.phase.start == 0 || site.phase.startsData || site.phase.start == pair.sendingEnd)
        {
            m_medium.Transmit(radios.pairs[i].transmitter, pair.grants);
        }
    }
}

const Outcome&
SlotLevelCell::Step(const Decision& decision)
{
    Admit(0, decision);
    for (Site& site : m_sites)
    {
        if (!std::exchange(site.isAdmitted, false))
        {
            Decision own = site.defaultScheduler.Decide(site.cell.GetObservation());
            site.defaultCaches.Place(site.cell.GetObservation(), own);
            site.cell.Admit(own);
        }
        site.phase = {};
    }
    // Each interval ends at the next phase boundary of any cell.
    for (Nanos start = 0, end = 0; start < m_slotLength; start = end)
    {
        end = m_slotLength;
        for (Site& site : m_sites)
        {
            if (site.phase.end == start)
            {
                EnterPhase(site);
            }
            end = std::min(end, site.phase.end);
        }
        for (Site& site : m_sites)
        {
            site.cell.Measure(m_medium, Share(start, m_slotLength));
            ServeQueues(site, start, end);
            RunPairs(site, start, end);
        }
    }
    ++m_slot;
    for (Site& site : m_sites)
    {
        site.cell.Finish(site.energy);
    }
    return GetCell().GetOutcome();
}

void
SlotLevelCell::ServeQueues(Site& site, Nanos start, Nanos end) const
{
    const Nanos slotStart = static_cast<Nanos>(m_slot) * m_slotLength;
    const size_t users = site.cell.GetRates().size();
    for (size_t n = 0; n < site.flows.size(); ++n)
    {
        Flow& flow = site.flows[n];
        const bool isUplink = n >= users;
        SetQueueRate(flow.queue,
                     slotStart + start,
                     isUplink == site.cell.GetObservation().isUplink
                         ? site.cell.GetRates()[isUplink ? n - users : n]
                         : 0);
        while (flow.nextArrival < slotStart + end)
        {
            flow.queue.Enqueue(flow.nextArrival, flow.source.DrawBytes());
            const Nanos gap = flow.source.DrawGap();
            flow.nextArrival = gap == NEVER ? NEVER : flow.nextArrival + gap;
        }
        if (end == m_slotLength)
        {
            flow.queue.AdvanceTo(slotStart + end);
            site.queueStates[isUplink ? n + site.pairQueues.size() : n] =
                isUplink ? flow.queue.GetReportedState(m_setup->uplink.reportSlots * m_slotLength)
                         : flow.queue.GetState();
        }
    }
}

void
SlotLevelCell::RunPairs(Site& site, Nanos start, Nanos end) const
{
    const Nanos slotStart = static_cast<Nanos>(m_slot) * m_slotLength;
    const double seconds = ToSeconds(end - start);
    for (uint32_t i = 0; i < site.cell.GetRadios().pairs.size(); ++i)
    {
        const IotPairs::State& state = site.cell.GetPairs()[i];
        const IotOutcome& iot = site.cell.GetOutcome().iot[i];
        for (const uint32_t terminal : {IotPairs::RECEIVER, IotPairs::PARTNER})
        {
            LinkQueue& queue = site.pairQueues[2 * i + terminal];
            SetQueueRate(queue, slotStart + start, state.ratesBps.at(terminal));
            for (const ContentRequest& request :
                 terminal == IotPairs::RECEIVER ? iot.ownRequests : iot.primaryRequests)
            {
                if (request.hit && start == 0)
                {
                    queue.Enqueue(slotStart, m_setup->pairs.node.GetFileBytes(request.file));
                }
            }
            if (end == m_slotLength)
            {
                queue.AdvanceTo(slotStart + end);
                site.queueStates[site.cell.GetRates().size() + size_t{2} * i + terminal] =
                    queue.GetState();
            }
        }
        const double spentJ = state.grants.empty() ? 0 : seconds * state.drawW;
        const double harvestedJ =
            start < state.sendingEnd
                ? 0
                : seconds * (state.replayedW + m_setup->pairs.node.conversion.ComputeStoredW(
                                                   m_medium.GetReceivedPower(
                                                       site.cell.GetRadios().pairs[i].harvester)));
        site.batteries[i].Add(harvestedJ - spentJ);
        site.energy[i] = {site.energy[i].harvestedJ + harvestedJ,
                          site.energy[i].spentJ + spentJ,
                          site.batteries[i].GetSpilledEnergy(),
                          site.batteries[i].GetLevel()};
    }
}

void
SlotLevelCell::CopyFlows(SlicingMetrics& metrics, uint32_t index) const
{
    const Site& site = m_sites.at(index);
    metrics.hasPackets = !site.queueStates.empty();
    for (const auto& [su, flow] : std::views::zip(metrics.sus, site.flows))
    {
        su.flow = flow.queue.GetStats();
    }
    for (const auto& [link, flow] :
         std::views::zip(metrics.uplinks, site.flows | std::views::drop(metrics.sus.size())))
    {
        link.flow = flow.queue.GetStats();
    }
    for (size_t i = 0; i < metrics.pairs.size(); ++i)
    {
        metrics.pairs[i].flow = site.pairQueues[2 * i + IotPairs::RECEIVER].GetStats();
        metrics.pairs[i].primaryFlow = site.pairQueues[2 * i + IotPairs::PARTNER].GetStats();
    }
}

} // namespace ns3::cognitive
