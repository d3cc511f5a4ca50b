// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-observation.h"
#include "ns3/cognitive-outcome.h"

#include <functional>
#include <memory>
#include <span>

namespace ns3::cognitive
{

/// Policy files store the values.
enum class ActionMode
{
    CONTINUOUS, ///< Each action is a number from -1 to 1.
    DISCRETE,   ///< Each action is the index of a choice.
    MIXED,      ///< An index for a categorical action, such as a channel, and else a number.
    WEIGHTS,    ///< One priority per user, from which `max-weight` computes the grants.
};

/// Selects among a scenario's spaces.
struct SpaceOptions
{
    ActionMode mode = ActionMode::CONTINUOUS;
    bool hasCacheActions = false; ///< Whether the agent places the caches of `cell`.
    /// For `mlp` policies that store no options: no per-channel gains, and one channel per SU.
    bool isLegacy = false;
};

/// A scenario's observation and action spaces, as vectors of floats. Stored `mlp` policies depend
/// on the entries. A codec may keep state, so use a new one for each episode.
class VectorCodec
{
  public:
    /// The bound on an observation entry's magnitude.
    static constexpr float LIMIT = 10;

    virtual ~VectorCodec() = default;
    virtual std::unique_ptr<VectorCodec> Clone() const = 0;

    virtual std::vector<std::string> GetObservationNames(const Observation& observation) const = 0;
    virtual std::vector<std::string> GetActionNames(const Observation& observation) const = 0;

    /// Replaces the content of `values`.
    virtual void Encode(const Observation& observation, std::vector<float>& values) = 0;

    /// @param actions Clipped to [-1, 1]; NaN counts as -1.
    virtual Decision Decode(const Observation& observation, std::span<const float> actions) = 0;

    /// Called before any other method.
    /// @throws Error if the scenario does not have these spaces.
    virtual void Configure(const SpaceOptions& options);

    /// @return Per action, the number of equal bins into which Decode divides [-1, 1], or 0 for a
    /// continuous action. By default, all are continuous.
    virtual std::vector<uint32_t> GetChoiceCounts(const Observation& observation) const;

    /// Clears the entries of the choices that are infeasible or useless, but never all of an
    /// action's.
    /// @param masks Per action, one entry per choice, all set; empty for a continuous action.
    virtual void MaskChoices(const Observation& /*observation*/,
                             std::span<const std::span<uint8_t>> /*masks*/) const
    {
    }

    /// @return The names of the values that AppendMetrics appends.
    virtual std::vector<std::string> GetMetricNames(const Observation& /*observation*/) const
    {
        return {};
    }

    /// Appends one slot's metrics, other than its reward.
    virtual void AppendMetrics(const Observation& /*observation*/,
                               const Outcome& /*outcome*/,
                               std::vector<double>& /*metrics*/) const
    {
    }

  protected:
    /// @return The index of the action's bin, among `count` equal bins.
    static uint32_t ToChoice(float action, size_t count)
    {
        const auto binCount = static_cast<double>(count);
        return static_cast<uint32_t>(std::min(binCount - 1, ToUnitInterval(action) * binCount));
    }

    /// Maps an action to [0, 1].
    static double ToUnitInterval(float action)
    {
        return action > -1 ? std::min(1.0, (action + 1.0) / 2) : 0;
    }

    /// Sets `files` to the indices of `scores`, from the highest clipped score to the lowest. Ties
    /// go to the lower index.
    static void RankFiles(std::span<const float> scores, std::vector<FileId>& files);

    /// Appends "PREFIXi_SUFFIX" for each i below `count` and each suffix.
    static void AppendNames(std::vector<std::string>& names,
                            const std::string& prefix,
                            size_t count,
                            std::initializer_list<const char*> suffixes);
};

/// The spaces of a scenario that fills Observation::values and reads Decision::actions.
std::function<std::unique_ptr<VectorCodec>()> DeclareSpaces(
    std::vector<std::string> observationNames,
    std::vector<std::string> actionNames);

} // namespace ns3::cognitive
