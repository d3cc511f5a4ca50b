// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-energy-detector.h"

#include "ns3/cognitive-log.h"

#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <boost/math/tools/roots.hpp>
#include <random>

namespace ns3::cognitive
{

COGNITIVE_LOG_DEFINE(EnergyDetector);

namespace
{

struct RandomEngine
{
    using result_type = uint64_t;

    Random& random;

    static constexpr result_type min()
    {
        return 0;
    }

    static constexpr result_type max()
    {
        return UINT64_MAX;
    }

    result_type operator()() const
    {
        return random.Bits();
    }
};

} // namespace

EnergyDetector::EnergyDetector(double samples,
                               double falseAlarm,
                               double missLimit,
                               uint32_t sensors,
                               uint32_t quorum)
    : m_samples(samples),
      m_missLimit(missLimit),
      m_quorum(quorum),
      // P(at least k of n) is the regularized incomplete beta function of one sensor's probability.
      m_falseAlarmThreshold(boost::math::gamma_q_inv(
          samples,
          boost::math::ibeta_inv(quorum, sensors - quorum + 1, falseAlarm))),
      m_missThreshold(boost::math::gamma_p_inv(
          samples,
          boost::math::ibeta_inv(sensors - quorum + 1, quorum, missLimit))),
      m_snrs(sensors)
{
    SetSnr(0);
}

void
EnergyDetector::SetSnr(double snr)
{
    SetSnrs(std::vector(m_snrs.size(), snr));
}

void
EnergyDetector::SetSnrs(std::span<const double> snrs)
{
    m_snrs.assign_range(snrs);
    const auto [minSnr, maxSnr] = std::ranges::minmax(snrs);
    m_threshold = std::min(m_falseAlarmThreshold, m_missThreshold * (1 + minSnr));
    const double high = std::min(m_falseAlarmThreshold, m_missThreshold * (1 + maxSnr));
    const auto computeExcess = [&](double threshold) {
        return ComputeMissProbability(snrs, threshold) - m_missLimit;
    };
    if (m_threshold < high && computeExcess(high) <= 0)
    {
        m_threshold = high;
    }
    else if (m_threshold < high && computeExcess(m_threshold) < 0)
    {
        uintmax_t steps = 50;
        m_threshold =
            boost::math::tools::toms748_solve(computeExcess,
                                              m_threshold,
                                              high,
                                              boost::math::tools::eps_tolerance<double>(24),
                                              steps)
                .first;
    }
    COGNITIVE_LOG(EnergyDetector, DEBUG, "SNR {:g}, threshold {:g}", maxSnr, m_threshold);
}

bool
EnergyDetector::Sense(bool busy, Random& random) const
{
    return busy ? Sense(m_snrs, random) : Sense(std::vector(m_snrs.size(), 0.0), random);
}

bool
EnergyDetector::Sense(std::span<const double> snrs, Random& random) const
{
    RandomEngine engine{random};
    uint32_t detections = 0;
    for (const double snr : snrs)
    {
        detections += std::gamma_distribution(m_samples)(engine) * (1 + snr) > m_threshold ? 1 : 0;
    }
    return detections >= m_quorum;
}

bool
EnergyDetector::IsDetectable(std::span<const double> snrs) const
{
    return ComputeMissProbability(snrs, m_threshold) <= m_missLimit * (1 + 1e-9);
}

double
EnergyDetector::GetFalseAlarmProbability() const
{
    return boost::math::ibeta(m_quorum,
                              m_snrs.size() - m_quorum + 1,
                              boost::math::gamma_q(m_samples, m_threshold));
}

double
EnergyDetector::GetMissProbability() const
{
    return ComputeMissProbability(m_snrs, m_threshold);
}

double
EnergyDetector::ComputeMissProbability(std::span<const double> snrs, double threshold) const
{
    // The Poisson binomial distribution of the number of detections, below the quorum.
    std::vector<double> probabilities(m_quorum);
    probabilities[0] = 1;
    for (const double snr : snrs)
    {
        const double miss = boost::math::gamma_p(m_samples, threshold / (1 + snr));
        for (size_t count = m_quorum; count-- > 0;)
        {
            probabilities[count] = probabilities[count] * miss +
                                   (count > 0 ? probabilities[count - 1] * (1 - miss) : 0);
        }
    }
    return std::ranges::fold_left(probabilities, 0.0, std::plus());
}

} // namespace ns3::cognitive
