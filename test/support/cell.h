// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "support/cells.h"

#include "ns3/cognitive-cell-scenario.h"
#include "ns3/cognitive-registry.h"
#include "ns3/cognitive-slicing-runs.h"

namespace support
{

/// The default cell, with these attributes of CellScenario.
inline SlicingSetup
MakeCell(const std::map<std::string, std::string>& attributes = {})
{
    return CreateWith<CellScenario>(attributes)->CreateSetup();
}

/// Decides by a callback that fills an empty decision.
class ScriptedCell : public CellScheduler
{
  public:
    using Script = std::function<void(const Observation&, Decision&, Random&)>;

    explicit ScriptedCell(Script script)
        : m_script(std::move(script))
    {
    }

    Decision Decide(const Observation& observation) override
    {
        Decision decision(observation);
        m_script(observation, decision, GetRandom());
        return decision;
    }

  private:
    Script m_script;
};

inline SlicingMetrics
RunAtLevel(bool packets,
           const SlicingSetup& setup,
           const Ptr<CellScheduler>& scheduler,
           uint64_t slots,
           const SlotListener& listener = {})
{
    return packets ? RunPackets(setup, scheduler, slots, {}, listener)
                   : RunSlots(setup, scheduler, slots, Scoring::QUEUES, listener);
}

} // namespace support
