// SPDX-License-Identifier: GPL-2.0-only

#include "batched-learner.h"

#include "cuda-stream.h"

#include <ATen/Context.h>
#include <ATen/ops/addcmul.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/bmm.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/mean.h>
#include <ATen/ops/sum.h>
#include <ATen/ops/threshold_backward.h>
#include <ATen/ops/zeros.h>
#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace ns3::cognitive::learn
{

int64_t
UpdateSpec::GetInputSize() const
{
    const auto sizes = GetInputSizes();
    return std::reduce(sizes.begin(), sizes.end());
}

int64_t
UpdateSpec::GetStateSize() const
{
    int64_t size = replayCapacity * rowWidth;
    for (const Networks& group : networks)
    {
        size += 3 * group.count * group.parameterCount;
    }
    return size;
}

namespace
{

using at::Tensor;

/// Mlp's arithmetic for `count` networks per member. Tensors are [network, row, column].
class BatchedMlp
{
  public:
    BatchedMlp(const UpdateSpec::Networks& shape, int64_t members, int64_t rows, at::Device device)
        : m_shape(shape),
          m_sizes(shape.sizes.begin(), std::ranges::find(shape.sizes, 0)),
          m_state(at::zeros({4, members, shape.count, UpdateSpec::PadSize(shape.parameterCount)},
                            device))
    {
        for (const int64_t size : m_sizes)
        {
            for (auto* buffers : {&m_activations, &m_gradients})
            {
                buffers->push_back(
                    at::zeros({members * shape.count, rows, UpdateSpec::PadSize(size)}, device));
            }
            // A column of ones multiplies the bias row, so a layer is a single product.
            m_activations.back().select(2, size).fill_(1);
        }
    }

    Tensor GetParameters() const
    {
        return m_state[PARAMETERS];
    }

    /// @return The end of this group's values in `state`.
    float* CopyState(int64_t member, float* state, bool toDevice) const
    {
        const Tensor host = at::from_blob(state, {m_shape.count, 3, m_shape.parameterCount});
        const Tensor device =
            m_state.select(1, member).slice(0, 0, 3).slice(2, 0, host.size(2)).transpose(0, 1);
        toDevice ? device.copy_(host) : host.copy_(device);
        return state + host.numel();
    }

    /// @param inputs [member, row, input], shared by a member's networks.
    /// @return [member, network, row, output]
    Tensor Forward(const Tensor& inputs) const
    {
        SplitMembers(GetColumns(m_activations, 0)).copy_(inputs.unsqueeze(1));
        for (size_t layer = 0; layer + 1 < m_sizes.size(); ++layer)
        {
            Tensor out = GetColumns(m_activations, layer + 1);
            at::bmm_out(out,
                        m_activations[layer].slice(2, 0, m_sizes[layer] + 1),
                        GetLayer(PARAMETERS, layer));
            if (layer + 2 < m_sizes.size())
            {
                m_activations[layer + 1].relu_();
            }
        }
        return SplitMembers(GetColumns(m_activations, m_sizes.size() - 1));
    }

    /// @return d(loss)/d(outputs), to fill before a backward pass, in the shape of Forward's
    /// result.
    Tensor GetOutputGradient() const
    {
        return SplitMembers(GetColumns(m_gradients, m_sizes.size() - 1));
    }

    /// @return d(loss)/d(inputs), as [member, network, row, input].
    Tensor ComputeInputGradient() const
    {
        Backpropagate(0);
        return SplitMembers(GetColumns(m_gradients, 0));
    }

    /// @param coefficients Per member, a and b of the step -mean / (a + b * sqrt(square)).
    void ApplyAdamStep(const Tensor& coefficients) const
    {
        Backpropagate(1);
        for (size_t layer = 0; layer + 1 < m_sizes.size(); ++layer)
        {
            const Tensor upstream = GetColumns(m_gradients, layer + 1);
            Tensor weights = GetLayer(GRADIENT, layer).slice(1, 0, m_sizes[layer]);
            Tensor bias = GetLayer(GRADIENT, layer).select(1, m_sizes[layer]);
            at::bmm_out(weights, GetColumns(m_activations, layer).mT(), upstream);
            at::sum_out(bias, upstream, 1);
        }
        const Tensor gradient = m_state[GRADIENT];
        m_state[MEAN].lerp_(gradient, 0.1);
        m_state[SQUARE].mul_(0.999).addcmul_(gradient, gradient, 0.001);
        const std::vector<Tensor> ab = coefficients.unsqueeze(1).chunk(2, 2);
        GetParameters().addcdiv_(m_state[MEAN],
                                 at::addcmul(ab[0], ab[1], m_state[SQUARE].sqrt()),
                                 -1);
    }

  private:
    enum Part : uint8_t
    {
        PARAMETERS,
        MEAN,
        SQUARE,
        GRADIENT
    };

    Tensor SplitMembers(const Tensor& tensor) const
    {
        return tensor.view({m_state.size(1), m_shape.count, tensor.size(1), tensor.size(2)});
    }

    Tensor GetColumns(const std::vector<Tensor>& buffers, size_t layer) const
    {
        return buffers[layer].slice(2, 0, m_sizes[layer]);
    }

    /// @return [network, inputs + 1, outputs], where the last row is the bias.
    Tensor GetLayer(Part part, size_t layer) const
    {
        int64_t offset = 0;
        for (size_t i = 0; i < layer; ++i)
        {
            offset += (m_sizes[i] + 1) * m_sizes[i + 1];
        }
        return m_state[part]
            .flatten(0, 1)
            .narrow(1, offset, (m_sizes[layer] + 1) * m_sizes[layer + 1])
            .view({-1, m_sizes[layer] + 1, m_sizes[layer + 1]});
    }

    void Backpropagate(size_t firstLayer) const
    {
        for (size_t layer = m_sizes.size() - 1; layer-- > firstLayer;)
        {
            Tensor out = GetColumns(m_gradients, layer);
            at::bmm_out(out,
                        GetColumns(m_gradients, layer + 1),
                        GetLayer(PARAMETERS, layer).slice(1, 0, m_sizes[layer]).mT());
            if (Tensor padded = m_gradients[layer]; layer > 0)
            {
                at::threshold_backward_out(padded, padded, m_activations[layer], 0);
            }
        }
    }

    UpdateSpec::Networks m_shape;
    std::vector<int64_t> m_sizes;
    Tensor m_state; ///< [Part, member, network, parameter]
    std::vector<Tensor> m_activations;
    std::vector<Tensor> m_gradients;
};

/// The equations of sac.cc, td3.cc, critics.cc and cognitive-dqn.cc, which the tests compare.
class TensorLearner : public BatchedLearner
{
    using enum UpdateSpec::Algorithm;
    using enum UpdateSpec::Role;

  public:
    TensorLearner(const UpdateSpec& spec, int64_t members, at::Device device, float* exchange)
        : m_spec(spec),
          m_hostInput(at::from_blob(exchange, {members, spec.GetInputSize()})),
          m_hostOutput(
              at::from_blob(exchange + m_hostInput.numel(), {members, 1, spec.GetOutputSize()})),
          m_stream(std::make_unique<Stream>())
    {
#ifdef COGNITIVE_CUDA
        if (device.is_cuda())
        {
            m_stream = std::make_unique<CudaStream>(
                std::span(exchange, m_hostInput.numel() + m_hostOutput.numel()),
                members > 1);
        }
#endif
        m_stream->Enqueue([&] {
            m_input = at::zeros(m_hostInput.sizes(), device);
            // The additional row receives the unused new rows of an input.
            m_replay = at::zeros({members, spec.replayCapacity + 1, spec.rowWidth}, device);
            m_firstRows = at::arange(members, at::TensorOptions(at::kLong).device(device))
                              .mul(m_replay.size(1))
                              .unsqueeze(1);
            for (const UpdateSpec::Networks& shape : spec.networks)
            {
                m_networks.emplace_back(shape, members, spec.batch, device);
            }
        });
    }

    void CopyState(int64_t member, float* state, bool toDevice) override
    {
        m_stream->Enqueue([&] {
            for (const BatchedMlp& group : m_networks)
            {
                state = group.CopyState(member, state, toDevice);
            }
            if (const Tensor rows = m_replay[member].slice(0, 0, -1); toDevice)
            {
                rows.copy_(at::from_blob(state, rows.sizes()));
            }
        });
    }

    void Launch(bool isFull) override
    {
        m_stream->EnqueueStatic(isFull ? 1 : 0, [&] {
            if (m_input.is_cuda())
            {
                // The flag is global, and a graph keeps the kernels of its capture.
                at::globalContext().setAllowTF32CuBLAS(m_spec.tf32);
            }
            m_input.copy_(m_hostInput, /*non_blocking=*/true);
            const Batch batch = SampleBatch();
            if (m_spec.networks[CRITICS].count == 0)
            {
                UpdateDqn(batch);
            }
            else
            {
                m_spec.algorithm == SAC ? UpdateSac(batch) : UpdateTd3(batch, isFull);
            }
            m_hostOutput.copy_(m_networks[ACTOR].GetParameters(), /*non_blocking=*/true);
            for (const auto& [target, online] :
                 {std::pair(TARGET_ACTOR, ACTOR), {TARGET_CRITICS, CRITICS}})
            {
                if (isFull && m_spec.networks.at(target).count > 0)
                {
                    m_networks[target].GetParameters().lerp_(m_networks[online].GetParameters(),
                                                             m_spec.polyak);
                }
            }
        });
    }

    void Wait() override
    {
        m_stream->Wait();
    }

  private:
    /// The transitions and the noise are [member, row, column].
    struct Batch
    {
        Tensor state, action, reward, discount, nextState, nextActionMask, stateAndAction;
        Tensor noise, actorAdam, criticAdam;
    };

    Batch SampleBatch() const
    {
        const int64_t members = m_input.size(0);
        const auto input = m_input.split_with_sizes(m_spec.GetInputSizes(), 1);
        const auto toRows = [&](const Tensor& indices) {
            return indices.to(at::kLong).add_(m_firstRows).flatten();
        };
        const Tensor rows = m_replay.flatten(0, 1);
        rows.index_copy_(0, toRows(input[3]), input[4].reshape({-1, m_spec.rowWidth}));
        const Tensor batch =
            rows.index_select(0, toRows(input[2])).view({members, m_spec.batch, m_spec.rowWidth});
        const int64_t maskSize = m_spec.networks[CRITICS].count == 0 ? m_spec.actions : 0;
        const int64_t actionSize = maskSize > 0 ? 1 : m_spec.actions;
        const auto fields =
            batch.split_with_sizes({m_spec.features, actionSize, 1, 1, m_spec.features, maskSize},
                                   2);
        return {fields[0],
                fields[1],
                fields[2],
                fields[3],
                fields[4],
                fields[5],
                batch.slice(2, 0, m_spec.features + actionSize),
                input[5].view({members, m_spec.noiseMatrixCount, m_spec.batch, m_spec.actions}),
                input[0],
                input[1]};
    }

    Tensor RunActor(UpdateSpec::Role role, const Tensor& states) const
    {
        return m_networks[role].Forward(states).squeeze(1);
    }

    /// Stores the mean squared error as the loss. @return Its gradient for each network.
    Tensor ScoreErrors(const Tensor& errors) const
    {
        Tensor loss = m_networks[ACTOR].GetParameters().select(1, 0).select(1, -1);
        at::mean_out(loss, errors.square().flatten(1), 1);
        return errors.mul(2.0 / static_cast<double>(m_spec.batch));
    }

    void UpdateDqn(const Batch& batch) const
    {
        const Tensor targetValues = RunActor(TARGET_ACTOR, batch.nextState);
        const Tensor selectionValues =
            m_spec.algorithm == DOUBLE_DQN ? RunActor(ACTOR, batch.nextState) : targetValues;
        const Tensor next =
            selectionValues.masked_fill(batch.nextActionMask.eq(0), -INFINITY).argmax(2, true);
        const Tensor y = batch.reward.addcmul(batch.discount, targetValues.gather(2, next));
        const Tensor action = batch.action.to(at::kLong);
        const Tensor errors = RunActor(ACTOR, batch.state).gather(2, action).sub_(y);
        m_networks[ACTOR].GetOutputGradient().squeeze(1).zero_().scatter_(2,
                                                                          action,
                                                                          ScoreErrors(errors));
        m_networks[ACTOR].ApplyAdamStep(batch.actorAdam);
    }

    /// Regresses on y = r + discount * (min Q_target(s', a') + bonus). `bonus` may be undefined.
    void FitCritics(const Batch& batch, const Tensor& nextActions, const Tensor& bonus) const
    {
        const Tensor values =
            m_networks[TARGET_CRITICS].Forward(at::cat({batch.nextState, nextActions}, 2)).amin(1);
        const Tensor y = batch.reward.addcmul(
            batch.discount,
            bonus.defined() ? values.add(bonus, m_spec.entropyWeight) : values);
        const BatchedMlp& critics = m_networks[CRITICS];
        critics.GetOutputGradient().copy_(
            ScoreErrors(critics.Forward(batch.stateAndAction).sub(y.unsqueeze(1))));
        critics.ApplyAdamStep(batch.criticAdam);
    }

    /// @return d(-mean Q(s, a))/da, where Q is the minimum critic in SAC, and else the first.
    Tensor ComputeActionGradient(const Batch& batch, const Tensor& actions) const
    {
        const BatchedMlp& critics = m_networks[CRITICS];
        const Tensor values = critics.Forward(at::cat({batch.state, actions}, 2));
        const Tensor gradient = critics.GetOutputGradient().zero_();
        const double weight = -1 / static_cast<double>(m_spec.batch);
        m_spec.algorithm == SAC ? gradient.scatter_(1, values.argmin(1, true), weight)
                                : gradient.select(1, 0).fill_(weight);
        return critics.ComputeInputGradient().slice(3, m_spec.features).sum(1);
    }

    void UpdateSac(const Batch& batch) const
    {
        struct Sample
        {
            Tensor logSigma, clampedLogSigma, deviation, actions, slope;
        };

        // a = tanh(mean + sigma * noise), whose slope is 1 - a^2.
        const auto sampleActions = [&](const Tensor& states, const Tensor& noise) {
            const std::vector<Tensor> output = RunActor(ACTOR, states).chunk(2, 2);
            const Tensor clamped = output[1].clamp(-20, 2);
            const Tensor deviation = clamped.exp().mul_(noise);
            const Tensor actions = output[0].add(deviation).tanh_();
            return Sample{output[1], clamped, deviation, actions, actions.square().neg_().add_(1)};
        };
        constexpr double SQUASH_EPSILON = 1e-6;
        const Tensor nextNoise = batch.noise.select(1, 0);
        const Sample next = sampleActions(batch.nextState, nextNoise);
        FitCritics(
            batch,
            next.actions,
            next.slope.add_(SQUASH_EPSILON)
                .log_()
                .add_(next.clampedLogSigma)
                .addcmul_(nextNoise, nextNoise, 0.5)
                .sum(2, true)
                .add_(static_cast<double>(m_spec.actions) * std::log(2 * std::numbers::pi) / 2));

        const Sample current = sampleActions(batch.state, batch.noise.select(1, 1));
        const double alpha = m_spec.entropyWeight / static_cast<double>(m_spec.batch);
        const Tensor dMean =
            ComputeActionGradient(batch, current.actions)
                .addcdiv_(current.actions, current.slope.add(SQUASH_EPSILON), 2 * alpha)
                .mul_(current.slope);
        const auto gradient = m_networks[ACTOR].GetOutputGradient().squeeze(1).chunk(2, 2);
        gradient[0].copy_(dMean);
        gradient[1].copy_(dMean.mul(current.deviation)
                              .sub_(alpha)
                              .masked_fill_(current.logSigma.ne(current.clampedLogSigma), 0));
        m_networks[ACTOR].ApplyAdamStep(batch.actorAdam);
    }

    void UpdateTd3(const Batch& batch, bool updatesActor) const
    {
        const Tensor next = RunActor(TARGET_ACTOR, batch.nextState).tanh();
        if (m_spec.noiseMatrixCount > 0)
        {
            next.add_(batch.noise.select(1, 0).mul(m_spec.targetNoise).clamp_(-0.5, 0.5))
                .clamp_(-1, 1);
        }
        FitCritics(batch, next, {});
        if (updatesActor)
        {
            const Tensor actions = RunActor(ACTOR, batch.state).tanh();
            m_networks[ACTOR].GetOutputGradient().squeeze(1).copy_(
                ComputeActionGradient(batch, actions).mul_(actions.square().neg_().add_(1)));
            m_networks[ACTOR].ApplyAdamStep(batch.actorAdam);
        }
    }

    UpdateSpec m_spec;
    Tensor m_hostInput;
    Tensor m_hostOutput;
    Tensor m_input;
    Tensor m_replay;
    Tensor m_firstRows;                 ///< Per member, the index of its first row in m_replay.
    std::vector<BatchedMlp> m_networks; ///< Per role.
    std::unique_ptr<Stream> m_stream;
};

} // namespace

std::unique_ptr<BatchedLearner>
BatchedLearner::Create(const UpdateSpec& spec,
                       int64_t memberCount,
                       const std::string& device,
                       float* exchange)
{
    return std::make_unique<TensorLearner>(spec, memberCount, at::Device(device), exchange);
}

} // namespace ns3::cognitive::learn
