// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-energy-detector.h"
#include "ns3/cognitive-medium.h"

#include <optional>
#include <vector>

namespace ns3::cognitive
{

/**
 * A cell's view of the channels' occupancy, from the power that its sensors receive.
 *
 * Idealized: the sensors' decisions reach the CBS at once and without errors. Without a sensing
 * time there is no noise: a channel is busy if the PBS uses it, or if the transmitters outside all
 * cells exceed the noise at a sensor.
 */
class SpectrumSensor
{
  public:
    /// @param missLimit Maximum probability per channel and slot of missing the PBS.
    /// @param receivers The CBS's receiver and then the SUs', as indices of the medium.
    /// @param pbs The transmitter index of the cell's PBS, or NO_RADIO.
    /// @param pbsPowerW Its power per busy channel.
    SpectrumSensor(const Sensing& sensing,
                   double channelHz,
                   double missLimit,
                   std::vector<uint32_t> receivers,
                   uint32_t pbs,
                   double pbsPowerW);

    /// Replaces the constructor's `missLimit`. Call UpdateGains afterwards.
    void SetMissLimit(double missLimit);

    /// Selects the sensors on the first call, and sets the thresholds for the present gains.
    void UpdateGains(const RadioMedium& medium);

    /// Samples the power of everything but the PBS. It holds from `elapsed` ns into the sensing
    /// time until the next call.
    void MeasureOtherPower(const RadioMedium& medium, Nanos elapsed);

    /// Ends the sensing time.
    /// @param[in,out] busy Per channel, whether the PBS transmits; then the decision.
    void Sense(std::vector<uint8_t>& busy, Random random);

    /// Whether this sensing detects a protected receiver's transmitter reliably on a channel.
    bool IsDetectable(const RadioMedium& medium,
                      const ProtectedReceiver& receiver,
                      uint32_t channel) const;

    /// Per channel, whether the PBS transmitted or another signal exceeded the noise at a sensor.
    const std::vector<uint8_t>& GetOccupied() const
    {
        return m_occupied;
    }

    /// Closed forms for the PBS's signal, as means over the channels.
    struct ErrorProbabilities
    {
        double falseAlarm = 0;
        double miss = 0;
    };

    /// Empty without a sensing time.
    const std::optional<ErrorProbabilities>& GetErrorProbabilities() const;

  private:
    void SelectSensors(const RadioMedium& medium);
    std::vector<double> ComputeSnrs(const RadioMedium& medium,
                                    uint32_t tx,
                                    double powerW,
                                    uint32_t channel) const;

    const EnergyDetector& GetDetector(uint32_t channel) const
    {
        return m_detectors[m_detectors.size() > 1 ? channel : 0];
    }

    Sensing m_sensing;
    double m_channelHz;
    std::vector<uint32_t> m_receivers;
    uint32_t m_pbs;
    double m_pbsPowerW;
    std::vector<EnergyDetector>
        m_detectors;                 ///< One per channel under fading; none without a sensing time.
    std::vector<double> m_pbsSnrs;   ///< At channel * sensors + sensor.
    std::vector<double> m_otherSnrs; ///< At sensor * channels + channel: the last sample.
    std::vector<double> m_meanOtherSnrs; ///< The same over the sensing time.
    std::vector<double> m_snrs;
    std::vector<uint8_t> m_occupied;
    std::vector<uint8_t> m_hasForeignPu;
    std::vector<uint32_t> m_holdOffSlotsLeft;
    mutable std::optional<ErrorProbabilities>
        m_errorProbabilities; ///< Cached, since training does not need them.
};

} // namespace ns3::cognitive
