// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-multi-agent.h"
#include "ns3/cognitive-vector-codec.h"

namespace ns3::cognitive
{

/// The observation and action spaces that all agents of a scenario share.
struct AgentSpaces
{
    /// An entry of a row. Generic learners get (value - offset) * scale, within VectorCodec::LIMIT.
    struct Feature
    {
        std::string name;
        float scale = 1;
        float offset = 0;
        bool isLogarithmic = false; ///< If set, log10(1 + value) replaces the value first.
    };

    struct Action
    {
        std::string name;
        uint32_t choiceCount = 0; ///< 0 for a continuous component in [0, 1].
    };

    std::vector<Feature> features;
    std::vector<Action> actions;
};

/**
 * A multi-agent scenario as one agent, for generic learners and for Python. The observation is, per
 * agent, its presence flag and its scaled row; it omits the global state. [-1, 1] is divided evenly
 * among a discrete component's choices.
 */
class AgentCodec : public VectorCodec
{
  public:
    /// Gives the spaces for an observation's dimensions, such as Observation::Channels.
    using SpacesFactory = std::function<AgentSpaces(const Observation&)>;

    explicit AgentCodec(SpacesFactory createSpaces);

    const AgentSpaces& GetSpaces(const Observation& observation) const;

    std::unique_ptr<VectorCodec> Clone() const override;
    std::vector<std::string> GetObservationNames(const Observation& observation) const override;
    std::vector<std::string> GetActionNames(const Observation& observation) const override;
    std::vector<uint32_t> GetChoiceCounts(const Observation& observation) const override;
    void Encode(const Observation& observation, std::vector<float>& values) override;
    Decision Decode(const Observation& observation, std::span<const float> actions) override;

  private:
    SpacesFactory m_createSpaces;
    mutable AgentSpaces m_spaces; ///< Created on first use.
};

/// ScenarioDefinition::createCodec of a multi-agent scenario. `parallel_env` requires it.
std::function<std::unique_ptr<VectorCodec>()> DeclareAgentSpaces(
    AgentCodec::SpacesFactory createSpaces);

} // namespace ns3::cognitive
