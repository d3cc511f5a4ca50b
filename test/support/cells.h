// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "support/files.h"

#include "ns3/cognitive-registry.h"
#include "ns3/cognitive-slicing-runs.h"
#include "ns3/cognitive-slicing-scenario.h"
#include "ns3/cognitive-trace-activity.h"
#include "ns3/config.h"
#include "ns3/simulator.h"
#include "ns3/string.h"

#include <map>

namespace support
{

using namespace ns3;
using namespace ns3::cognitive;

/// Undoes a test's changes to ns-3's global state.
class Ns3Test : public testing::Test
{
  protected:
    void TearDown() override
    {
        Simulator::Destroy();
        Config::Reset();
    }
};

template <typename Type>
Ptr<Type>
CreateWith(const std::map<std::string, std::string>& attributes)
{
    const auto object = CreateObject<Type>();
    for (const auto& [name, value] : attributes)
    {
        object->SetAttribute(name, StringValue(value));
    }
    return object;
}

/// The default cell, with these attributes of SlicingScenario.
inline SlicingSetup
MakeSetup(const std::map<std::string, std::string>& attributes = {})
{
    return CreateWith<SlicingScenario>(attributes)->CreateSetup();
}

/// Small enough for hand calculation: no shadowing; channel 0 always busy, channel 1 always idle.
/// The PU is 10 m from the PBS and 90 m from the CBS; the SUs are 10 m and 20 m from the CBS.
inline SlicingSetup
MakeHandCell()
{
    Config::SetDefault("ns3::cognitive::LogNormalShadowing::SigmaDb", StringValue("0"));
    SlicingSetup setup =
        MakeSetup({{"Pus", "1"}, {"EmbbUsers", "1"}, {"UrllcUsers", "1"}, {"Channels", "2"}});
    setup.layout.pbs = {0, 0, 0};
    setup.layout.cbs = {100, 0, 0};
    setup.layout.pus[0].position = {10, 0, 0};
    setup.layout.sus[0].position = {110, 0, 0};
    setup.layout.sus[1].position = {120, 0, 0};
    setup.activity = CreateObject<TraceActivity>(Occupancy{2, {true, false}});
    return setup;
}

inline double
ComputeHandGain(double metres)
{
    return std::pow(10, -3.7) / (metres * metres * metres);
}

/// Decides by a callback.
class ScriptedScheduler : public CellScheduler
{
  public:
    explicit ScriptedScheduler(std::function<std::vector<SuDecision>(const Observation&)> script)
        : m_script(std::move(script))
    {
    }

    Decision Decide(const Observation& observation) override
    {
        Decision decision(observation);
        decision.sus = m_script(observation);
        return decision;
    }

  private:
    std::function<std::vector<SuDecision>(const Observation&)> m_script;
};

inline Ptr<CellScheduler>
CreateGrantScheduler(const std::vector<SuDecision>& requests)
{
    return CreateObject<ScriptedScheduler>([requests](const Observation&) { return requests; });
}

} // namespace support
