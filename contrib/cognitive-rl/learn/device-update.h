// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "mlp.h"
#include "replay-buffer.h"
#include "update-channel.h"

#include <functional>

namespace ns3::cognitive::learn
{

/**
 * Moves a learner's updates to a BatchedLearner.
 *
 * The learner keeps its random generators, so it samples the same batches and noise as on the CPU,
 * whatever else is in the batch. It also selects its actions, with the actor that each update
 * returns. Its other networks are stale until Download.
 */
class DeviceUpdate
{
  public:
    using Networks = std::array<std::vector<Mlp*>, UpdateSpec::ROLE_COUNT>;

    /// @return Whether the runtime asks for updates on a device or in a batch.
    static bool IsEnabled();

    /// Completes `spec` from `networks` and `replay`, which must outlive this object.
    DeviceUpdate(std::string name,
                 const UpdateSpec& spec,
                 Networks networks,
                 const ReplayBuffer& replay);

    bool IsPending() const
    {
        return m_isPending;
    }

    /// @param isFull See BatchedLearner::Launch.
    /// @param sampleNoise Returns a standard normal matrix of batch by actions.
    void Start(std::mt19937_64& random,
               double learningRate,
               bool isFull,
               const std::function<Matrix()>& sampleNoise = {});
    /// Waits for the update, and returns its loss.
    double Finish();
    /// Makes all networks current.
    /// @param willChange Whether the caller then overwrites them, so that they need an upload.
    void Download(bool willChange = false);

  private:
    /// @return The end of the networks' values in the channel's state.
    float* CopyNetworks(bool toChannel) const;

    std::string m_name;
    UpdateSpec m_spec;
    Networks m_networks;
    const ReplayBuffer& m_replay;
    std::unique_ptr<UpdateChannel> m_channel; ///< Opened by the first update.
    uint64_t m_sentRowCount = 0;
    bool m_needsUpload = true;
    bool m_isStale = false;
    bool m_isPending = false;
};

} // namespace ns3::cognitive::learn
