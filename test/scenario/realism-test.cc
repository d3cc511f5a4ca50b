// SPDX-License-Identifier: GPL-2.0-only

#include "support/cell.h"

#include "ns3/cognitive-radio-identity.h"
#include "ns3/cognitive-shadowing.h"
#include "ns3/constant-position-mobility-model.h"

#include <numbers>

namespace support
{
namespace
{

using Realism = Ns3Test;

TEST_F(Realism, FiniteBlocklengthFollowsTheNormalApproximation)
{
    const Ptr<RateModel> model = CreateRateModel("finite-blocklength");
    // Q^-1(1e-5) = 4.264891.
    EXPECT_NEAR(model->Choose(10, 180),
                std::log2(11) - 4.264891 * std::sqrt(120.0 / 121 / 180) / std::numbers::ln2,
                1e-6);
    EXPECT_NEAR(model->ErrorRate(model->Choose(10, 180), 10, 180), 1e-5, 1e-12);
    EXPECT_NEAR(model->Choose(10, 1e12), std::log2(11), 1e-4);
}

TEST_F(Realism, RatesRiseWithTheSinrAndSinrForInvertsThem)
{
    for (const char* name : {"cqi", "finite-blocklength"})
    {
        const Ptr<RateModel> model = CreateRateModel(name);
        double last = 0;
        for (int step = -200; step < 800; ++step)
        {
            const double sinr = DbToLinear(step / 20.0);
            const double efficiency = model->Expect(sinr, 162);
            EXPECT_GE(efficiency, last);
            EXPECT_LT(efficiency, std::log2(1 + sinr));
            last = efficiency;
            if (efficiency > 0 && efficiency < 3.85)
            {
                EXPECT_NEAR(model->SinrFor(efficiency, 162) / sinr, 1, 1e-5) << name << ' ' << step;
            }
        }
    }
    EXPECT_NEAR(CreateRateModel("cqi")->Expect(1e9, 162), 5.5547 * 126 / 180, 1e-9);
    EXPECT_EQ(CreateRateModel("cqi")->SinrFor(3.9, 162), UNLIMITED);
}

TEST_F(Realism, LostBlocksAreRetransmitted)
{
    for (const bool packets : {false, true})
    {
        SlicingSetup setup = MakeHandCell();
        setup.cell.band.rateModel = CreateRateModel("cqi");
        setup.targetBlockError = 0;
        setup.layout.sus[0].profile.packetsPerSecond = 200;
        // Just above the threshold of the level with 1.9141 bits per element, whose block error
        // rate is 10%.
        const double powerW =
            1.00001 * DbToLinear(3) * (std::exp2(1.9141) - 1) * 1e-10 / ComputeHandGain(10);
        const FlowStats flow =
            RunAtLevel(packets, setup, CreateGrantScheduler({{1, powerW}}), 10000).sus[0].flow;
        // Of 10,000 slots, 1% is three standard errors. The last packet may be incomplete.
        EXPECT_NEAR(flow.deliveredBits / 10000 / (1.9141 * 126), 0.9, 0.012);
    }
}

TEST_F(Realism, TheDetectorMatchesItsClosedForm)
{
    EnergyDetector detector(2, 0.05, 0.1);
    Random random(1);
    for (const double snr : {1.0, 100.0})
    {
        detector.SetSnr(snr);
        int alarms = 0;
        int misses = 0;
        for (int draw = 0; draw < 100000; ++draw)
        {
            alarms += detector.Sense(false, random) ? 1 : 0;
            misses += detector.Sense(true, random) ? 0 : 1;
        }
        EXPECT_NEAR(alarms / 1e5, detector.GetFalseAlarmProbability(), 0.005);
        EXPECT_NEAR(misses / 1e5,
                    detector.GetMissProbability(),
                    4 * std::sqrt(detector.GetMissProbability() / 1e5));
    }
    // Two samples' energy exceeds t with probability (1 + t) e^-t: 0.05 at 4.74386, and 0.9 at
    // 0.531812.
    EXPECT_NEAR(detector.GetMissProbability(),
                1 - (1 + 4.74386 / 101) * std::exp(-4.74386 / 101),
                1e-8);
    detector.SetSnr(1);
    EXPECT_NEAR(detector.GetFalseAlarmProbability(),
                (1 + 2 * 0.531812) * std::exp(-2 * 0.531812),
                1e-6);
}

TEST_F(Realism, MissedDetectionsStayWithinTheBoundAtAnySnr)
{
    for (const char* pbsDbm : {"0", "25", "35", "45"})
    {
        const SlicingSetup setup = MakeSetup({{"SensingTime", "50us"},
                                              {"ViolationBound", "0.02"},
                                              {"PbsPowerDbm", pbsDbm},
                                              {"Pus", "2"},
                                              {"Channels", "6"}});
        const SlicingMetrics metrics =
            RunSlots(setup, CreateScheduler("round-robin"), 20000, Scoring::FORMULAS);
        // A PU is on half the time, and its limit applies only then.
        EXPECT_LT(metrics.GetOverLimitShare(), 0.013) << pbsDbm;
        EXPECT_TRUE(std::string(pbsDbm) != "0" || metrics.GetOverLimitShare() > 0.005);
    }
}

TEST_F(Realism, SensingShortensTheSlot)
{
    for (const bool packets : {false, true})
    {
        SlicingSetup setup = MakeHandCell();
        setup.sensing.falseAlarm = 1e-12;
        setup.cell.primaryPowerW = 1e6;
        setup.SetSensingTime(2e-4);
        EXPECT_NEAR(
            RunAtLevel(packets, setup, CreateGrantScheduler({{1, 1}}), 100).sus[0].rateSumBps / 100,
            0.8 * 180e3 * std::log2(1 + ComputeHandGain(10) / 1e-10),
            1e-3);
    }
}

TEST_F(Realism, ObservedGainsHaveCsiDelayAndError)
{
    const auto record = [](const std::map<std::string, std::string>& attributes) {
        std::vector<double> gainsDb;
        RunSlots(MakeSetup(attributes),
                 CreateGrantScheduler({}),
                 2000,
                 Scoring::FORMULAS,
                 [&](const Episode&, const Observation& observation, const Outcome&) {
                     gainsDb.push_back(LinearToDb(observation.sus[3].gain[1]));
                 });
        return gainsDb;
    };
    const std::vector<double> trueDb = record({{"Fading", "true"}});
    const std::vector<double> delayedDb = record({{"Fading", "true"}, {"CsiDelaySlots", "4"}});
    EXPECT_TRUE(std::equal(delayedDb.begin() + 4, delayedDb.end(), trueDb.begin()));
    const std::vector<double> noisyDb = record({{"Fading", "true"}, {"CsiErrorDb", "2"}});
    double squares = 0;
    for (size_t slot = 0; slot < trueDb.size(); ++slot)
    {
        squares += std::pow(noisyDb[slot] - trueDb[slot], 2);
    }
    EXPECT_NEAR(std::sqrt(squares / 2000), 2, 0.1);
}

TEST_F(Realism, ShadowingDecorrelatesWithTheDistanceMoved)
{
    const auto shadowing = CreateWith<LogNormalShadowing>({{"Decorrelation", "50"}});
    const auto station = CreateObject<ConstantPositionMobilityModel>();
    std::array<double, 3> products{};
    constexpr int USERS = 4000;
    for (int i = 0; i < USERS; ++i)
    {
        const auto user = CreateObject<ConstantPositionMobilityModel>();
        user->SetPosition({100, 0, 0});
        const double before = shadowing->CalcRxPower(0, station, user);
        for (size_t step = 0; step < products.size(); ++step)
        {
            user->SetPosition({100, 50.0 * static_cast<double>(step), 0});
            products.at(step) += before * shadowing->CalcRxPower(0, user, station) / (64 * USERS);
        }
    }
    for (size_t step = 0; step < products.size(); ++step)
    {
        EXPECT_NEAR(products.at(step), std::exp(-static_cast<double>(step)), 0.06);
    }
}

TEST_F(Realism, SuRateSumsOverItsChannels)
{
    const auto multiChannel =
        CreateObject<ScriptedCell>([](const Observation&, Decision& decision, Random&) {
            for (const int32_t channel : {0, 1, 1})
            {
                decision.Add(0, {channel, 1});
            }
        });
    for (const uint32_t allowed : {1, 3})
    {
        SlicingSetup setup = MakeHandCell();
        setup.activity = CreateObject<TraceActivity>(Occupancy{2, {false, false}});
        setup.cell.channelsPerSu = allowed;
        setup.layout.sus[0].profile.packetsPerSecond = 2000;
        const SlicingMetrics metrics = RunAtLevel(true, setup, multiChannel, 1000);
        const double rateBps =
            std::min(allowed, 2U) * 180e3 * std::log2(1 + ComputeHandGain(10) / 1e-10);
        EXPECT_NEAR(metrics.sus[0].flow.deliveredBits / rateBps, 1, 0.01);
        EXPECT_EQ(metrics.corrections.channel, allowed == 1 ? 2000U : 1000U);
    }
}

} // namespace
} // namespace support
