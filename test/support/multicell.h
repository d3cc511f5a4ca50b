// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "support/cells.h"

#include "ns3/cognitive-multicell-scenario.h"
#include "ns3/cognitive-registry.h"
#include "ns3/cognitive-rollout.h"
#include "ns3/cognitive-run-results.h"

namespace support
{

/// The loaded scenario, with these attributes.
inline Ptr<MulticellScenario>
MakeMulticell(const std::map<std::string, std::string>& attributes = {})
{
    const auto scenario = CreateWith<MulticellScenario>(attributes);
    scenario->Load();
    return scenario;
}

inline nlohmann::ordered_json
EvaluateMulticell(const Scenario& scenario,
                  const std::string& scheduler,
                  uint64_t slotCount,
                  Level level = Level::SLOT,
                  const SlotListener& listener = {})
{
    return EvaluateScheduler(scenario,
                             {level, slotCount},
                             CreateScheduler(scheduler, MULTICELL),
                             listener)
        .metrics;
}

} // namespace support
