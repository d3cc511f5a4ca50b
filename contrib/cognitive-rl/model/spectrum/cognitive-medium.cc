// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-medium.h"

#include <algorithm>
#include <utility>

namespace ns3::cognitive
{

double
Band::ComputeGrantRateBps(const Grant& grant, double sinr) const
{
    if (!rateModel)
    {
        return grant.bandFraction * GetShannonBps(sinr);
    }
    const double symbols = grant.bandFraction * blockSymbols;
    const double efficiency =
        rateModel->Choose(std::isnan(grant.plannedSinr) ? sinr : grant.plannedSinr, symbols);
    return efficiency > 0 &&
                   rateModel->ErrorRate(efficiency, sinr, symbols) < grant.blockErrorSample
               ? grant.bandFraction * channelHz * efficiency
               : 0;
}

RadioMedium::RadioMedium(const Band& band)
    : m_band(band),
      m_transmitCounts(band.channels)
{
}

uint32_t
RadioMedium::AddTransmitter()
{
    m_transmitters.push_back(
        {std::vector<double>(m_band.channels), std::vector<PerChannel>(m_foreignW.size())});
    return static_cast<uint32_t>(m_transmitters.size() - 1);
}

uint32_t
RadioMedium::AddReceiver()
{
    m_foreignW.emplace_back();
    m_terminalCells.push_back(NO_RADIO);
    for (Transmitter& transmitter : m_transmitters)
    {
        transmitter.gains.emplace_back();
    }
    return static_cast<uint32_t>(m_foreignW.size() - 1);
}

void
RadioMedium::SetGain(uint32_t tx, uint32_t rx, PerChannel gain)
{
    m_transmitters[tx].gains[rx] = std::move(gain);
    ++m_version;
}

void
RadioMedium::SetForeignPower(uint32_t rx, PerChannel powerW)
{
    m_foreignW[rx] = std::move(powerW);
    ++m_version;
}

void
RadioMedium::Transmit(uint32_t tx, const std::vector<Grant>& grants)
{
    Transmitter& transmitter = m_transmitters[tx];
    const bool wasActive = std::exchange(transmitter.totalW, 0) > 0;
    for (const uint32_t k : transmitter.channels)
    {
        transmitter.powerW[k] = 0;
        ++m_transmitCounts[k];
    }
    transmitter.channels.clear();
    for (const Grant& grant : grants)
    {
        if (transmitter.powerW[grant.channel] == 0 && grant.powerW > 0)
        {
            transmitter.channels.push_back(grant.channel);
        }
        transmitter.powerW[grant.channel] += grant.powerW;
        transmitter.totalW += grant.powerW;
        ++m_transmitCounts[grant.channel];
    }
    if (wasActive != (transmitter.totalW > 0))
    {
        const auto position = std::ranges::lower_bound(m_active, tx);
        wasActive ? m_active.erase(position) : m_active.insert(position, tx);
    }
}

void
RadioMedium::SetCell(uint32_t tx, uint32_t cell, double maxPowerW)
{
    m_transmitters[tx].cell = cell;
    m_transmitters[tx].maxPowerW = maxPowerW;
    ++m_version;
}

void
RadioMedium::SetTerminal(uint32_t tx, uint32_t rx)
{
    m_transmitters[tx].isTerminal = true;
    m_terminalCells[rx] = GetCell(tx);
}

void
RadioMedium::Protect(ProtectedReceiver receiver)
{
    m_protected.push_back(std::move(receiver));
    ++m_version;
}

double
RadioMedium::GetSinr(uint32_t tx, uint32_t rx, const Grant& grant) const
{
    const uint32_t k = grant.channel;
    double floorW = m_foreignW[rx][k] + m_band.noiseW;
    for (const uint32_t other : m_active)
    {
        if (other != tx && GetPower(other)[k] > 0)
        {
            floorW += GetPower(other)[k] * GetGain(other, rx)[k];
        }
    }
    return ComputeDownlinkSinr(GetGain(tx, rx)[k],
                               grant.powerW,
                               grant.bandFraction < 1 ? grant.powerW : GetPower(tx)[k],
                               floorW);
}

double
RadioMedium::GetReceivedPower(uint32_t rx) const
{
    const auto sumOverBand = [&](const PerChannel& gain, const auto& powerW, double flatW) {
        double sumW = gain.IsFlat() ? gain[0] * flatW : 0;
        for (uint32_t k = 0; !gain.IsFlat() && k < m_band.channels; ++k)
        {
            sumW += gain[k] * powerW[k];
        }
        return sumW;
    };
    double totalW = sumOverBand(m_foreignW[rx], PerChannel(1), m_band.channels);
    for (const uint32_t tx : m_active)
    {
        const Transmitter& transmitter = m_transmitters[tx];
        totalW += sumOverBand(transmitter.gains[rx], transmitter.powerW, transmitter.totalW);
    }
    return totalW;
}

} // namespace ns3::cognitive
