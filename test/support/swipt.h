// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "support/cells.h"

#include "ns3/cognitive-swipt-runs.h"
#include "ns3/cognitive-swipt-scenario.h"
#include "ns3/cognitive-swipt-schedulers.h"

namespace support
{

/// The default link, with these attributes of SwiptScenario.
inline SwiptSetup
MakeSwipt(const std::map<std::string, std::string>& attributes = {})
{
    return CreateWith<SwiptScenario>(attributes)->CreateSetup();
}

inline Ptr<CellScheduler>
CreateSwiptScheduler(const std::string& name)
{
    return CreateScheduler(name, SWIPT);
}

/// Decides by a callback.
class ScriptedIot : public CellScheduler
{
  public:
    explicit ScriptedIot(std::function<IotDecision(const Observation&)> script)
        : m_script(std::move(script))
    {
    }

    Decision Decide(const Observation& observation) override
    {
        Decision decision(observation);
        decision.iot[0] = m_script(observation);
        return decision;
    }

  private:
    std::function<IotDecision(const Observation&)> m_script;
};

} // namespace support
