// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-activity-process.h"
#include "ns3/cognitive-jakes-fading.h"
#include "ns3/cognitive-link-measurements.h"
#include "ns3/cognitive-multicell-layout.h"
#include "ns3/cognitive-multicell-metrics.h"

#include <optional>

namespace ns3::cognitive
{

/**
 * The slot level of `multicell`. An episode is one layout, and each link is an agent whose reward
 * is its spectral efficiency. Outcome::reward is their mean, and Outcome::sus has an entry per
 * link.
 *
 * Idealized: gains are constant within a slot and measured without error, and reports use no
 * spectrum.
 */
class MulticellSimulation : public Simulation
{
  public:
    explicit MulticellSimulation(const MulticellSetup& setup);

    void Reset(const Episode& episode) override;
    const Observation& Observe() override;
    const Outcome& Step(const Decision& decision) override;
    void Evaluate(Evaluation& evaluation) override;
    std::unique_ptr<Simulation> Clone() const override;

    /// An absent link is silent from the current slot on.
    void SetPresent(uint32_t link, bool isPresent);

    const MulticellLayout& GetLayout() const
    {
        return m_layout;
    }

    /// @return The current linear gain between two of GetLayout's radios.
    double GetGain(uint32_t subband, uint32_t transmitter, uint32_t receiver) const;

  private:
    void UpdateState();
    void ProtectPrimaryUsers();
    LinkAction EnforceLimits(uint32_t link, float subband, float power);
    void MeasurePrimaryUsers();

    MulticellSetup m_setup;
    double m_maxPowerW;
    MulticellLayout m_layout;
    std::vector<float> m_meanSnrs; ///< MulticellLayout::meanGains at full power, over the noise.
    std::optional<JakesFading> m_fading;
    std::optional<ActivityProcess> m_activity;
    MulticellState m_state;
    LinkMeasurements m_measurements;
    MulticellMetrics m_metrics;
    uint64_t m_nextSlot = 0;
    std::vector<LinkAction> m_actions;
    std::vector<PrimaryReception> m_receptions;
    Observation m_observation;
    AgentOutcome m_outcome;
};

} // namespace ns3::cognitive
