// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-interference-budget.h"

#include <algorithm>

namespace ns3::cognitive
{

namespace
{

/// Per cell, the interference in W at a receiver with all of its transmitters at full power.
std::vector<double>
ComputeWorstInterference(const RadioMedium& medium, uint32_t rx, uint32_t channel)
{
    std::vector<double> powersW(medium.GetCellCount());
    for (uint32_t tx = 0; tx < medium.GetTransmitterCount(); ++tx)
    {
        if (medium.GetCell(tx) != NO_RADIO)
        {
            powersW[medium.GetCell(tx)] += medium.GetMaxPower(tx) * medium.GetGain(tx, rx)[channel];
        }
    }
    return powersW;
}

/// The largest demand that is met in full when `limitW` is divided max-min fairly. Where all are,
/// the largest gets the remainder.
double
ComputeFairLevelW(std::vector<double> demandsW, double limitW)
{
    std::ranges::sort(demandsW);
    size_t cellsLeft = demandsW.size();
    for (auto demand = demandsW.begin(); cellsLeft > 1 && *demand < Share(limitW, cellsLeft);
         ++demand, --cellsLeft)
    {
        limitW -= *demand;
    }
    return Share(limitW, cellsLeft);
}

double
GetLimitW(const Band& band, const ProtectedReceiver& receiver, double defaultInrLimit)
{
    return band.noiseW * (std::isnan(receiver.inrLimit) ? defaultInrLimit : receiver.inrLimit);
}

} // namespace

void
InterferenceBudget::Update(const RadioMedium& medium,
                           uint32_t cell,
                           uint32_t pbs,
                           double inrLimit,
                           const SpectrumSensor& sensor)
{
    const Band& band = medium.GetBand();
    m_ownPuFractions.assign(band.channels, 1);
    m_constraints.assign(band.channels, {});
    m_hasOtherReceivers = false;
    for (const ProtectedReceiver& receiver : medium.GetProtectedReceivers())
    {
        const bool isOwn = receiver.station == pbs && pbs != NO_RADIO;
        if (isOwn && medium.GetCellCount() == 1)
        {
            continue;
        }

        for (const uint32_t k : receiver.channels)
        {
            const std::vector<double> demandsW = ComputeWorstInterference(medium, receiver.rx, k);
            const double budgetW = ComputeFairLevelW(demandsW, GetLimitW(band, receiver, inrLimit));
            if (isOwn)
            {
                m_ownPuFractions[k] = budgetW / (inrLimit * band.noiseW);
            }
            else if (demandsW[cell] > budgetW)
            {
                m_constraints[k].push_back(
                    {receiver.rx, budgetW, !sensor.IsDetectable(medium, receiver, k)});
                m_hasOtherReceivers = true;
            }
        }
    }
}

double
InterferenceBudget::GetLoadPerWatt(const RadioMedium& medium,
                                   uint32_t tx,
                                   uint32_t channel,
                                   bool busy) const
{
    double load = 0;
    for (const Constraint& constraint : m_constraints[channel])
    {
        if (busy || constraint.isAlwaysActive)
        {
            load = std::max(load, medium.GetGain(tx, constraint.rx)[channel] / constraint.budgetW);
        }
    }
    return load;
}

uint32_t
CountConstrainedCells(const RadioMedium& medium, uint32_t cell, double inrLimit)
{
    uint32_t maxCount = 0;
    for (const ProtectedReceiver& receiver : medium.GetProtectedReceivers())
    {
        if (receiver.station == NO_RADIO)
        {
            continue;
        }
        for (const uint32_t k : receiver.channels)
        {
            const std::vector<double> demandsW = ComputeWorstInterference(medium, receiver.rx, k);
            const double levelW =
                ComputeFairLevelW(demandsW, GetLimitW(medium.GetBand(), receiver, inrLimit));
            const auto isConstrained = [&](double demandW) { return demandW > levelW; };
            if (isConstrained(demandsW[cell]))
            {
                maxCount =
                    std::max<uint32_t>(maxCount, std::ranges::count_if(demandsW, isConstrained));
            }
        }
    }
    return maxCount;
}

} // namespace ns3::cognitive
