// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-scheduler.h"

namespace ns3::cognitive
{

/**
 * Assigns each channel to at most one backlogged user, in descending order of achievable rate
 * divided by average rate. The power is then divided equally, subject to C3. If the cell allows
 * several channels per SU, a user bids again while its grants would not empty its queue.
 */
class ProportionalFairScheduler : public CellScheduler
{
  public:
    static TypeId GetTypeId();

    void StartEpisode() override;
    Decision Decide(const Observation& observation) override;
    void Feedback(const Observation& observation, const Outcome& outcome) override;

  protected:
    /// The bidders are the SUs, and then the IoT pairs.
    struct Bid
    {
        double metric;
        uint32_t bidder;
        uint32_t channel;
    };

    /// A pair's best bid for a free channel. By default pairs do not bid.
    /// @param taken Per channel, 1 if it is assigned.
    /// @param action Receives the pair's action for the case that the bid wins.
    virtual std::optional<Bid> BidForPair(const Observation& observation,
                                          uint32_t pair,
                                          const std::vector<uint8_t>& taken,
                                          IotDecision& action) const;

    virtual double GetWindowSlots() const
    {
        return m_windowSlots;
    }

    /// The weight of a user's metric.
    /// @param waitS The head-of-line delay or, without queues, the time since the user was last
    /// served.
    virtual double ComputeUrgency(const SuObservation& su, double waitS) const;

  private:
    struct History
    {
        double averageBps = 0;
        double unservedS = 0;
    };

    std::optional<Bid> BidForSu(const Observation& observation,
                                uint32_t su,
                                const std::vector<uint8_t>& taken,
                                double equalPowerW) const;
    static void AllocateEqualPower(const Observation& observation,
                                   std::vector<Bid> winners,
                                   Decision& decision);

    double m_windowSlots = 0;
    std::vector<History> m_history; ///< In the direction of the last slot.
    std::vector<History> m_reverseHistory;
    bool m_isUplink = false;
};

/// Modified largest weighted delay first (M-LWDF): the proportional-fair metric times -log(target
/// miss ratio) * delay / deadline.
class MLwdfScheduler : public ProportionalFairScheduler
{
  public:
    static TypeId GetTypeId();

  protected:
    double ComputeUrgency(const SuObservation& su, double waitS) const override;

  private:
    double m_urllcMissRatio = 0;
    double m_embbMissRatio = 0;
};

} // namespace ns3::cognitive
