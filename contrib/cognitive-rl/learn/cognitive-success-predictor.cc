// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-success-predictor.h"

#include "cognitive-learn-runtime.h"
#include "mlp.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ns3::cognitive::learn
{

namespace
{

float
ToProbability(float logit)
{
    return 1 / (1 + std::exp(-logit));
}

} // namespace

SuccessPredictor::SuccessPredictor(const SuccessPredictorConfig& config,
                                   uint64_t seed,
                                   const Policy* saved)
    : m_config(config),
      m_random(seed),
      m_sharedNetwork(std::make_unique<Mlp>("shared",
                                            config.featureCount,
                                            std::vector{config.hiddenUnits},
                                            2,
                                            m_random,
                                            saved)),
      m_contextNetwork(std::make_unique<Mlp>("context",
                                             config.contextSize,
                                             std::vector{config.hiddenUnits},
                                             config.candidateCount,
                                             m_random,
                                             saved))
{
}

SuccessPredictor::~SuccessPredictor() = default;

std::span<float>
SuccessPredictor::PrepareFeatures(size_t agentCount)
{
    return m_sharedNetwork->PrepareInput(static_cast<int64_t>(agentCount) * m_config.candidateCount)
        .AsSpan();
}

void
SuccessPredictor::SetContexts(std::span<const Context> contexts)
{
    const Matrix input = m_contextNetwork->PrepareInput(std::ssize(contexts));
    std::ranges::fill(input.AsSpan(), 0);
    for (int64_t row = 0; row < input.rows; ++row)
    {
        for (const int32_t index : contexts[row])
        {
            if (index >= 0)
            {
                input.Row(row)[index] = 1;
            }
        }
    }
}

std::span<const SuccessPredictor::Prediction>
SuccessPredictor::Predict(std::span<const Context> contexts)
{
    SetContexts(contexts);
    const Matrix offsets = m_contextNetwork->Forward(false);
    const Matrix logits = m_sharedNetwork->Forward(false);
    m_predictions.resize(logits.rows);
    for (int64_t row = 0; row < logits.rows; ++row)
    {
        m_predictions[row] = {ToProbability(logits.Row(row)[0] + offsets.data[row]),
                              ToProbability(logits.Row(row)[1])};
    }
    return m_predictions;
}

void
SuccessPredictor::Learn(std::span<const float> features,
                        const Context& context,
                        uint32_t candidate,
                        bool available,
                        bool success,
                        double learningRate)
{
    const uint64_t index = m_sampleCount++ % m_config.replayCapacity;
    m_samples.resize(std::min(m_sampleCount, m_config.replayCapacity));
    m_sampleFeatures.resize(m_samples.size() * m_config.featureCount);
    m_samples[index] = {context[0],
                        context[1],
                        candidate,
                        static_cast<uint8_t>(available),
                        static_cast<uint8_t>(success)};
    std::ranges::copy(features, &m_sampleFeatures[index * m_config.featureCount]);
    if (m_sampleCount % m_config.samplesPerUpdate == 0)
    {
        Update(learningRate);
    }
}

void
SuccessPredictor::Update(double learningRate)
{
    // An L2 penalty on the offsets leaves to the shared network whatever it can explain.
    constexpr float OFFSET_PENALTY = 0.003F;
    const int64_t batchSize = m_config.batchSize;
    const Matrix input = m_sharedNetwork->PrepareInput(batchSize);
    std::vector<Sample> batch(batchSize);
    std::vector<Context> contexts(batchSize);
    for (int64_t row = 0; row < batchSize; ++row)
    {
        const size_t index = m_random() % m_samples.size();
        batch[row] = m_samples[index];
        contexts[row] = {batch[row].firstContext, batch[row].secondContext};
        std::copy_n(&m_sampleFeatures[index * input.columns], input.columns, input.Row(row));
    }
    SetContexts(contexts);
    const Matrix offsets = m_contextNetwork->Forward();
    const Matrix logits = m_sharedNetwork->Forward();
    const Matrix offsetGradient = m_contextNetwork->ResetOutputGradient();
    const Matrix logitGradient = m_sharedNetwork->ResetOutputGradient();
    const float scale = 1 / static_cast<float>(batchSize);
    double loss = 0;
    // Returns d(cross-entropy)/d(logit), and adds the cross-entropy to `loss`.
    const auto differentiate = [&](float logit, uint8_t label) {
        const float error = ToProbability(logit) - static_cast<float>(label);
        loss -= scale * std::log(1 - std::abs(error) + 1e-7F);
        return scale * error;
    };
    for (int64_t row = 0; row < batchSize; ++row)
    {
        const Sample& sample = batch[row];
        const float offset = offsets.Row(row)[sample.candidate];
        logitGradient.Row(row)[0] = differentiate(logits.Row(row)[0] + offset, sample.available);
        offsetGradient.Row(row)[sample.candidate] =
            logitGradient.Row(row)[0] + scale * OFFSET_PENALTY * offset;
        logitGradient.Row(row)[1] =
            sample.available != 0 ? differentiate(logits.Row(row)[1], sample.success) : 0;
    }
    m_loss = RequireFiniteLoss(loss);
    m_sharedNetwork->ApplyAdamStep(learningRate);
    m_contextNetwork->ApplyAdamStep(learningRate);
}

void
SuccessPredictor::Save(Policy& policy) const
{
    m_sharedNetwork->Save(policy);
    m_contextNetwork->Save(policy);
}

void
SuccessPredictor::SerializeState(const StateArchive& archive)
{
    archive.Serialize("random", m_random);
    m_sharedNetwork->SerializeState(archive.GetScope("shared"));
    m_contextNetwork->SerializeState(archive.GetScope("context"));
    archive.Serialize("first_contexts", m_samples, &Sample::firstContext);
    archive.Serialize("second_contexts", m_samples, &Sample::secondContext);
    archive.Serialize("candidates", m_samples, &Sample::candidate);
    archive.Serialize("available", m_samples, &Sample::available);
    archive.Serialize("success", m_samples, &Sample::success);
    archive.Serialize("features", m_sampleFeatures);
    archive.Serialize("sample_count", m_sampleCount);
    archive.Serialize("loss", m_loss);
    const auto isValid = [&](const Sample& sample) {
        return std::max(sample.firstContext, sample.secondContext) < m_config.contextSize &&
               std::cmp_less(sample.candidate, m_config.candidateCount);
    };
    if (m_sampleFeatures.size() != m_samples.size() * m_config.featureCount ||
        !std::ranges::all_of(m_samples, isValid))
    {
        throw std::runtime_error("the checkpoint's replay buffer does not match the networks");
    }
}

} // namespace ns3::cognitive::learn
