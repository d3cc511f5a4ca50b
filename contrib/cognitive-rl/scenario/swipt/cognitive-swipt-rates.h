// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-observation.h"

namespace ns3::cognitive
{

/// Equations (1), (2) and (4) for one transmit power, in bit/s/Hz.
struct AccessRates
{
    double idle;
    double overlay;
    double underlay; ///< At the minimum of that power and the underlay cap.

    AccessRates(const CellParameters& cell, const IotObservation& iot, double powerW)
    {
        const double floorW = cell.band.noiseW + iot.foreignW;
        idle = std::log2(1 + ComputeSinr(powerW * iot.gain, floorW));
        overlay = idle / iot.node.overlayDivisor;
        underlay = std::log2(1 + ComputeSinr(std::min(powerW, iot.GetCapW()) * iot.gain,
                                             floorW,
                                             cell.primaryPowerW * iot.gainFromPrimary));
    }

    /// The bracket of equation (8).
    double Mix(bool busy, double primaryHitRatio) const
    {
        return busy ? primaryHitRatio * overlay + (1 - primaryHitRatio) * underlay : idle;
    }
};

} // namespace ns3::cognitive
