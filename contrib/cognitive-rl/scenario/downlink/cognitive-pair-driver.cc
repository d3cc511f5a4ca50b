// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-pair-driver.h"

#include "ns3/cognitive-terminal-device.h"

namespace ns3::cognitive
{

void
EnergyParts::Dispose()
{
    harvester->Dispose();
    radio->Dispose();
    battery->Dispose();
    if (rectenna)
    {
        rectenna->Dispose();
    }
    *this = {};
}

PairRadios
PairParts::GetRadios() const
{
    return {station->GetPhy()->GetIndex(),
            station->GetTerminal(IotPairs::RECEIVER)->GetPhy()->GetIndex(),
            energy.rectenna->GetIndex()};
}

const LinkQueue*
PairParts::GetQueue(IotPairs::Terminal terminal) const
{
    return terminal < station->GetNTerminals() ? &station->GetQueue(terminal) : nullptr;
}

void
PairParts::SendRequests(const IotPairs::State& state, const IotOutcome& outcome) const
{
    for (const FileId file : state.content.GetFetchedFiles())
    {
        refills->Request(file);
    }
    for (const auto& [file, hit] : outcome.ownRequests)
    {
        (hit ? hits : misses)->Request(file);
    }
    // The PU's misses are part of its own traffic from the PBS.
    for (const auto& [file, hit] : outcome.primaryRequests)
    {
        if (hit)
        {
            primaryHits->Request(file);
        }
    }
}

void
PairParts::EnterPhase(const IotPairs::State& state,
                      double rho,
                      const SlicingCell::Phase& phase,
                      Nanos slotLength)
{
    if (phase.startsData)
    {
        energy.harvester->SetReplayedPower(state.replayedW);
        energy.harvester->StartSlot(rho, NanoSeconds(slotLength - phase.start));
    }
    const bool sends = !state.grants.empty();
    if (sends)
    {
        station->Transmit(state.grants, NanoSeconds(phase.end - phase.start));
    }
    if (std::exchange(sending, sends) != sends)
    {
        energy.radio->SetTransmitPower(sends ? state.drawW : 0);
    }
}

EnergyAccount
PairParts::EndSlot()
{
    if (std::exchange(sending, false))
    {
        energy.radio->SetTransmitPower(0);
    }
    energy.harvester->EndSlot();
    return {energy.harvester->GetHarvestedEnergy(),
            energy.radio->GetTotalEnergyConsumption(),
            energy.battery->GetSpilledEnergy(),
            energy.battery->GetRemainingEnergy()};
}

} // namespace ns3::cognitive
