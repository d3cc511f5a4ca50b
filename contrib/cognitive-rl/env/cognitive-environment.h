// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-rollout.h"
#include "ns3/cognitive-scenario.h"
#include "ns3/cognitive-spaces.h"
#include "ns3/cognitive-thread-safety.h"
#include "ns3/cognitive-vector-codec.h"

#include <map>

namespace ns3::cognitive
{

/**
 * Any registered scenario as reset and step on vectors, which the Python package wraps.
 *
 * At the slot level it is a value: a copy continues independently, on any thread. ns-3 has one
 * simulator per process, so only one packet-level environment runs at a time, and it has no copy.
 */
class Environment
{
  public:
    struct Settings
    {
        std::string scenario;
        bool packets = false;
        bool queues = false;   ///< Whether the slot level runs the packet level's queues.
        uint64_t slots = 1000; ///< The episode length of a scenario that is not episodic.
        /// Serialized values for this environment alone. A name without a class is the scenario's.
        std::map<std::string, std::string> attributes{};
        SpaceOptions spaces{};
        bool hasMetrics = false; ///< Whether Step computes GetMetrics.
    };

    explicit Environment(Settings settings);
    /// For a training: one simulation of `scenario`, which runs the episodes that Reset names.
    /// @param name The name under which `scenario` is registered.
    /// Call Reset(EpisodePlan) before any other method.
    Environment(const std::string& name,
                const Scenario& scenario,
                const RunConfig& config,
                const SpaceOptions& spaces);
    Environment(const Environment& other);
    Environment& operator=(const Environment&) = delete;
    ~Environment();

    const Spaces& GetSpaces() const
    {
        return m_codec.value().GetSpaces();
    }

    const std::vector<std::string>& GetObservationNames() const
    {
        return GetSpaces().observationNames;
    }

    const std::vector<std::string>& GetActionNames() const
    {
        return GetSpaces().actionNames;
    }

    /// @return True if an episode terminates, and false if it is truncated.
    bool IsEpisodic() const
    {
        return m_isEpisodic;
    }

    /// Starts the first episode of the evaluation with RngRun = `run`.
    void Reset(uint64_t run);

    /// Starts another episode of the current simulation.
    void Reset(const EpisodePlan& plan);

    /// @throws Error if Step would refuse `actions`.
    void CheckActions(std::span<const float> actions) const;

    /// @return The slot's reward.
    double Step(std::span<const float> actions, const SlotListener& listener = {});

    const std::vector<float>& GetObservation() const
    {
        return m_codec->GetValues();
    }

    /// @return The state that GetObservation encodes, until the next Step or Reset.
    const Observation& GetRawObservation() const
    {
        return *m_observation;
    }

    /// @return Per choice of each discrete action, 1 if it is valid.
    const std::vector<uint8_t>& GetMasks() const
    {
        return m_codec->GetMasks();
    }

    /// @return The last slot's values of Spaces::metricNames.
    const std::vector<double>& GetMetrics() const
    {
        return m_metrics;
    }

    bool HasEnded() const
    {
        return m_slotsLeft == 0;
    }

    /// @return The episode's results so far, by their keys in summary.json.
    std::map<std::string, double> GetResults() const;

    /// Ends the episode, and releases the simulator.
    void Close();

  private:
    void StartEpisode(uint64_t run, Level level);

    Settings m_settings;
    bool m_isEpisodic;
    ThreadSafePtr<const Scenario> m_scenario;
    std::unique_ptr<Simulation> m_simulation;
    std::optional<SpaceCodec> m_codec;
    const Observation* m_observation = nullptr;
    std::optional<Observation> m_copiedObservation; ///< A copy's, until its first step.
    std::vector<double> m_metrics;
    Episode m_episode;
    uint64_t m_slotsLeft = 0;
    bool m_ownsSimulator = false;
};

} // namespace ns3::cognitive
