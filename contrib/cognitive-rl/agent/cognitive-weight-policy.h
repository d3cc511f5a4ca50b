// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-cache-policy.h"
#include "ns3/cognitive-gain-estimator.h"
#include "ns3/cognitive-link-features.h"
#include "ns3/cognitive-max-weight.h"

#include <array>
#include <memory>
#include <vector>

namespace ns3::cognitive
{

/// What `weight-policy` stores. With all values 0, the links' weights are `max-weight`'s.
struct WeightParameters
{
    /// The trained values that do not depend on a link's state. They precede the networks' weights.
    enum Scalar : uint8_t
    {
        URLLC_SLOW_OFFSET,
        EMBB_SLOW_OFFSET,
        URLLC_BACKOFF,
        EMBB_BACKOFF,
        PAIR_BACKOFF,
        SHARING_TOLERANCE,
        SHARED_ENERGY_PRICE,
        OVERLAY_PRIORITY,
        PRIMARY_CACHE_WEIGHT,
        SCALAR_COUNT
    };

    /// URLLC users, eMBB users and IoT pairs each have a network.
    static constexpr size_t NETWORK_COUNT = 3;
    /// The log priority; and an SU's log factor on busy channels, or a pair's log energy price.
    static constexpr size_t OUTPUT_COUNT = 2;

    /// @return The weights of one network: its hidden layer's, and then its output layer's, which
    /// reads the features and the hidden units.
    size_t GetNetworkSize() const
    {
        return hiddenUnits * LINK_FEATURE_COUNT + OUTPUT_COUNT * (LINK_FEATURE_COUNT + hiddenUnits);
    }

    size_t GetValueCount() const
    {
        return SCALAR_COUNT + NETWORK_COUNT * GetNetworkSize();
    }

    size_t hiddenUnits = 0;
    std::vector<float> values;
    float harmPrice = 0;  ///< WeightControls::harmPrice.
    float urllcPrice = 0; ///< URLLC priorities are multiplied by 1 plus this.
    float fairness = 0;   ///< Priorities are divided by the link's service ratio to this power.
    bool sharesChannels = true;
    bool usesOverlay = true;
    bool estimatesGains = true;
};

/// The initial parameters in `cell`, trained on other layouts.
WeightParameters GetPretrainedWeights();

/// One episode of `weight-policy`: networks output the controls of MaxWeight. It uses no ns-3
/// object, so episodes can run on different threads.
class WeightPolicy
{
  public:
    /// @param learnsCaches False in training, whose short episodes would not repay a LearnedCache's
    /// start.
    WeightPolicy(WeightParameters parameters, bool isCell, bool learnsCaches = false);

    Decision Decide(const Observation& observation);
    void RecordOutcome(const Observation& observation, const Outcome& outcome);

  private:
    using Outputs = std::array<double, WeightParameters::OUTPUT_COUNT>;

    Outputs RunNetwork(size_t network, const LinkFeatures::Values& features) const;
    void UpdateControls(const Observation& observation);
    double GetBackoffFactor(WeightParameters::Scalar scalar) const;
    void SetSinrFactors(const Observation& observation,
                        const Observation& estimated,
                        Decision& decision);
    std::unique_ptr<CachePolicy> CreateCache(const Observation& observation,
                                             const PairObservation& pair) const;

    WeightParameters m_parameters;
    bool m_learnsCaches;
    MaxWeight m_maxWeight;
    WeightControls m_controls;
    std::array<LinkFeatures, 2> m_features; ///< The downlink's, and then the uplink's.
    std::array<GainEstimator, 2> m_estimators;
    size_t m_direction = 0; ///< The current slot's index into both.
    Outcome m_predicted;
    std::vector<std::unique_ptr<CachePolicy>> m_caches;
};

} // namespace ns3::cognitive
