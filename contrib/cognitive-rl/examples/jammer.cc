// SPDX-License-Identifier: GPL-2.0-only

// Other ns-3 PHYs share the channel: a stock WaveformGenerator jams the band from the second second
// on.

#include "ns3/cognitive-registry.h"
#include "ns3/cognitive-slicing-helper.h"
#include "ns3/command-line.h"
#include "ns3/constant-position-mobility-model.h"
#include "ns3/simulator.h"
#include "ns3/waveform-generator.h"

using namespace ns3;
using namespace ns3::cognitive;

int
main(int argc, char** argv)
{
    CommandLine().Parse(argc, argv);
    const SlicingSetup setup = CreateObject<SlicingScenario>()->CreateSetup();
    const SlicingHelper helper(setup);
    const SlicingNetwork cell =
        helper.Install(helper.CreateNodes(), CreateScheduler("round-robin"), Seconds(2));

    const auto place = CreateObject<ConstantPositionMobilityModel>();
    place->SetPosition({60, 60, 0});
    const auto oneWattPerChannel = Create<SpectrumValue>(cell.channel->GetSpectrumModel());
    *oneWattPerChannel = 1 / setup.cell.band.channelHz;
    const auto jammer = CreateObject<WaveformGenerator>();
    jammer->SetMobility(place);
    jammer->SetChannel(cell.channel);
    jammer->SetTxPowerSpectralDensity(oneWattPerChannel);
    jammer->SetDutyCycle(1);

    Simulator::Stop(Seconds(1));
    Simulator::Run();
    const double before = cell.controller->GetMetrics().GetFormulaScore().spectralEfficiency;
    jammer->Start();
    Simulator::Stop(Seconds(1));
    Simulator::Run();
    const double overBoth = cell.controller->GetMetrics().GetFormulaScore().spectralEfficiency;
    std::cout << "granted bit/s/Hz: " << before << " before the jammer, " << 2 * overBoth - before
              << " with it\n";
    Simulator::Destroy();
}
