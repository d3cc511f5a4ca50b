// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-swipt-choices.h"

#include "ns3/cognitive-zipf.h"

#include <boost/math/distributions/binomial.hpp>
#include <numeric>
#include <ranges>

namespace ns3::cognitive
{

namespace
{

constexpr uint32_t MAX_GRID_VALUES = 21;
constexpr uint32_t MAX_SPLITS = 61;

/// The cumulative request probability of the n most popular files, for each n.
std::vector<double>
ComputeCumulativePopularity(uint32_t files, double skew)
{
    const ZipfPopularity popularity(files, skew);
    std::vector<double> cumulative(files + 1);
    std::partial_sum(popularity.GetProbabilities().begin(),
                     popularity.GetProbabilities().end(),
                     cumulative.begin() + 1);
    return cumulative;
}

std::vector<double>
ComputeBinomialPmf(uint32_t trials, double probability)
{
    const boost::math::binomial distribution(trials, std::min(probability, 1.0));
    return std::views::iota(0U, trials + 1) |
           std::views::transform([&](uint32_t count) { return pdf(distribution, count); }) |
           std::ranges::to<std::vector>();
}

} // namespace

SwiptChoices::SwiptChoices(const SwiptSetup& setup, double fixedRho)
    : m_setup(setup),
      m_rhos(fixedRho < 0 ? setup.node.rho.Values(MAX_GRID_VALUES)
                          : std::vector{setup.node.rho.Round(fixedRho)}),
      m_powersW(setup.node.powerW.Values(MAX_GRID_VALUES))
{
    const IotParameters& node = setup.node;
    for (uint32_t r = 0; r < m_rhos.size(); ++r)
    {
        for (uint32_t p = 0; p < m_powersW.size(); ++p)
        {
            // Zero power is optimal only with the largest rho, and at rho = 1 the power has no
            // effect.
            if (p == 0 ? r + 1 == m_rhos.size() : m_rhos[r] < 1)
            {
                m_actions.push_back({r, p, (1 - m_rhos[r]) * setup.cell.slotS * m_powersW[p]});
            }
        }
    }

    const std::vector<double> ownCumulative =
        ComputeCumulativePopularity(node.ownFiles, setup.ownSkew);
    const std::vector<double> primaryCumulative =
        ComputeCumulativePopularity(node.primaryFiles, setup.primarySkew);
    const uint32_t maxOwnFiles = std::min(node.cacheSize, node.ownFiles);
    const uint32_t range =
        maxOwnFiles -
        std::min(maxOwnFiles, node.cacheSize - std::min(node.cacheSize, node.primaryFiles));
    const uint32_t steps = std::min(range, MAX_SPLITS - 1);
    for (uint32_t i = 0; i <= steps; ++i)
    {
        m_splits.push_back(MakeSplit(maxOwnFiles - (i > 0 ? range * i / steps : 0),
                                     ownCumulative,
                                     primaryCumulative));
    }
    m_complete = node.rho.HasAtMost(MAX_GRID_VALUES) && node.powerW.HasAtMost(MAX_GRID_VALUES) &&
                 steps == range;
}

SwiptChoices::Split
SwiptChoices::MakeSplit(uint32_t ownFiles,
                        const std::vector<double>& ownCumulative,
                        const std::vector<double>& primaryCumulative) const
{
    const uint32_t requests = m_setup.node.requests;
    const uint32_t primaryFiles =
        std::min(m_setup.node.cacheSize - ownFiles, m_setup.node.primaryFiles);
    Split split{ownFiles,
                primaryFiles,
                ownCumulative[ownFiles],
                primaryCumulative[primaryFiles],
                ComputeBinomialPmf(requests, primaryCumulative[primaryFiles]),
                std::vector<double>(requests + 2),
                std::vector<double>(requests + 2)};
    const std::vector<double> ownHits = ComputeBinomialPmf(requests, split.ownHitRatio);
    for (uint32_t n = requests; n > 0; --n)
    {
        split.hitTail[n] = split.hitTail[n + 1] + ownHits[n];
        split.inverseTail[n] = split.inverseTail[n + 1] + ownHits[n] / n;
    }
    return split;
}

double
SwiptChoices::ComputeDelayGain(const Split& split, double ratePerHit) const
{
    // E max(0, 1 / R_BS - 1 / (n * ratePerHit)), over the number n of hits.
    const double backhaul = m_setup.weights.backhaulRate;
    if (ratePerHit * m_setup.node.requests <= backhaul)
    {
        return 0;
    }
    const double inverse = 1 / ratePerHit;
    const auto minHits = static_cast<size_t>(backhaul * inverse) + 1;
    return split.hitTail[minHits] / backhaul - split.inverseTail[minHits] * inverse;
}

SwiptChoices::Value
SwiptChoices::FindBestSplit(const AccessRates& rates, bool busy, double sendingS, bool exact) const
{
    const RewardWeights& weights = m_setup.weights;
    const double requests = m_setup.node.requests;
    Value best{-UNLIMITED, 0};
    for (uint32_t i = 0; i < (busy ? m_splits.size() : 1); ++i)
    {
        const Split& split = m_splits[i];
        const double ratePerHit = sendingS * rates.Mix(busy, split.primaryHitRatio);
        double reward = weights.rate * requests * split.ownHitRatio * ratePerHit +
                        weights.hits * (split.ownHitRatio + (busy ? split.primaryHitRatio : 0));
        // The delay term is at most its weight / R_BS, which prunes most splits.
        if (reward + weights.delay / weights.backhaulRate < best.reward)
        {
            continue;
        }
        if (exact && busy)
        {
            for (size_t hits = 0; hits < split.primaryHits.size(); ++hits)
            {
                reward += weights.delay * split.primaryHits[hits] *
                          ComputeDelayGain(
                              split,
                              sendingS * rates.Mix(true, static_cast<double>(hits) / requests));
            }
        }
        else
        {
            reward += weights.delay * ComputeDelayGain(split, ratePerHit);
        }
        if (reward > best.reward)
        {
            best = {reward, i};
        }
    }
    return best;
}

void
SwiptChoices::Evaluate(const IotObservation& iot,
                       bool busy,
                       bool exact,
                       std::vector<Value>& values) const
{
    std::vector<AccessRates> rates;
    rates.reserve(m_powersW.size());
    for (const double powerW : m_powersW)
    {
        rates.emplace_back(m_setup.cell, iot, powerW);
    }
    values.clear();
    for (const Action& action : m_actions)
    {
        values.push_back(FindBestSplit(rates[action.powerIndex],
                                       busy,
                                       (1 - m_rhos[action.rhoIndex]) * m_setup.cell.slotS,
                                       exact));
    }
}

IotDecision
SwiptChoices::ToDecision(const Action& action, uint32_t split) const
{
    // Cooperating is weakly dominant: without PU files it equals underlay, but is never refused.
    IotDecision decision{
        m_rhos[action.rhoIndex],
        true,
        m_powersW[action.powerIndex],
        std::vector<FileId>(m_splits[split].ownFiles + m_splits[split].primaryFiles)};
    const auto firstPrimary = decision.cache.begin() + m_splits[split].ownFiles;
    std::iota(decision.cache.begin(), firstPrimary, 0);
    std::iota(firstPrimary, decision.cache.end(), m_setup.node.ownFiles);
    return decision;
}

} // namespace ns3::cognitive
