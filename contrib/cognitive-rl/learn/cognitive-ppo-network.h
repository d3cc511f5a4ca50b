// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "cognitive-policy-file.h"

#include <algorithm>
#include <functional>
#include <memory>
#include <span>

namespace ns3::cognitive::learn
{

/// One update's data and losses. Row t * environmentCount + i is step t of environment i.
struct PpoUpdate
{
    /// Sets `gradient` to d(loss)/d(outputs), given the outputs for a minibatch's rows.
    using Loss = std::function<void(std::span<const uint32_t> rows,
                                    std::span<const float> outputs,
                                    std::span<float> gradient)>;

    size_t environmentCount = 0;
    std::span<const float> observations;
    std::span<const float> initialStates; ///< A row per environment.
    std::span<const uint8_t> isEnd;       ///< Per step, whether the episodes end with it.
    /// Of all epochs. For a recurrent network each has whole sequences, ordered by step.
    std::vector<std::span<const uint32_t>> minibatches;
    /// Call each once per minibatch, in order. The two may run on different threads.
    Loss policyLoss;
    Loss valueLoss;
    double learningRate = 0;

    /// Fills `destination` with these rows of `source`.
    static void CopyRows(std::span<const float> source,
                         std::span<const uint32_t> rows,
                         std::span<float> destination)
    {
        const size_t width = destination.size() / rows.size();
        for (size_t i = 0; i < rows.size(); ++i)
        {
            std::ranges::copy(source.subspan(rows[i] * width, width), &destination[i * width]);
        }
    }
};

/// PPO's actor and critic, with their optimizer.
class PpoNetwork
{
  public:
    virtual ~PpoNetwork() = default;

    /// @return The width of the recurrent state, which starts each episode as zeros; 0 for none.
    virtual size_t GetStateSize() const
    {
        return 0;
    }

    /// @return Whether Infer computes the values alone if `outputs` is empty.
    virtual bool HasSeparateCritic() const
    {
        return false;
    }

    /// Computes a row of `outputs` per row of `observations`, and advances `states`.
    /// @param values One per row, or empty if they are not needed.
    virtual void Infer(std::span<const float> observations,
                       std::span<float> states,
                       std::span<float> outputs,
                       std::span<float> values) = 0;

    /// Takes one Adam step per minibatch.
    virtual void Train(const PpoUpdate& update) = 0;

    virtual void Save(Policy& policy) const = 0;
    virtual void SerializeState(const StateArchive& archive) = 0;
};

/// Two Mlps, `actor` and `critic`, which train on separate threads without autograd.
/// @param saved If not null, it supplies the weights and the hidden sizes.
std::unique_ptr<PpoNetwork> CreatePpoMlp(int64_t inputCount,
                                         const std::vector<int64_t>& hiddenSizes,
                                         int64_t outputCount,
                                         uint64_t seed,
                                         const Policy* saved);

/// Adam's state for an array of parameters on the CPU.
class ArrayAdam
{
  public:
    void ApplyStep(std::span<float> parameters, std::span<float> gradient, double learningRate);
    void SerializeState(const StateArchive& archive);

  private:
    std::vector<float> m_moments; ///< The means, and then the mean squares.
    int64_t m_stepCount = 0;
};

} // namespace ns3::cognitive::learn
