// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-activity-process.h"
#include "ns3/cognitive-content-cache.h"
#include "ns3/cognitive-conversion.h"
#include "ns3/cognitive-iot-traces.h"
#include "ns3/cognitive-observation.h"
#include "ns3/cognitive-rayleigh-fading.h"
#include "ns3/cognitive-scheduler.h"
#include "ns3/cognitive-simulation.h"
#include "ns3/mobility-model.h"
#include "ns3/propagation-loss-model.h"

namespace ns3::cognitive
{

enum class CachePlacement
{
    SCHEDULER,
    LRU,
    LFU,
    MOST_POPULAR,
    LEARNED ///< Only on a request trace.
};

/// The paper's four radios. The IoT transmitter is the one with the battery and the cache.
enum class SwiptNode
{
    PRIMARY_TX,
    PRIMARY_RX,
    IOT_TX,
    IOT_RX
};

/// Equation (13a).
struct RewardWeights
{
    double rate = 0.4;
    double hits = 0.3;
    double delay = 0.3;
    double refusalPenalty = 1;
    double backhaulRate = 1; ///< R_BS in bit/s/Hz.

    double Reward(double sumRate, double hitRatioSum) const
    {
        return rate * sumRate + hits * hitRatioSum +
               (sumRate > backhaulRate ? delay * (1 / backhaulRate - 1 / sumRate) : 0);
    }
};

/// The definition of the SWIPT link, for both levels. Any member may be changed before use. Copies
/// may be made on any thread.
struct SwiptSetup : ScenarioSetup
{
    CellParameters cell; ///< One channel, and no CBS.
    IotParameters node;
    RewardWeights weights;
    uint32_t busySlots = 0;
    double ownDistanceM = 0;         ///< d_ss
    double fromPrimaryDistanceM = 0; ///< d_ps
    double toPrimaryDistanceM = 0;   ///< d_sp
    double lossExponent = 0;
    double batteryStartJ = 0;
    double ambientMaxW = 0;
    bool harvestsRf = false;
    Conversion conversion;
    double ownSkew = 0;
    double primarySkew = 0;
    bool shuffled = false;    ///< Whether the popularity ranking is a random permutation.
    uint32_t reshuffleAt = 0; ///< The evaluation episode from which the ranks are new; 0 for never.
    CachePlacement placement = CachePlacement::SCHEDULER;
    uint32_t replacementsPerSlot = ContentCache::NO_CAP;
    double backhaulDelayS = 0;
    uint32_t queuePackets = 0;
    ThreadSafePtr<PrimaryActivity> activity; ///< Null for exactly `busySlots` in each episode.
    /// The parameters that traces or `activity` replace affect only the solver's model.
    IotTraces traces;

    /// The PU's activity, before its first episode.
    ActivityProcess CreateActivity() const;

    bool HasTraces() const
    {
        return activity || traces.requests || traces.harvest;
    }

    /// The number of episodes in one pass over the training or evaluation part of the request
    /// trace.
    uint64_t CountEpisodesPerPass(const Episode& episode) const;

    /// Whether an episode starts with an empty cache: always, except on a request trace, where each
    /// pass and every hundredth training episode do.
    bool StartsEmpty(const Episode& episode) const;

    /// The requests that precede an episode's part of the request trace, up to a million.
    std::span<const FileId> GetEarlierRequests(const Episode& episode) const;

    /// The maximum ambient power at the harvester in W.
    double GetAmbientMaxW() const
    {
        return traces.harvest ? 0 : ambientMaxW;
    }

    /// A position that satisfies the three distances, with the node's RadioIdentity.
    Ptr<MobilityModel> CreateMobility(SwiptNode role) const;
    Ptr<PropagationLossModel> CreateLoss() const;

    /// Training and evaluation each have one block sequence, which continues across episodes.
    Ptr<RayleighBlockFading> CreateFading(bool training) const;

    /// The files of both libraries, each library in descending order of popularity.
    std::vector<FileId> RankFiles(const Episode& episode) const;

    /// The linear path gain between two radios, without fading.
    double GetMeanGain(SwiptNode from, SwiptNode to) const;

    /// Informs an InformedScheduler of the model, and calls CellScheduler::Start.
    void StartScheduler(CellScheduler& scheduler, const Episode& episode) const;
};

/// A scheduler with full model knowledge: popularities, and fading and harvest statistics.
class InformedScheduler : public CellScheduler
{
  public:
    static TypeId GetTypeId();

    /// Called before a run's first episode.
    virtual void Inform(const SwiptSetup& setup) = 0;

    /// Called before each episode that starts with an empty cache, with SwiptSetup::RankFiles.
    virtual void SetFileRanks(std::vector<FileId> ranks) = 0;
};

} // namespace ns3::cognitive
