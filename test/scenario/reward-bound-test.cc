// SPDX-License-Identifier: GPL-2.0-only

#include "support/cell.h"

#include "ns3/cognitive-qos-goals.h"
#include "ns3/cognitive-reward-bound.h"

namespace support
{

namespace
{

using RewardBound = Ns3Test;
using QosGoals = Ns3Test;

TEST_F(RewardBound, EqualsTheOptimumOfAFractionalKnapsack)
{
    // The first link needs a quarter of the channel; the rest serves 0.375 of the second's traffic.
    const FluidProblem problem{1, 1, {{0.5, 1}, {0.5, 1}}, {{1, {4, 0.5}}}};
    EXPECT_GE(ComputeFluidBound(problem), 0.6875 - 1e-12);
    EXPECT_NEAR(ComputeFluidBound(problem), 0.6875, 0.003);
}

TEST_F(RewardBound, ALinkHoldsAtMostChannelsPerLink)
{
    FluidProblem problem{2, 1, {{1, 1}}, {{0.5, {0.4, 0.2}}, {0.5, {0, 0.2}}}};
    EXPECT_NEAR(ComputeFluidBound(problem), 0.3, 1e-6);
    problem.channelsPerLink = 2;
    EXPECT_NEAR(ComputeFluidBound(problem), 0.4, 1e-6);
}

TEST_F(RewardBound, LiesBetweenMaxWeightAndTheTrivialBound)
{
    for (const char* packetsPerSecond : {"5", "60"})
    {
        for (const char* fading : {"0", "1"})
        {
            const SlicingSetup setup =
                MakeCell({{"EmbbPacketsPerSecond", packetsPerSecond}, {"Fading", fading}});
            const double bound = ComputeRewardBound(setup, 1500);
            EXPECT_GT(bound,
                      RunSlots(setup, CreateScheduler("max-weight", CELL), 1500, Scoring::QUEUES)
                          .GetReward());
            // Zipf's 20 of 50 files have a hit ratio of 0.7996.
            EXPECT_LT(bound, (2 + 0.8) / 3 - 0.1 * 0.2);
        }
    }
}

SlicingMetrics
MakeUrllcMetrics(const std::vector<uint64_t>& satisfiedCounts, uint64_t packetCount)
{
    SlicingMetrics metrics;
    metrics.hasPackets = true;
    metrics.cell.usesCellReward = true;
    metrics.cell.slotS = 1e-3;
    metrics.slots = 10 * packetCount;
    for (const uint64_t satisfied : satisfiedCounts)
    {
        SlicingMetrics::Su& su = metrics.sus.emplace_back();
        su.profile = {.role = Role::URLLC, .deadlineS = 0.01};
        su.flow.sent = su.flow.resolved = packetCount;
        su.flow.satisfied = su.flow.delivered = satisfied;
        for (uint64_t i = 1; i <= satisfied; ++i)
        {
            su.flow.delayS.Add(0.01 * Share(i, packetCount));
        }
    }
    return metrics;
}

TEST_F(QosGoals, FairScoreIsThePowerMean)
{
    const SlicingMetrics metrics = MakeUrllcMetrics({20, 95}, 100);
    EXPECT_NEAR(ComputeFairScore(metrics, 0), metrics.GetReward(), 1e-12);
    EXPECT_NEAR(ComputeFairScore(metrics, 1), 0.5 - 0.05, 1e-12);
    EXPECT_NEAR(ComputeFairScore(metrics, 2), 0.4 - 0.05, 1e-12);
}

TEST_F(QosGoals, WithoutMissesTheBoundCountsOneSamplePerDeadline)
{
    const UrllcTail tail = ComputeUrllcTail(MakeUrllcMetrics({2000, 2000}, 2000));
    EXPECT_NEAR(tail.missUpper, 1 - std::pow(0.05, 1.0 / 2000), 1e-9);
    EXPECT_NEAR(tail.quantilesS[0], 0.0099, 0.0002);
    EXPECT_TRUE(std::isnan(tail.quantilesS[2]));
}

TEST_F(QosGoals, AQuantileAmongDroppedPacketsIsInfinite)
{
    EXPECT_TRUE(std::isnan(ComputeUrllcTail(MakeUrllcMetrics({1960}, 2000)).quantilesS[0]))
        << "40 unrecorded misses are one cluster";
    SlicingMetrics metrics = MakeUrllcMetrics({1960}, 2000);
    for (uint64_t slot = 0; slot < metrics.slots; ++slot)
    {
        metrics.urllcMisses.AddSlot(slot % 500 == 0 ? 1 : 0);
    }
    EXPECT_EQ(ComputeUrllcTail(metrics).quantilesS[0], UNLIMITED);
}

} // namespace

} // namespace support
