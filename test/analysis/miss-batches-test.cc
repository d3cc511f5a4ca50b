// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/cognitive-miss-batches.h"
#include "ns3/cognitive-random.h"

#include <gtest/gtest.h>

namespace support
{

namespace
{

using ns3::cognitive::MissBatches;

/// The mean design effect of a two-state Markov chain that misses one packet per slot in one state.
double
EstimateDesignEffect(double enterProbability, double leaveProbability)
{
    constexpr int RUN_COUNT = 20;
    constexpr uint64_t SLOT_COUNT = 50000;
    ns3::cognitive::Random random(3);
    double sum = 0;
    for (int run = 0; run < RUN_COUNT; ++run)
    {
        MissBatches batches;
        uint64_t misses = 0;
        bool isMissing = false;
        for (uint64_t slot = 0; slot < SLOT_COUNT; ++slot)
        {
            isMissing = random.Uniform() < (isMissing ? 1 - leaveProbability : enterProbability);
            batches.AddSlot(isMissing ? 1 : 0);
            misses += isMissing ? 1 : 0;
        }
        sum += batches.GetDesignEffect(misses, SLOT_COUNT, 1000);
    }
    return sum / RUN_COUNT;
}

TEST(MissClustering, DesignEffectMatchesTheMarkovChainsVarianceRatio)
{
    // (1 + r) / (1 - r), with the lag-1 autocorrelation r = 1 - enter - leave.
    EXPECT_NEAR(EstimateDesignEffect(0.002, 0.098), 19, 3.5);
    EXPECT_NEAR(EstimateDesignEffect(0.02, 0.98), 1, 0.2);
}

TEST(MissClustering, FewMissesAssumeThatAllPacketsOfADeadlineFailTogether)
{
    MissBatches batches;
    for (int slot = 0; slot < 1000; ++slot)
    {
        batches.AddSlot(0);
    }
    EXPECT_EQ(batches.GetDesignEffect(0, 1000, 5), 5);
    EXPECT_EQ(batches.GetDesignEffect(8, 1000, 5), 8);
}

} // namespace

} // namespace support
