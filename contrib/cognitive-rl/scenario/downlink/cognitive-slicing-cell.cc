// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-slicing-cell.h"

#include "ns3/cognitive-guard.h"
#include "ns3/cognitive-slicing-score.h"

#include <utility>

namespace ns3::cognitive
{

namespace
{

enum class SlotStream
{
    SENSING,
    CSI_ERROR,
    SU_BLOCKS,
    PAIR_BLOCKS
};

} // namespace

SlicingCell::SlicingCell(const SlicingSetup& setup, const Episode& episode, CellRadios radios)
    : m_activity(setup.StartActivity(episode)),
      m_radios(std::move(radios)),
      m_random(setup.GetRandom(Purpose::RECEPTION, episode.index, setup.cellIndex)),
      m_observer(setup, m_radios),
      m_uplink(setup.uplink),
      m_sensingEnd(ToNanos(setup.sensing.seconds)),
      m_slotLength(ToNanos(setup.cell.slotS)),
      m_pairs(setup, episode, m_observation),
      m_primaryLinks(m_radios.pus.empty() ? 0 : setup.cell.band.channels)
{
    m_observation.cell = setup.cell;
    m_observation.puSinr.resize(m_radios.pus.size());
    m_observation.sus.resize(m_radios.sus.size());
}

void
SlicingCell::AdvanceSlot()
{
    m_observation.slot = m_nextSlot++;
    m_observation.isUplink = m_uplink.IsUplinkSlot(m_observation.slot);
    m_activity.Next();
    m_isDataPhase = false;
    m_hasMeasuredData = false;
}

void
SlicingCell::StartSensing(const RadioMedium& medium)
{
    AdvanceSlot();
    m_isSensing = true;
    m_pairs.EnterPhase(-1);
    GrantPrimaryUsers();
    m_observer.Update(medium, m_radios);
    MeasureSensing(medium, 0);
}

const Observation&
SlicingCell::Observe(const RadioMedium& medium, const std::vector<QueueState>& queues)
{
    if (!std::exchange(m_isSensing, false))
    {
        AdvanceSlot();
    }
    m_observer.Observe(medium,
                       m_radios,
                       GetBusy(),
                       m_random.For(SlotStream::SENSING, m_observation.slot),
                       m_random.For(SlotStream::CSI_ERROR, m_observation.slot),
                       m_observation);
    const size_t firstQueue =
        m_observation.isUplink ? m_radios.sus.size() + 2 * m_radios.pairs.size() : 0;
    m_observation.hasQueues = !queues.empty();
    for (size_t n = 0; m_observation.hasQueues && n < m_observation.sus.size(); ++n)
    {
        m_observation.sus[n].queue = queues[firstQueue + n];
    }
    for (size_t i = 0, next = m_observation.sus.size(); i < m_observation.pairs.size(); ++i)
    {
        m_observation.pairs[i].queue = queues.at(next++);
        m_observation.pairs[i].primaryQueue = queues.at(next++);
    }
    m_pairs.UpdateObservation(m_outcome, m_observation);
    return m_observation;
}

void
SlicingCell::LimitTerminalPowers()
{
    m_powersW.assign(m_observation.Users(), 0);
    ForEachGrant(m_outcome, [&](uint32_t su, const auto& grant) { m_powersW[su] += grant.powerW; });
    ForEachGrant(m_outcome, [&](uint32_t su, auto& grant) {
        const double excessW =
            grant.powerW * std::max(0.0, 1 - m_uplink.terminalPowerW / m_powersW[su]);
        grant.powerW -= excessW;
        m_outcome.channelPowerW[grant.channel] -= excessW;
    });
}

void
SlicingCell::PlanGrants(const Decision& decision)
{
    const bool hasBlockErrors = m_observation.cell.band.rateModel != nullptr;
    if (hasBlockErrors)
    {
        PredictSinrs(m_observation, m_outcome);
    }
    const auto getFactor = [&](size_t link) {
        return link < decision.sinrFactors.size() && std::isnormal(decision.sinrFactors[link])
                   ? std::abs(decision.sinrFactors[link])
                   : 1;
    };
    const Random blockErrors =
        hasBlockErrors ? m_random.For(SlotStream::SU_BLOCKS, m_observation.slot) : m_random;
    m_planned.clear();
    ForEachGrant(m_outcome, [&](uint32_t su, auto& grant) {
        const auto channel = static_cast<uint32_t>(grant.channel);
        grant.powerW *= m_observation.isUplink ? m_observer.GetUplinkPowerFactor(su, channel) : 1;
        m_planned.push_back({su,
                             channel,
                             grant.powerW,
                             1,
                             grant.sinr * getFactor(su),
                             hasBlockErrors ? blockErrors.For(su, channel).Uniform() : 1});
    });
    for (uint32_t i = 0; i < m_pairs.Size(); ++i)
    {
        m_outcome.iot[i].sinr *= getFactor(m_observation.Users() + i);
    }
    m_blocks.assign(hasBlockErrors ? m_planned.size() + m_pairs.Size() : 0, BlockState::NOT_SENT);
}

void
SlicingCell::Admit(const Decision& decision)
{
    EnforceConstraints(m_observation, decision, m_outcome);
    if (m_observation.isUplink && !m_outcome.extra.empty())
    {
        LimitTerminalPowers();
    }
    PlanGrants(decision);
    if (m_pairs.Size() > 0)
    {
        m_pairs.Admit(m_observation,
                      decision,
                      GetBusy(),
                      m_random.For(SlotStream::PAIR_BLOCKS, m_observation.slot),
                      m_outcome);
    }
    m_ratesBps.assign(m_observation.Users(), 0);
    m_grantRates.assign(m_planned.size(), {0, 0});
    m_foreignInrs.clear();
    m_phaseEnd = 0;
}

void
SlicingCell::AppendPrimaryGrants(const PuChannelMap& map,
                                 const std::vector<uint8_t>& busy,
                                 double powerW,
                                 std::vector<Grant>& grants)
{
    // A trace can make channels busy in a cell without PUs; those grants have no receiver.
    static_assert(PuChannelMap::NO_PU == Grant::NO_RECEIVER);
    for (uint32_t k = 0; k < map.channelCount; ++k)
    {
        if (busy[k] != 0)
        {
            grants.push_back({map.GetPu(k), k, powerW});
        }
    }
}

void
SlicingCell::GrantPrimaryUsers()
{
    m_primaryGrants.clear();
    AppendPrimaryGrants(m_observation.GetPuChannelMap(),
                        GetBusy(),
                        m_observation.cell.primaryPowerW,
                        m_primaryGrants);
    // In overlay the PBS does not transmit on the pair's channel.
    for (uint32_t i = 0; i < m_pairs.Size(); ++i)
    {
        if (!m_pairs[i].grants.empty() && m_outcome.iot[i].cooperate)
        {
            std::erase_if(m_primaryGrants, [&](const Grant& grant) {
                return grant.channel == m_pairs[i].grants[0].channel;
            });
        }
    }
}

SlicingCell::Phase
SlicingCell::EnterPhase()
{
    const Nanos start = m_phaseEnd;
    m_phaseEnd = start < m_sensingEnd ? m_sensingEnd : m_slotLength;
    m_isDataPhase = start >= m_sensingEnd;
    m_pairs.EnterPhase(start);
    for (uint32_t i = 0; i < m_pairs.Size(); ++i)
    {
        m_phaseEnd = m_pairs[i].sendingEnd > start ? std::min(m_phaseEnd, m_pairs[i].sendingEnd)
                                                   : m_phaseEnd;
    }
    const bool changesPrimary =
        start == 0 || std::ranges::any_of(m_outcome.iot, &IotOutcome::cooperate);
    if (changesPrimary)
    {
        GrantPrimaryUsers();
    }
    if (start < m_sensingEnd)
    {
        m_secondaryGrants.clear();
    }
    else if (start == m_sensingEnd)
    {
        m_secondaryGrants.swap(m_planned);
    }
    return {start, m_phaseEnd, start == m_sensingEnd, m_phaseEnd == m_slotLength, changesPrimary};
}

void
SlicingCell::Measure(const RadioMedium& medium, double elapsedFraction)
{
    // The means assume that the new rates last until the end of the slot; a later call corrects
    // them.
    const double remainingFraction = 1 - elapsedFraction;
    for (const Grant& grant : m_secondaryGrants)
    {
        m_outcome.sus[grant.user].rateBps -=
            std::exchange(m_ratesBps[grant.user], 0) * remainingFraction;
    }
    if (!m_secondaryGrants.empty())
    {
        auto sent = m_secondaryGrants.cbegin();
        ForEachGrant(m_outcome, [&](uint32_t su, auto& grant) {
            const size_t index = sent - m_secondaryGrants.cbegin();
            auto& [version, rateBps] = m_grantRates[index];
            // A new phase changes the interference on few channels.
            if (const uint64_t present = medium.GetChannelVersion(sent->channel);
                std::exchange(version, present) != present)
            {
                grant.sinr =
                    m_observation.isUplink
                        ? medium.GetSinr(m_radios.suTransmitters[su], m_radios.cbsReceiver, *sent)
                        : medium.GetSinr(m_radios.cbs, m_radios.sus[su], *sent);
                rateBps = m_observation.cell.band.ComputeGrantRateBps(*sent, grant.sinr);
                MeasureBlock(index, *sent, rateBps);
            }
            ++sent;
            m_ratesBps[su] += rateBps;
            m_outcome.sus[su].rateBps += rateBps * remainingFraction;
        });
    }
    m_pairs.Measure(medium, m_radios, remainingFraction, m_outcome);
    if (!m_isDataPhase)
    {
        return;
    }
    for (uint32_t i = 0; i < m_pairs.Size(); ++i)
    {
        if (!m_pairs[i].grants.empty())
        {
            MeasureBlock(m_secondaryGrants.size() + i,
                         m_pairs[i].grants[0],
                         m_pairs[i].ratesBps[IotPairs::RECEIVER]);
        }
    }
    MeasurePrimaryUsers(medium);
    MeasureForeignPus(medium);
    if (!std::exchange(m_hasMeasuredData, true))
    {
        m_observer.MeasureInterference(medium, m_radios, m_observation.isUplink);
    }
}

void
SlicingCell::MeasureBlock(size_t index, const Grant& grant, double rateBps)
{
    const Band& band = m_observation.cell.band;
    if (m_blocks.empty())
    {
        return;
    }
    if (rateBps > 0)
    {
        m_blocks[index] = std::max(m_blocks[index], BlockState::DELIVERED);
    }
    else if (band.rateModel->Choose(grant.plannedSinr, grant.bandFraction * band.blockSymbols) > 0)
    {
        m_blocks[index] = BlockState::LOST;
    }
}

void
SlicingCell::MeasurePrimaryUsers(const RadioMedium& medium)
{
    const CellParameters& cell = m_observation.cell;
    const PuChannelMap map = m_observation.GetPuChannelMap();
    if (!m_hasMeasuredData && map.puCount > 0)
    {
        for (uint32_t k = 0; k < map.channelCount; ++k)
        {
            const uint32_t pu = m_radios.pus[map.GetPu(k)];
            m_primaryLinks[k] = {cell.primaryPowerW * medium.GetGain(m_radios.pbs, pu)[k],
                                 cell.band.noiseW + medium.GetForeignPower(pu)[k]};
        }
        for (const Grant& grant : m_secondaryGrants)
        {
            const uint32_t tx =
                m_observation.isUplink ? m_radios.suTransmitters[grant.user] : m_radios.cbs;
            m_primaryLinks[grant.channel].stationW +=
                grant.powerW *
                medium.GetGain(tx, m_radios.pus[map.GetPu(grant.channel)])[grant.channel];
        }
    }
    for (uint32_t pu = 0; medium.GetCellCount() > 1 && pu < map.GetOwnerCount(); ++pu)
    {
        m_powersW.assign(map.channelCount, 0);
        medium.AddReceivedPowers(m_radios.pus[pu], m_powersW, [&](uint32_t tx) {
            return medium.GetCell(tx) != NO_RADIO && medium.GetCell(tx) != m_radios.cell;
        });
        map.ForEachChannel(pu, [&](uint32_t k) {
            m_primaryLinks[k].otherCellsW = std::max(m_primaryLinks[k].otherCellsW, m_powersW[k]);
        });
    }
}

void
SlicingCell::MeasureForeignPus(const RadioMedium& medium)
{
    const Band& band = m_observation.cell.band;
    size_t index = 0;
    for (const ProtectedReceiver& receiver : medium.GetProtectedReceivers())
    {
        if (receiver.station != NO_RADIO)
        {
            continue;
        }
        m_foreignInrs.resize(std::max(m_foreignInrs.size(), index + 1));
        auto& [inr, limit] = m_foreignInrs[index++];
        limit = std::isnan(receiver.inrLimit) ? m_observation.cell.inrLimit : receiver.inrLimit;
        m_powersW.assign(band.channels, 0);
        medium.AddReceivedPowers(receiver.rx, m_powersW, [&](uint32_t tx) {
            return medium.GetCell(tx) != NO_RADIO;
        });
        for (const uint32_t k : receiver.channels)
        {
            inr = medium.GetForeignPower(receiver.rx)[k] > band.noiseW
                      ? std::fmax(inr, m_powersW[k] / band.noiseW)
                      : inr;
        }
    }
}

const Outcome&
SlicingCell::Finish(const std::vector<EnergyAccount>& energy)
{
    for (uint32_t i = 0; i < m_pairs.Size(); ++i)
    {
        m_pairs.Finish(i, energy[i], m_outcome.iot[i]);
    }
    for (size_t i = 0; i < m_blocks.size(); ++i)
    {
        if (m_blocks[i] != BlockState::NOT_SENT)
        {
            const size_t grantCount = m_secondaryGrants.size();
            m_observer.RecordBlock(m_observation,
                                   i < grantCount ? m_secondaryGrants[i].user
                                                  : m_observation.Users() + i - grantCount,
                                   m_blocks[i] == BlockState::LOST);
        }
    }
    m_outcome.score = ScoreByFormulas(m_observation, m_outcome);
    return m_outcome;
}

} // namespace ns3::cognitive
