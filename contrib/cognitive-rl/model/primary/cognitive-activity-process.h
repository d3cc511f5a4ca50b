// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-primary-activity.h"
#include "ns3/cognitive-pu-channel-map.h"
#include "ns3/cognitive-thread-safety.h"

namespace ns3::cognitive
{

/**
 * A realization of a PrimaryActivity as a value: copies are independent, and any thread may use
 * one.
 *
 * It steps a clone of the model. A model whose exact type does not override Clone is shared under
 * the Ns3Lock instead, and its episode is replayed whenever another process has used it in between.
 * That is exact if DoStart resets all of its state, but interleaved processes then take time
 * quadratic in the episode length.
 */
class ActivityProcess
{
  public:
    /// @param random The stream from which each episode's stream is derived.
    ActivityProcess(const ThreadSafePtr<PrimaryActivity>& model,
                    const PuChannelMap& map,
                    const Random& random);

    void Start(const Episode& episode);

    /// Advances by one slot, and returns GetBusy.
    const std::vector<uint8_t>& Next();

    /// Per channel, 1 if it is busy in the current slot.
    const std::vector<uint8_t>& GetBusy() const
    {
        return m_model.isShared ? m_busy : m_model.object->m_busy;
    }

  private:
    /// Clones the model when it is copied, if the model supports that.
    struct Model
    {
        ThreadSafePtr<PrimaryActivity> object;
        bool isShared = true;

        explicit Model(const ThreadSafePtr<PrimaryActivity>& original);

        Model(const Model& other)
            : Model(other.object)
        {
        }

        Model& operator=(const Model& other)
        {
            return *this = Model(other);
        }

        Model(Model&&) = default;
        Model& operator=(Model&&) = default;
    };

    void RestartModel();

    Model m_model;
    PuChannelMap m_map;
    Random m_random;
    Episode m_episode;
    // For a shared model: its state after this process last used it.
    uint64_t m_startCount = 0;
    uint64_t m_slot = 0;
    std::vector<uint8_t> m_busy;
};

} // namespace ns3::cognitive
