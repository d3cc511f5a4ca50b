// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-spectrum-sensor.h"

#include <algorithm>
#include <ranges>

namespace ns3::cognitive
{

SpectrumSensor::SpectrumSensor(const Sensing& sensing,
                               double channelHz,
                               double missLimit,
                               std::vector<uint32_t> receivers,
                               uint32_t pbs,
                               double pbsPowerW)
    : m_sensing(sensing),
      m_channelHz(channelHz),
      m_receivers(std::move(receivers)),
      m_pbs(pbs),
      m_pbsPowerW(pbsPowerW)
{
    m_sensing.sensors = std::min<size_t>(sensing.sensors, m_receivers.size());
    SetMissLimit(missLimit);
}

void
SpectrumSensor::SetMissLimit(double missLimit)
{
    m_detectors.clear();
    m_pbsSnrs.clear();
    if (m_sensing.seconds > 0)
    {
        m_detectors.emplace_back(m_sensing.seconds * m_channelHz,
                                 m_sensing.falseAlarm,
                                 missLimit,
                                 m_sensing.sensors,
                                 m_sensing.needsMajority ? m_sensing.sensors / 2 + 1 : 1);
    }
}

void
SpectrumSensor::SelectSensors(const RadioMedium& medium)
{
    if (m_pbs != NO_RADIO && m_sensing.sensors > 1)
    {
        std::ranges::stable_sort(m_receivers | std::views::drop(1),
                                 std::greater(),
                                 [&](uint32_t rx) {
                                     double sum = 0;
                                     for (uint32_t k = 0; k < medium.GetBand().channels; ++k)
                                     {
                                         sum += medium.GetGain(m_pbs, rx)[k];
                                     }
                                     return sum;
                                 });
    }
    m_receivers.resize(m_sensing.sensors);
}

std::vector<double>
SpectrumSensor::ComputeSnrs(const RadioMedium& medium,
                            uint32_t tx,
                            double powerW,
                            uint32_t channel) const
{
    std::vector<double> snrs(m_receivers.size());
    for (size_t i = 0; tx != NO_RADIO && i < snrs.size(); ++i)
    {
        snrs[i] = powerW * medium.GetGain(tx, m_receivers[i])[channel] / medium.GetBand().noiseW;
    }
    return snrs;
}

void
SpectrumSensor::UpdateGains(const RadioMedium& medium)
{
    const uint32_t channels = medium.GetBand().channels;
    if (m_receivers.size() > m_sensing.sensors)
    {
        SelectSensors(medium);
    }
    m_holdOffSlotsLeft.resize(channels);
    m_hasForeignPu.assign(channels, 0);
    for (const ProtectedReceiver& receiver : medium.GetProtectedReceivers())
    {
        for (const uint32_t k : receiver.channels)
        {
            m_hasForeignPu[k] |= receiver.station == NO_RADIO ? 1 : 0;
        }
    }
    if (m_detectors.empty())
    {
        return;
    }
    std::vector<double> snrs;
    for (uint32_t k = 0; k < channels; ++k)
    {
        snrs.append_range(ComputeSnrs(medium, m_pbs, m_pbsPowerW, k));
    }
    if (snrs == m_pbsSnrs)
    {
        return;
    }
    m_pbsSnrs = std::move(snrs);
    m_errorProbabilities.reset();
    const bool isFlat = m_pbs == NO_RADIO || medium.GetGain(m_pbs, m_receivers[0]).IsFlat();
    m_detectors.resize(isFlat ? 1 : channels, EnergyDetector(m_detectors[0]));
    for (size_t k = 0; k < m_detectors.size(); ++k)
    {
        // Without a PBS no signal has a known power, so the false-alarm target sets the threshold.
        m_pbs == NO_RADIO
            ? m_detectors[k].SetSnr(UNLIMITED)
            : m_detectors[k].SetSnrs(
                  std::span(m_pbsSnrs).subspan(k * m_receivers.size(), m_receivers.size()));
    }
}

void
SpectrumSensor::MeasureOtherPower(const RadioMedium& medium, Nanos elapsed)
{
    const uint32_t channels = medium.GetBand().channels;
    const bool isInstant = m_detectors.empty();
    const double remainingFraction = isInstant ? 1 : 1 - ToSeconds(elapsed) / m_sensing.seconds;
    m_otherSnrs.resize(m_receivers.size() * channels);
    m_meanOtherSnrs.resize(m_otherSnrs.size());
    std::vector<double> powersW;
    for (size_t i = 0; i < m_receivers.size(); ++i)
    {
        powersW.assign(channels, 0);
        medium.AddReceivedPowers(m_receivers[i], powersW, [&](uint32_t tx) {
            return tx != m_pbs && (!isInstant || medium.GetCell(tx) == NO_RADIO);
        });
        for (uint32_t k = 0; k < channels; ++k)
        {
            const size_t index = i * channels + k;
            const double snr =
                (powersW[k] + medium.GetForeignPower(m_receivers[i])[k]) / medium.GetBand().noiseW;
            m_meanOtherSnrs[index] +=
                (snr - std::exchange(m_otherSnrs[index], snr)) * remainingFraction;
        }
    }
}

void
SpectrumSensor::Sense(std::vector<uint8_t>& busy, Random random)
{
    m_occupied = busy;
    if (m_detectors.empty() && m_meanOtherSnrs.empty())
    {
        return;
    }
    m_snrs.resize(m_receivers.size());
    for (uint32_t k = 0; k < busy.size(); ++k)
    {
        for (size_t i = 0; i < m_snrs.size(); ++i)
        {
            m_snrs[i] =
                m_meanOtherSnrs.empty() ? 0 : std::max(0.0, m_meanOtherSnrs[i * busy.size() + k]);
            m_occupied[k] |= m_snrs[i] >= 1 ? 1 : 0;
            m_snrs[i] +=
                busy[k] != 0 && !m_detectors.empty() ? m_pbsSnrs[k * m_snrs.size() + i] : 0;
        }
        const bool detected =
            m_detectors.empty() ? m_occupied[k] != 0 : GetDetector(k).Sense(m_snrs, random);
        uint32_t& slotsLeft = m_holdOffSlotsLeft[k];
        busy[k] = detected || slotsLeft > 0 ? 1 : 0;
        slotsLeft =
            detected ? m_hasForeignPu[k] * m_sensing.holdOffSlots : std::max(slotsLeft, 1U) - 1;
    }
    m_otherSnrs.clear();
    m_meanOtherSnrs.clear();
}

bool
SpectrumSensor::IsDetectable(const RadioMedium& medium,
                             const ProtectedReceiver& receiver,
                             uint32_t channel) const
{
    if (receiver.station == NO_RADIO)
    {
        // A carrier-sensing PU needs a silent interval in which to start.
        return !m_detectors.empty();
    }
    const std::vector<double> snrs =
        ComputeSnrs(medium, receiver.station, receiver.stationPowerW, channel);
    return m_detectors.empty() ? std::ranges::max(snrs) >= 1
                               : GetDetector(channel).IsDetectable(snrs);
}

const std::optional<SpectrumSensor::ErrorProbabilities>&
SpectrumSensor::GetErrorProbabilities() const
{
    if (!m_errorProbabilities && !m_detectors.empty())
    {
        ErrorProbabilities& means = m_errorProbabilities.emplace(ErrorProbabilities{});
        for (const EnergyDetector& detector : m_detectors)
        {
            means.falseAlarm += Share(detector.GetFalseAlarmProbability(), m_detectors.size());
            means.miss += Share(detector.GetMissProbability(), m_detectors.size());
        }
    }
    return m_errorProbabilities;
}

} // namespace ns3::cognitive
