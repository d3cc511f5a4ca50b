// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-attribute-usage.h"
#include "ns3/cognitive-fair-schedulers.h"
#include "ns3/cognitive-lfu-placement.h"
#include "ns3/cognitive-pair-link.h"
#include "ns3/cognitive-registry.h"

namespace ns3::cognitive
{

namespace
{

/**
 * `heuristic`: M-LWDF over the SUs and the IoT pairs, a battery threshold, and LFU caching.
 *
 * A pair above the threshold bids like an SU, at the minimum power that reaches a target SINR, and
 * harvests during the part of the slot that its queue does not need. doc/cell-model.md describes
 * its tuning.
 */
class HeuristicScheduler : public MLwdfScheduler
{
  public:
    static TypeId GetTypeId()
    {
        using Self = HeuristicScheduler;
        static TypeId tid =
            AttributeBuilder<Self>(
                MakeTypeId<HeuristicScheduler, MLwdfScheduler>("HeuristicScheduler"))
                .AddDouble(
                    "AverageSlots",
                    "Time constant of an SU's moving average rate, in slots; replaces WindowSlots",
                    {30000, 1, 1e9},
                    &Self::m_averageSlots)
                .AddDouble("UrllcWeight",
                           "Weight of a URLLC user's scheduling metric",
                           {1, 0, 1e9},
                           &Self::m_urllcWeight)
                .AddDouble(
                    "IotWeight",
                    "Weight of an IoT pair's scheduling metric, (delay / deadline) * (rate / "
                    "offered load)",
                    {3000, 0, 1e9},
                    &Self::m_iotWeight)
                .AddDouble("BatteryThreshold",
                           "Fraction of the battery capacity below which an IoT pair starts no new "
                           "transmission",
                           {0.7, 0, 1},
                           &Self::m_batteryThreshold)
                .AddDouble("TargetSinrDb",
                           "Target SINR of an IoT pair's power control, in dB",
                           {20, -30, 100},
                           &Self::m_targetSinrDb)
                .AddInteger("PrimaryFiles",
                            "Number of entries in each cache that are reserved for the PU's files",
                            {0, 0, 200000},
                            &Self::m_primaryFiles)
                .AddBool("Lru", "Use LRU instead of LFU cache replacement", &Self::m_lru);
        return tid;
    }

    void DeclareUsage(AttributeUsage& usage, bool /*trains*/) const override
    {
        usage.Add(GetInstanceTypeId())
            .IgnoreIf(true, {"WindowSlots"}, "heuristic uses AverageSlots");
    }

    void StartEpisode() override
    {
        MLwdfScheduler::StartEpisode();
        m_caches = LfuPlacement(m_primaryFiles, m_lru);
    }

    Decision Decide(const Observation& observation) override
    {
        Decision decision = MLwdfScheduler::Decide(observation);
        m_caches.Place(observation, decision);
        return decision;
    }

  private:
    struct PairOffer
    {
        IotDecision decision;
        double rateBps = 0;
    };

    double GetWindowSlots() const override
    {
        return m_averageSlots;
    }

    double ComputeUrgency(const SuObservation& su, double waitS) const override
    {
        return MLwdfScheduler::ComputeUrgency(su, waitS) *
               (su.profile.role == Role::URLLC ? m_urllcWeight : 1);
    }

    std::optional<Bid> BidForPair(const Observation& observation,
                                  uint32_t pair,
                                  const std::vector<uint8_t>& taken,
                                  IotDecision& action) const override
    {
        const PairObservation& state = observation.pairs[pair];
        if (state.queue.packets == 0 ||
            (state.queue.headServiceS == 0 &&
             state.batteryJ < m_batteryThreshold * state.node.batteryMaxJ))
        {
            return std::nullopt;
        }
        PairOffer best;
        for (uint32_t k = 0; k < observation.Channels(); ++k)
        {
            for (const bool overlay : {false, true})
            {
                if (const PairOffer offer =
                        taken[k] == 0 ? MakeOffer(observation, pair, k, overlay) : PairOffer{};
                    offer.rateBps > best.rateBps)
                {
                    best = offer;
                }
            }
        }
        action = best.decision;
        const double metric = m_iotWeight * state.queue.headAgeS / state.node.deadlineS *
                              best.rateBps / state.node.GetOfferedBps();
        return best.rateBps > 0 ? std::optional(Bid{metric,
                                                    observation.Users() + pair,
                                                    static_cast<uint32_t>(action.channel)})
                                : std::nullopt;
    }

    PairOffer MakeOffer(const Observation& observation,
                        uint32_t pair,
                        uint32_t channel,
                        bool overlay) const
    {
        const PairLink link(observation, pair, channel, overlay);
        const double minPowerW = overlay ? link.GetMinOverlayPowerW() : 0;
        if (minPowerW > link.MostPowerW())
        {
            return {};
        }
        const double powerW =
            std::clamp(DbToLinear(m_targetSinrDb) / link.Sinr(1), minPowerW, link.MostPowerW());
        const double sinr = link.Sinr(powerW);
        const double rho = link.RateBps(sinr) > 0 ? link.ComputeRhoToEmptyQueue(powerW, sinr) : 1;
        // Among channels that reach the target SINR, the one with the lower power wins.
        return {{rho, overlay, powerW, {}, static_cast<int32_t>(channel)},
                rho < 1 ? link.RateBps(sinr) *
                              (1 - 1e-3 * powerW / observation.pairs[pair].node.maxPowerW)
                        : 0};
    }

    double m_averageSlots = 0;
    double m_urllcWeight = 0;
    double m_iotWeight = 0;
    double m_batteryThreshold = 0;
    double m_targetSinrDb = 0;
    uint32_t m_primaryFiles = 0;
    bool m_lru = false;
    LfuPlacement m_caches;
};

const SchedulerName HEURISTIC_NAME(CELL, "heuristic", HeuristicScheduler::GetTypeId());

} // namespace

} // namespace ns3::cognitive
