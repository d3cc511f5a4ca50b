// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-cell-radios.h"

#include "ns3/cognitive-slicing-setup.h"

namespace ns3::cognitive
{

void
CellRadios::RegisterPrimaryUsers(RadioMedium& medium, const SlicingSetup& setup) const
{
    const PuChannelMap map = setup.GetPuChannelMap();
    for (uint32_t pu = 0; pu < map.GetOwnerCount(); ++pu)
    {
        ProtectedReceiver receiver{pus[pu], {}, setup.cell.inrLimit, pbs, setup.cell.primaryPowerW};
        map.ForEachChannel(pu, [&](uint32_t k) { receiver.channels.push_back(k); });
        medium.Protect(std::move(receiver));
    }
}

void
CellRadios::RegisterCell(RadioMedium& medium, const SlicingSetup& setup)
{
    cell = medium.AddCell();
    medium.SetCell(cbs, cell, setup.cell.maxPowerW);
    for (size_t n = 0; n < suTransmitters.size(); ++n)
    {
        medium.SetCell(suTransmitters[n], cell, setup.uplink.terminalPowerW);
        medium.SetTerminal(suTransmitters[n], sus[n]);
    }
    for (const PairRadios& pair : pairs)
    {
        medium.SetCell(pair.transmitter, cell, setup.pairs.node.maxPowerW);
    }
}

} // namespace ns3::cognitive
