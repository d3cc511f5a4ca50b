// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-cell-radios.h"
#include "ns3/cognitive-channel-knowledge.h"
#include "ns3/cognitive-interference-budget.h"
#include "ns3/cognitive-interference-meter.h"
#include "ns3/cognitive-observation.h"
#include "ns3/cognitive-outer-loop.h"
#include "ns3/cognitive-slicing-setup.h"
#include "ns3/cognitive-spectrum-sensor.h"

#include <array>

namespace ns3::cognitive
{

/// What a CBS knows of the spectrum: the sensed occupancy, the gains, the measured interference,
/// and the power limits that follow.
class CellObserver
{
  public:
    CellObserver(const SlicingSetup& setup, const CellRadios& radios);

    /// Follows a change of the medium. Call it before the sensor is used.
    void Update(const RadioMedium& medium, const CellRadios& radios);

    /// Ends the sensing time, and fills in all of a slot's observation but the queues and
    /// batteries.
    /// @param busy Per channel, whether the PBS transmits.
    void Observe(const RadioMedium& medium,
                 const CellRadios& radios,
                 const std::vector<uint8_t>& busy,
                 const Random& sensingNoise,
                 const Random& csiErrors,
                 Observation& observation);

    /// Samples the interference at the receivers that listen in this slot.
    void MeasureInterference(const RadioMedium& medium, const CellRadios& radios, bool isUplink);

    /// The factor by which a terminal lowers a granted power in this uplink slot, to protect the
    /// PUs.
    double GetUplinkPowerFactor(uint32_t su, uint32_t channel) const
    {
        return m_uplinkFactors[su][channel];
    }

    /// Records a block for the link adaptation. `link` counts the SUs and then the pairs.
    void RecordBlock(const Observation& observation, size_t link, bool isLost)
    {
        m_outerLoop.RecordBlock(GetLoopIndex(observation, link), isLost);
    }

    SpectrumSensor& GetSensor()
    {
        return m_sensor;
    }

    const SpectrumSensor& GetSensor() const
    {
        return m_sensor;
    }

  private:
    /// The uplinks follow the downlinks and the pairs.
    static size_t GetLoopIndex(const Observation& observation, size_t link)
    {
        return observation.isUplink && link < observation.Users()
                   ? observation.Users() + observation.pairs.size() + link
                   : link;
    }

    void CopyGains(const RadioMedium& medium,
                   const CellRadios& radios,
                   const Random& csiErrors,
                   Observation& observation);
    void ComputePuSinrs(Observation& observation) const;
    /// The maximum power in W of one of the cell's transmitters on a channel, under C3.
    double ComputeCapW(const RadioMedium& medium,
                       const CellRadios& radios,
                       const Observation& observation,
                       uint32_t tx,
                       uint32_t channel) const;
    void ApplyDownlinkLimits(const RadioMedium& medium,
                             const CellRadios& radios,
                             Observation& observation) const;
    void ApplyUplinkLimits(const RadioMedium& medium,
                           const CellRadios& radios,
                           Observation& observation);

    CellParameters m_cell;
    UplinkSetup m_uplink;
    std::vector<UserProfile> m_profiles;
    /// A PU's limit is exceeded only after a missed detection by some cell on one of its channels,
    /// so by the union bound the cells divide this probability per channel.
    double m_missLimit;
    uint32_t m_sharingCellCount; ///< The cells that divide it. It never decreases.
    SpectrumSensor m_sensor;
    InterferenceBudget m_budget;
    InterferenceMeter m_meter;
    OuterLoop m_outerLoop;
    std::array<CsiModel, 2> m_knowledge;                          ///< Downlink, uplink.
    std::vector<std::pair<double, double>> m_puSignalsAndFloorsW; ///< Per channel.
    std::vector<PerChannel> m_uplinkFactors;
    uint64_t m_mediumVersion = 0;
    bool m_gainsAreStale = true;
    bool m_hasNeighbors =
        false; ///< Whether the medium has transmitters besides the cell's and its PBS.
};

} // namespace ns3::cognitive
