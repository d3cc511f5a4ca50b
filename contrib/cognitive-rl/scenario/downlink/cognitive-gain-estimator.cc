// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-gain-estimator.h"

#include <algorithm>
#include <cmath>

namespace ns3::cognitive
{

namespace
{

constexpr uint64_t GAIN_WINDOW_SLOTS = 100;
constexpr double SAMPLE_DECAY = 0.999;

double
GetLogGain(double gain)
{
    return std::log(std::max(gain, 1e-100));
}

} // namespace

void
GainEstimator::UpdateLink(PerChannel& gain, uint32_t channelCount, LinkState& state) const
{
    std::vector<double> values(gain.IsFlat() ? 0 : channelCount);
    double common = gain.IsFlat() ? GetLogGain(gain[0]) : 0;
    for (uint32_t k = 0; k < values.size(); ++k)
    {
        values[k] = GetLogGain(gain[k]);
        common += values[k] / channelCount;
    }
    state.mean +=
        (common - state.mean) / static_cast<double>(std::min(m_slotCount, GAIN_WINDOW_SLOTS));
    state.commonDeviation = common - state.mean;
    for (double& value : values)
    {
        value = std::exp(m_coefficients[1] * (value - common));
    }
    gain = {std::exp(state.mean + m_coefficients[0] * state.commonDeviation), std::move(values)};
}

const Observation&
GainEstimator::Estimate(const Observation& observation)
{
    if (!m_isActive)
    {
        // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): avoids a copy in each slot.
        return observation;
    }
    ++m_slotCount;
    m_estimated = observation;
    m_links.resize(2 * observation.sus.size() + 3 * observation.pairs.size());
    auto state = m_links.begin();
    for (SuObservation& su : m_estimated.sus)
    {
        for (PerChannel* gain : {&su.gain, &su.primaryGain})
        {
            UpdateLink(*gain, observation.Channels(), *state++);
        }
    }
    for (PairObservation& pair : m_estimated.pairs)
    {
        for (PerChannel* gain : {&pair.gain, &pair.gainFromCbs, &pair.gainFromPbs})
        {
            UpdateLink(*gain, observation.Channels(), *state++);
        }
    }
    return m_estimated;
}

void
GainEstimator::AddSample(const std::array<double, 2>& deviations, double target)
{
    // The two deviations are orthogonal, so each coefficient has its own normal equation.
    constexpr double PRIOR_WEIGHT = 0.1;
    const double error =
        target - m_coefficients[0] * deviations[0] - m_coefficients[1] * deviations[1];
    m_sampleCount = SAMPLE_DECAY * m_sampleCount + 1;
    m_errorSum = SAMPLE_DECAY * m_errorSum + error;
    m_squaredErrorSum = SAMPLE_DECAY * m_squaredErrorSum + error * error;
    const double residual = error - m_errorSum / m_sampleCount;
    for (size_t i = 0; i < deviations.size(); ++i)
    {
        const double x = deviations.at(i);
        m_squareSums.at(i) = SAMPLE_DECAY * m_squareSums.at(i) + x * x;
        m_productSums.at(i) =
            SAMPLE_DECAY * m_productSums.at(i) + x * (residual + m_coefficients.at(i) * x);
        m_coefficients.at(i) =
            std::clamp((m_productSums.at(i) + PRIOR_WEIGHT) / (m_squareSums.at(i) + PRIOR_WEIGHT),
                       0.0,
                       1.0);
    }
}

void
GainEstimator::RecordOutcome(const Observation& observation, const Outcome& outcome)
{
    constexpr double MIN_LOG_ERROR = 0.01;
    ForEachGrant(outcome, [&](uint32_t su, const auto& grant) {
        const int32_t k = grant.channel;
        if (observation.busy[k] != 0 || grant.sinr <= 0 ||
            std::ranges::contains(outcome.iot, k, &IotOutcome::channel))
        {
            return;
        }
        const double logError =
            std::log(grant.sinr / (grant.powerW * observation.SinrPerWatt(su, k)));
        if (m_slotCount == 0)
        {
            // A missed detection only lowers the SINR, so it does not activate the estimator.
            m_isActive = m_isActive || logError > MIN_LOG_ERROR;
            return;
        }
        const LinkState& state = m_links[size_t{2} * su];
        const double deviation = GetLogGain(observation.sus[su].gain[k]) - state.mean;
        AddSample({state.commonDeviation, deviation - state.commonDeviation}, deviation + logError);
    });
}

double
GainEstimator::GetErrorDeviation() const
{
    const double mean = Share(m_errorSum, m_sampleCount);
    return std::sqrt(std::max(0.0, Share(m_squaredErrorSum, m_sampleCount) - mean * mean));
}

} // namespace ns3::cognitive
