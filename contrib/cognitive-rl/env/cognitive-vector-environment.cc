// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-vector-environment.h"

#include "ns3/cognitive-error.h"
#include "ns3/cognitive-lock-counter.h"

#include <algorithm>
#include <ranges>

namespace ns3::cognitive
{

namespace
{

/// Validates `environmentCount`. @return The threads that have enough work.
size_t
CountUsefulThreads(size_t environmentCount, size_t threadCount)
{
    constexpr size_t MIN_ENVIRONMENTS_PER_THREAD = 2;
    if (environmentCount < 1 || environmentCount > VectorEnvironment::MAX_SIZE)
    {
        throw Error("the number of environments is {}; expected 1 to {}",
                    environmentCount,
                    VectorEnvironment::MAX_SIZE);
    }
    return std::min(threadCount, environmentCount / MIN_ENVIRONMENTS_PER_THREAD);
}

} // namespace

VectorEnvironment::VectorEnvironment(const Environment& prototype, size_t count, size_t threadCount)
    : m_pool(CountUsefulThreads(count, threadCount))
{
    while (GetSize() < count)
    {
        m_environments.emplace_back(prototype);
    }
    Resize(count);
    ForEach(m_rewards.size(), [this](size_t index) { CopyRow(index); });
}

VectorEnvironment::VectorEnvironment(const std::string& name,
                                     const Scenario& scenario,
                                     const RunConfig& config,
                                     const SpaceOptions& spaces,
                                     size_t count,
                                     size_t threadCount)
    : m_pool(CountUsefulThreads(count, threadCount))
{
    // Not copies, since a Simulation need not implement Clone.
    while (GetSize() < count)
    {
        m_environments.emplace_back(name, scenario, config, spaces);
    }
}

void
VectorEnvironment::Resize(size_t rowCount)
{
    m_observations.resize(rowCount * GetSpaces().observationNames.size());
    m_masks.resize(rowCount * GetSpaces().maskSize);
    m_rewards.assign(rowCount, 0);
}

void
VectorEnvironment::CopyRow(size_t index)
{
    const Environment& environment = m_environments[index];
    std::ranges::copy(environment.GetObservation(),
                      m_observations.data() + index * GetSpaces().observationNames.size());
    std::ranges::copy(environment.GetMasks(), m_masks.data() + index * GetSpaces().maskSize);
}

void
VectorEnvironment::ForEach(size_t count, const std::function<void(size_t)>& function)
{
    if (m_isParallel)
    {
        m_pool.ForEach(count, function);
        return;
    }
    std::ranges::for_each(std::views::iota(size_t{0}, count), function);
}

void
VectorEnvironment::Reset(std::span<const EpisodePlan> plans)
{
    if (plans.empty() || plans.size() > GetSize())
    {
        throw Error("{} episodes were given to {} environments", plans.size(), GetSize());
    }
    m_rewards.resize(plans.size());
    ForEach(m_rewards.size(), [&](size_t index) { m_environments[index].Reset(plans[index]); });
    Resize(plans.size());
    for (size_t index = 0; index < plans.size(); ++index)
    {
        if (m_environments[index].GetObservation().size() != GetSpaces().observationNames.size() ||
            m_environments[index].GetMasks().size() != GetSpaces().maskSize)
        {
            throw Error("episode {} has other spaces than episode {}",
                        plans[index].episode.index,
                        plans[0].episode.index);
        }
        CopyRow(index);
    }
}

void
VectorEnvironment::Reset(size_t index, uint64_t run)
{
    Reset(std::map{std::pair(index, run)});
}

void
VectorEnvironment::Reset(const std::map<size_t, uint64_t>& runs)
{
    if (m_rewards.size() < GetSize())
    {
        Resize(GetSize());
    }
    const std::vector<std::pair<size_t, uint64_t>> entries(std::from_range, runs);
    const auto reset = [&](size_t entry) {
        const auto [index, run] = entries[entry];
        m_environments.at(index).Reset(run);
        CopyRow(index);
    };
    ForEach(entries.size(), reset);
}

void
VectorEnvironment::Step(std::span<const float> actions)
{
    const size_t width = GetSpaces().actionNames.size();
    if (actions.size() != m_rewards.size() * width)
    {
        throw Error("the actions have {} values, not {} rows of {}",
                    actions.size(),
                    m_rewards.size(),
                    width);
    }
    const auto getRow = [&](size_t index) { return actions.subspan(index * width, width); };
    for (size_t index = 0; index < m_rewards.size(); ++index)
    {
        if (!m_environments[index].HasEnded())
        {
            m_environments[index].CheckActions(getRow(index));
        }
    }
    Step(getRow);
}

void
VectorEnvironment::Step(const std::function<std::span<const float>(size_t)>& selectActions,
                        const SlotListener& listener)
{
    const SlotListener none;
    const uint64_t lockCount = CountNs3Locks();
    const bool isProbe = !m_isParallel && !m_environments.front().HasEnded();
    ForEach(m_rewards.size(), [&](size_t index) {
        Environment& environment = m_environments[index];
        if (environment.HasEnded())
        {
            m_rewards[index] = 0;
            return;
        }
        m_rewards[index] = environment.Step(selectActions(index), index == 0 ? listener : none);
        CopyRow(index);
    });
    m_isParallel = m_isParallel || (isProbe && CountNs3Locks() == lockCount);
}

} // namespace ns3::cognitive
