// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-pair-link.h"

#include "ns3/cognitive-units.h"

namespace ns3::cognitive
{

double
PairLink::Sinr(double powerW, double secondaryW) const
{
    const CellParameters& cell = m_observation.cell;
    const double primaryW = m_observation.busy[m_channel] != 0 && !m_overlay
                                ? cell.primaryPowerW * m_pair.gainFromPbs[m_channel]
                                : 0;
    return ComputeSinr(GetOwnFraction() * powerW * m_pair.gain[m_channel],
                       cell.band.noiseW,
                       m_pair.foreignW[m_channel],
                       primaryW,
                       secondaryW);
}

double
PairLink::GetLoadPerWatt() const
{
    const CellParameters& cell = m_observation.cell;
    const double limitW =
        cell.inrLimit * cell.band.noiseW *
        (m_pair.puLimitFractions.empty() ? 1 : m_pair.puLimitFractions[m_channel]);
    return std::max(
        m_pair.GetOtherLoadPerWatt(m_channel),
        m_observation.busy[m_channel] == 0 || m_overlay ? 0 : m_pair.gainToPu[m_channel] / limitW);
}

double
ComputePartnerPowerW(const CellParameters& cell, const PairObservation& pair, uint32_t channel)
{
    return pair.node.overlaySnr * cell.band.noiseW /
           (pair.gainToPu[channel] * (1 - 1 / pair.node.overlayDivisor));
}

double
PairLink::GetMinOverlayPowerW() const
{
    const bool isEligible = m_pair.primaryQueue.packets > 0 &&
                            m_pair.GetOtherLoadPerWatt(m_channel) == 0 &&
                            m_observation.busy[m_channel] != 0 &&
                            m_observation.GetPuChannelMap().GetPu(m_channel) == m_pair.partner;
    return isEligible ? ComputePartnerPowerW(m_observation.cell, m_pair, m_channel) : UNLIMITED;
}

double
PairLink::ComputeSpentJ(double powerW, double rho) const
{
    return (1 - rho) * m_observation.cell.GetDataSeconds() * (powerW + m_pair.node.circuitW);
}

double
PairLink::ComputeRhoToEmptyQueue(double powerW, double sinr) const
{
    const double step = m_pair.node.rho.step;
    const double needed = m_pair.queue.bits / (RateBps(sinr) * m_observation.cell.slotS);
    const double affordable = (1 - 1e-9) * m_pair.batteryJ / ComputeSpentJ(powerW, 0);
    return std::clamp(
        std::max(std::floor((1 - needed) / step), std::ceil((1 - affordable) / step)) * step,
        0.0,
        1.0);
}

} // namespace ns3::cognitive
