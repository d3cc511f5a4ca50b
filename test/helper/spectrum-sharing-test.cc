// SPDX-License-Identifier: GPL-2.0-only

#include "support/cells.h"

#include "ns3/cognitive-slicing-helper.h"
#include "ns3/constant-position-mobility-model.h"
#include "ns3/constant-velocity-mobility-model.h"
#include "ns3/spectrum-analyzer.h"
#include "ns3/waveform-generator.h"

#include <set>

namespace support
{

/// The two-channel test cell at the packet level, with 1 W for the eMBB user on the idle channel.
class SpectrumSharing : public Ns3Test
{
  public:
    void OnSlot(const Observation& /*observation*/, const Outcome& outcome)
    {
        m_slots.push_back(outcome.sus[0]);
    }

    void OnReport(Ptr<const SpectrumValue> psd)
    {
        m_report = psd->Copy();
    }

  protected:
    void Install(const Ptr<MobilityModel>& userMobility = nullptr)
    {
        const SlicingHelper helper(m_setup);
        const SlicingNodes nodes = helper.CreateNodes();
        if (userMobility)
        {
            nodes.sus.Get(0)->AggregateObject(userMobility);
        }
        m_cell = helper.Install(nodes, CreateGrantScheduler({{1, 1}, {}}), Seconds(1));
        helper.InstallTraffic(m_cell);
        m_cell.controller->TraceConnectWithoutContext("Slot",
                                                      MakeCallback(&SpectrumSharing::OnSlot, this));
    }

    static void RunOneSecond()
    {
        Simulator::Stop(Seconds(1) + NanoSeconds(1));
        Simulator::Run();
    }

    static Ptr<MobilityModel> CreateMobilityAt(double x)
    {
        const auto mobility = CreateObject<ConstantPositionMobilityModel>();
        mobility->SetPosition({x, 0, 0});
        return mobility;
    }

    SlicingSetup m_setup = MakeHandCell();
    SlicingNetwork m_cell;
    std::vector<SuOutcome> m_slots;
    Ptr<SpectrumValue> m_report;
};

TEST_F(SpectrumSharing, AWaveformGeneratorLowersTheRateWhileItSends)
{
    m_setup.layout.sus[0].profile.packetsPerSecond = 2000;
    Install();
    // On a spectrum model of its own: one band that covers ours, with 2 W per channel's width.
    const auto psd = Create<SpectrumValue>(Create<SpectrumModel>(Bands{{1.9e9, 2e9, 2.1e9}}));
    *psd = 2 / 180e3;
    const auto jammer = CreateObject<WaveformGenerator>();
    jammer->SetMobility(CreateMobilityAt(140));
    jammer->SetChannel(m_cell.channel);
    jammer->SetTxPowerSpectralDensity(psd);
    jammer->SetPeriod(MilliSeconds(1));
    jammer->SetDutyCycle(0.25);
    Simulator::Schedule(MicroSeconds(300), &WaveformGenerator::Start, jammer);
    RunOneSecond();
    const double expectedBps =
        180e3 * (0.25 * std::log2(1 + ComputeHandGain(10) / (2 * ComputeHandGain(30) + 1e-10)) +
                 0.75 * std::log2(1 + ComputeHandGain(10) / 1e-10));
    EXPECT_NEAR(m_slots.at(500).rateBps, expectedBps, 1e-6 * expectedBps);
    EXPECT_NEAR(m_cell.controller->GetMetrics().sus[0].flow.deliveredBits,
                expectedBps,
                0.005 * expectedBps);
}

TEST_F(SpectrumSharing, SpectrumAnalyzerMeasuresBothStations)
{
    Install();
    const auto analyzer =
        CreateObjectWithAttributes<SpectrumAnalyzer>("Resolution", TimeValue(MilliSeconds(100)));
    analyzer->SetMobility(CreateMobilityAt(60));
    analyzer->SetRxSpectrumModel(m_cell.channel->GetSpectrumModel());
    analyzer->TraceConnectWithoutContext(
        "AveragePowerSpectralDensityReport",
        MakeCallback(&SpectrumSharing::OnReport, static_cast<SpectrumSharing*>(this)));
    m_cell.channel->AddRx(analyzer);
    analyzer->Start();
    RunOneSecond();
    ASSERT_TRUE(m_report);
    EXPECT_NEAR((*m_report)[0] * 180e3 / (std::pow(10, 1.6) / 2 * ComputeHandGain(60)), 1, 1e-5);
    EXPECT_NEAR((*m_report)[1] * 180e3 / ComputeHandGain(40), 1, 1e-5);
    EXPECT_NEAR(m_slots.back().sinr, ComputeHandGain(10) / 1e-10, 1e-6)
        << "our own signals must not count twice";
}

TEST_F(SpectrumSharing, GainsFollowAMovingUser)
{
    const auto car = CreateObject<ConstantVelocityMobilityModel>();
    car->SetPosition({110, 0, 0});
    car->SetVelocity({40, 0, 0});
    Install(car);
    RunOneSecond();
    for (const int slot : {0, 1, 500, 999})
    {
        EXPECT_NEAR(m_slots.at(slot).sinr * 1e-10 / ComputeHandGain(10 + 0.04 * slot), 1, 1e-9);
    }
}

TEST_F(SpectrumSharing, ARandomLossModelIsRedrawnEachSlot)
{
    m_setup.loss->GetNext()->SetNext(CreateObject<NakagamiPropagationLossModel>());
    Install();
    RunOneSecond();
    std::set<double> sinrs;
    for (const SuOutcome& slot : m_slots)
    {
        sinrs.insert(slot.sinr);
    }
    EXPECT_EQ(sinrs.size(), 1000U);
}

} // namespace support
