// SPDX-License-Identifier: GPL-2.0-only

#include "support/cells.h"

#include "ns3/cognitive-radio-identity.h"
#include "ns3/cognitive-shadowing.h"
#include "ns3/constant-position-mobility-model.h"
#include "ns3/double.h"
#include "ns3/spectrum-signal-parameters.h"

namespace support
{

using Propagation = Ns3Test;

Ptr<MobilityModel>
CreateMobilityAt(double x)
{
    const auto mobility = CreateObject<ConstantPositionMobilityModel>();
    mobility->SetPosition({x, 0, 0});
    return mobility;
}

TEST_F(Propagation, PathLossMatchesThePaperAndIsClampedBelowOneMetre)
{
    const auto loss = MakeHandCell().loss;
    EXPECT_NEAR(loss->CalcRxPower(0, CreateMobilityAt(0), CreateMobilityAt(100)), -97, 1e-9);
    EXPECT_NEAR(loss->CalcRxPower(0, CreateMobilityAt(0), CreateMobilityAt(0.2)), -37, 1e-9);
}

TEST_F(Propagation, ShadowingIsReciprocalAndKeptWhenANodeMoves)
{
    const auto shadowing = CreateObject<LogNormalShadowing>();
    const auto a = CreateMobilityAt(0);
    const auto b = CreateMobilityAt(5);
    const double first = shadowing->CalcRxPower(0, a, b);
    EXPECT_NE(first, 0);
    b->SetPosition({50, 0, 0});
    EXPECT_EQ(shadowing->CalcRxPower(0, b, a), first);
    EXPECT_NE(shadowing->CalcRxPower(0, a, CreateMobilityAt(5)), first);
}

TEST_F(Propagation, ShadowingIsNormalWithTheGivenSigma)
{
    const auto shadowing = CreateObject<LogNormalShadowing>();
    const auto station = CreateMobilityAt(0);
    const int pairs = 20000;
    double sum = 0;
    double squares = 0;
    double beyondTwoSigma = 0;
    for (int i = 0; i < pairs; ++i)
    {
        const double db = shadowing->CalcRxPower(0, station, CreateMobilityAt(1));
        sum += db;
        squares += db * db;
        beyondTwoSigma += std::abs(db) > 16 ? 1 : 0;
    }
    EXPECT_NEAR(sum / pairs, 0, 0.2);
    EXPECT_NEAR(std::sqrt(squares / pairs), 8, 0.15);
    EXPECT_NEAR(beyondTwoSigma / pairs, 0.0455, 0.005);
}

TEST_F(Propagation, FadingIsExponentialWithMeanOne)
{
    const auto fading = CreateObject<RayleighBlockFading>();
    const auto a = CreateMobilityAt(0);
    const auto b = CreateMobilityAt(1);
    double sum = 0;
    double deepFades = 0;
    for (uint64_t block = 0; block < 5000; ++block)
    {
        for (const double gain : fading->GetGains(a, b, block, 10))
        {
            sum += gain;
            deepFades += gain < 0.1 ? 1 : 0;
        }
    }
    EXPECT_NEAR(sum / 50000, 1, 0.02);
    EXPECT_NEAR(deepFades / 50000, 1 - std::exp(-0.1), 0.005);
}

TEST_F(Propagation, FadingIsConstantWithinABlock)
{
    const auto fading = CreateObject<RayleighBlockFading>();
    const auto a = CreateMobilityAt(0);
    const auto b = CreateMobilityAt(1);
    const auto signal = Create<SpectrumSignalParameters>();
    signal->psd = Create<SpectrumValue>(Create<SpectrumModel>(std::vector<double>{1e9, 2e9}));
    *signal->psd = 1;
    const auto gainAfter = [&](const Time& wait) {
        Simulator::Stop(wait);
        Simulator::Run();
        return (*fading->CalcRxPowerSpectralDensity(signal, b, a))[1];
    };
    EXPECT_EQ(gainAfter(MicroSeconds(100)), fading->GetGains(a, b, 0, 2)[1]);
    EXPECT_EQ(gainAfter(MicroSeconds(899)), fading->GetGains(a, b, 0, 2)[1]);
    EXPECT_EQ(gainAfter(MicroSeconds(1)), fading->GetGains(a, b, 1, 2)[1]);
}

TEST_F(Propagation, LayoutRunFixesPositionsAndShadowingButNotActivity)
{
    const auto observeWithRun = [](const char* run) {
        Config::SetGlobal("RngRun", StringValue(run));
        SlotLevelCell cell(MakeSetup({{"LayoutRun", "7"}}), Scoring::FORMULAS);
        return cell.Observe();
    };
    const Observation one = observeWithRun("1");
    const Observation two = observeWithRun("2");
    EXPECT_EQ(one.sus[3].gain[0], two.sus[3].gain[0]);
    EXPECT_NE(one.busy, two.busy);
    Config::SetGlobal("RngRun", StringValue("7"));
    EXPECT_EQ(SlotLevelCell(MakeSetup(), Scoring::FORMULAS).Observe().sus[3].gain[0],
              one.sus[3].gain[0]);
}

} // namespace support
