// SPDX-License-Identifier: GPL-2.0-only

#include "support/cells.h"

namespace support
{

constexpr Nanos MS = 1'000'000;

TEST(LinkQueue, APacketSpansChangesOfRateAndArrivesAtItsLastBit)
{
    LinkQueue queue({});
    queue.Enqueue(0, 125);
    queue.SetRate(1 * MS, 400e3);
    queue.SetRate(2 * MS, 0);
    EXPECT_DOUBLE_EQ(queue.GetState().headLeftBits, 600);
    EXPECT_EQ(queue.GetNextDeparture(), NEVER);
    queue.SetRate(5 * MS, 1200e3);
    EXPECT_EQ(queue.GetNextDeparture(), 5 * MS + MS / 2);
    queue.AdvanceTo(9 * MS);
    EXPECT_DOUBLE_EQ(queue.GetStats().delayS.GetMean(), 5.5e-3);
}

TEST(LinkQueue, TheRateCountsFromTheFirstBitAndTheDeadlineFromArrival)
{
    const auto satisfied = [](Nanos wait, double rateBps) {
        LinkQueue queue({100, 1000 * MS, 1e5});
        queue.Enqueue(0, 500);
        queue.SetRate(wait, rateBps);
        queue.AdvanceTo(5000 * MS);
        return queue.GetStats().satisfied;
    };
    EXPECT_EQ(satisfied(900 * MS, 1e5 * (1 - 1e-7)), 1U);
    EXPECT_EQ(satisfied(0, 0.999e5), 0U);
    EXPECT_EQ(satisfied(961 * MS, 1e5), 0U);
}

TEST(LinkQueue, CountsDroppedAndOverduePacketsAsResolved)
{
    LinkQueue queue({2, 10 * MS});
    queue.Enqueue(0, 64);
    queue.Enqueue(8 * MS, 64);
    EXPECT_FALSE(queue.Enqueue(9 * MS, 64));
    queue.AdvanceTo(12 * MS);
    const FlowStats stats = queue.GetStats();
    EXPECT_THAT((std::vector{stats.sent, stats.dropped, stats.queued, stats.resolved}),
                testing::ElementsAre(3, 1, 2, 2));
}

TEST(LinkQueue, DropExpiredDropsAtTheDeadline)
{
    LinkQueue queue({100, 10 * MS, 0, true});
    queue.Enqueue(0, 64);
    queue.Enqueue(5 * MS, 64);
    queue.SetRate(11 * MS, 512e3);
    queue.AdvanceTo(20 * MS);
    EXPECT_EQ(queue.GetStats().dropped, 1U);
    EXPECT_DOUBLE_EQ(queue.GetStats().delayS.GetMean(), 7e-3);
}

TEST(LinkQueue, AlignmentRoundsStartsAndDeliveriesUp)
{
    LinkQueue queue({100, 10 * MS, 0, false, MS});
    queue.SetRate(0, 400e3);
    queue.Enqueue(MS / 4, 64);
    EXPECT_EQ(queue.GetNextDeparture(), 3 * MS);
    queue.AdvanceTo(2 * MS + 9 * MS / 10);
    EXPECT_EQ(queue.GetNextDeparture(), 3 * MS);
}

TEST(LinkQueue, FollowsPollaczekKhinchineAtAConstantRate)
{
    const UserProfile profile{Role::EMBB, 150, 500, 100};
    TrafficSource source{profile.packetsPerSecond, TrafficSource::CreateNormalSizes(profile)};
    source.AssignStreams(1);
    LinkQueue queue({100000});
    queue.SetRate(0, 1e6);
    Nanos now = 0;
    for (int packet = 0; packet < 400000; ++packet)
    {
        queue.Enqueue(now += source.DrawGap(), source.DrawBytes());
    }
    const double serviceS = 4e-3;
    const double expectedS =
        serviceS + 150 * (serviceS * serviceS + 0.8e-3 * 0.8e-3) / (2 * (1 - 0.6));
    EXPECT_NEAR(queue.GetStats().delayS.GetMean(), expectedS, 0.01 * expectedS);
}

TEST(LinkQueue, ConservesPacketsAndRespectsItsRate)
{
    Random random(5);
    for (int trial = 0; trial < 40; ++trial)
    {
        LinkQueue queue(
            {1 + random.UniformInteger(20), 10 * MS, 0, trial % 2 == 0, trial % 4 < 2 ? 0 : MS});
        double capacityBits = 0;
        double rateBps = 0;
        for (Nanos now = 0; now < 2000 * MS;)
        {
            const Nanos step = random.UniformInteger(2 * MS);
            capacityBits += rateBps * ToSeconds(step);
            now += step;
            if (random.UniformInteger(2) == 0)
            {
                queue.Enqueue(now, 28 + random.UniformInteger(200));
            }
            else
            {
                queue.SetRate(now, rateBps = random.UniformInteger(3) * 4e5 * random.Uniform());
            }
        }
        const FlowStats stats = queue.GetStats();
        EXPECT_EQ(stats.sent, stats.delivered + stats.dropped + stats.queued);
        EXPECT_LE(stats.deliveredBits, capacityBits);
        EXPECT_GT(stats.delivered, 0U);
    }
}

TEST(LogHistogram, MergedQuantilesAreAccurateToOneBin)
{
    LogHistogram low;
    LogHistogram high;
    for (int i = 1; i <= 10000; ++i)
    {
        (i <= 5000 ? low : high).Add(i);
    }
    high.Merge(low);
    EXPECT_DOUBLE_EQ(high.GetMean(), 5000.5);
    EXPECT_NEAR(high.GetQuantile(0.25), 2500, 5);
    EXPECT_NEAR(high.GetQuantile(0.99), 9900, 10);
    EXPECT_TRUE(std::isnan(LogHistogram().GetQuantile(0.5)));
}

} // namespace support
