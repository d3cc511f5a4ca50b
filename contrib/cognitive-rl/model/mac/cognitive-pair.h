// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-conversion.h"
#include "ns3/cognitive-file-sizes.h"
#include "ns3/cognitive-iot.h"
#include "ns3/cognitive-link-queue.h"
#include "ns3/cognitive-medium.h"

namespace ns3::cognitive
{

/// The parameters common to a cell's IoT pairs. A pair is a transmitter with a battery and a cache,
/// and its receiver.
struct PairParameters
{
    double batteryMaxJ = 0;
    double circuitW = 0; ///< Consumed while transmitting, in addition to the transmit power.
    double maxPowerW = 0;
    Grid rho;
    Conversion conversion;
    /// In overlay the pair keeps 1 / overlayDivisor of the band and the power.
    double overlayDivisor = 2;
    double overlaySnr = 1;     ///< Minimum linear SNR at the PU in overlay.
    uint32_t ownFiles = 0;     ///< Files 0 to ownFiles - 1.
    uint32_t primaryFiles = 0; ///< The files that follow, which its partner requests.
    uint32_t cacheSize = 0;    ///< In files of `contentBytes`.
    uint32_t replacementsPerSlot = UINT32_MAX; ///< Cap on the files that enter the cache.
    bool popularityDrifts = false;
    /// Whether requests come from a trace, whose popularity may be non-stationary.
    bool replaysRequests = false;
    uint32_t contentBytes = 0; ///< The mean file size.
    /// The size of each file; null if all have `contentBytes`.
    std::shared_ptr<const std::vector<uint32_t>> fileBytes;
    double requestsPerSecond = 0;
    double deadlineS = 0;

    uint32_t Files() const
    {
        return ownFiles + primaryFiles;
    }

    uint32_t GetFileBytes(FileId file) const
    {
        return fileBytes ? (*fileBytes)[file] : contentBytes;
    }

    FileSizes GetFileSizes() const
    {
        return fileBytes ? FileSizes{contentBytes, fileBytes} : FileSizes{};
    }

    double GetOfferedBps() const
    {
        return 8.0 * contentBytes * requestsPerSecond;
    }
};

/// An IoT pair's part of an Observation. Its action is an IotDecision. Gains are linear.
struct PairObservation
{
    static constexpr uint32_t NO_PARTNER = UINT32_MAX;

    PairParameters node;
    uint32_t partner = NO_PARTNER; ///< The nearest PU, whose content it may cache.
    double batteryJ = 0;
    QueueState queue;        ///< Its receiver's hits.
    QueueState primaryQueue; ///< Its partner's hits, which make it eligible for overlay.
    /// Since the last slot. In the first slot, those from before the episode.
    std::vector<FileId> requests;

    // At its receiver.
    PerChannel gain;
    PerChannel gainFromCbs;
    PerChannel gainFromPbs;
    PerChannel foreignW;
    // At its harvester.
    PerChannel harvestFromCbs;
    PerChannel harvestFromPbs;
    // From its transmitter.
    std::vector<double> gainToPu; ///< Per channel, to that channel's PU.
    /// Per channel, the cell's fraction of that PU's limit; empty for all of it.
    std::vector<double> puLimitFractions;
    /// Per channel, the fraction of the limit that 1 W uses at other protected receivers; may be
    /// empty.
    std::vector<double> otherLoadsPerWatt;
    std::vector<PerChannel> gainToSus;
    std::vector<PerChannel> gainToReceivers;

    double GetOtherLoadPerWatt(uint32_t channel) const
    {
        return otherLoadsPerWatt.empty() ? 0 : otherLoadsPerWatt[channel];
    }
};

} // namespace ns3::cognitive
