// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-reward.h"

namespace ns3::cognitive
{

/// The mean of the three components, minus the backhaul cost. NaN components are omitted.
double CombineCellReward(double urllcQoe,
                         double embbQoe,
                         double iotServed,
                         double backhaulPerRequest,
                         double backhaulWeight);

/// One slot's contribution to that reward, credited per bit as in ScoreOnQueues. It omits the
/// backhaul cost, which does not depend on the grants.
double ScoreCellSlot(const Observation& observation, const Outcome& outcome);

/**
 * The shaped training reward of `cell-policy-gradient`: ScoreCellSlot, plus prices for energy and
 * for the PUs' rate loss.
 *
 * The price of energy rises as the battery empties, and applies to harvested energy too. This
 * rewards the CBS for charging a pair whose battery is low.
 */
class CellReward : public Reward
{
  public:
    static TypeId GetTypeId();

    double Evaluate(const Observation& observation, const Outcome& outcome) const override;

  private:
    double m_batteryWorth = 0;
    double m_harmPrice = 0;
    double m_progressBonus = 0;
};

} // namespace ns3::cognitive
