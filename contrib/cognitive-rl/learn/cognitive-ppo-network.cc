// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-ppo-network.h"

#include "cognitive-learn-runtime.h"
#include "kernels.h"
#include "mlp.h"

#include <format>
#include <optional>

namespace ns3::cognitive::learn
{

namespace
{

class PpoMlp : public PpoNetwork
{
  public:
    PpoMlp(int64_t inputCount,
           const std::vector<int64_t>& hiddenSizes,
           int64_t outputCount,
           std::mt19937_64 random,
           const Policy* saved)
        : m_critic("critic", inputCount, hiddenSizes, 1, random, saved)
    {
        Policy initial;
        if (saved == nullptr)
        {
            // A small last layer starts the policy near uniform.
            Mlp("actor", inputCount, hiddenSizes, outputCount, random).Save(initial);
            for (const char* part : {"weight", "bias"})
            {
                for (float& value :
                     initial.weights.at(std::format("actor.{}.{}", hiddenSizes.size(), part))
                         .values)
                {
                    value *= 0.01F;
                }
            }
        }
        m_actor.emplace("actor",
                        inputCount,
                        hiddenSizes,
                        outputCount,
                        random,
                        saved == nullptr ? &initial : saved);
    }

    bool HasSeparateCritic() const override
    {
        return true;
    }

    void Infer(std::span<const float> observations,
               std::span<float> /*states*/,
               std::span<float> outputs,
               std::span<float> values) override
    {
        if (!outputs.empty())
        {
            std::ranges::copy(m_actor->Forward(observations).AsSpan(), outputs.begin());
        }
        if (!values.empty())
        {
            std::ranges::copy(m_critic.Forward(observations).AsSpan(), values.begin());
        }
    }

    void Train(const PpoUpdate& update) override
    {
        const bool reduces = GetRuntime().device == "cpu";
        if (reduces)
        {
            m_reduction.Assign(update.observations, m_critic.GetSizes().front());
        }
        const auto train = [&](Mlp& network, const PpoUpdate::Loss& loss) {
            for (const std::span<const uint32_t> rows : update.minibatches)
            {
                PpoUpdate::CopyRows(
                    reduces ? m_reduction.GetRows() : update.observations,
                    rows,
                    network.PrepareInput(std::ssize(rows), reduces ? &m_reduction : nullptr)
                        .AsSpan());
                const Matrix outputs = network.Forward();
                loss(rows, outputs.AsSpan(), network.ResetOutputGradient().AsSpan());
                network.ApplyAdamStep(update.learningRate);
            }
        };
        RunInParallel({[&] { train(*m_actor, update.policyLoss); },
                       [&] { train(m_critic, update.valueLoss); }});
    }

    void Save(Policy& policy) const override
    {
        m_actor->Save(policy);
        m_critic.Save(policy);
    }

    void SerializeState(const StateArchive& archive) override
    {
        m_actor->SerializeState(archive.GetScope("actor"));
        m_critic.SerializeState(archive.GetScope("critic"));
    }

  private:
    Mlp m_critic;
    std::optional<Mlp> m_actor;
    InputReduction m_reduction;
};

} // namespace

std::unique_ptr<PpoNetwork>
CreatePpoMlp(int64_t inputCount,
             const std::vector<int64_t>& hiddenSizes,
             int64_t outputCount,
             uint64_t seed,
             const Policy* saved)
{
    return std::make_unique<PpoMlp>(inputCount,
                                    hiddenSizes,
                                    outputCount,
                                    std::mt19937_64(seed),
                                    saved);
}

void
ArrayAdam::ApplyStep(std::span<float> parameters, std::span<float> gradient, double learningRate)
{
    const int64_t size = std::ssize(parameters);
    m_moments.resize(2 * size);
    UpdateAdam({parameters.data(), 1, size},
               {gradient.data(), 1, size},
               {m_moments.data(), 1, size},
               {m_moments.data() + size, 1, size},
               ++m_stepCount,
               static_cast<float>(learningRate));
}

void
ArrayAdam::SerializeState(const StateArchive& archive)
{
    archive.Serialize("moments", m_moments);
    archive.Serialize("steps", m_stepCount);
}

} // namespace ns3::cognitive::learn
