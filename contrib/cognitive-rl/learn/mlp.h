// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "cognitive-policy-file.h"
#include "input-reduction.h"
#include "sparse-matrix.h"

#include <array>
#include <memory>
#include <random>

namespace ns3::cognitive::learn
{

/**
 * A multilayer perceptron with ReLU hidden layers, trained by Adam.
 *
 * The parameters are one flat tensor and the backward pass is explicit, so a step builds no graph
 * and allocates nothing. The tests compare it with autograd. Returned matrices are on the CPU for
 * any device.
 */
class Mlp
{
  public:
    /// The values are those of the policy entry NAME.activations.
    enum class Activation : uint8_t
    {
        NONE,
        RELU,
        TANH
    };

    /// Initialized like PyTorch's Linear, or from `saved`, which also supplies the hidden sizes.
    /// @param onHost Keeps the network on the CPU, whatever the runtime's device is.
    Mlp(std::string name,
        int64_t inputs,
        const std::vector<int64_t>& hidden,
        int64_t outputs,
        std::mt19937_64& random,
        const Policy* saved = nullptr,
        bool onHost = false);

    Mlp(const Mlp&) = delete;
    Mlp& operator=(const Mlp&) = delete;

    /// Returns a copy of the parameters, for use as a target network.
    std::unique_ptr<Mlp> Clone() const;

    /// Replaces the default activations with those in the policy entry NAME.activations. For
    /// inference only: the backward pass assumes ReLU.
    void LoadActivations(const Policy& policy);

    /// Returns the matrix to fill before Forward.
    /// @param reduction If set, the matrix has only its varying columns. It must outlive the step,
    /// and requires a network on the CPU. ComputeInputGradient does not support it.
    Matrix PrepareInput(int64_t rows, const InputReduction* reduction = nullptr);

    /// Returns the outputs, valid until the next PrepareInput.
    /// @param storeActivations False saves memory traffic if no backward pass follows.
    Matrix Forward(bool storeActivations = true);

    /// Copies whole rows of inputs, and calls Forward.
    Matrix Forward(std::span<const float> inputs);

    /// Returns the zeroed d(loss)/d(outputs), to fill before ApplyAdamStep.
    Matrix ResetOutputGradient();

    /// Backpropagates the output gradient, and takes one Adam step.
    void ApplyAdamStep(double learningRate);

    /// Returns d(weight * sum of outputs)/d(inputs) for `rows` of the last Forward. Computes no
    /// parameter gradient.
    Matrix ComputeInputGradient(std::span<const int64_t> rows, float weight);

    /// Polyak averaging: parameters = (1 - tau) * parameters + tau * other's.
    void ApplySoftUpdate(const Mlp& other, double tau);

    /// As NAME.LAYER.weight and NAME.LAYER.bias, in the shapes of PyTorch's Linear.
    void Save(Policy& policy) const;

    void SerializeState(const StateArchive& archive);

    /// Returns the number of inputs, of each hidden layer's units, and of outputs.
    const std::vector<int64_t>& GetSizes() const
    {
        return m_sizes;
    }

    /// Returns the parameters and the two Adam moments of a network on the CPU.
    std::array<std::span<float>, 3> GetState() const;

    /// Counts an Adam step that is taken elsewhere, and returns its number.
    int64_t CountAdamStep()
    {
        return ++m_steps;
    }

  private:
    /// A host tensor and its device copy. On the CPU they are the same tensor.
    struct Buffer
    {
        at::Tensor host;
        at::Tensor device;
    };

    size_t CountLayers() const
    {
        return m_sizes.size() - 1;
    }

    /// A batch of a layer's values or gradients, also in sparse form if that is faster.
    struct Batch
    {
        Matrix dense;
        const SparseMatrix* sparse = nullptr;
    };

    std::string MakeKey(size_t layer, const char* suffix) const;
    void Load(const Policy& policy);
    Batch ComputeLayer(size_t layer, const Matrix& out, const Batch& input) const;
    Batch Backpropagate(size_t layer,
                        const Batch& outputGradient,
                        std::span<const int64_t> rows = {}) const;
    Matrix GetScratch(size_t index, int64_t rows, int64_t columns) const;

    /// Weights are inputs by outputs, and the bias is the row that follows them.
    Matrix GetLayerWeights(size_t layer) const;
    Matrix GetLayerBias(size_t layer) const;

    /// A layer's weights and bias, as they apply to GetLayerInput.
    Matrix PrepareLayer(size_t layer) const;
    Matrix GetLayerInput(size_t layer) const;
    Matrix ComputeLayerGradient(size_t layer, const Batch& outputGradient) const;
    Matrix GetRows(const at::Tensor& tensor) const;
    Matrix Upload(const Buffer& buffer) const;
    static Matrix Download(const Buffer& buffer, int64_t rows);

    std::string m_name;
    std::vector<int64_t> m_sizes;
    std::vector<int64_t> m_offsets;
    std::vector<Activation> m_activationFunctions; ///< Per layer.
    at::Tensor m_parameters;

    at::Tensor m_adamMean;
    at::Tensor m_adamSquare;
    int64_t m_steps = 0;
    std::vector<Buffer> m_activations;
    Buffer m_inputGradient;
    Buffer m_outputGradient;
    int64_t m_rows = 0;
    const InputReduction* m_reduction = nullptr;
};

} // namespace ns3::cognitive::learn
