// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-rayleigh-fading.h"

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-log.h"
#include "ns3/cognitive-radio-identity.h"
#include "ns3/simulator.h"
#include "ns3/spectrum-signal-parameters.h"

#include <algorithm>

namespace ns3::cognitive
{

COGNITIVE_LOG_DEFINE(RayleighBlockFading);
NS_OBJECT_ENSURE_REGISTERED(RayleighBlockFading);

TypeId
RayleighBlockFading::GetTypeId()
{
    static TypeId tid =
        MakeTypeId<RayleighBlockFading, SpectrumPropagationLossModel>("RayleighBlockFading")
            .AddAttribute("Block",
                          "Duration of a fading block; the scenarios set it to their slot length",
                          TimeValue(MilliSeconds(1)),
                          MakeTimeAccessor(&RayleighBlockFading::m_block),
                          MakeTimeChecker(NanoSeconds(1)));
    return tid;
}

std::vector<double>
RayleighBlockFading::GetGains(const Ptr<const MobilityModel>& a,
                              const Ptr<const MobilityModel>& b,
                              uint64_t block,
                              size_t bands) const
{
    const uint64_t idA = RadioIdentity::GetId(a);
    return DrawGains(RadioIdentity::GetLinkStream(m_random, idA, RadioIdentity::GetId(b)),
                     block,
                     bands);
}

std::vector<double>
RayleighBlockFading::DrawGains(const Random& link, uint64_t block, size_t bands)
{
    Random random = link.For(block);
    std::vector<double> gains(bands);
    std::ranges::generate(gains, [&] { return random.Exponential(); });
    return gains;
}

Ptr<SpectrumValue>
RayleighBlockFading::DoCalcRxPowerSpectralDensity(Ptr<const SpectrumSignalParameters> params,
                                                  Ptr<const MobilityModel> a,
                                                  Ptr<const MobilityModel> b) const
{
    Ptr<SpectrumValue> faded = params->psd->Copy();
    const auto block =
        static_cast<uint64_t>(Simulator::Now().GetTimeStep() / m_block.GetTimeStep());
    const std::vector<double> gains = GetGains(a, b, block, faded->GetValuesN());
    for (size_t band = 0; band < gains.size(); ++band)
    {
        (*faded)[band] *= gains[band];
    }
    return faded;
}

int64_t
RayleighBlockFading::AssignStreams(int64_t stream, Seed seed)
{
    COGNITIVE_LOG(RayleighBlockFading, INFO, "stream {}, run {}", stream, seed.run);
    m_random = seed.GetStream(stream);
    return 1;
}

int64_t
RayleighBlockFading::DoAssignStreams(int64_t stream)
{
    return AssignStreams(stream);
}

} // namespace ns3::cognitive
