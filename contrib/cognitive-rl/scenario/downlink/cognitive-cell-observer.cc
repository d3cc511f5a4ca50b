// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-cell-observer.h"

#include "ns3/cognitive-iot-pairs.h"

#include <algorithm>

namespace ns3::cognitive
{

namespace
{

SpectrumSensor
CreateSensor(const SlicingSetup& setup, const CellRadios& radios, double missLimit)
{
    std::vector<uint32_t> receivers{radios.cbsReceiver};
    receivers.append_range(radios.sus);

    return {setup.sensing,
            setup.cell.band.channelHz,
            missLimit,
            receivers,
            radios.pbs,
            setup.cell.primaryPowerW};
}

} // namespace

CellObserver::CellObserver(const SlicingSetup& setup, const CellRadios& radios)
    : m_cell(setup.cell),
      m_uplink(setup.uplink),
      m_profiles(std::from_range, setup.layout.sus | std::views::transform(&PlacedUser::profile)),
      m_missLimit(setup.sensing.violationBound / setup.GetPuChannelMap().GetMaxChannelsPerPu()),
      m_sharingCellCount(setup.cellCount),
      m_sensor(CreateSensor(setup, radios, m_missLimit / m_sharingCellCount)),
      m_outerLoop(radios.sus.size() + radios.pairs.size() + radios.suTransmitters.size(),
                  setup.targetBlockError),
      m_knowledge{setup.knowledge, setup.knowledge}
{
}

void
CellObserver::Update(const RadioMedium& medium, const CellRadios& radios)
{
    if (std::exchange(m_mediumVersion, medium.GetVersion()) == medium.GetVersion())
    {
        return;
    }
    m_gainsAreStale = true;
    m_hasNeighbors = medium.GetTransmitterCount() > radios.CountTransmitters();
    // A script's cells do not know of each other when they are installed.
    if (const uint32_t count = medium.GetCellCount() > m_sharingCellCount
                                   ? CountConstrainedCells(medium, radios.cell, m_cell.inrLimit)
                                   : 0;
        count > m_sharingCellCount)
    {
        m_sharingCellCount = count;
        m_sensor.SetMissLimit(m_missLimit / count);
    }
    m_sensor.UpdateGains(medium);
    m_budget.Update(medium, radios.cell, radios.pbs, m_cell.inrLimit, m_sensor);
    const PuChannelMap map{m_cell.band.channels, static_cast<uint32_t>(radios.pus.size())};
    m_puSignalsAndFloorsW.resize(radios.pus.empty() ? 0 : map.channelCount);
    for (uint32_t k = 0; k < m_puSignalsAndFloorsW.size(); ++k)
    {
        const uint32_t pu = radios.pus[map.GetPu(k)];
        m_puSignalsAndFloorsW[k] = {m_cell.primaryPowerW * medium.GetGain(radios.pbs, pu)[k],
                                    m_cell.band.noiseW + medium.GetForeignPower(pu)[k]};
    }
}

void
CellObserver::Observe(const RadioMedium& medium,
                      const CellRadios& radios,
                      const std::vector<uint8_t>& busy,
                      const Random& sensingNoise,
                      const Random& csiErrors,
                      Observation& observation)
{
    Update(medium, radios);
    observation.busy = busy;
    m_sensor.Sense(observation.busy, sensingNoise);
    ComputePuSinrs(observation);
    if (m_outerLoop.EndSlot() || m_gainsAreStale || m_hasNeighbors || m_uplink.IsScheduled() ||
        !m_knowledge[0].IsPerfect())
    {
        CopyGains(medium, radios, csiErrors, observation);
    }
    observation.isUplink ? ApplyUplinkLimits(medium, radios, observation)
                         : ApplyDownlinkLimits(medium, radios, observation);
    if (m_hasNeighbors ||
        medium.GetProtectedReceivers().size() > observation.GetPuChannelMap().GetOwnerCount())
    {
        IotPairs::CopyLimits(medium, radios, m_budget, observation);
    }
}

void
CellObserver::CopyGains(const RadioMedium& medium,
                        const CellRadios& radios,
                        const Random& csiErrors,
                        Observation& observation)
{
    if (std::exchange(m_gainsAreStale, false) || m_uplink.IsScheduled())
    {
        IotPairs::CopyCrossGains(medium, radios, observation);
    }
    ++observation.gainVersion;
    const bool isUplink = observation.isUplink;
    for (size_t n = 0; n < radios.sus.size(); ++n)
    {
        SuObservation& su = observation.sus[n];
        const uint32_t rx = isUplink ? radios.cbsReceiver : radios.sus[n];
        su.profile = isUplink ? m_uplink.GetProfile(m_profiles[n]) : m_profiles[n];
        su.gain = medium.GetGain(isUplink ? radios.suTransmitters[n] : radios.cbs, rx);
        su.primaryGain = radios.GetGainFromPbs(medium, rx);
        su.foreignW = m_meter.GetPower(medium, rx);
    }
    IotPairs::CopyGains(medium, radios, m_meter, observation);
    if (CsiModel& knowledge = m_knowledge[isUplink ? 1 : 0]; !knowledge.IsPerfect())
    {
        knowledge.ApplyCsiError(observation, csiErrors);
    }

    // The offsets enter the gains, so that every scheduler plans with the adapted rates.
    for (size_t link = 0; link < observation.Users() + observation.pairs.size(); ++link)
    {
        if (const double factor = m_outerLoop.GetFactor(GetLoopIndex(observation, link));
            factor < 1)
        {
            PerChannel& gain = link < observation.Users()
                                   ? observation.sus[link].gain
                                   : observation.pairs[link - observation.Users()].gain;
            gain = gain.Scale(factor);
        }
    }
}

void
CellObserver::ComputePuSinrs(Observation& observation) const
{
    const PuChannelMap map = observation.GetPuChannelMap();
    for (uint32_t pu = 0; pu < map.puCount; ++pu)
    {
        double signalW = 0;
        double floorW = 0;
        map.ForEachChannel(pu, [&](uint32_t k) {
            if (observation.busy[k] != 0)
            {
                signalW += m_puSignalsAndFloorsW[k].first;
                floorW += m_puSignalsAndFloorsW[k].second;
            }
        });
        observation.puSinr[pu] = floorW > 0 ? ComputeSinr(signalW, floorW) : 0;
    }
}

double
CellObserver::ComputeCapW(const RadioMedium& medium,
                          const CellRadios& radios,
                          const Observation& observation,
                          uint32_t tx,
                          uint32_t channel) const
{
    const bool busy = observation.busy[channel] != 0;
    double capW = m_budget.HasOtherReceivers()
                      ? 1 / m_budget.GetLoadPerWatt(medium, tx, channel, busy)
                      : UNLIMITED;
    if (busy && !radios.pus.empty())
    {
        const double gain =
            medium.GetGain(tx, radios.pus[observation.GetPuChannelMap().GetPu(channel)])[channel];
        capW = std::min(capW,
                        m_budget.GetOwnPuFraction(channel) * m_cell.inrLimit * m_cell.band.noiseW /
                            gain);
    }
    return capW;
}

void
CellObserver::ApplyDownlinkLimits(const RadioMedium& medium,
                                  const CellRadios& radios,
                                  Observation& observation) const
{
    observation.cell.maxPowerW = m_cell.maxPowerW;
    observation.capW.resize(observation.Channels());
    for (uint32_t k = 0; k < observation.Channels(); ++k)
    {
        observation.capW[k] = ComputeCapW(medium, radios, observation, radios.cbs, k);
    }
}

void
CellObserver::ApplyUplinkLimits(const RadioMedium& medium,
                                const CellRadios& radios,
                                Observation& observation)
{
    // Each terminal has its own cap. With the caps folded into the gains, C2 and C3 keep their
    // downlink form.
    const double maxW = m_uplink.terminalPowerW;
    const uint32_t channels = observation.Channels();
    observation.cell.maxPowerW = maxW * channels;
    observation.capW.assign(channels, maxW);
    m_uplinkFactors.resize(observation.Users());
    for (uint32_t n = 0; n < observation.Users(); ++n)
    {
        std::vector<double> factors(channels);
        std::vector<double> gains(channels);
        for (uint32_t k = 0; k < channels; ++k)
        {
            factors[k] = std::min(
                1.0,
                ComputeCapW(medium, radios, observation, radios.suTransmitters[n], k) / maxW);
            gains[k] = factors[k] * observation.sus[n].gain[k];
        }
        m_uplinkFactors[n] = {1, std::move(factors)};
        observation.sus[n].gain = {1, std::move(gains)};
    }
}

void
CellObserver::MeasureInterference(const RadioMedium& medium,
                                  const CellRadios& radios,
                                  bool isUplink)
{
    if (!m_hasNeighbors)
    {
        return;
    }
    for (const uint32_t rx : isUplink ? std::span(&radios.cbsReceiver, 1) : std::span(radios.sus))
    {
        m_meter.Sample(medium, rx, radios.cell, radios.pbs);
    }
    for (const PairRadios& pair : radios.pairs)
    {
        m_meter.Sample(medium, pair.receiver, radios.cell, radios.pbs);
    }
}

} // namespace ns3::cognitive
