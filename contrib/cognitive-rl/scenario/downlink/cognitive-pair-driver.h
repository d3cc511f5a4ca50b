// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-battery.h"
#include "ns3/cognitive-content-applications.h"
#include "ns3/cognitive-harvester.h"
#include "ns3/cognitive-radio-energy-model.h"
#include "ns3/cognitive-slicing-cell.h"
#include "ns3/cognitive-station-device.h"

namespace ns3::cognitive
{

/// An IoT transmitter's battery, radio energy model and harvester.
struct EnergyParts
{
    Ptr<Battery> battery;
    Ptr<RadioEnergyModel> radio;
    Ptr<TimeSwitchingHarvester> harvester;
    Ptr<OfdmaPhy> rectenna; ///< Null if it harvests ambient power.

    void Dispose();
};

/// The ns-3 objects of one IoT pair, and how a SlicingController drives them.
struct PairParts
{
    /// Its terminals are the receiver and, if it has one, the partner.
    Ptr<StationNetDevice> station;
    EnergyParts energy;
    Ptr<ContentClient> hits{}; ///< The clients are null in a pair without content.

    Ptr<ContentClient> misses{};      ///< From the receiver to the origin server.
    Ptr<ContentClient> refills{};     ///< From the transmitter to the origin server.
    Ptr<ContentClient> primaryHits{}; ///< Null without a partner.
    bool sending = false;

    PairRadios GetRadios() const;
    /// Null for the partner's queue of a pair without one.
    const LinkQueue* GetQueue(IotPairs::Terminal terminal) const;

    void SendRequests(const IotPairs::State& state, const IotOutcome& outcome) const;
    void EnterPhase(const IotPairs::State& state,
                    double rho,
                    const SlicingCell::Phase& phase,
                    Nanos slotLength);
    /// Stops transmitting and harvesting, and returns the energy totals.
    EnergyAccount EndSlot();
};

} // namespace ns3::cognitive
