// SPDX-License-Identifier: GPL-2.0-only

// libFuzzer's entry point for the parser that PARSER names. A parser may reject a file only by
// throwing Error.

#include "ns3/cognitive-config-store.h"
#include "ns3/cognitive-error.h"
#include "ns3/cognitive-flowmon-file.h"
#include "ns3/cognitive-harvest-trace.h"
#include "ns3/cognitive-layout-file.h"
#include "ns3/cognitive-movement.h"
#include "ns3/cognitive-occupancy-input.h"
#include "ns3/cognitive-request-trace.h"
#include "ns3/cognitive-slicing-scenario.h"

#include <cstdio>
#include <fstream>

namespace
{

using namespace ns3;
using namespace ns3::cognitive;

constexpr const char* INPUT = "fuzzed-input";

void
ReadAsOccupancy()
{
    static const auto READER = CreateObject<OccupancyInput>();
    std::vector<std::string> notes;
    READER->Load(INPUT, 2, notes);
}

void
ReadAsLayout()
{
    ReadLayout(INPUT, {{Role::PU, {}}, {Role::EMBB, {}}, {Role::URLLC, {}}});
}

void
ReadAsMovement()
{
    static const Layout LAYOUT = CreateObject<SlicingScenario>()->CreateSetup().layout;
    const Movement movement(INPUT, LAYOUT);
    std::vector<std::string> notes;
    movement.Describe(LAYOUT, notes);
    movement.ForEachUser(1, [](uint32_t, const Vector& position) {
        NS_ABORT_IF(!std::isfinite(position.GetLength()));
    });
}

} // namespace

extern "C" int
LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) // NOLINT(readability-identifier-naming)
{
    static const auto PARSE = std::map<std::string, std::function<void()>>{
        {"occupancy", ReadAsOccupancy},
        {"layout", ReadAsLayout},
        {"requests", [] { ReadRequestTrace(INPUT); }},
        {"requests-by-number", [] { ReadRequestTrace(INPUT, "2"); }},
        {"harvest", [] { ReadHarvestTrace(INPUT); }},
        {"irradiance", [] { ReadHarvestTrace(INPUT, {"2", "W/m2", 0.01, 0.2}); }},
        {"movement", ReadAsMovement},
        {"config", [] { LoadConfigStore(INPUT); }},
        {"flowmon", [] {
             ReadFlowMonitorXml(INPUT);
         }}}.at(std::getenv("PARSER"));
    // Some file systems flush a file that is truncated and rewritten, which takes milliseconds.
    std::remove(INPUT);
    std::ofstream(INPUT, std::ios::binary) << std::string(data, data + size);
    try
    {
        PARSE();
    }
    catch (const Error&)
    {
        return 0; // A rejection is a valid outcome.
    }
    return 0;
}
