// SPDX-License-Identifier: GPL-2.0-only

#include "support/cells.h"

#include "ns3/cognitive-queue-run.h"
#include "ns3/cognitive-slicing-results.h"

namespace support
{

using Queueing = Ns3Test;

TEST(QueueTheory, MatchesTextbookValues)
{
    const Mm1 queue{8, 0.1};
    EXPECT_DOUBLE_EQ(*queue.GetMeanDelayS(), 0.5);
    EXPECT_NEAR(*queue.GetDelayCcdf(0.5), 1 - 0.632, 1e-3);
    EXPECT_NEAR(*queue.GetDelayQuantileS(0.99), 0.5 * std::log(100), 1e-12);
    EXPECT_DOUBLE_EQ(*Md1MeanDelayS(8, 0.1), 0.3);
    EXPECT_NEAR((Mm1k{8, 0.1, 3}.GetBlockingProbability()), 0.2 * 0.512 / (1 - 0.4096), 1e-12);
    EXPECT_NEAR((Mm1k{10, 0.1, 4}.GetBlockingProbability()), 0.2, 1e-12);
    EXPECT_NEAR((Mm1k{10, 0.1, 4}.GetMeanDelayS()), 2 / 8.0, 1e-12);
    EXPECT_NEAR((Mm1k{20, 0.1, 100000}.GetBlockingProbability()), 0.5, 1e-12);
}

TEST(QueueTheory, ReturnsNoDelayForAnUnstableQueue)
{
    EXPECT_FALSE((Mm1{10, 0.1}.GetMeanDelayS()));
    EXPECT_FALSE((Mm1{11, 0.1}.GetDelayQuantileS(0.5)));
    EXPECT_FALSE(Md1MeanDelayS(12, 0.1));
    QueueCase link;
    link.load = 0.97;
    link.primary = link.aligned = true;
    EXPECT_TRUE(QueuePrediction(link).mg1S);
    EXPECT_FALSE(QueuePrediction(link).onOffS)
        << "alignment overhead exceeds the 3% of spare capacity";
}

TEST(QueueTheory, TheOnOffModelReducesToKnownQueues)
{
    // Both rates equal, and packets of exactly four slots: M/D/1, and half a slot's wait for a
    // boundary.
    OnOffLink link{150,
                   [](double bits) { return bits >= 4000 ? 1.0 : 0.0; },
                   4000,
                   1e6,
                   1e6,
                   1e-3,
                   0.1,
                   0.3,
                   true};
    EXPECT_NEAR(*link.GetMeanDelayS(), *Md1MeanDelayS(150, 4e-3) + 0.5e-3, 1e-8);
    // M/M/1 with breakdowns (White and Christie): mean holding times of 10 ms, and no service while
    // the PU is on.
    link = {50,
            [](double bits) { return -std::expm1(-bits / 4000); },
            4000,
            1e6,
            0,
            1e-3,
            0.1,
            0.1,
            false};
    const double exactS = (1 + 250 * 0.5 * 0.5 / 100) / (0.5 * 250 - 50);
    EXPECT_NEAR(*link.GetMeanDelayS(), exactS, 0.01 * exactS);
}

QueueResult
SimulateQueue(double load,
              SizeDistribution sizes,
              uint64_t packets,
              const std::function<void(QueueCase&)>& configure = {})
{
    QueueCase link;
    link.load = load;
    link.sizes = sizes;
    link.packets = packets;
    if (configure)
    {
        configure(link);
    }
    return RunQueueCase(link);
}

TEST_F(Queueing, TheDeviceFollowsMm1AndPollaczekKhinchine)
{
    for (const double load : {0.3, 0.6})
    {
        const QueueResult mm1 = SimulateQueue(load, SizeDistribution::EXPONENTIAL, 600000);
        EXPECT_NEAR(*mm1.GetMeanDelayS() / *mm1.predicted.mm1.GetMeanDelayS(), 1, 0.02);
        EXPECT_NEAR(*mm1.measured.delays.GetQuantileS(0.99) /
                        *mm1.predicted.mm1.GetDelayQuantileS(0.99),
                    1,
                    0.03);
        EXPECT_NEAR(mm1.measured.FitMm1().GetLoad(), load, 0.01);
        for (const SizeDistribution sizes : {SizeDistribution::NORMAL, SizeDistribution::FIXED})
        {
            const QueueResult mg1 = SimulateQueue(load, sizes, 300000);
            EXPECT_NEAR(*mg1.GetMeanDelayS() / *mg1.predicted.mg1S, 1, 0.02);
            EXPECT_NEAR(*mg1.measured.GetMg1DelayS() / *mg1.predicted.mg1S, 1, 0.02);
        }
    }
}

TEST_F(Queueing, BlockingFollowsMm1kAlsoInOverload)
{
    for (const double load : {0.8, 1.5})
    {
        const QueueResult result =
            SimulateQueue(load, SizeDistribution::EXPONENTIAL, 500000, [](QueueCase& link) {
                link.buffer = 5;
            });
        EXPECT_NEAR(Share(result.measured.flow.dropped, result.measured.flow.sent) /
                        result.predicted.mm1k->GetBlockingProbability(),
                    1,
                    0.03);
        EXPECT_NEAR(*result.GetMeanDelayS() / result.predicted.mm1k->GetMeanDelayS(), 1, 0.02);
    }
}

TEST_F(Queueing, ALinkWithAPuFollowsTheOnOffModel)
{
    for (const bool aligned : {true, false})
    {
        const QueueResult result =
            SimulateQueue(0.6, SizeDistribution::NORMAL, 300000, [&](QueueCase& link) {
                link.primary = true;
                link.aligned = aligned;
            });
        EXPECT_NEAR(*result.GetMeanDelayS() / *result.predicted.onOffS, 1, 0.03);
    }
}

TEST_F(Queueing, FadingAndThePuPreserveTheMeanRate)
{
    const QueueResult result =
        SimulateQueue(3, SizeDistribution::FIXED, 150000, [](QueueCase& link) {
            link.primary = link.fading = true;
            link.buffer = 50;
        });
    EXPECT_NEAR(result.measured.flow.servedBits / result.measured.flow.backloggedS,
                720e3,
                0.01 * 720e3);
}

/// M/M/1 delays by Lindley's recursion, with a service time of 1.
DelayStatistics
SimulateMm1Delays(double load, int packets, uint64_t seed)
{
    Random random = Random(seed).For(0);
    DelayRecorder recorder;
    double delay = 0;
    for (int i = 0; i < packets; ++i)
    {
        delay = std::max(0.0, delay - random.Exponential() / load);
        recorder.Add(delay += random.Exponential());
    }
    return recorder.Analyze();
}

TEST(DelayStatistics, IntervalsCoverTheTrueMeanOfCorrelatedDelays)
{
    int covered = 0;
    for (uint64_t seed = 0; seed < 400; ++seed)
    {
        const DelayStatistics delays = SimulateMm1Delays(0.6, 30000, seed);
        covered += std::abs(delays.delaysS.GetMean() - 2.5) <= *delays.marginS ? 1 : 0;
    }
    EXPECT_GE(covered, 364);
    EXPECT_LE(covered, 394) << "the intervals are too wide";
}

TEST(DelayStatistics, FlagsAShortRun)
{
    EXPECT_NE(SimulateMm1Delays(0.95, 5000, 1).shortRunReason, "");
    EXPECT_NE(SimulateMm1Delays(0.3, 20, 1).shortRunReason, "");
    const DelayStatistics lowLoad = SimulateMm1Delays(0.1, 3000000, 1);
    EXPECT_EQ(lowLoad.shortRunReason, "");
    EXPECT_NEAR(lowLoad.GetQuantileS(0.99999).value(), std::log(1e5) / 0.9, 0.7);
    EXPECT_FALSE(SimulateMm1Delays(0.1, 100000, 1).GetQuantileS(0.99999));
}

TEST(DelayStatistics, DiscardsTheWarmUpAndBoundsAZeroMissRatio)
{
    DelayRecorder recorder;
    for (int i = 0; i < 10000; ++i)
    {
        recorder.Add(i < 200 ? 50 : 1);
    }
    const DelayStatistics delays = recorder.Analyze();
    EXPECT_EQ(delays.delaysS.GetMean(), 1);
    EXPECT_NEAR(delays.GetMissRatioUpperBound(0, 10000), 3 / 10000.0, 1e-6) << "the rule of three";
    EXPECT_GT(SimulateMm1Delays(0.8, 10000, 1).GetMissRatioUpperBound(0, 10000), 30 / 10000.0)
        << "correlation reduces the effective sample size";
}

TEST_F(Queueing, TheQuantileCriterionRequiresTheMm1Rate)
{
    const UserProfile urllc = MakeSetup({{"UrllcOnTimeShare", "0.99"}}).layout.sus.back().profile;
    EXPECT_NEAR(*(Mm1{50, 512 / urllc.GetThresholdBps()}.GetDelayCcdf(0.01)), 0.01, 1e-12);
}

TEST_F(Queueing, FlagsAUserWhoMeetsOnlyTheMeanCriterion)
{
    const auto compareAt = [](double rateBps) {
        const TempDirectory directory;
        return EvaluateScheduler(
                   *SlicingScenario::FromSetup(MakeHandCell()),
                   {Level::PACKET, 100000, true, {directory / ""}},
                   CreateGrantScheduler(
                       {{}, {1, (std::exp2(rateBps / 180e3) - 1) * 1e-10 / ComputeHandGain(20)}}))
            .GetDetails<DownlinkDetails>()
            .urllc.at(0);
    };
    const QueueComparison marginal = compareAt(80e3);
    EXPECT_NEAR(marginal.FitMm1().GetLoad(), 50 * 512 / 80e3, 0.015);
    EXPECT_NEAR(marginal.delays.delaysS.GetMean(),
                *marginal.GetMg1DelayS(),
                2 * *marginal.delays.marginS);
    EXPECT_TRUE(marginal.IsMm1Misleading());
    EXPECT_FALSE(compareAt(400e3).IsMm1Misleading());
    EXPECT_FALSE(compareAt(50e3).IsMm1Misleading());
}

} // namespace support
