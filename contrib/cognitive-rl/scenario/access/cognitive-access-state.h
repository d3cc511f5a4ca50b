// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "cognitive-access-observation.h"
#include "cognitive-access-setup.h"

#include "ns3/cognitive-learning-curve.h"

namespace ns3::cognitive
{

/// Counts over all slots so far.
struct AccessMetrics
{
    struct PairCounts
    {
        uint64_t activeSlots = 0; ///< Present and backlogged.
        uint64_t successes = 0;
        uint64_t collisions = 0;        ///< Unacknowledged transmissions on an idle channel.
        uint64_t primaryCollisions = 0; ///< Transmissions on a busy channel.
    };

    uint64_t slotCount = 0;
    std::vector<PairCounts> pairs;
    std::vector<uint64_t> busySlots;  ///< Per channel.
    std::vector<uint64_t> selections; ///< At pair * channels + channel.
    LearningCurve successCurve;       ///< The team reward by slot.
    double dataFraction = 1;          ///< The fraction of a slot that remains after sensing.
    double slotS = 0;
    std::vector<AccessNetDevice::Stats> packets; ///< Per pair; empty at the slot level.

    PairCounts GetTotals() const;
    /// Jain's index of the success rates of the pairs that were ever active.
    double GetJainIndex() const;
    /// Sets the metrics of summary.json, and this as the details.
    void FillEvaluation(Evaluation& evaluation) const;
};

/// The part of `access` that both levels share: presence, observations, rewards and metrics.
class AccessState
{
  public:
    /// @param slotCount The expected length of the run, for AccessMetrics::successCurve.
    AccessState(const AccessSetup& setup, uint64_t slotCount);

    void Reset(const Episode& episode);

    /// What a device adds to the observation.
    struct DeviceStatus
    {
        bool isEnabled = true;
        bool isBacklogged = true;
    };

    /// Starts a slot. @param devices Per pair; empty for saturated pairs.
    const Observation& BeginSlot(std::span<const DeviceStatus> devices = {});

    /// @return Per pair, a result that holds only the selected channel, for the level to complete
    /// before EndSlot. An inactive pair, and an action that is not a channel, give NO_CHANNEL.
    std::span<AccessResult> SelectChannels(const Decision& decision);

    std::span<AccessResult> GetResults()
    {
        return m_results;
    }

    /// @param busy Per channel, 1 if a PU used it in this slot.
    const Outcome& EndSlot(std::span<const uint8_t> busy);

    const AccessMetrics& GetMetrics() const
    {
        return m_metrics;
    }

  private:
    void UpdatePresence(std::span<const DeviceStatus> devices);

    AgentShape m_shape;
    std::vector<float> m_model;
    std::vector<AccessSession> m_sessions;
    uint64_t m_curveSlotCount;
    bool m_isTraining = false;
    uint64_t m_nextSlot = 0;
    Observation m_observation;
    AgentOutcome m_outcome;
    std::vector<AccessResult> m_results;
    std::vector<uint8_t> m_isActive;
    AccessMetrics m_metrics;
};

} // namespace ns3::cognitive
