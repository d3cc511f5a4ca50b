// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "cognitive-policy-file.h"
#include "cognitive-state-archive.h"

#include <array>
#include <cstdint>
#include <memory>
#include <random>
#include <span>
#include <vector>

namespace ns3::cognitive::learn
{

class Mlp;

/// Dimensions and hyperparameters of SuccessPredictor.
struct SuccessPredictorConfig
{
    int64_t featureCount = 0; ///< Per candidate.
    int64_t candidateCount = 0;
    int64_t contextSize = 0; ///< The number of distinct context indices.
    int64_t hiddenUnits = 32;
    int64_t batchSize = 128;
    uint64_t samplesPerUpdate = 64;
    uint64_t replayCapacity = 65536;
};

/**
 * The model of a contextual bandit whose action succeeds in two stages: the selected candidate must
 * be available, and its use must then succeed. Both probabilities are fitted by cross-entropy.
 *
 * One network, shared by all candidates, maps a candidate's features to both logits. A second one
 * maps the context to an offset of each candidate's availability logit, so it can learn what
 * depends on a candidate's identity.
 */
class SuccessPredictor
{
  public:
    /// The indices of the context network's inputs that are 1. A negative index sets none.
    using Context = std::array<int32_t, 2>;

    struct Prediction
    {
        float available; ///< P(available).
        float success;   ///< P(success | available).
    };

    /// If `saved` is not null, it supplies the weights and the hidden sizes.
    SuccessPredictor(const SuccessPredictorConfig& config,
                     uint64_t seed,
                     const Policy* saved = nullptr);
    ~SuccessPredictor();

    /// @return The buffer to fill before Predict: per agent, a row of features for each candidate.
    std::span<float> PrepareFeatures(size_t agentCount);
    /// @param contexts One per agent. An agent's predictions depend only on its own inputs.
    /// @return Per agent and candidate; valid until the next call.
    std::span<const Prediction> Predict(std::span<const Context> contexts);

    /// Stores the result of one action, and updates the networks every samplesPerUpdate calls.
    /// @param features The selected candidate's row.
    void Learn(std::span<const float> features,
               const Context& context,
               uint32_t candidate,
               bool available,
               bool success,
               double learningRate);

    /// The mean cross-entropy of the last update, in nats.
    double GetLoss() const
    {
        return m_loss;
    }

    /// Adds the weights to `policy`.
    void Save(Policy& policy) const;
    /// Saves or restores the optimizers, the replay buffer and the random generator.
    void SerializeState(const StateArchive& archive);

  private:
    struct Sample
    {
        int32_t firstContext;
        int32_t secondContext;
        uint32_t candidate;
        uint8_t available;
        uint8_t success;
    };

    void SetContexts(std::span<const Context> contexts);
    void Update(double learningRate);

    SuccessPredictorConfig m_config;
    std::mt19937_64 m_random;
    std::unique_ptr<Mlp> m_sharedNetwork;
    std::unique_ptr<Mlp> m_contextNetwork;
    std::vector<Prediction> m_predictions;
    std::vector<Sample> m_samples;
    std::vector<float> m_sampleFeatures;
    uint64_t m_sampleCount = 0;
    double m_loss = 0;
};

} // namespace ns3::cognitive::learn
