// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include <algorithm>

namespace ns3::cognitive
{

/// The state of an ideal battery, for both levels. Its only loss is overflow.
class EnergyStore
{
  public:
    EnergyStore(double capacityJ, double levelJ)
        : m_capacityJ(capacityJ),
          m_levelJ(levelJ)
    {
    }

    /// Adds energy in J, which may be negative. The level is clamped to [0, capacity].
    void Add(double joules)
    {
        const double unboundedJ = m_levelJ + joules;
        m_levelJ = std::clamp(unboundedJ, 0.0, m_capacityJ);
        m_spilledJ += std::max(0.0, unboundedJ - m_capacityJ);
    }

    /// The stored energy in J.
    double GetLevel() const
    {
        return m_levelJ;
    }

    /// The energy in J that was discarded at full capacity.
    double GetSpilledEnergy() const
    {
        return m_spilledJ;
    }

  private:
    double m_capacityJ;
    double m_levelJ;
    double m_spilledJ = 0;
};

} // namespace ns3::cognitive
