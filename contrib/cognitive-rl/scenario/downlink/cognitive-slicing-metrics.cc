// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-slicing-metrics.h"

#include "ns3/cognitive-cell-reward.h"

#include <utility>

namespace ns3::cognitive
{

namespace
{

/// The secondary transmitters' effect on one channel's PU.
class PrimaryChannel
{
  public:
    PrimaryChannel(const SlicingCell& finished, uint32_t channel)
        : m_observation(finished.GetObservation()),
          m_outcome(finished.GetOutcome()),
          m_link(finished.GetPrimaryLinks()[channel]),
          m_channel(channel)
    {
    }

    /// In the interval that ends at `fraction` of the data time.
    double GetInterferenceW(double fraction) const
    {
        double powerW = m_link.stationW + m_link.otherCellsW;
        ForEachPair(fraction, [&](const IotOutcome& iot, const PairObservation& pair) {
            powerW += iot.cooperate ? 0 : iot.powerW * pair.gainToPu[m_channel];
        });
        return powerW;
    }

    double GetUndisturbedBps() const
    {
        return m_observation.cell.band.GetShannonBps(ComputeSinr(m_link.signalW, m_link.floorW));
    }

    /// The mean over the data time, interval by interval as the pairs stop transmitting.
    double GetDisturbedBps() const
    {
        const Band& band = m_observation.cell.band;
        double meanBps = 0;
        double start = 0;
        while (start < 1)
        {
            double end = 1;
            ForEachPair(std::nextafter(start, 1),
                        [&](const IotOutcome& iot, const PairObservation&) {
                            end = std::min(end, 1 - iot.rho);
                        });
            double bandFraction = 1;
            double signalW = m_link.signalW;
            ForEachPair(end, [&](const IotOutcome& iot, const PairObservation& pair) {
                if (iot.cooperate)
                {
                    bandFraction = 1 - 1 / pair.node.overlayDivisor;
                    signalW = bandFraction * iot.powerW * pair.gainToPu[m_channel];
                }
            });
            meanBps +=
                (end - start) * bandFraction *
                band.GetShannonBps(ComputeSinr(signalW, m_link.floorW, GetInterferenceW(end)));
            start = end;
        }
        return meanBps;
    }

  private:
    /// Visits the pairs that transmit on the channel at least until `fraction` of the data time.
    template <typename Visit>
    void ForEachPair(double fraction, Visit visit) const
    {
        for (size_t i = 0; i < m_observation.pairs.size(); ++i)
        {
            if (const IotOutcome& iot = m_outcome.iot[i];
                std::cmp_equal(iot.channel, m_channel) && 1 - iot.rho >= fraction)
            {
                visit(iot, m_observation.pairs[i]);
            }
        }
    }

