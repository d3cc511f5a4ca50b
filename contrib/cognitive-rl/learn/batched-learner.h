// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

namespace ns3::cognitive::learn
{

/// What the learners of one batch have in common. Trivially copyable, for shared memory.
struct UpdateSpec
{
    enum class Algorithm : uint8_t
    {
        SAC,
        TD3,
        DDPG,
        DQN,
        DOUBLE_DQN
    };

    /// The groups of networks, in the order of a learner's state. A DQN's network is its ACTOR.
    enum Role : uint8_t
    {
        ACTOR,
        TARGET_ACTOR,
        CRITICS,
        TARGET_CRITICS,
        ROLE_COUNT
    };

    struct Networks
    {
        int64_t count = 0;
        int64_t parameterCount = 0;
        std::array<int64_t, 16> sizes{}; ///< Inputs, hidden units and outputs, then zeros.
        bool operator==(const Networks&) const = default;
    };

    /// The transitions that one update can add to the replay buffer.
    static constexpr int64_t MAX_NEW_ROWS = 32;

    Algorithm algorithm{};
    int64_t features = 0;
    int64_t actions = 0;
    int64_t batch = 0;
    double polyak = 0;
    double entropyWeight = 0;
    double targetNoise = 0;
    int64_t noiseMatrixCount = 0; ///< Standard normal matrices per update, batch by actions.
    int64_t replayCapacity = 0;
    int64_t rowWidth = 0; ///< Of a transition, in the layout of ReplayBuffer.
    bool tf32 = false;
    std::array<Networks, ROLE_COUNT> networks{};

    bool operator==(const UpdateSpec&) const = default;

    /// The input of an update: Adam's two denominator coefficients for the actor and for the
    /// critics, the sampled indices, the indices and the values of the new rows, and the noise.
    std::array<int64_t, 6> GetInputSizes() const
    {
        return {2,
                2,
                batch,
                MAX_NEW_ROWS,
                MAX_NEW_ROWS * rowWidth,
                noiseMatrixCount * batch * actions};
    }

    int64_t GetInputSize() const;

    /// The output is the actor's parameters, padding, and the loss as the last value.
    int64_t GetOutputSize() const
    {
        return PadSize(networks[ACTOR].parameterCount);
    }

    /// The state is each network's parameters and two Adam moments, then the replay buffer.
    int64_t GetStateSize() const;

    /// @return The next multiple of 8 above `size`. Aligned rows get cuBLAS's fast kernels.
    static int64_t PadSize(int64_t size)
    {
        return (size / 8 + 1) * 8;
    }
};

/**
 * The updates of several independent learners as batched tensor operations on one device, which
 * holds their networks, optimizers and replay buffers. On a GPU an update is one CUDA graph.
 */
class BatchedLearner
{
  public:
    /// @param exchange Host memory for every member's input, followed by every member's output.
    static std::unique_ptr<BatchedLearner> Create(const UpdateSpec& spec,
                                                  int64_t memberCount,
                                                  const std::string& device,
                                                  float* exchange);
    virtual ~BatchedLearner() = default;

    /// Copies one member's state to the device, or from it without the replay buffer.
    virtual void CopyState(int64_t member, float* state, bool toDevice) = 0;
    /// Starts one update of all members.
    /// @param isFull Whether to update the target networks and, in TD3, the actor.
    virtual void Launch(bool isFull) = 0;
    /// Blocks until the outputs are written.
    virtual void Wait() = 0;
};

} // namespace ns3::cognitive::learn
