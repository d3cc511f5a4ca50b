// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-jakes-fading.h"

#include <boost/random/normal_distribution.hpp>
#include <cmath>
#include <numbers>

namespace ns3::cognitive
{

namespace
{

/// Random as a UniformRandomBitGenerator.
struct RandomBitGenerator
{
    using result_type = uint64_t;

    static constexpr result_type min()
    {
        return 0;
    }

    static constexpr result_type max()
    {
        return UINT64_MAX;
    }

    result_type operator()()
    {
        return random.Bits();
    }

    Random random;
};

} // namespace

JakesFading::JakesFading(size_t count, double correlation, const Random& random)
    : m_correlation(correlation),
      m_random(random),
      m_parts(2 * count)
{
    Update(0);
}

double
JakesFading::ComputeCorrelation(double dopplerHz, double slotS)
{
    return std::cyl_bessel_j(0.0, 2 * std::numbers::pi * dopplerHz * slotS);
}

void
JakesFading::Advance()
{
    Update(m_correlation);
}

void
JakesFading::Update(double correlation)
{
    // Boost's ziggurat sampler is several times faster than Random::Normal's Box-Muller transform.
    boost::random::normal_distribution<double> innovation(
        0,
        std::sqrt((1 - correlation * correlation) / 2));
    RandomBitGenerator generator{m_random};
    for (float& part : m_parts)
    {
        part = static_cast<float>(correlation * part + innovation(generator));
    }
    m_random = generator.random;
}

} // namespace ns3::cognitive
