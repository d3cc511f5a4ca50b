// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-vector-codec.h"

#include "ns3/cognitive-error.h"

#include <array>
#include <format>
#include <numeric>

namespace ns3::cognitive
{

namespace
{

class IdentityCodec : public VectorCodec
{
  public:
    IdentityCodec(std::vector<std::string> observationNames, std::vector<std::string> actionNames)
        : m_observationNames(std::move(observationNames)),
          m_actionNames(std::move(actionNames))
    {
    }

    std::unique_ptr<VectorCodec> Clone() const override
    {
        return std::make_unique<IdentityCodec>(*this);
    }

    std::vector<std::string> GetObservationNames(const Observation& /*observation*/) const override
    {
        return m_observationNames;
    }

    std::vector<std::string> GetActionNames(const Observation& /*observation*/) const override
    {
        return m_actionNames;
    }

    void Encode(const Observation& observation, std::vector<float>& values) override
    {
        values = observation.values;
    }

    Decision Decode(const Observation& observation, std::span<const float> actions) override
    {
        Decision decision(observation);
        for (const float action : actions)
        {
            decision.actions.push_back(action > -1 ? std::min(action, 1.0F) : -1);
        }
        return decision;
    }

  private:
    std::vector<std::string> m_observationNames;
    std::vector<std::string> m_actionNames;
};

} // namespace

void
VectorCodec::Configure(const SpaceOptions& options)
{
    if (options.mode == ActionMode::WEIGHTS)
    {
        throw Error("the action mode 'weights' exists only in slicing and cell");
    }
    if (options.hasCacheActions)
    {
        throw Error("cache actions are optional only in cell");
    }
}

std::vector<uint32_t>
VectorCodec::GetChoiceCounts(const Observation& observation) const
{
    return std::vector<uint32_t>(GetActionNames(observation).size());
}

void
VectorCodec::RankFiles(std::span<const float> scores, std::vector<FileId>& files)
{
    // Counting has no branches to mispredict, so it is faster than sorting for a small library.
    constexpr size_t MAX_COUNTED_FILES = 128;
    const size_t count = scores.size();
    const auto clip = [&](size_t file) {
        return scores[file] > -1 ? std::min(scores[file], 1.0F) : -1;
    };
    files.resize(count);
    if (count > MAX_COUNTED_FILES)
    {
        std::ranges::iota(files, 0);
        std::ranges::stable_sort(files, std::greater(), clip);
        return;
    }
    std::array<float, MAX_COUNTED_FILES> clipped{};
    for (size_t file = 0; file < count; ++file)
    {
        clipped[file] = clip(file);
    }
    std::array<uint8_t, MAX_COUNTED_FILES> tieCounts{};
    // Blocks of a constant size are vectorized at -O2.
    constexpr size_t BLOCK = 16;
    for (size_t first = 0; first < count; first += BLOCK)
    {
        std::array<uint32_t, BLOCK> higherCounts{};
        for (const float other : std::span(clipped).first(count))
        {
            for (size_t i = 0; i < BLOCK; ++i)
            {
                higherCounts[i] += other > clipped[first + i] ? 1 : 0;
            }
        }
        for (size_t i = 0; i < std::min(BLOCK, count - first); ++i)
        {
            files[higherCounts[i] + tieCounts[higherCounts[i]]++] = static_cast<FileId>(first + i);
        }
    }
}

void
VectorCodec::AppendNames(std::vector<std::string>& names,
                         const std::string& prefix,
                         size_t count,
                         std::initializer_list<const char*> suffixes)
{
    for (size_t i = 0; i < count; ++i)
    {
        for (const char* suffix : suffixes)
        {
            names.push_back(std::format("{}{}_{}", prefix, i, suffix));
        }
    }
}

std::function<std::unique_ptr<VectorCodec>()>
DeclareSpaces(std::vector<std::string> observationNames, std::vector<std::string> actionNames)
{
    return [codec = IdentityCodec(std::move(observationNames), std::move(actionNames))] {
        return codec.Clone();
    };
}

} // namespace ns3::cognitive
