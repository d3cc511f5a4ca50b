// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-policy-scheduler.h"
#include "ns3/cognitive-spaces.h"

namespace ns3::cognitive
{

/// The base of the learners that act on any scenario through its spaces.
class CodecScheduler : public PolicyScheduler
{
  public:
    void SetScenario(const std::string& name) override
    {
        m_scenario = name;
    }

    void StartEpisode() override;

    /// Takes the policy's most probable action.
    Decision Decide(const Observation& observation) override;

  protected:
    CodecScheduler();

    /// @return The options of a policy that stores none, or of a new one.
    virtual SpaceOptions GetDefaultSpaceOptions() const = 0;

    /// @return The policy network's outputs, as Spaces::outputCount describes them.
    virtual std::span<const float> ComputeOutputs(std::span<const float> observation,
                                                  bool isFirstSlot) = 0;

    /// @return The loaded policy's options, or else the default ones.
    SpaceOptions SelectSpaceOptions();

    /// Valid from Build on.
    const Spaces& GetSpaces() const
    {
        return m_codec.value().GetSpaces();
    }

    /// Adds the entry `spaces`.
    void SaveSpaceOptions(Policy& policy) const;

  private:
    std::vector<std::string> GetFeatureNames(const Observation& observation) override;

    std::optional<SpaceOptions> m_options;
    std::optional<SpaceCodec> m_codec;
    bool m_isFirstSlot = true;
};

} // namespace ns3::cognitive
