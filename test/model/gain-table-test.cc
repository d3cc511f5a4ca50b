// SPDX-License-Identifier: GPL-2.0-only

#include "support/cell.h"

#include "ns3/cognitive-gain-table.h"
#include "ns3/cognitive-shadowing.h"
#include "ns3/cognitive-slicing-helper.h"
#include "ns3/constant-position-mobility-model.h"

namespace support
{

namespace
{

using GainUpdate = Ns3Test;

/// Runs the default `cell` at the packet level, and calls `change` in the middle of slot 2.
/// @return Per slot, the gain in dB from the CBS to each SU.
std::vector<std::vector<double>>
RecordGainsDb(const SlicingSetup& setup, const std::function<void(const SlicingNodes&)>& change)
{
    std::vector<std::vector<double>> gainsDb;
    const SlicingHelper helper(setup);
    const SlicingNodes nodes = helper.CreateNodes();
    helper.Install(
        nodes,
        CreateObject<ScriptedCell>([&](const Observation& observation, Decision&, Random&) {
            gainsDb.emplace_back();
            for (const SuObservation& su : observation.sus)
            {
                gainsDb.back().push_back(LinearToDb(su.gain[0]));
            }
        }),
        MilliSeconds(5));
    Simulator::Stop(MicroSeconds(2500));
    Simulator::Run();
    change(nodes);
    Simulator::Stop(MilliSeconds(2));
    Simulator::Run();
    Simulator::Destroy();
    return gainsDb;
}

TEST_F(GainUpdate, MatrixLossAppliesInTheNextSlot)
{
    for (const bool appendedLater : {false, true})
    {
        const SlicingSetup setup = MakeCell();
        const auto matrix = CreateWith<MatrixPropagationLossModel>({{"DefaultLoss", "0"}});
        setup.loss->GetNext()->SetNext(appendedLater ? nullptr : matrix);
        const auto gainsDb = RecordGainsDb(setup, [&](const SlicingNodes& nodes) {
            setup.loss->GetNext()->SetNext(matrix);
            matrix->SetLoss(nodes.cbs->GetObject<MobilityModel>(),
                            nodes.sus.Get(7)->GetObject<MobilityModel>(),
                            20);
        });
        EXPECT_EQ(gainsDb.at(2), gainsDb.at(0));
        EXPECT_NEAR(gainsDb.at(3)[7], gainsDb.at(2)[7] - 20, 1e-9);
        EXPECT_EQ(gainsDb.at(3)[6], gainsDb.at(2)[6]);
    }
}

TEST_F(GainUpdate, AttributeChangeOfAStaticChainAppliesInTheNextSlot)
{
    for (const auto& [index, name, value] : {std::tuple(0, "Exponent", "3"),
                                             {0, "ReferenceLoss", "40"},
                                             {1, "SigmaDb", "4"},
                                             {1, "Onset", "10"},
                                             {1, "Decorrelation", "50"}})
    {
        const auto change = [&](const SlicingSetup& setup) {
            const Ptr<PropagationLossModel> first = setup.loss;
            (index == 0 ? first : first->GetNext())->SetAttribute(name, StringValue(value));
        };
        const SlicingSetup changedAtStart = MakeCell();
        change(changedAtStart);
        const auto expectedDb = RecordGainsDb(changedAtStart, [](const SlicingNodes&) {});
        const SlicingSetup setup = MakeCell();
        const auto gainsDb = RecordGainsDb(setup, [&](const SlicingNodes&) { change(setup); });
        EXPECT_NE(gainsDb.at(2), expectedDb.at(0)) << name;
        EXPECT_EQ(gainsDb.at(3), expectedDb.at(0)) << name;
    }
}

TEST_F(GainUpdate, SlotLevelEvaluatesANonStaticChainInEachSlot)
{
    const SlicingSetup setup = MakeHandCell();
    const auto matrix = CreateWith<MatrixPropagationLossModel>({{"DefaultLoss", "0"}});
    setup.loss->GetNext()->SetNext(matrix);
    SlotLevelCell cell(setup, Scoring::FORMULAS);
    cell.Step(Decision(cell.Observe()));
    matrix->SetDefaultLoss(10);
    EXPECT_NEAR(cell.Observe().sus[0].gain[0] / ComputeHandGain(10), 0.1, 1e-12);
}

TEST_F(GainUpdate, StaticLinksAreCachedAndProbedWhileAnotherRadioMoves)
{
    RadioMedium medium({});
    medium.AddTransmitter();
    std::vector<Ptr<MobilityModel>> radios;
    for (const double x : {0, 1, 10, 100})
    {
        radios.emplace_back(CreateObject<ConstantPositionMobilityModel>())->SetPosition({x, 0, 0});
        medium.AddReceiver();
    }
    const auto loss = CreateWith<LogDistancePropagationLossModel>({{"ReferenceLoss", "0"}});
    GainTable table;
    const auto countWrites = [&](double maxLossDb = UNLIMITED) {
        const uint64_t version = medium.GetVersion();
        table.UpdatePathLoss(medium, loss, std::span(radios).first(1), radios, maxLossDb);
        table.Apply(medium, {});
        return medium.GetVersion() - version;
    };
    EXPECT_EQ(countWrites(), 4U);
    EXPECT_EQ(medium.GetGain(0, 0)[0], 0) << "no link from a node to itself";
    EXPECT_EQ(countWrites(), 0U);
    radios[3]->SetPosition({200, 0, 0});
    EXPECT_EQ(countWrites(), 1U);
    radios[3]->SetPosition({300, 0, 0});
    loss->SetPathLossExponent(2);
    EXPECT_EQ(countWrites(), 4U);
    EXPECT_DOUBLE_EQ(medium.GetGain(0, 2)[0], 0.01);
    countWrites(30);
    EXPECT_EQ(medium.GetGain(0, 3)[0], 0) << "the loss exceeds maxLossDb";
}

} // namespace

} // namespace support
