// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-random.h"
#include "ns3/nstime.h"
#include "ns3/spectrum-propagation-loss-model.h"

#include <vector>

namespace ns3::cognitive
{

/**
 * Rayleigh block fading for any SpectrumChannel.
 *
 * Idealized: the power gain is exponential with mean 1, constant within a block, reciprocal, and
 * independent between blocks, bands and links. Repeated queries return the same value.
 */
class RayleighBlockFading : public SpectrumPropagationLossModel
{
  public:
    static TypeId GetTypeId();

    /// A link's linear power gain per band in a block. Does not use the simulator.
    std::vector<double> GetGains(const Ptr<const MobilityModel>& a,
                                 const Ptr<const MobilityModel>& b,
                                 uint64_t block,
                                 size_t bands) const;

    /// GetGains for a stream from RadioIdentity::GetLinkStream, without calls into ns-3.
    static std::vector<double> DrawGains(const Random& link, uint64_t block, size_t bands);

    /// The first element of DrawGains, without an allocation.
    static double DrawFirstGain(const Random& link, uint64_t block)
    {
        return link.For(block).Exponential();
    }

    /// Returns the number of streams used.
    int64_t AssignStreams(int64_t stream, Seed seed = Seed::GetGlobal());

  private:
    Ptr<SpectrumValue> DoCalcRxPowerSpectralDensity(Ptr<const SpectrumSignalParameters> params,
                                                    Ptr<const MobilityModel> a,
                                                    Ptr<const MobilityModel> b) const override;

    /// Overrides a pure virtual from ns-3.41 on.
    int64_t DoAssignStreams(int64_t stream);

    Time m_block;
    Random m_random{Random::ForStream(Random::AllocateStream())};
};

} // namespace ns3::cognitive
