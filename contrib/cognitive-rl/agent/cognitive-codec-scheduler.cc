// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-codec-scheduler.h"

#include "ns3/cognitive-error.h"
#include "ns3/cognitive-registry.h"

#include <utility>

namespace ns3::cognitive
{

CodecScheduler::CodecScheduler()
    : PolicyScheduler(SLICING)
{
}

void
CodecScheduler::StartEpisode()
{
    PolicyScheduler::StartEpisode();
    m_isFirstSlot = true;
}

Decision
CodecScheduler::Decide(const Observation& observation)
{
    Prepare(observation);
    m_codec->Encode(observation);
    return m_codec->DecodeOutputs(
        observation,
        ComputeOutputs(m_codec->GetValues(), std::exchange(m_isFirstSlot, false)));
}

SpaceOptions
CodecScheduler::SelectSpaceOptions()
{
    const Policy* policy = GetLoadedPolicy();
    if (policy != nullptr && policy->integers.contains("spaces"))
    {
        const std::vector<int64_t>& codes = policy->GetIntegers("spaces");
        if (codes.size() != 2 || codes[0] < 0 || codes[0] > std::to_underlying(ActionMode::WEIGHTS))
        {
            throw Error("the policy's 'spaces' must hold an action mode from 0 to 3, and a flag "
                        "for cache actions");
        }
        m_options = {static_cast<ActionMode>(codes[0]), codes[1] != 0};
    }
    else if (policy != nullptr || !m_options)
    {
        m_options = GetDefaultSpaceOptions();
    }
    return *m_options;
}

void
CodecScheduler::SaveSpaceOptions(Policy& policy) const
{
    policy.integers["spaces"] = {std::to_underlying(m_options.value().mode),
                                 m_options->hasCacheActions ? 1 : 0};
}

std::vector<std::string>
CodecScheduler::GetFeatureNames(const Observation& observation)
{
    // Called once per episode, which needs a new codec.
    const std::vector<uint32_t> choiceCounts = m_codec && GetLoadedPolicy() == nullptr
                                                   ? GetSpaces().choiceCounts
                                                   : std::vector<uint32_t>();
    m_codec.emplace(m_scenario, SelectSpaceOptions(), observation);
    if (!choiceCounts.empty() && choiceCounts != GetSpaces().choiceCounts)
    {
        throw Error("{} was built for other actions than this episode has", GetSchedulerName(this));
    }
    return GetSpaces().observationNames;
}

} // namespace ns3::cognitive
