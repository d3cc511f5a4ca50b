// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-swipt-values.h"

#include <optional>

namespace ns3::cognitive
{

/// `greedy`: maximizes the expected reward of the current slot only.
class SwiptGreedyScheduler : public InformedScheduler
{
  public:
    static TypeId GetTypeId();

    void Inform(const SwiptSetup& setup) override;
    void SetFileRanks(std::vector<FileId> ranks) override;
    Decision Decide(const Observation& observation) override;

  protected:
    /// The expected future reward with `batteryJ` remaining before this slot's harvest.
    virtual double EstimateFutureValue(double batteryJ, double rho, bool busy) const;

    const SwiptChoices& GetChoices() const
    {
        return *m_choices;
    }

  private:
    double m_fixedRho = -1;
    std::vector<FileId> m_ranks;
    std::optional<SwiptChoices> m_choices;
    std::vector<SwiptChoices::Value> m_values;
};

/// `solver`: the optimal causal policy on the grids, given the distributions.
class SwiptSolverScheduler : public SwiptGreedyScheduler
{
  public:
    static TypeId GetTypeId();

    void Inform(const SwiptSetup& setup) override;
    void StartEpisode() override;
    Decision Decide(const Observation& observation) override;

    /// The expected reward of an episode, from the value function.
    double GetValue() const;

    /// False if the setup has a feature that the solver does not model; it is then only a baseline.
    bool IsOptimal() const;

  private:
    double EstimateFutureValue(double batteryJ, double rho, bool busy) const override;

    SwiptSetup m_setup;
    std::optional<SwiptValues> m_future;
    uint32_t m_idleLeft = 0;
    uint32_t m_busyLeft = 0;
};

} // namespace ns3::cognitive
