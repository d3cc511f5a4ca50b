// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-random.h"
#include "ns3/propagation-loss-model.h"
#include "ns3/vector.h"

#include <optional>

namespace ns3::cognitive
{

/**
 * Log-normal shadowing, to chain after a path-loss model.
 *
 * Idealized: a link has one reciprocal value, and links are independent. By default the value does
 * not depend on the positions. With Decorrelation it is a smooth random field over both positions,
 * with correlation exp(-displacement / Decorrelation), as in Gudmundson's model. Values are
 * recomputed from the link's stream, so no state is stored per link.
 */
class LogNormalShadowing : public PropagationLossModel
{
  public:
    static TypeId GetTypeId();

    /// Replaces the global RngSeed and RngRun for this model. The Run attribute takes precedence.
    void SetSeed(Seed seed)
    {
        m_seed = m_explicitSeed = seed;
    }

  private:
    double DoCalcRxPower(double txPowerDbm,
                         Ptr<MobilityModel> a,
                         Ptr<MobilityModel> b) const override;
    int64_t DoAssignStreams(int64_t stream) override;

    double DrawField(Random link, const Vector& first, const Vector& second) const;

    double m_sigmaDb = 0;
    double m_decorrelationM = 0;
    double m_onsetM = 0;
    int64_t m_run = -1;
    int64_t m_stream = Random::AllocateStream();
    std::optional<Seed> m_explicitSeed;
    mutable std::optional<Seed> m_seed; ///< The explicit seed, or the global one at the first draw.
};

} // namespace ns3::cognitive
