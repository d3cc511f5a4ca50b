// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-link-row.h"

#include <format>

namespace ns3::cognitive
{

AgentSpaces
LinkRow::CreateSpaces(const Observation& observation)
{
    const AgentRows rows(observation);
    const uint32_t subbandCount = observation.Channels();
    const uint32_t neighborCount = LinkRow(rows.GetRow(0), subbandCount).GetNeighborCount();

    AgentSpaces spaces{{}, {{"subband", subbandCount}, {"power", 0}}};
    std::string prefix;
    const auto addLinear = [&](const char* name, float scale) {
        spaces.features.push_back({prefix + name, scale});
    };
    const auto addLogarithmic = [&](std::initializer_list<const char*> names) {
        for (const char* name : names)
        {
            spaces.features.push_back({prefix + name, 1.0F / 3, 0, true});
        }
    };
    addLinear("last_subband", 1 / static_cast<float>(subbandCount));
    addLinear("last_power", 1);
    addLinear("last_rate", 0.1F);
    addLogarithmic({"mean_snr"});
    for (uint32_t subband = 0; subband < subbandCount; ++subband)
    {
        prefix = std::format("subband{}_", subband);
        addLogarithmic({"snr", "last_snr", "interference", "last_interference"});
        addLinear("power_limit", 1);
        for (uint32_t index = 0; index < 2 * neighborCount; ++index)
        {
            prefix = std::format("subband{}_{}{}_",
                                 subband,
                                 index < neighborCount ? "interferer" : "victim",
                                 index % neighborCount);
            addLinear("link", 1 / static_cast<float>(rows.GetShape().agentCount));
            addLinear("is_same_cell", 1);
            addLinear("power", 1);
            addLinear("rate", 0.1F);
            addLogarithmic(
                {"snr", "mean_snr", "interference", "cross_snr", "mean_cross_snr", "incoming_snr"});
        }
    }
    return spaces;
}

} // namespace ns3::cognitive
