// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "cells.h"

#include "ns3/cognitive-access-scenario.h"
#include "ns3/cognitive-access-state.h"
#include "ns3/cognitive-registry.h"
#include "ns3/cognitive-rollout.h"
#include "ns3/cognitive-run-results.h"

namespace support
{

inline Ptr<AccessScenario>
LoadAccess(const std::map<std::string, std::string>& attributes)
{
    const auto scenario = CreateWith<AccessScenario>(attributes);
    scenario->Load();
    return scenario;
}

inline Evaluation
EvaluateAccess(const std::string& scheduler,
               const std::map<std::string, std::string>& attributes,
               uint64_t slotCount,
               Level level = Level::SLOT)
{
    return EvaluateScheduler(*LoadAccess(attributes),
                             {level, slotCount},
                             CreateScheduler(scheduler, ACCESS));
}

inline double
GetSuccessRate(const Evaluation& evaluation)
{
    return evaluation.metrics.at("success_rate");
}

} // namespace support
