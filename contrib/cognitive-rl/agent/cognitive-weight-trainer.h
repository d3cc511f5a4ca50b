// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-batch-trainer.h"
#include "ns3/cognitive-state-archive.h"
#include "ns3/cognitive-weight-policy.h"

#include <vector>

namespace ns3::cognitive
{

/**
 * Trains WeightParameters by an evolution strategy on the score of whole episodes.
 *
 * A generation runs antithetic perturbations, each pair on one realization, and `max-weight` on
 * some of those. The prices of PU harm and URLLC misses follow their constraints' violations. At
 * the end the result is validated against the initial parameters and `max-weight`. Results do not
 * depend on the thread count.
 */
class WeightTrainer
{
  public:
    /// The attributes of `weight-policy`, which documents them.
    struct Config
    {
        double learningRate = 0;
        double noiseScale = 0;
        uint32_t directionCount = 0;
        uint32_t episodeSlots = 0;
        double puLossRatio = 0;
        bool mayKeepMaxWeight = true; ///< Whether the validation may select `max-weight` itself.
    };

    /// Trains `parameters` in place, from `run.firstStep` to `run.stepCount`.
    void Train(const Config& config,
               const Scenario& scenario,
               const RunConfig& run,
               const BatchListener& listener,
               WeightParameters& parameters);

    void SerializeState(const learn::StateArchive& archive);

  private:
    class Session;

    uint64_t m_generation = 0;
    std::vector<float> m_initialValues;
    float m_initialHarmPrice = 0;
    std::vector<float> m_averageValues;
    double m_squaredDifference = 0; ///< Moving average over the antithetic pairs.
    double m_puLoss = 0;            ///< Decayed sums over the same realizations.
    double m_referencePuLoss = 0;
};

} // namespace ns3::cognitive
