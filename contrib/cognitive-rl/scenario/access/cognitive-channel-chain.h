// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-occupancy.h"
#include "ns3/cognitive-primary-activity.h"
#include "ns3/cognitive-units.h"

#include <array>
#include <optional>
#include <vector>

namespace ns3::cognitive
{

/// One channel's two-state Markov chain. A belief is a probability that the channel is idle.
struct ChannelChain
{
    double stayIdle = 0.8;   ///< P(idle | idle in the previous slot).
    double becomeIdle = 0.2; ///< P(idle | busy in the previous slot).

    bool operator==(const ChannelChain&) const = default;

    /// @return The belief one slot later, without an observation.
    double PredictBelief(double belief) const
    {
        return becomeIdle + (stayIdle - becomeIdle) * belief;
    }

    /// 0 for a chain that never changes state.
    double GetStationaryBelief() const
    {
        return Share(becomeIdle, becomeIdle + (1 - stayIdle));
    }

    /// @return The Whittle index under the average-reward criterion (Liu and Zhao 2010).
    double ComputeWhittleIndex(double belief) const;
};

/// Fits a chain to each channel in the first `rowCount` rows, each of which lasts `slotsPerRow`
/// slots.
std::vector<ChannelChain> FitChannelChains(const Occupancy& occupancy,
                                           uint64_t rowCount,
                                           uint32_t slotsPerRow);

/// The maximum `channelCount` of ComputeOptimalSuccessRate, which has 2^channelCount states.
constexpr uint32_t MAX_EXACT_CHANNELS = 16;

/**
 * The optimal success rate of one pair with perfect sensing on independent, identical channels.
 * @return Nothing where the myopic policy is not known to be optimal (stayIdle < becomeIdle with
 * over 3 channels), above MAX_EXACT_CHANNELS, or if the chain mixes too slowly to converge.
 */
std::optional<double> ComputeOptimalSuccessRate(const ChannelChain& chain, uint32_t channelCount);

/// Independent channels from a stationary start. Channel k follows chain k mod the number of
/// chains.
class ChainActivity : public PrimaryActivity
{
  public:
    static TypeId GetTypeId();
    explicit ChainActivity(std::vector<ChannelChain> chains);

    Ptr<PrimaryActivity> Clone() const override
    {
        return CopyObject<ChainActivity>(this);
    }

  private:
    void DoStart(uint32_t channels,
                 uint32_t users,
                 const Episode& episode,
                 const Random& random) override;
    void DoNext(uint64_t slot, std::vector<uint8_t>& busy) override;

    struct ChannelState
    {
        std::array<double, 2> idleProbabilities; ///< Indexed by the previous slot's busy flag.
        double stationaryBelief;
        Random random;
    };

    std::vector<ChannelChain> m_chains;
    std::vector<ChannelState> m_channels;
};

} // namespace ns3::cognitive
