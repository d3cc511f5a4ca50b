// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-shadowing.h"

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-log.h"
#include "ns3/cognitive-radio-identity.h"
#include "ns3/integer.h"

#include <cmath>
#include <numbers>

namespace ns3::cognitive
{

COGNITIVE_LOG_DEFINE(LogNormalShadowing);
NS_OBJECT_ENSURE_REGISTERED(LogNormalShadowing);

TypeId
LogNormalShadowing::GetTypeId()
{
    static TypeId tid =
        AttributeBuilder<LogNormalShadowing>(
            MakeTypeId<LogNormalShadowing, PropagationLossModel>("LogNormalShadowing"))
            .AddDouble("SigmaDb",
                       "Standard deviation of the shadowing, in dB",
                       {8, 0, 50},
                       &LogNormalShadowing::m_sigmaDb)
            .AddDouble("Decorrelation",
                       "Displacement in m at which the shadowing's correlation is 1/e; 0 keeps the "
                       "shadowing constant",
                       {0, 0, 1e9},
                       &LogNormalShadowing::m_decorrelationM)
            .AddDouble("Onset",
                       "Onset distance in m: at distance d the standard deviation is SigmaDb * (1 "
                       "- exp(-d / Onset)); 0 disables it",
                       {0, 0, 1e9},
                       &LogNormalShadowing::m_onsetM)
            .Add("Run",
                 "Run number of the shadowing realization; -1 uses RngRun",
                 IntegerValue(-1),
                 MakeIntegerAccessor(&LogNormalShadowing::m_run),
                 MakeIntegerChecker<int64_t>(-1));
    return tid;
}

double
LogNormalShadowing::DoCalcRxPower(double txPowerDbm,
                                  Ptr<MobilityModel> a,
                                  Ptr<MobilityModel> b) const
{
    if (!m_seed)
    {
        m_seed = Seed::GetGlobal();
    }
    const Seed seed{m_seed->seed, m_run < 0 ? m_seed->run : static_cast<uint64_t>(m_run)};
    const uint64_t idA = RadioIdentity::GetId(a);
    const uint64_t idB = RadioIdentity::GetId(b);
    Random link = RadioIdentity::GetLinkStream(seed.GetStream(m_stream), idA, idB);
    const double sigmaDb =
        m_onsetM > 0 ? -m_sigmaDb * std::expm1(-a->GetDistanceFrom(b) / m_onsetM) : m_sigmaDb;
    if (m_decorrelationM == 0)
    {
        return txPowerDbm - sigmaDb * link.Normal();
    }
    if (idA > idB)
    {
        std::swap(a, b);
    }
    return txPowerDbm - sigmaDb * DrawField(link, a->GetPosition(), b->GetPosition());
}

double
LogNormalShadowing::DrawField(Random link, const Vector& first, const Vector& second) const
{
    // A sum of plane waves, with wave numbers drawn from the spectrum of the exponential
    // correlation.
    constexpr int WAVE_COUNT = 24;
    double sum = 0;
    for (int wave = 0; wave < WAVE_COUNT; ++wave)
    {
        double phase = 2 * std::numbers::pi * link.Uniform();
        for (const Vector& position : {first, second})
        {
            const double waveNumber =
                std::sqrt(std::pow(link.Uniform(), -2) - 1) / m_decorrelationM;
            const double direction = 2 * std::numbers::pi * link.Uniform();
            phase +=
                waveNumber * (position.x * std::cos(direction) + position.y * std::sin(direction));
        }
        sum += std::cos(phase);
    }
    return sum * std::sqrt(2.0 / WAVE_COUNT);
}

int64_t
LogNormalShadowing::DoAssignStreams(int64_t stream)
{
    COGNITIVE_LOG(LogNormalShadowing, INFO, "stream {}", stream);
    m_stream = stream;
    m_seed = m_explicitSeed;
    return 1;
}

} // namespace ns3::cognitive
