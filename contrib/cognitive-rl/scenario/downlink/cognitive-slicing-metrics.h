// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-cache-references.h"
#include "ns3/cognitive-miss-batches.h"
#include "ns3/cognitive-slicing-cell.h"

#include <array>
#include <optional>
#include <ranges>
#include <span>

namespace ns3::cognitive
{

/// Sums over the slots of a run, and the metrics derived from them.
struct SlicingMetrics
{
    struct Su
    {
        UserProfile profile;
        double rateSumBps = 0;
        uint64_t slots = 0; ///< In its direction.
        uint64_t grantedSlots = 0;
        uint64_t satisfiedSlots = 0; ///< By the formulas.
        FlowStats flow;
    };

    struct Pu
    {
        double rateSumBps = 0;
        double undisturbedRateSumBps =
            0; ///< Without secondary interference. Both are Shannon rates.
        uint64_t slotsOverLimit = 0;
        uint64_t lastSlotOverLimit = 0;
        double maxInr = 0;
        FlowStats flow;

        double RateLoss() const
        {
            return Share(undisturbedRateSumBps - rateSumBps, undisturbedRateSumBps);
        }
    };

    /// A foreign PHY that is protected. It is active while it receives a signal above the noise.
    struct ForeignPu
    {
        uint64_t activeSlots = 0;
        uint64_t slotsOverLimit = 0;
        double inrSum = 0;
        double maxInr = 0;
    };

    struct Pair
    {
        uint64_t misses = 0;
        uint64_t replacements = 0;
        uint64_t requestedBytes = 0;
        uint64_t backhaulBytes = 0; ///< Of the misses and the replacements.
        RequestLog requestLog;      ///< Its receiver's first requests, for the reference caches.
        uint64_t refused = 0;
        uint64_t idleSlots = 0; ///< Slots with a transmission on an idle channel.
        uint64_t underlaySlots = 0;
        uint64_t overlaySlots = 0;
        EnergyAccount energy;
        FlowStats flow;        ///< Its receiver's hits.
        FlowStats primaryFlow; ///< Its partner's.

        uint64_t Requests() const
        {
            return misses + flow.sent;
        }
    };

    /// Counts of channel-slots, and the sums of their error probabilities. All 0 without a sensing
    /// time.
    struct SensingCounts
    {
        uint64_t idle = 0;
        uint64_t falseAlarms = 0;
        uint64_t busy = 0;
        uint64_t misses = 0;
        double falseAlarmSum = 0;
        double missSum = 0;
        double violationBound = 0;
    };

    /// One slot in full, for plots.
    struct Snapshot
    {
        std::vector<uint8_t> busy;
        std::vector<SuOutcome> sus;
        std::vector<ExtraOutcome> extra;
        std::vector<int32_t> pairChannels;
    };

    static constexpr size_t SNAPSHOTS = 100;

    CellParameters cell;
    uint64_t slots = 0;
    bool hasPackets = false; ///< Whether the flows are filled in.
    std::vector<Su> sus;
    std::vector<Su> uplinks; ///< Per SU; none without a scheduled uplink.
    std::vector<Pu> pus;
    std::vector<ForeignPu> foreignPus;
    std::vector<Pair> pairs;
    SensingCounts sensing;
    MissBatches urllcMisses;
    uint64_t blocks = 0;
    uint64_t lostBlocks = 0;
    std::vector<double> cellScores; ///< Empty for a single cell.
    Corrections corrections;
    double bandInterferenceSumW = 0;
    std::vector<Snapshot> firstSlots;
    /// Each pair's battery in joules, every tenth slot of the first 2,000.
    std::vector<std::vector<double>> batteries;
    /// The maximum INR in each interval. The intervals double in length to bound their number.
    std::vector<double> worstInrs;
    uint64_t slotsPerInterval = 1;

    SlicingMetrics() = default;
    explicit SlicingMetrics(const SlicingSetup& setup);

    /// Adds a finished slot.
    void Record(const SlicingCell& finished);

    /// Appends the users and pairs of another cell that shares the PUs.
    void Merge(const SlicingMetrics& other);

    /// The downlinks, and then the uplinks.
    auto GetLinks() const
    {
        return std::array{std::span(sus), std::span(uplinks)} | std::views::join;
    }

    /// The name of an SU, an uplink or a pair, counted in that order.
    std::string GetLinkName(size_t index) const;

    /// The bits delivered on all uplinks per second or, without queues, the sum of their mean
    /// rates.
    double GetUplinkThroughputBps() const;

    /// Measured on the packets if there are any, and else by the formulas.
    Score GetScore() const;
    Score GetFormulaScore() const;

    /// NaN for a user without a packet whose outcome is known.
    double GetQoe(const Su& su) const;

    /// The mean over a slice's users, or all; NaN if none has such a packet.
    double GetMeanQoe(std::optional<Role> slice = {}) const;
    /// The fraction of the pairs' requests that were served over the radio in time; NaN without
    /// any.
    double GetIotServedShare() const;
    /// Bytes of misses and replacements per byte requested; NaN without requests.
    double GetBackhaulShare() const;
    /// The fraction of the receivers' requests that hit the cache; NaN without requests.
    double GetHitRatio() const;
    /// The `cell` scenario's reward.
    double GetReward() const;
    /// The worst PU's fraction of slots above the interference limit.
    double GetOverLimitShare() const;

    /// The SUs' packets, or one slice's.
    FlowStats GetPackets(std::optional<Role> slice = {}) const;
    double GetUrllcMissShare() const;

    /// The spectral efficiency if every packet that was generated had been delivered.
    double GetOfferedEfficiency() const;
    double GetMaxInrDb() const;
    double GetPuRateLoss() const;

    /// The mean interference temperature in K, the paper's equation (7).
    double GetInterferenceTemperature() const;

    /// Per SU, uplink and pair: the fraction of its packets, or requests, delivered over the
    /// radio. Without queues, the mean rate over the offered rate, at most 1. NaN without traffic.
    std::vector<double> GetDeliveryRatios() const;

    /// SUs that never got a rate or, with packets, had some and received none.
    std::vector<uint32_t> GetNeverServed() const;

  private:
    void RecordPairs(const SlicingCell& finished);
    void RecordUrllcMisses(const SlicingCell& finished);
    void RecordContent(const SlicingCell& finished, uint32_t index);
    void RecordPrimaryUsers(const SlicingCell& finished);
    void RecordWorstInr(double inr);
    void RecordSensing(const SlicingCell& finished);
    void RecordForeignPus(const SlicingCell& finished);
    double ToEfficiency(double bits) const;
};

} // namespace ns3::cognitive
