// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-episode-groups.h"

#include <algorithm>
#include <utility>

namespace ns3::cognitive
{

namespace
{

/// Episodes that one environment must run in order.
using EpisodeChain = std::vector<EpisodePlan>;

/// Yields consecutive chains with equal episode lengths.
std::generator<const std::vector<EpisodeChain>&>
BatchEpisodeChains(std::generator<EpisodePlan> plans, size_t maxCount)
{
    std::vector<EpisodeChain> chains;
    EpisodeChain chain;
    for (auto plan = plans.begin(); plan != plans.end();)
    {
        chain.push_back(*plan);
        ++plan;
        if (chain.back().checkpoints == EpisodePlan::Checkpoints::NONE && plan != plans.end())
        {
            continue;
        }
        if (chains.size() == maxCount ||
            (!chains.empty() && !std::ranges::equal(chain,
                                                    chains[0],
                                                    {},
                                                    &EpisodePlan::slotCount,
                                                    &EpisodePlan::slotCount)))
        {
            co_yield chains;
            chains.clear();
        }
        chains.push_back(std::exchange(chain, {}));
    }
    if (!chains.empty())
    {
        co_yield chains;
    }
}

} // namespace

std::generator<const EpisodeGroup&>
GroupEpisodes(std::generator<EpisodePlan> plans, size_t environmentCount)
{
    EpisodeGroup previous{};
    for (const std::vector<EpisodeChain>& chains :
         BatchEpisodeChains(std::move(plans), environmentCount))
    {
        for (size_t index = 0; index < chains[0].size(); ++index)
        {
            if (!previous.plans.empty())
            {
                previous.isShapeRepeated =
                    previous.plans.size() == chains.size() &&
                    previous.plans[0].slotCount == chains[0][index].slotCount;
                co_yield previous;
            }
            previous = {{}, index + 1 == chains[0].size(), false};
            for (const EpisodeChain& chain : chains)
            {
                previous.plans.push_back(chain[index]);
            }
        }
    }
    if (!previous.plans.empty())
    {
        co_yield previous;
    }
}

} // namespace ns3::cognitive
