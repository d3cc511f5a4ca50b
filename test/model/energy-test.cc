// SPDX-License-Identifier: GPL-2.0-only

#include "support/cells.h"

#include "ns3/basic-energy-source.h"
#include "ns3/cognitive-battery.h"
#include "ns3/cognitive-harvester.h"
#include "ns3/cognitive-radio-energy-model.h"
#include "ns3/double.h"

namespace support
{

class Energy : public Ns3Test
{
  protected:
    static void RunFor(double seconds)
    {
        Simulator::Stop(Seconds(seconds));
        Simulator::Run();
    }
};

TEST_F(Energy, BatteryChargesFromZeroAndOverflows)
{
    const auto battery = CreateObjectWithAttributes<Battery>("Capacity", DoubleValue(0.2));
    const auto harvester = CreateObject<TimeSwitchingHarvester>();
    harvester->Install(battery);
    harvester->StartSlot(0.25, Seconds(1));
    RunFor(0.75);
    EXPECT_EQ(battery->GetRemainingEnergy(), 0) << "harvesting is at the end of the slot";
    RunFor(0.25);
    EXPECT_NEAR(battery->GetRemainingEnergy(), 0.25 * harvester->GetAvailablePower(), 1e-15);
    for (int slot = 0; slot < 2000; ++slot)
    {
        harvester->StartSlot(0.5, Seconds(1));
        RunFor(1);
    }
    EXPECT_EQ(battery->GetEnergyFraction(), 1);
    EXPECT_NEAR(harvester->GetHarvestedEnergy() / 2000, 0.5 * 0.9 * 0.05, 0.001);
    EXPECT_NEAR(battery->GetSpilledEnergy() + 0.2, harvester->GetHarvestedEnergy(), 1e-12);
    battery->Dispose();
}

TEST_F(Energy, RadioStopsDrawingAtDepletion)
{
    const auto battery = CreateObjectWithAttributes<Battery>("InitialEnergy", DoubleValue(0.3));
    const auto radio = CreateObject<RadioEnergyModel>();
    radio->SetEnergySource(battery);
    radio->SetTransmitPower(0.1);
    RunFor(1);
    EXPECT_NEAR(battery->GetRemainingEnergy(), 0.2, 1e-15);
    RunFor(9);
    EXPECT_NEAR(radio->GetTotalEnergyConsumption(), 0.3, 1e-9);
    EXPECT_EQ(battery->GetRemainingEnergy(), 0);
    battery->Dispose();
}

TEST_F(Energy, RadioAndHarvesterWorkWithBasicEnergySource)
{
    const auto source =
        CreateObjectWithAttributes<BasicEnergySource>("BasicEnergySourceInitialEnergyJ",
                                                      DoubleValue(10));
    source->SetNode(CreateObject<Node>());
    const auto radio = CreateObject<RadioEnergyModel>();
    const auto harvester = CreateObject<TimeSwitchingHarvester>();
    radio->SetEnergySource(source);
    harvester->Install(source);
    radio->SetTransmitPower(0.1);
    harvester->StartSlot(0.5, Seconds(2));
    RunFor(3);
    EXPECT_NEAR(source->GetRemainingEnergy(), 10 - 0.3 + harvester->GetAvailablePower(), 1e-8);
    source->Dispose();
    harvester->Dispose();
}

/// Parameters: whether the source is a BasicEnergySource, and the index of the call before which
/// the caller registers the model or the harvester (none for -1).
class EnergyRegistration : public Energy, public testing::WithParamInterface<std::tuple<bool, int>>
{
  protected:
    void SetUp() override
    {
        if (std::get<0>(GetParam()))
        {
            m_source = CreateWith<BasicEnergySource>({{"BasicEnergySourceInitialEnergyJ", "10"}});
        }
        else
        {
            m_source = CreateWith<Battery>({{"Capacity", "20"}, {"InitialEnergy", "10"}});
        }
        m_source->SetNode(CreateObject<Node>());
    }

    void TearDown() override
    {
        m_source->Dispose();
        Energy::TearDown();
    }

    static void RunInOrder(std::vector<std::function<void()>> calls,
                           const std::function<void()>& registration)
    {
        if (const int index = std::get<1>(GetParam()); index >= 0)
        {
            calls.insert(calls.begin() + index, registration);
        }
        std::ranges::for_each(calls, [](const auto& call) { call(); });
    }

    Ptr<EnergySource> m_source;
};

TEST_P(EnergyRegistration, RadioDrawsItsPowerOnce)
{
    const auto radio = CreateObject<RadioEnergyModel>();
    RunInOrder({[&] { radio->SetEnergySource(m_source); }, [&] { radio->SetTransmitPower(1); }},
               [&] { m_source->AppendDeviceEnergyModel(radio); });
    RunFor(2);
    EXPECT_NEAR(m_source->GetRemainingEnergy(), 8, 1e-8);
    EXPECT_DOUBLE_EQ(radio->GetTotalEnergyConsumption(), 2);
    if (std::get<1>(GetParam()) < 2)
    {
        EXPECT_EQ(m_source->FindDeviceEnergyModels(RadioEnergyModel::GetTypeId()).GetN(), 1U);
        EXPECT_DOUBLE_EQ(radio->GetCurrentA() * m_source->GetSupplyVoltage(), 1);
    }
    EXPECT_THAT(GetErrorMessage([&] { radio->SetEnergySource(CreateObject<Battery>()); }),
                testing::HasSubstr("another source"));
}

TEST_P(EnergyRegistration, HarvesterDeliversItsPowerOnce)
{
    const auto harvester = CreateWith<TimeSwitchingHarvester>({{"AmbientMax", "0"}});
    harvester->SetReplayedPower(1);
    RunInOrder(
        {[&] { harvester->Install(m_source); }, [&] { harvester->StartSlot(0, Seconds(1)); }},
        [&] { m_source->ConnectEnergyHarvester(harvester); });
    harvester->StartSlot(1, Seconds(2));
    RunFor(3);
    EXPECT_NEAR(m_source->GetRemainingEnergy(), 12, 1e-8);
    EXPECT_DOUBLE_EQ(harvester->GetHarvestedEnergy(), 2);
}

INSTANTIATE_TEST_SUITE_P(SourcesAndOrders,
                         EnergyRegistration,
                         testing::Combine(testing::Bool(), testing::Range(-1, 3)));

TEST(Conversion, TheLogisticCurveStartsAtZeroAndSaturates)
{
    const Conversion curve{true};
    const double offset = 1 / (1 + std::exp(150 * 0.014));
    EXPECT_EQ(curve.ComputeStoredW(0), 0);
    EXPECT_NEAR(curve.ComputeStoredW(0.014), 0.024 * (0.5 - offset) / (1 - offset), 1e-15);
    EXPECT_NEAR(curve.ComputeStoredW(10), 0.024, 1e-15);
}

} // namespace support
