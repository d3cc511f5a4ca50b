// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-medium.h"

#include <vector>

namespace ns3::cognitive
{

struct SlicingSetup;

/// The indices of a pair's radios in the medium.
struct PairRadios
{
    uint32_t transmitter = 0;
    uint32_t receiver = 0;
    uint32_t harvester = 0;
};

/// The index of each of a cell's radios in the medium.
struct CellRadios
{
    uint32_t pbs = NO_RADIO;
    std::vector<uint32_t> pus;
    uint32_t cbs = 0;
    uint32_t cbsReceiver = 0; ///< For sensing and the uplink.
    std::vector<uint32_t> sus;
    std::vector<uint32_t> suTransmitters; ///< Empty without a scheduled uplink.
    std::vector<PairRadios> pairs;
    uint32_t cell = NO_RADIO; ///< Set by RegisterCell.

    /// Makes the PUs protected receivers of all cells. Call it once per PBS.
    void RegisterPrimaryUsers(RadioMedium& medium, const SlicingSetup& setup) const;

    /// Adds the cell and the limits of its transmitters to the medium.
    void RegisterCell(RadioMedium& medium, const SlicingSetup& setup);

    PerChannel GetGainFromPbs(const RadioMedium& medium, uint32_t rx) const
    {
        return pbs == NO_RADIO ? PerChannel() : medium.GetGain(pbs, rx);
    }

    /// The number of the cell's transmitters, with its PBS.
    size_t CountTransmitters() const
    {
        return (pbs == NO_RADIO ? 1 : 2) + suTransmitters.size() + pairs.size();
    }
};

} // namespace ns3::cognitive
