// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-vector-codec.h"

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace ns3::cognitive
{

/// @throws Error unless `name` is continuous, discrete, mixed or weights.
ActionMode ParseActionMode(const std::string& name);

/// A scenario's spaces under SpaceOptions.
struct Spaces
{
    /// The choices into which ActionMode::DISCRETE divides a continuous action.
    static constexpr uint32_t LEVEL_COUNT = 11;

    std::vector<std::string> observationNames;
    std::vector<std::string> actionNames;
    /// Per action, its number of choices, or 0 for a number from -1 to 1.
    std::vector<uint32_t> choiceCounts;
    std::vector<std::string> metricNames;
    size_t maskSize = 0;    ///< The sum of `choiceCounts`.
    size_t outputCount = 0; ///< Of a policy network: one per choice or continuous action.

    bool operator==(const Spaces&) const = default;
};

/// A VectorCodec under SpaceOptions, where a discrete action is the index of a choice. It is a
/// value, with the state of one episode.
class SpaceCodec
{
  public:
    /// @param observation Any of the scenario's; it gives the dimensions.
    SpaceCodec(const std::string& scenario,
               const SpaceOptions& options,
               const Observation& observation);
    SpaceCodec(const SpaceCodec& other);
    SpaceCodec& operator=(const SpaceCodec&) = delete;

    const Spaces& GetSpaces() const
    {
        return *m_spaces;
    }

    void StartEpisode();

    /// Call it once per slot.
    void Encode(const Observation& observation);

    const std::vector<float>& GetValues() const
    {
        return m_values;
    }

    /// @return Per choice of each discrete action, 1 if it is valid in the encoded slot.
    const std::vector<uint8_t>& GetMasks() const
    {
        return m_masks;
    }

    /// @throws Error if `actions` has the wrong size, or an index is out of range.
    void CheckActions(std::span<const float> actions) const;

    Decision Decode(const Observation& observation, std::span<const float> actions);

    /// Decodes a policy network's most probable action: each mean, and each highest valid logit.
    Decision DecodeOutputs(const Observation& observation, std::span<const float> outputs);

    /// Sets `metrics` to the values of Spaces::metricNames.
    void ComputeMetrics(const Observation& observation,
                        const Outcome& outcome,
                        std::vector<double>& metrics) const;

  private:
    std::shared_ptr<const VectorCodec> m_initialCodec;
    std::shared_ptr<const Spaces> m_spaces;
    std::unique_ptr<VectorCodec> m_codec;
    std::vector<float> m_values;
    std::vector<uint8_t> m_masks;
    std::vector<std::span<uint8_t>>
        m_maskViews; ///< Per action, into m_masks. Created on first use.
    std::vector<float> m_scaledActions;
};

} // namespace ns3::cognitive
