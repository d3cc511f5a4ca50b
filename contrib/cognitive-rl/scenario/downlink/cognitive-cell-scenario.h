// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-slicing-scenario.h"

namespace ns3::cognitive
{

/// The scenario `cell`: `slicing` with IoT pairs and the defaults of doc/cell-model.md. Its TypeId
/// has a separate copy of SlicingScenario's attributes.
class CellScenario : public SlicingScenario
{
  public:
    static TypeId GetTypeId();

    SlicingSetup CreateSetup() const override;
    void DeclareUsage(AttributeUsage& usage, const RunConfig& config) const override;
    void Summarize(RunResults& results) const override;

  private:
    static const ScenarioRegistration REGISTRATION;

    Layout GenerateLayout() const override;
    void ConfigureContent(SlicingSetup& setup) const;

    bool AllowsPairs() const override
    {
        return true;
    }

    PairSetup m_pairs;
    uint32_t m_pairCount = 0;
    int64_t m_replacementsPerSlot = -1;
    double m_maxPowerDbm = 0;
    double m_sensitivityDbm = 0;
    double m_overlaySnrDb = 0;
    double m_noiseFigureDb = 0;
    double m_harvestMetres = 0;
    double m_linkMetres = 0;
    double m_backhaulWeight = 0;
    double m_fileSizeSigma = 0;
};

} // namespace ns3::cognitive
