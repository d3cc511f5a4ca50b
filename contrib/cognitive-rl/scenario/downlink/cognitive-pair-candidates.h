// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-observation.h"
#include "ns3/cognitive-weight-controls.h"

#include <vector>

namespace ns3::cognitive
{

/// The IoT pairs' part of MaxWeight: their rows in the assignment, and channel sharing.
class PairCandidates
{
  public:
    /// The arguments that are constant within a slot.
    struct Context
    {
        const Observation& observation;
        const WeightControls& controls;
        const ChannelPrices& channels;
        double iotCredit;
        double batteryWorth;
    };

    /// Finds each backlogged pair's best power and rho on each channel. With channel sharing, pairs
    /// that do not disturb each other form one row.
    void Update(const Context& context);

    /// @return The rows' weights, per row and channel.
    const std::vector<double>& GetWeights() const
    {
        return m_weights;
    }

    /// Gives `channel` to the first pair of `row`.
    void Grant(size_t row, int32_t channel, Decision& decision) const;

    /// Adds each backlogged pair without a channel where it gains most, within the sharing
    /// tolerance and the PU's limit.
    void ShareChannels(const Context& context, Decision& decision) const;

  private:
    struct Candidate
    {
        double weight = 0;
        double powerW = 0;
        double rho = 1;
        bool isOverlay = false;
    };

    /// The conditions on one channel.
    struct Access
    {
        uint32_t channel;
        double maxPowerW = UNLIMITED;
        double interferenceW = 0; ///< From other secondaries, at the pair's receiver.
        bool isOverlay = false;
    };

    static Candidate FindCandidate(const Context& context, uint32_t pair, const Access& access);
    static Access GetSharedAccess(const Context& context,
                                  const Decision& decision,
                                  uint32_t pair,
                                  uint32_t channel);
    void AddCandidates(const Context& context, uint32_t pair);
    bool CanJoinRow(const Context& context, uint32_t pair, size_t row) const;

    const Candidate& GetCandidate(uint32_t pair, uint32_t channel) const
    {
        return m_candidates[size_t{pair} * m_channelCount + channel];
    }

    uint32_t m_channelCount = 0;
    std::vector<Candidate> m_candidates;  ///< Per pair and channel, alone on that channel.
    std::vector<uint32_t> m_bestChannels; ///< Per pair.
    std::vector<size_t> m_rows;           ///< Per pair; SIZE_MAX for none.
    std::vector<uint32_t> m_firstPairs;   ///< Per row.
    std::vector<double> m_weights;
};

} // namespace ns3::cognitive
