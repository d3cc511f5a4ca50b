// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-random.h"
#include "ns3/cognitive-units.h"
#include "ns3/cognitive-user-profile.h"
#include "ns3/random-variable-stream.h"
#include "ns3/rng-stream.h"

#include <optional>

namespace ns3::cognitive
{

/// Size of the IPv4 and UDP headers. Packet sizes include them, so it is also the minimum size.
constexpr uint32_t HEADER_BYTES = 28;
constexpr uint32_t MAX_PACKET_BYTES = 65535;

/// A copyable generator of the standard normal samples that ns-3's NormalRandomVariable uses on the
/// same stream.
class NormalSampler
{
  public:
    NormalSampler(Seed seed, int64_t stream);

    double Draw();

  private:
    std::optional<RngStream> m_uniform; ///< Always set; RngStream lacks a declared assignment.
    std::optional<double> m_spare;
};

/// Generates Poisson arrivals with packet sizes from an ns-3 random variable.
struct TrafficSource
{
    double packetsPerSecond = 0;
    Ptr<RandomVariableStream> sizeBytes; ///< Includes the headers.
    Random gaps{Random::ForStream(Random::AllocateStream())};

    /// The normal distribution of a profile's packet sizes in bytes.
    static Ptr<RandomVariableStream> CreateNormalSizes(const UserProfile& profile);

    /// The time to the next packet in ns, or NEVER.
    Nanos DrawGap();
    /// The next packet size, clamped to [HEADER_BYTES, MAX_PACKET_BYTES].
    uint32_t DrawBytes() const;

    /// Returns the number of streams used.
    int64_t AssignStreams(int64_t stream, Seed seed = Seed::GetGlobal());
};

/// The arrivals of a TrafficSource with CreateNormalSizes on the same stream, as a plain value.
class ProfileTraffic
{
  public:
    ProfileTraffic(const UserProfile& profile, int64_t stream, Seed seed);

    /// See TrafficSource::DrawGap and DrawBytes.
    Nanos DrawGap();
    uint32_t DrawBytes();

  private:
    UserProfile m_profile;
    Random m_gaps;
    NormalSampler m_sizes;
};

} // namespace ns3::cognitive
