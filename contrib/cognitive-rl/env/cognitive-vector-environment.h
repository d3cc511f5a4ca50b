// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-environment.h"
#include "ns3/cognitive-thread-pool.h"

#include <deque>

namespace ns3::cognitive
{

/**
 * Many environments with the same spaces, stepped on several threads. Observations, masks and
 * actions are matrices with a row per environment, for batched inference.
 *
 * Results do not depend on the thread count. Environments that call into ns-3 within a slot, such
 * as those with a random loss chain, step in order on the calling thread.
 */
class VectorEnvironment
{
  public:
    static constexpr size_t MAX_SIZE = 65536;

    /// Creates `count` copies of `prototype`, which has been reset at least once or was constructed
    /// from Settings.
    VectorEnvironment(const Environment& prototype, size_t count, size_t threadCount);

    /// Creates `count` environments, each with its own simulation of `scenario`. At the packet
    /// level `count` must be 1.
    VectorEnvironment(const std::string& name,
                      const Scenario& scenario,
                      const RunConfig& config,
                      const SpaceOptions& spaces,
                      size_t count,
                      size_t threadCount);

    size_t GetSize() const
    {
        return m_environments.size();
    }

    const Environment& GetEnvironment(size_t index) const
    {
        return m_environments.at(index);
    }

    const Spaces& GetSpaces() const
    {
        return m_environments.front().GetSpaces();
    }

    /// Starts one episode per plan, in the first environments. Only those step until the next call.
    void Reset(std::span<const EpisodePlan> plans);

    /// Restarts one environment, as Environment::Reset does.
    void Reset(size_t index, uint64_t run);
    /// The same for several environments at once. @param runs By index.
    void Reset(const std::map<size_t, uint64_t>& runs);

    /// Steps each environment whose episode has not ended. The others get a reward of 0.
    /// @throws Error if an action is invalid, before any environment has stepped.
    void Step(std::span<const float> actions);

    /// Like the other Step, but calls `selectActions` with each environment's index on that
    /// environment's thread.
    /// @param listener Receives the slots of environment 0, on the calling thread.
    void Step(const std::function<std::span<const float>(size_t)>& selectActions,
              const SlotListener& listener = {});

    std::span<const float> GetObservations() const
    {
        return m_observations;
    }

    std::span<const uint8_t> GetMasks() const
    {
        return m_masks;
    }

    std::span<const double> GetRewards() const
    {
        return m_rewards;
    }

  private:
    void Resize(size_t rowCount);
    void CopyRow(size_t index);
    void ForEach(size_t count, const std::function<void(size_t)>& function);

    std::deque<Environment> m_environments;
    ThreadPool m_pool;
    bool m_isParallel = false; ///< Set once a step has not called into ns-3.
    std::vector<float> m_observations;
    std::vector<uint8_t> m_masks;
    std::vector<double> m_rewards;
};

} // namespace ns3::cognitive
