// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "cognitive-access-state.h"

namespace ns3::cognitive
{

/// Saturated pairs in one collision domain: a transmission succeeds if it is alone on an idle
/// channel.
class AccessSlotLevel : public Simulation
{
  public:
    /// @param slotCount The expected length of the run.
    AccessSlotLevel(const AccessSetup& setup, uint64_t slotCount);

    void Reset(const Episode& episode) override;
    const Observation& Observe() override;
    const Outcome& Step(const Decision& decision) override;
    void Evaluate(Evaluation& evaluation) override;
    std::unique_ptr<Simulation> Clone() const override;

  private:
    AccessState m_state;
    ActivityProcess m_activity;
    ChannelSensor m_sensor;
    Random m_sensorStream;
    std::vector<Random> m_sensorRandoms;       ///< Per pair.
    std::vector<uint32_t> m_transmitterCounts; ///< Per channel, the PU included.
};

} // namespace ns3::cognitive
