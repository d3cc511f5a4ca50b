// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-weight-policy.h"

#include "ns3/cognitive-guard.h"
#include "ns3/cognitive-lfu-placement.h"
#include "ns3/cognitive-pair-link.h"
#include "ns3/cognitive-slicing-score.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace ns3::cognitive
{

namespace
{

/// Leaves capacity for packets that arrive within the slot.
constexpr double RATE_HEADROOM = 1.1;

/// exp, bounded so that no parameter value gives an infinite weight.
double
ToWeightFactor(double logFactor)
{
    return std::exp(std::clamp(logFactor, -10.0, 10.0));
}

} // namespace

WeightPolicy::WeightPolicy(WeightParameters parameters, bool isCell, bool learnsCaches)
    : m_parameters(std::move(parameters)),
      m_learnsCaches(learnsCaches),
      m_maxWeight(isCell)
{
    constexpr double BASE_TOLERANCE = 0.2;
    m_controls.harmPrice = m_parameters.harmPrice;
    m_controls.sharingTolerance =
        m_parameters.sharesChannels
            ? BASE_TOLERANCE *
                  ToWeightFactor(2 * m_parameters.values[WeightParameters::SHARING_TOLERANCE])
            : 0;
}

WeightPolicy::Outputs
WeightPolicy::RunNetwork(size_t network, const LinkFeatures::Values& features) const
{
    const size_t hiddenUnits = m_parameters.hiddenUnits;
    const float* hiddenLayer =
        &m_parameters
             .values[WeightParameters::SCALAR_COUNT + network * m_parameters.GetNetworkSize()];
    const float* outputLayer = hiddenLayer + hiddenUnits * features.size();
    const auto multiply = [&](const float* weights) {
        return std::inner_product(features.begin(), features.end(), weights, 0.0F);
    };
    const size_t stride = features.size() + hiddenUnits;
    Outputs outputs{multiply(outputLayer), multiply(outputLayer + stride)};
    for (size_t unit = 0; unit < hiddenUnits; ++unit)
    {
        const float sum = multiply(hiddenLayer + unit * features.size());
        const float activation = sum / (1 + std::abs(sum));
        outputs[0] += activation * outputLayer[features.size() + unit];
        outputs[1] += activation * outputLayer[stride + features.size() + unit];
    }
    return outputs;
}

/// The back-off is proportional to the CSI error, so it vanishes with perfect CSI.
double
WeightPolicy::GetBackoffFactor(WeightParameters::Scalar scalar) const
{
    return ToWeightFactor(-m_parameters.values[scalar] *
                          m_estimators.at(m_direction).GetErrorDeviation());
}

void
WeightPolicy::UpdateControls(const Observation& observation)
{
    using enum WeightParameters::Scalar;
    const std::vector<float>& values = m_parameters.values;
    const auto getPriority = [&](double output, size_t link) {
        return ToWeightFactor(
            m_parameters.fairness > 0
                ? output - m_parameters.fairness *
                               std::log(m_features.at(m_direction).GetServiceRatio(link))
                : output);
    };
    m_controls.sus.assign(observation.Users(), {});
    m_controls.pairs.assign(observation.pairs.size(), {});
    if (!observation.hasQueues)
    {
        return;
    }
    m_features.at(m_direction).StartSlot(observation);
    const std::array backoffs{GetBackoffFactor(URLLC_BACKOFF), GetBackoffFactor(EMBB_BACKOFF)};
    for (uint32_t su = 0; su < observation.Users(); ++su)
    {
        if (observation.IsBacklogged(su))
        {
            const size_t network = observation.sus[su].profile.role == Role::URLLC ? 0 : 1;
            const auto [priority, busy] =
                RunNetwork(network, m_features.at(m_direction).ExtractSu(observation, su));
            m_controls.sus[su] = {getPriority(priority, su) *
                                      (network == 0 ? 1 + m_parameters.urllcPrice : 1),
                                  ToWeightFactor(busy),
                                  values[URLLC_SLOW_OFFSET + network],
                                  backoffs.at(network)};
        }
    }
    for (uint32_t pair = 0; pair < observation.pairs.size(); ++pair)
    {
        if (observation.pairs[pair].queue.packets > 0)
        {
            const auto [priority, energy] =
                RunNetwork(2, m_features.at(m_direction).ExtractPair(observation, pair));
            m_controls.pairs[pair] = {
                getPriority(priority, observation.Users() + pair),
                ToWeightFactor(energy),
                ToWeightFactor(2 * values[SHARED_ENERGY_PRICE]),
                m_parameters.usesOverlay ? ToWeightFactor(2 * values[OVERLAY_PRIORITY]) : 0};
        }
    }
}

/// Selects each rate for the estimated SINR after the back-off, and no higher than the queue needs.
void
WeightPolicy::SetSinrFactors(const Observation& observation,
                             const Observation& estimated,
                             Decision& decision)
{
    const CellParameters& cell = observation.cell;
    if (!cell.band.rateModel || !observation.hasQueues || !m_parameters.estimatesGains)
    {
        return;
    }
    decision.sinrFactors.assign(observation.Users() + observation.pairs.size(), 1);
    EnforceConstraints(observation, decision, m_predicted);
    PredictSinrs(estimated, m_predicted);
    for (uint32_t su = 0; su < observation.Users(); ++su)
    {
        if (const double sinr = m_predicted.sus[su].sinr; sinr > 0 && observation.IsBacklogged(su))
        {
            const double neededSinr =
                cell.band.SinrFor(RATE_HEADROOM * observation.sus[su].queue.bits / cell.slotS);
            decision.sinrFactors[su] = std::min(m_controls.sus[su].sinrFactor * sinr, neededSinr);
        }
    }
    const double pairBackoff = GetBackoffFactor(WeightParameters::PAIR_BACKOFF);
    for (size_t pair = 0; pair < observation.pairs.size(); ++pair)
    {
        decision.sinrFactors[observation.Users() + pair] = pairBackoff * m_predicted.iot[pair].sinr;
    }
    // The factors apply to the SINRs that follow from the observed gains.
    if (&estimated != &observation)
    {
        PredictSinrs(observation, m_predicted);
    }
    for (size_t link = 0; link < decision.sinrFactors.size(); ++link)
    {
        const bool isSu = link < observation.Users();
        const double sinr =
            isSu ? m_predicted.sus[link].sinr : m_predicted.iot[link - observation.Users()].sinr;
        decision.sinrFactors[link] = sinr > 0 && (!isSu || observation.IsBacklogged(link))
                                         ? decision.sinrFactors[link] / sinr
                                         : 1;
    }
}

std::unique_ptr<CachePolicy>
WeightPolicy::CreateCache(const Observation& observation, const PairObservation& pair) const
{
    const bool reachesPartner =
        m_parameters.usesOverlay && pair.partner != PairObservation::NO_PARTNER &&
        ComputePartnerPowerW(observation.cell, pair, PuChannelMap::GetFirstChannel(pair.partner)) <=
            pair.node.maxPowerW;
    const double primaryWeight =
        reachesPartner
            ? std::max(0.0, 4.0 * m_parameters.values[WeightParameters::PRIMARY_CACHE_WEIGHT])
            : 0;
    if (m_learnsCaches)
    {
        return CreateLearnedPairCache(observation, pair, primaryWeight);
    }
    return primaryWeight > 0 && !pair.node.replaysRequests
               ? CreatePairCachePolicy(pair.node, primaryWeight)
               : CreateRuleBasedPairCache(observation, pair);
}

Decision
WeightPolicy::Decide(const Observation& observation)
{
    m_direction = observation.isUplink ? 1 : 0;
    const Observation& estimated = m_estimators.at(m_direction).Estimate(observation);
    UpdateControls(estimated);
    Decision decision = m_maxWeight.DecideWithControls(estimated, m_controls);
    SetSinrFactors(observation, estimated, decision);
    PlacePairCaches(observation, decision, m_caches, [&](const PairObservation& pair) {
        return CreateCache(observation, pair);
    });
    return decision;
}

void
WeightPolicy::RecordOutcome(const Observation& observation, const Outcome& outcome)
{
    if (m_parameters.estimatesGains)
    {
        m_estimators.at(m_direction).RecordOutcome(observation, outcome);
    }
    if (observation.hasQueues)
    {
        m_features.at(m_direction).RecordOutcome(observation, outcome);
    }
}

} // namespace ns3::cognitive
