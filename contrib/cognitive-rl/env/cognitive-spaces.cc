// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-spaces.h"

#include "ns3/cognitive-error.h"
#include "ns3/cognitive-scenario-registry.h"

#include <cmath>
#include <map>
#include <ranges>

namespace ns3::cognitive
{

ActionMode
ParseActionMode(const std::string& name)
{
    static const std::map<std::string, ActionMode> MODES{{"continuous", ActionMode::CONTINUOUS},
                                                         {"discrete", ActionMode::DISCRETE},
                                                         {"mixed", ActionMode::MIXED},
                                                         {"weights", ActionMode::WEIGHTS}};
    if (!MODES.contains(name))
    {
        throw Error(
            "no action mode is named '{}'; choose from continuous, discrete, mixed, weights",
            name);
    }
    return MODES.at(name);
}

SpaceCodec::SpaceCodec(const std::string& scenario,
                       const SpaceOptions& options,
                       const Observation& observation)
    : m_codec(GetScenario(scenario).createCodec())
{
    m_codec->Configure(options);
    Spaces spaces{m_codec->GetObservationNames(observation),
                  m_codec->GetActionNames(observation),
                  m_codec->GetChoiceCounts(observation),
                  m_codec->GetMetricNames(observation)};
    for (uint32_t& count : spaces.choiceCounts)
    {
        if (options.mode == ActionMode::DISCRETE && count == 0)
        {
            count = Spaces::LEVEL_COUNT;
        }
        else if (options.mode == ActionMode::CONTINUOUS || options.mode == ActionMode::WEIGHTS)
        {
            count = 0;
        }
        spaces.maskSize += count;
        spaces.outputCount += std::max(count, 1U);
    }
    m_spaces = std::make_shared<Spaces>(std::move(spaces));
    m_initialCodec = m_codec->Clone();
}

SpaceCodec::SpaceCodec(const SpaceCodec& other)
    : m_initialCodec(other.m_initialCodec),
      m_spaces(other.m_spaces),
      m_codec(other.m_codec->Clone()),
      m_values(other.m_values),
      m_masks(other.m_masks)
{
}

void
SpaceCodec::StartEpisode()
{
    m_codec = m_initialCodec->Clone();
}

void
SpaceCodec::Encode(const Observation& observation)
{
    m_codec->Encode(observation, m_values);
    if (m_values.size() != m_spaces->observationNames.size())
    {
        throw Error("the observation has {} values, but its space has {}",
                    m_values.size(),
                    m_spaces->observationNames.size());
    }
    if (m_spaces->maskSize == 0)
    {
        return;
    }
    m_masks.assign(m_spaces->maskSize, 1);
    if (m_maskViews.empty())
    {
        uint8_t* first = m_masks.data();
        for (const uint32_t count : m_spaces->choiceCounts)
        {
            m_maskViews.emplace_back(first, count);
            first += count;
        }
    }
    m_codec->MaskChoices(observation, m_maskViews);
}

void
SpaceCodec::CheckActions(std::span<const float> actions) const
{
    if (actions.size() != m_spaces->actionNames.size())
    {
        throw Error("the action has {} values, not {}",
                    actions.size(),
                    m_spaces->actionNames.size());
    }
    for (size_t i = 0; m_spaces->maskSize > 0 && i < actions.size(); ++i)
    {
        const uint32_t count = m_spaces->choiceCounts[i];
        const bool isIndex = actions[i] >= 0 && actions[i] < static_cast<float>(count) &&
                             actions[i] == std::floor(actions[i]);
        if (count > 0 && !isIndex)
        {
            throw Error("the action {} is {}; expected an integer from 0 to {}",
                        m_spaces->actionNames[i],
                        actions[i],
                        count - 1);
        }
    }
}

Decision
SpaceCodec::Decode(const Observation& observation, std::span<const float> actions)
{
    CheckActions(actions);
    if (m_spaces->maskSize == 0)
    {
        return m_codec->Decode(observation, actions);
    }
    // Of n evenly spaced values from -1 to 1, value i lies in bin i of n equal bins.
    m_scaledActions.assign_range(actions);
    for (const auto& [action, count] : std::views::zip(m_scaledActions, m_spaces->choiceCounts))
    {
        action = count == 0 ? action : 2 * action / static_cast<float>(std::max(count - 1, 1U)) - 1;
    }
    return m_codec->Decode(observation, m_scaledActions);
}

Decision
SpaceCodec::DecodeOutputs(const Observation& observation, std::span<const float> outputs)
{
    std::vector<float> actions;
    actions.reserve(m_spaces->choiceCounts.size());
    const uint8_t* mask = m_masks.data();
    for (const uint32_t count : m_spaces->choiceCounts)
    {
        const auto getRank = [&](uint32_t choice) {
            return std::pair(mask[choice], outputs[choice]);
        };
        actions.push_back(
            count == 0
                ? outputs[0]
                : static_cast<float>(std::ranges::max(std::views::iota(0U, count), {}, getRank)));
        mask += count;
        outputs = outputs.subspan(std::max(count, 1U));
    }
    return Decode(observation, actions);
}

void
SpaceCodec::ComputeMetrics(const Observation& observation,
                           const Outcome& outcome,
                           std::vector<double>& metrics) const
{
    metrics.clear();
    m_codec->AppendMetrics(observation, outcome, metrics);
}

} // namespace ns3::cognitive
