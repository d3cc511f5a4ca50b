// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-queue-comparison.h"
#include "ns3/cognitive-station-device.h"

namespace ns3::cognitive
{

/// Compares the downlink queues of any StationNetDevice with M/M/1 and M/G/1.
class QueueProbe
{
  public:
    /// The probe must outlive the simulation.
    /// @param users Indices of the terminals to monitor; empty for all attached ones.
    explicit QueueProbe(const Ptr<StationNetDevice>& station, std::vector<uint32_t> users = {});

    QueueProbe(const QueueProbe&) = delete;
    QueueProbe& operator=(const QueueProbe&) = delete;

    /// @return The statistics of `user` so far. Call this before Simulator::Destroy.
    QueueComparison Compare(uint32_t user) const;
    /// @return Compare for every monitored user, in index order.
    std::vector<QueueComparison> CompareAll() const;

  private:
    void OnDelay(uint32_t user, double delayS);

    Ptr<StationNetDevice> m_station;
    std::map<uint32_t, DelayRecorder> m_recorders;
};

} // namespace ns3::cognitive
