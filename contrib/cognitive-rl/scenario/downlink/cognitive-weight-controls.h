// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <cstdint>
#include <vector>

namespace ns3::cognitive
{

/// Adjusts one SU's weights in MaxWeight.
struct SuControl
{
    double priority = 1;   ///< Multiplies its weight.
    double busyFactor = 1; ///< Multiplies its weight on a busy channel.
    double slowOffset = 0; ///< Added to Credits::slowFactor.
    double sinrFactor = 1; ///< Multiplies its predicted SINR: the rate back-off.
};

/// Adjusts one IoT pair's weights in MaxWeight.
struct PairControl
{
    double priority = 1;      ///< Multiplies its weight.
    double energyFactor = 1;  ///< Multiplies the price of its battery energy.
    double sharedFactor = 1;  ///< Multiplies that price again on a shared channel.
    double overlayFactor = 0; ///< Multiplies its weight in overlay; 0 masks overlay.
};

/// One slot's adjustments to MaxWeight. The defaults give `max-weight`.
struct WeightControls
{
    std::vector<SuControl> sus;
    std::vector<PairControl> pairs;
    /// Weight per bit/s/Hz that the PUs lose, averaged over the channels.
    double harmPrice = 0;
    /// The interference that a pair may add at another link on its channel, as a fraction of that
    /// link's noise and interference; 0 disables channel sharing.
    double sharingTolerance = 0;
};

/// What MaxWeight computes once per slot and channel.
struct ChannelPrices
{
    /// The first channel with the same occupancy, power limit and PU SINR.
    std::vector<uint32_t> firstEquivalent;
    /// The price of the PU's rate loss at the interference limit; it is taken as linear in power.
    std::vector<double> harmAtLimit;
};

} // namespace ns3::cognitive
