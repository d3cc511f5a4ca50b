// SPDX-License-Identifier: GPL-2.0-only

#include "support/cells.h"

#include "ns3/double.h"
#include "ns3/uinteger.h"

namespace support
{

using Activity = Ns3Test;

TEST_F(Activity, MarkovChainMatchesItsStationaryAndTransitionProbabilities)
{
    const auto markov = CreateObjectWithAttributes<MarkovActivity>("TurnOn",
                                                                   DoubleValue(0.1),
                                                                   "TurnOff",
                                                                   DoubleValue(0.3));
    markov->Start(4, 2);
    const int slots = 100000;
    double busy = 0;
    double flips = 0;
    uint8_t before = 0;
    for (int slot = 0; slot < slots; ++slot)
    {
        const std::vector<uint8_t>& now = markov->Next();
        ASSERT_EQ(now[0], now[2]) << "channels 0 and 2 belong to one PU";
        busy += now[0];
        flips += now[0] != before ? 1 : 0;
        before = now[0];
    }
    EXPECT_NEAR(busy / slots, 0.25, 0.01);
    EXPECT_NEAR(flips / slots, 0.75 * 0.1 + 0.25 * 0.3, 0.005);

    markov->Start(2000, 2000);
    const std::vector<uint8_t>& first = markov->Next();
    EXPECT_NEAR(Share(std::ranges::count(first, 1), 2000), 0.25, 0.03) << "the start is stationary";
}

TEST(PuChannelMap, ChannelsOfAPuInvertGetPu)
{
    const PuChannelMap map{7, 3};
    std::vector<uint32_t> channels;
    map.ForEachChannel(1, [&](uint32_t channel) { channels.push_back(channel); });
    EXPECT_THAT(channels, testing::ElementsAre(1, 4));
    EXPECT_EQ(map.GetPu(4), 1U);
    EXPECT_EQ(map.GetMaxChannelsPerPu(), 3U);
    EXPECT_EQ((PuChannelMap{2, 5}.GetOwnerCount()), 2U);
    EXPECT_EQ((PuChannelMap{2, 0}.GetPu(1)), PuChannelMap::NO_PU);
}

TEST_F(Activity, FixedBusySlotsAreExactAndUniform)
{
    const auto fixed = CreateObject<FixedBusySlotsActivity>();
    fixed->Start(1, 1);
    std::vector<double> perPosition(30);
    for (int period = 0; period < 4000; ++period)
    {
        int busy = 0;
        for (double& busyRatio : perPosition)
        {
            const uint8_t now = fixed->Next()[0];
            busy += now;
            busyRatio += now / 4000.0;
        }
        ASSERT_EQ(busy, 18);
    }
    EXPECT_THAT(perPosition, testing::Each(testing::DoubleNear(0.6, 0.03)));
    fixed->SetAttribute("BusySlots", UintegerValue(31));
    EXPECT_THAT(GetErrorMessage([&] { fixed->Start(1, 1); }), testing::HasSubstr("exceeds Period"));
}

TEST_F(Activity, TraceSeparatesTrainingFromEvaluationAndWraps)
{
    // Channel 0 marks the first 70%; channel 1 the first slot after it.
    Occupancy occupancy{2, {}};
    for (int slot = 0; slot < 10; ++slot)
    {
        occupancy.busy.insert(occupancy.busy.end(), {slot < 7, slot == 7});
    }
    const auto trace = CreateObject<TraceActivity>(occupancy);
    trace->Start(2, 1, {3, 0});
    for (int slot = 0; slot < 30; ++slot)
    {
        EXPECT_EQ(trace->Next()[0], 1);
    }
    trace->Start(2, 1);
    for (int slot = 0; slot < 30; ++slot)
    {
        EXPECT_THAT(trace->Next(), testing::ElementsAre(0, slot % 3 == 0));
    }
    trace->SetAttribute("Split", DoubleValue(0));
    trace->Start(2, 1);
    for (int slot = 0; slot < 30; ++slot)
    {
        EXPECT_EQ(trace->Next()[0], slot % 10 < 7);
    }
}

} // namespace support
