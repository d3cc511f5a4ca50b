// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-lru-floor.h"

#include <algorithm>

namespace ns3::cognitive
{

void
LruFloor::RecordRequest(double utility, double lruUtility, double leaderUtility)
{
    m_utility += utility;
    m_lruUtility += lruUtility;
    m_forgoneUtility = std::max(0.0, m_forgoneUtility + leaderUtility - utility);
}

bool
LruFloor::AllowsDeviation(double leadSigmas, bool areRequestsIndependent, bool isDeviating) const
{
    // Under a cap the return to LRU's contents loses further hits, for which half is reserved.
    const double relativeLoss = (m_isCapped ? 0.005 : 0.01) * m_lruUtility;
    // While that is only a few hits, more is risked on strong evidence. A run of losses by chance
    // is the likelier cause with independent requests, and a change of pattern with others.
    constexpr double MIN_LEAD_SIGMAS = 5;
    constexpr double FORGONE_WEIGHT = 0.03;
    const double maxLoss = areRequestsIndependent ? 6 : 3;
    const double evidence =
        std::max(0.0, leadSigmas - (areRequestsIndependent ? 0 : MIN_LEAD_SIGMAS)) +
        FORGONE_WEIGHT * m_forgoneUtility;
    const double allowedLoss = std::max(relativeLoss, std::min(maxLoss, relativeLoss + evidence));
    // Under a cap each change of policy costs hits, so the margin has a hysteresis.
    const double cappedMargin = isDeviating ? -3 : 2;
    return m_utility - m_lruUtility + allowedLoss >= (m_isCapped ? cappedMargin : 1);
}

} // namespace ns3::cognitive
