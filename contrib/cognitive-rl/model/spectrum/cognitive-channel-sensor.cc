// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-channel-sensor.h"

#include "ns3/cognitive-error.h"

namespace ns3::cognitive
{

ChannelSensor::ChannelSensor(const SensorConfig& config, double channelHz)
    : m_config(config)
{
    if (config.seconds == 0)
    {
        return;
    }
    constexpr double MAX_SAMPLES = 1e8;
    const double samples = config.seconds * channelHz;
    if (samples < 1 || samples > MAX_SAMPLES)
    {
        throw Error("--sensingTime: {:g} s at {:g} Hz is {:g} samples, expected 1 to {:g}",
                    config.seconds,
                    channelHz,
                    samples,
                    MAX_SAMPLES);
    }
    constexpr double MIN_FALSE_ALARM = 1e-9;
    EnergyDetector design(samples, MIN_FALSE_ALARM, 1 - config.detectionProbability);
    design.SetSnr(config.snr);
    m_falseAlarmProbability = design.GetFalseAlarmProbability();
    m_missProbability = design.GetMissProbability();
    // This miss limit never binds, so the threshold does not follow SetSnr.
    m_detector.emplace(samples, m_falseAlarmProbability, 1 - MIN_FALSE_ALARM / 10);
}

} // namespace ns3::cognitive
