// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-random.h"

#include <vector>

namespace ns3::cognitive
{

/// Independent Rayleigh fading processes, each h(t) = r h(t - 1) + sqrt(1 - r^2) e(t) with e
/// complex normal of unit power. This is the first-order autoregressive approximation of Jakes'
/// model.
class JakesFading
{
  public:
    /// Draws each h from the stationary distribution.
    JakesFading(size_t count, double correlation, const Random& random);

    /// @return r = J0(2 pi dopplerHz slotS).
    static double ComputeCorrelation(double dopplerHz, double slotS);

    /// Advances by one slot.
    void Advance();

    /// @return |h|^2, which has mean 1.
    float GetPowerGain(size_t index) const
    {
        return m_parts[2 * index] * m_parts[2 * index] +
               m_parts[2 * index + 1] * m_parts[2 * index + 1];
    }

  private:
    void Update(double correlation);

    double m_correlation;
    Random m_random;
    std::vector<float> m_parts; ///< The real and the imaginary part of each h.
};

} // namespace ns3::cognitive
