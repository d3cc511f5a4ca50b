// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-blind-schedulers.h"

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-registry.h"

namespace ns3::cognitive
{

namespace
{

/// Draws a uniform channel and power level for each SU, and a uniform action for each IoT pair.
class RandomScheduler : public CellScheduler
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid = MakeTypeId<RandomScheduler, CellScheduler>("RandomScheduler");
        return tid;
    }

    Decision Decide(const Observation& observation) override
    {
        Decision decision(observation);
        for (SuDecision& su : decision.sus)
        {
            su.channel = static_cast<int32_t>(GetRandom().UniformInteger(observation.Channels()));
            su.powerW = observation.cell.maxPowerW *
                        GetRandom().UniformInteger(PUBLISHED_POWER_LEVELS) /
                        (PUBLISHED_POWER_LEVELS - 1);
        }
        for (size_t i = 0; i < observation.pairs.size(); ++i)
        {
            const PairParameters& node = observation.pairs[i].node;
            Random& random = GetRandom();
            IotDecision& iot = decision.iot[i];
            iot = {random.Uniform(),
                   random.UniformInteger(2) == 1,
                   node.maxPowerW * random.Uniform(),
                   {},
                   static_cast<int32_t>(random.UniformInteger(observation.Channels()))};
            // Only in the first slot: replacing the cache in every slot would dominate the reward.
            iot.cache.resize(observation.slot == 0 ? node.Files() : 0);
            for (FileId file = 0; file < iot.cache.size(); ++file)
            {
                iot.cache[file] = file;
                std::swap(iot.cache[file], iot.cache[random.UniformInteger(file + 1)]);
            }
        }
        return decision;
    }
};

/// In slot t, SU n gets channel (n + t) mod K and an equal fraction of the power.
class RoundRobinScheduler : public CellScheduler
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid = MakeTypeId<RoundRobinScheduler, CellScheduler>("RoundRobinScheduler");
        return tid;
    }

    Decision Decide(const Observation& observation) override
    {
        Decision decision(observation);
        for (uint32_t n = 0; n < observation.Users(); ++n)
        {
            decision.sus[n] = {
                static_cast<int32_t>((n + observation.slot) % observation.Channels()),
                observation.cell.maxPowerW / observation.Users()};
        }
        return decision;
    }
};

const SchedulerName RANDOM_NAME(SLICING, "random", RandomScheduler::GetTypeId());
const SchedulerName ROUND_ROBIN_NAME(SLICING, "round-robin", RoundRobinScheduler::GetTypeId());
const SchedulerName CELL_RANDOM_NAME(CELL, "random", RandomScheduler::GetTypeId());
const SchedulerName CELL_ROUND_ROBIN_NAME(CELL, "round-robin", RoundRobinScheduler::GetTypeId());

} // namespace

} // namespace ns3::cognitive
