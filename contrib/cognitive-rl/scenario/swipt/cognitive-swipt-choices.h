// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-swipt-rates.h"
#include "ns3/cognitive-swipt-setup.h"

namespace ns3::cognitive
{

/// The non-dominated actions, and their expected one-slot rewards.
class SwiptChoices
{
  public:
    struct Action
    {
        uint32_t rhoIndex;
        uint32_t powerIndex;
        double spentJ;
    };

    struct Value
    {
        double reward;
        uint32_t split; ///< Index of the best division of the cache.
    };

    /// A negative `fixedRho` leaves rho free.
    SwiptChoices(const SwiptSetup& setup, double fixedRho);

    const std::vector<Action>& GetActions() const
    {
        return m_actions;
    }

    const std::vector<double>& GetRhos() const
    {
        return m_rhos;
    }

    /// Whether the actions cover both grids and all splits of the cache.
    bool IsComplete() const
    {
        return m_complete;
    }

    /// One value per action. If not `exact`, the small delay term takes h_p at its mean.
    void Evaluate(const IotObservation& iot,
                  bool busy,
                  bool exact,
                  std::vector<Value>& values) const;

    /// The decision's cache contains indices into the ranking, not file ids.
    IotDecision ToDecision(const Action& action, uint32_t split) const;

  private:
    /// The cache holds the most popular files of each library. The first split is all own files.
    struct Split
    {
        uint32_t ownFiles;
        uint32_t primaryFiles;
        double ownHitRatio;
        double primaryHitRatio;
        std::vector<double> primaryHits; ///< The probability of each hit count.
        std::vector<double> hitTail;     ///< P(own hits >= n)
        std::vector<double> inverseTail; ///< E[1 / own hits; own hits >= n]
    };

    Split MakeSplit(uint32_t ownFiles,
                    const std::vector<double>& ownCumulative,
                    const std::vector<double>& primaryCumulative) const;
    double ComputeDelayGain(const Split& split, double ratePerHit) const;
    Value FindBestSplit(const AccessRates& rates, bool busy, double sendingS, bool exact) const;

    SwiptSetup m_setup;
    std::vector<double> m_rhos;
    std::vector<double> m_powersW;
    std::vector<Action> m_actions;
    std::vector<Split> m_splits;
    bool m_complete;
};

} // namespace ns3::cognitive
