// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-traffic-source.h"

#include "ns3/cognitive-thread-safety.h"
#include "ns3/double.h"
#include "ns3/object-factory.h"
#include "ns3/rng-seed-manager.h"

#include <utility>

namespace ns3::cognitive
{

namespace
{

Nanos
DrawArrivalGap(Random& random, double packetsPerSecond)
{
    constexpr double MAX_GAP_S = 1e9;
    const double gapS = random.Exponential() / packetsPerSecond;
    return gapS < MAX_GAP_S ? ToNanos(gapS) : NEVER;
}

uint32_t
ToPacketBytes(double sample)
{
    return static_cast<uint32_t>(
        std::lround(std::clamp<double>(sample, HEADER_BYTES, MAX_PACKET_BYTES)));
}

} // namespace

// ns-3 keeps the upper half of its generator's streams for assigned stream numbers.
NormalSampler::NormalSampler(Seed seed, int64_t stream)
    : m_uniform(std::in_place, seed.seed, (uint64_t{1} << 63) + stream, seed.run)
{
}

double
NormalSampler::Draw()
{
    // Marsaglia's polar method, which yields two samples per accepted point.
    while (!m_spare)
    {
        const double x = (2 * m_uniform->RandU01()) - 1;
        const double y = (2 * m_uniform->RandU01()) - 1;
        if (const double radiusSquared = (x * x) + (y * y); radiusSquared <= 1)
        {
            const double scale = std::sqrt(-2 * std::log(radiusSquared) / radiusSquared);
            m_spare = y * scale;
            return x * scale;
        }
    }
    return *std::exchange(m_spare, std::nullopt);
}

Ptr<RandomVariableStream>
TrafficSource::CreateNormalSizes(const UserProfile& profile)
{
    return CreateObjectWithAttributes<NormalRandomVariable>(
        "Mean",
        DoubleValue(profile.packetBytes),
        "Variance",
        DoubleValue(profile.sigmaBytes * profile.sigmaBytes));
}

Nanos
TrafficSource::DrawGap()
{
    return DrawArrivalGap(gaps, packetsPerSecond);
}

uint32_t
TrafficSource::DrawBytes() const
{
    return ToPacketBytes(sizeBytes->GetValue());
}

int64_t
TrafficSource::AssignStreams(int64_t stream, Seed seed)
{
    gaps = seed.GetStream(stream);
    // SetStream takes its seed only from the globals, so they are replaced for that call.
    const Ns3Lock lock;
    const Seed global = Seed::GetGlobal();
    RngSeedManager::SetSeed(seed.seed);
    RngSeedManager::SetRun(seed.run);
    sizeBytes->SetStream(stream + 1);
    RngSeedManager::SetSeed(global.seed);
    RngSeedManager::SetRun(global.run);
    return 2;
}

ProfileTraffic::ProfileTraffic(const UserProfile& profile, int64_t stream, Seed seed)
    : m_profile(profile),
      m_gaps(seed.GetStream(stream)),
      m_sizes(seed, stream + 1)
{
}

Nanos
ProfileTraffic::DrawGap()
{
    return DrawArrivalGap(m_gaps, m_profile.packetsPerSecond);
}

uint32_t
ProfileTraffic::DrawBytes()
{
    return ToPacketBytes(m_profile.packetBytes + (m_sizes.Draw() * m_profile.sigmaBytes));
}

} // namespace ns3::cognitive