    const Observation& m_observation;
    const Outcome& m_outcome;
    const SlicingCell::PrimaryLink& m_link;
    uint32_t m_channel;
};

} // namespace

SlicingMetrics::SlicingMetrics(const SlicingSetup& setup)
    : cell(setup.cell),
      pus(setup.layout.pus.size()),
      pairs(setup.layout.pairs.size())
{
    sensing.violationBound = setup.sensing.violationBound;
    for (const PlacedUser& user : setup.layout.sus)
    {
        sus.emplace_back().profile = user.profile;
        if (setup.uplink.IsScheduled())
        {
            uplinks.emplace_back().profile = setup.uplink.GetProfile(user.profile);
        }
    }
}

void
SlicingMetrics::Record(const SlicingCell& finished)
{
    const Outcome& outcome = finished.GetOutcome();
    const std::vector<uint8_t>& busy = finished.GetBusy();
    ++slots;
    for (size_t n = 0; n < sus.size(); ++n)
    {
        const double rateBps = outcome.sus[n].rateBps;
        Su& link = finished.GetObservation().isUplink ? uplinks[n] : sus[n];
        ++link.slots;
        link.rateSumBps += rateBps;
        link.grantedSlots += rateBps > 0 ? 1 : 0;
        link.satisfiedSlots += MeetsRate(rateBps, link.profile.GetThresholdBps()) ? 1 : 0;
    }
    blocks += finished.GetBlocks().size() -
              std::ranges::count(finished.GetBlocks(), SlicingCell::BlockState::NOT_SENT);
    lostBlocks += std::ranges::count(finished.GetBlocks(), SlicingCell::BlockState::LOST);
    corrections += outcome.corrections;

    RecordPairs(finished);
    RecordUrllcMisses(finished);
    RecordPrimaryUsers(finished);
    RecordForeignPus(finished);
    RecordSensing(finished);
    if (firstSlots.size() < SNAPSHOTS)
    {
        firstSlots.push_back({busy, outcome.sus, outcome.extra, {}});
        for (const IotOutcome& iot : outcome.iot)
        {
            firstSlots.back().pairChannels.push_back(iot.channel);
        }
    }
}

void
SlicingMetrics::RecordSensing(const SlicingCell& finished)
{
    const auto& probabilities = finished.GetSensor().GetErrorProbabilities();
    for (size_t k = 0; probabilities && k < cell.band.channels; ++k)
    {
        const bool busy = finished.GetSensor().GetOccupied()[k] != 0;
        ++(busy ? sensing.busy : sensing.idle);
        (busy ? sensing.misses : sensing.falseAlarms) +=
            busy != (finished.GetObservation().busy[k] != 0) ? 1 : 0;
        sensing.falseAlarmSum += probabilities->falseAlarm;
        sensing.missSum += probabilities->miss;
    }
}

void
SlicingMetrics::RecordForeignPus(const SlicingCell& finished)
{
    foreignPus.resize(std::max(foreignPus.size(), finished.GetForeignInrs().size()));
    for (const auto& [pu, state] : std::views::zip(foreignPus, finished.GetForeignInrs()))
    {
        if (!std::isnan(state.inr))
        {
            ++pu.activeSlots;
            pu.slotsOverLimit += state.inr > state.limit * (1 + 1e-9) ? 1 : 0;
            pu.inrSum += state.inr;
            pu.maxInr = std::max(pu.maxInr, state.inr);
        }
    }
}

void
SlicingMetrics::Merge(const SlicingMetrics& other)
{
    const auto getScore = [](const SlicingMetrics& own) {
        return own.cell.usesCellReward ? own.GetReward() : own.GetScore().objective;
    };
    if (cellScores.empty())
    {
        cellScores.push_back(getScore(*this));
    }
    cellScores.push_back(getScore(other));
    sus.append_range(other.sus);
    uplinks.append_range(other.uplinks);
    pairs.append_range(other.pairs);
    for (const auto& [levels, otherLevels] : std::views::zip(batteries, other.batteries))
    {
        levels.append_range(otherLevels);
    }
    corrections += other.corrections;
    urllcMisses.Merge(other.urllcMisses);
    blocks += other.blocks;
    lostBlocks += other.lostBlocks;
    sensing.idle += other.sensing.idle;
    sensing.falseAlarms += other.sensing.falseAlarms;
    sensing.busy += other.sensing.busy;
    sensing.misses += other.sensing.misses;
    sensing.falseAlarmSum += other.sensing.falseAlarmSum;
    sensing.missSum += other.sensing.missSum;
}

double
SlicingMetrics::GetUplinkThroughputBps() const
{
    double bits = 0;
    for (const Su& link : uplinks)
    {
        bits += hasPackets ? link.flow.deliveredBits : link.rateSumBps * cell.slotS;
    }
    return Share(bits, static_cast<double>(slots) * cell.slotS);
}

/// Counts the head packets that are overdue within this slot, which shows when misses occur.
void
SlicingMetrics::RecordUrllcMisses(const SlicingCell& finished)
{
    uint32_t count = 0;
    for (const auto& [su, outcome] :
         std::views::zip(finished.GetObservation().sus, finished.GetOutcome().sus))
    {
        const double timeLeftS = su.profile.deadlineS - su.queue.headAgeS;
        count += su.profile.role == Role::URLLC && su.queue.packets > 0 && timeLeftS < cell.slotS &&
                         su.queue.headLeftBits > outcome.rateBps * timeLeftS
                     ? 1
                     : 0;
    }
    urllcMisses.AddSlot(count);
}

void
SlicingMetrics::RecordContent(const SlicingCell& finished, uint32_t index)
{
    // For all pairs together: the limit of the logged history, and that of the logged requests.
    constexpr ptrdiff_t MAX_LOGGED_REQUESTS = 2'000'000;
    const PairObservation& observed = finished.GetObservation().pairs[index];
    const IotOutcome& iot = finished.GetOutcome().iot[index];
    Pair& pair = pairs[index];
    RequestLog& log = pair.requestLog;
    if (log.batchEnds.empty())
    {
        log.requests.assign_range(observed.requests | std::views::filter([&](FileId file) {
                                      return file < observed.node.ownFiles;
                                  }));
        log.requests.erase(log.requests.begin(),
                           log.requests.end() -
                               std::min<ptrdiff_t>(std::ssize(log.requests),
                                                   MAX_LOGGED_REQUESTS / std::ssize(pairs)));
        log.EndBatch();
    }
    for (const auto& [file, hit] : iot.ownRequests)
    {
        pair.misses += hit ? 0 : 1;
        pair.requestedBytes += observed.node.GetFileBytes(file);
        pair.backhaulBytes += hit ? 0 : observed.node.GetFileBytes(file);
        if (log.CountScoredRequests() * pairs.size() < MAX_LOGGED_REQUESTS)
        {
            log.requests.push_back(file);
        }
    }
    log.EndBatch();
    pair.replacements += iot.replacements;
    for (const FileId file : finished.GetPairs()[index].content.GetFetchedFiles())
    {
        pair.backhaulBytes += observed.node.GetFileBytes(file);
    }
}

void
SlicingMetrics::RecordPairs(const SlicingCell& finished)
{
    const bool sampled = !pairs.empty() && slots % 10 == 1 && slots < 2000;
    if (sampled)
    {
        batteries.emplace_back();
    }
    for (uint32_t i = 0; i < pairs.size(); ++i)
    {
        const IotOutcome& iot = finished.GetOutcome().iot[i];
        Pair& pair = pairs[i];
        RecordContent(finished, i);
        pair.refused += iot.refused ? 1 : 0;
        pair.energy = finished.GetPairs()[i].energy;
        if (iot.channel != NO_CHANNEL)
        {
            uint64_t& busyCounter = iot.cooperate ? pair.overlaySlots : pair.underlaySlots;
            ++(finished.GetObservation().busy[iot.channel] != 0 ? busyCounter : pair.idleSlots);
        }
        if (sampled)
        {
            batteries.back().push_back(iot.batteryJ);
        }
    }
}

void
SlicingMetrics::RecordPrimaryUsers(const SlicingCell& finished)
{
    double worstInr = 0;
    for (uint32_t k = 0; k < finished.GetPrimaryLinks().size(); ++k)
    {
        const PrimaryChannel channel(finished, k);
        const double peakW = channel.GetInterferenceW(0);
        bandInterferenceSumW += peakW;
        if (finished.GetBusy()[k] == 0)
        {
            continue;
        }
        Pu& pu = pus[finished.GetObservation().GetPuChannelMap().GetPu(k)];
        const double undisturbedBps = channel.GetUndisturbedBps();
        pu.rateSumBps += peakW > 0 || !pairs.empty()
                             ? cell.band.dataFraction * channel.GetDisturbedBps() +
                                   (1 - cell.band.dataFraction) * undisturbedBps
                             : undisturbedBps;
        pu.undisturbedRateSumBps += undisturbedBps;
        const double inr = peakW / cell.band.noiseW;
        pu.slotsOverLimit +=
            inr > cell.inrLimit * (1 + 1e-9) && std::exchange(pu.lastSlotOverLimit, slots) != slots
                ? 1
                : 0;
        pu.maxInr = std::max(pu.maxInr, inr);
        worstInr = std::max(worstInr, inr);
    }
    RecordWorstInr(worstInr);
}

void
SlicingMetrics::RecordWorstInr(double inr)
{
    constexpr size_t MIN_INTERVALS = 200;
    if ((slots - 1) / slotsPerInterval == 2 * MIN_INTERVALS)
    {
        for (size_t i = 0; i < MIN_INTERVALS; ++i)
        {
            worstInrs[i] = std::max(worstInrs[2 * i], worstInrs[2 * i + 1]);
        }
        worstInrs.resize(MIN_INTERVALS);
        slotsPerInterval *= 2;
    }
    worstInrs.resize((slots - 1) / slotsPerInterval + 1);
    worstInrs.back() = std::max(worstInrs.back(), inr);
}

double
SlicingMetrics::ToEfficiency(double bits) const
{
    return Share(bits,
                 static_cast<double>(slots * std::max<size_t>(1, cellScores.size())) * cell.slotS *
                     cell.band.channels * cell.band.channelHz);
}

Score
SlicingMetrics::GetFormulaScore() const
{
    double bits = 0;
    uint64_t satisfied = 0;
    for (const Su& su : GetLinks())
    {
        bits += su.rateSumBps * cell.slotS;
        satisfied += su.satisfiedSlots;
    }
    const double qoe = Share(satisfied, slots * sus.size());
    return {ToEfficiency(bits), qoe, cell.Objective(ToEfficiency(bits), qoe)};
}

Score
SlicingMetrics::GetScore() const
{
    if (!hasPackets)
    {
        return GetFormulaScore();
    }
    const double efficiency = ToEfficiency(GetPackets().deliveredBits);
    const double qoe = std::isnan(GetMeanQoe()) ? 0 : GetMeanQoe();
    return {efficiency, qoe, cell.Objective(efficiency, qoe)};
}

double
SlicingMetrics::GetMeanQoe(std::optional<Role> slice) const
{
    double sum = 0;
    uint32_t count = 0;
    for (const Su& su : GetLinks())
    {
        if (!std::isnan(GetQoe(su)) && (!slice || su.profile.role == *slice))
        {
            sum += GetQoe(su);
            ++count;
        }
    }
    return count > 0 ? sum / count : NAN;
}

double
SlicingMetrics::GetIotServedShare() const
{
    uint64_t served = 0;
    uint64_t count = 0;
    for (const Pair& pair : pairs)
    {
        served += pair.flow.satisfied;
        count += pair.misses + pair.flow.resolved;
    }
    return count > 0 ? Share(served, count) : NAN;
}

double
SlicingMetrics::GetBackhaulShare() const
{
    uint64_t fetched = 0;
    uint64_t requests = 0;
    for (const Pair& pair : pairs)
    {
        fetched += pair.backhaulBytes;
        requests += pair.requestedBytes;
    }
    return requests > 0 ? Share(fetched, requests) : NAN;
}

double
SlicingMetrics::GetHitRatio() const
{
    uint64_t misses = 0;
    uint64_t requests = 0;
    for (const Pair& pair : pairs)
    {
        misses += pair.misses;
        requests += pair.Requests();
    }
    return requests > 0 ? Share(requests - misses, requests) : NAN;
}

double
SlicingMetrics::GetReward() const
{
    return CombineCellReward(GetMeanQoe(Role::URLLC),
                             GetMeanQoe(Role::EMBB),
                             GetIotServedShare(),
                             GetBackhaulShare(),
                             cell.backhaulWeight);
}

double
SlicingMetrics::GetOverLimitShare() const
{
    uint64_t maxCount = 0;
    for (const Pu& pu : pus)
    {
        maxCount = std::max(maxCount, pu.slotsOverLimit);
    }
    for (const ForeignPu& pu : foreignPus)
    {
        maxCount = std::max(maxCount, pu.slotsOverLimit);
    }
    return Share(maxCount, slots);
}

double
SlicingMetrics::GetQoe(const Su& su) const
{
    if (!hasPackets)
    {
        return Share(su.satisfiedSlots, su.slots);
    }
    return su.flow.resolved > 0 ? Share(su.flow.satisfied, su.flow.resolved) : NAN;
}

FlowStats
SlicingMetrics::GetPackets(std::optional<Role> slice) const
{
    FlowStats total;
    for (const Su& su : GetLinks())
    {
        if (!slice || su.profile.role == *slice)
        {
            total.Merge(su.flow);
        }
    }
    return total;
}

double
SlicingMetrics::GetUrllcMissShare() const
{
    const FlowStats urllc = GetPackets(Role::URLLC);
    return Share(urllc.resolved - urllc.satisfied, urllc.resolved);
}

double
SlicingMetrics::GetOfferedEfficiency() const
{
    return ToEfficiency(GetPackets().sentBits);
}

double
SlicingMetrics::GetMaxInrDb() const
{
    double worst = 0;
    for (const Pu& pu : pus)
    {
        worst = std::max(worst, pu.maxInr);
    }
    for (const ForeignPu& pu : foreignPus)
    {
        worst = std::max(worst, pu.maxInr);
    }
    return LinearToDb(worst);
}

double
SlicingMetrics::GetPuRateLoss() const
{
    Pu total;
    for (const Pu& pu : pus)
    {
        total.rateSumBps += pu.rateSumBps;
        total.undisturbedRateSumBps += pu.undisturbedRateSumBps;
    }
    return total.RateLoss();
}

double
SlicingMetrics::GetInterferenceTemperature() const
{
    return Share(bandInterferenceSumW, slots) /
           (BOLTZMANN * cell.band.channels * cell.band.channelHz);
}

std::vector<uint32_t>
SlicingMetrics::GetNeverServed() const
{
    std::vector<uint32_t> users;
    for (uint32_t n = 0; n < sus.size(); ++n)
    {
        if (hasPackets ? sus[n].flow.resolved > 0 && sus[n].flow.delivered == 0
                       : sus[n].grantedSlots == 0)
        {
            users.push_back(n);
        }
    }
    return users;
}

std::vector<double>
SlicingMetrics::GetDeliveryRatios() const
{
    std::vector<double> ratios;
    const auto add = [&](auto delivered, auto offered) {
        ratios.push_back(offered > 0 ? std::min(1.0, Share(delivered, offered)) : NAN);
    };
    for (const Su& su : GetLinks())
    {
        hasPackets ? add(su.flow.delivered, su.flow.sent)
                   : add(Share(su.rateSumBps, slots), su.profile.GetOfferedBps());
    }
    for (const Pair& pair : pairs)
    {
        add(pair.flow.delivered, pair.Requests());
    }
    return ratios;
}

std::string
SlicingMetrics::GetLinkName(size_t index) const
{
    if (index < sus.size())
    {
        return std::format("su{}", index);
    }
    index -= sus.size();
    return index < uplinks.size() ? std::format("su{}-uplink", index)
                                  : std::format("iot{}", index - uplinks.size());
}

} // namespace ns3::cognitive
