// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "cognitive-continuous-learner.h"
#include "device-update.h"

#include <array>

namespace ns3::cognitive::learn
{

/// One critic Q(s, a) or twin critics, with target networks. All methods use the sampled batch.
class Critics
{
  public:
    Critics(const ActorCriticConfig& config,
            size_t count,
            std::mt19937_64& random,
            const Policy* saved);

    /// Regresses each on y = r + discount * (min Q_target(s', a') + bonus). Returns the mean loss.
    double Fit(const ReplayBuffer& batch, const Matrix& nextActions, std::span<const float> bonus);

    /// Returns d(-mean Q(s, a))/da, where Q is the minimum of the first `criticCount` critics.
    Matrix ComputeActionGradient(const ReplayBuffer& batch,
                                 const Matrix& actions,
                                 size_t criticCount);

    void UpdateTargets();
    /// Adds the critics and their targets to `networks`.
    void ListNetworks(DeviceUpdate::Networks& networks) const;
    void Save(Policy& policy) const;
    void SerializeState(const StateArchive& archive);

  private:
    using Networks = std::vector<std::unique_ptr<Mlp>>;

    /// Sets the input of the first `criticCount` critics. Null `actions` selects the batch's
    /// actions.
    void SetInputs(const Networks& critics,
                   size_t criticCount,
                   const ReplayBuffer& batch,
                   ReplayBuffer::Field states,
                   const Matrix* actions) const;

    ActorCriticConfig m_config;
    Networks m_online;
    Networks m_targets;
    std::vector<float> m_values;
    std::vector<float> m_actionGradient;
    std::array<std::vector<int64_t>, 2>
        m_minRows; ///< Per critic, the rows where it is the minimum.
};

} // namespace ns3::cognitive::learn
