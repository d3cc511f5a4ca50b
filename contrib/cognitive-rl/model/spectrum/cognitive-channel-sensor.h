// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-energy-detector.h"

#include <optional>

namespace ns3::cognitive
{

/// Parameters of a ChannelSensor.
struct SensorConfig
{
    double seconds = 0;                ///< Sensing time; 0 is error-free sensing.
    double snr = 1;                    ///< Linear SNR of the weakest signal that must be detected.
    double detectionProbability = 0.9; ///< At that SNR.
};

/**
 * An EnergyDetector with a constant threshold, which is set for a detection probability at one SNR.
 * A stronger signal is detected more often, and a longer sensing time lowers the false alarms.
 *
 * Idealized: with a sensing time of 0, a channel is busy if its SNR exceeds half of
 * SensorConfig::snr.
 */
class ChannelSensor
{
  public:
    /// @param channelHz The bandwidth, which is also the complex sampling rate.
    ChannelSensor(const SensorConfig& config, double channelHz);

    /// @param snr The linear ratio of all received power on the channel to the noise.
    bool SenseBusy(double snr, Random& random)
    {
        if (!m_detector)
        {
            return snr > m_config.snr / 2;
        }
        m_detector->SetSnr(snr);
        return m_detector->Sense(true, random);
    }

    const SensorConfig& GetConfig() const
    {
        return m_config;
    }

    double GetFalseAlarmProbability() const
    {
        return m_falseAlarmProbability;
    }

    /// At SensorConfig::snr.
    double GetMissProbability() const
    {
        return m_missProbability;
    }

  private:
    SensorConfig m_config;
    std::optional<EnergyDetector> m_detector;
    double m_falseAlarmProbability = 0;
    double m_missProbability = 0;
};

} // namespace ns3::cognitive
