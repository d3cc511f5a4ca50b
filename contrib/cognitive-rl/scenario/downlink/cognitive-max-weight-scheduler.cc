// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-lfu-placement.h"
#include "ns3/cognitive-max-weight.h"
#include "ns3/cognitive-registry.h"
#include "ns3/cognitive-scheduler.h"

#include <map>
#include <optional>

namespace ns3::cognitive
{

namespace
{

/// `max-weight`: MaxWeight with its credits as attributes, and LFU caches.
class MaxWeightScheduler : public CellScheduler
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid =
            AddCredits(MakeTypeId<MaxWeightScheduler, CellScheduler>("MaxWeightScheduler"), {});
        return tid;
    }

    void StartEpisode() override
    {
        m_caches.clear();
        m_maxWeight.reset();
    }

    Decision Decide(const Observation& observation) override
    {
        if (!m_maxWeight)
        {
            m_maxWeight.emplace(MaxWeight::Credits{m_urllcCredit,
                                                   m_urllcAgeCredit,
                                                   m_progressCredit,
                                                   m_slowFactor,
                                                   m_lateCredit,
                                                   m_iotCredit,
                                                   m_batteryWorth});
        }
        Decision decision = m_maxWeight->Decide(observation);
        PlacePairCaches(observation, decision, m_caches, [&](const PairObservation& pair) {
            return CreateRuleBasedPairCache(observation, pair);
        });
        return decision;
    }

  protected:
    /// Gives `type` its own copy of the attributes.
    static TypeId AddCredits(TypeId type, const std::map<std::string, std::string>& initials)
    {
        using Self = MaxWeightScheduler;
        return AttributeBuilder<Self>(type, initials)
            .AddDouble("UrllcCredit",
                       "Credit of a new URLLC packet; an eMBB packet's is 1",
                       {0.3, 0, 1e6},
                       &Self::m_urllcCredit)
            .AddDouble("UrllcAgeCredit",
                       "Credit that a URLLC packet has gained by its deadline",
                       {5, 0, 1e6},
                       &Self::m_urllcAgeCredit)
            .AddDouble("ProgressCredit",
                       "Relative increase of a packet's credit from its first bit to its last",
                       {1, 0, 1e6},
                       &Self::m_progressCredit)
            .AddDouble("SlowFactor",
                       "Factor on the credit at a rate too low for the head packet's deadline",
                       {0.3, 0, 1},
                       &Self::m_slowFactor)
            .AddDouble("LateCredit",
                       "Credit of a packet that can no longer be in time",
                       {0.5, 0, 1e6},
                       &Self::m_lateCredit);
    }

    double m_iotCredit = 1;
    double m_batteryWorth = 25;

  private:
    double m_urllcCredit = 0;
    double m_urllcAgeCredit = 0;
    double m_progressCredit = 0;
    double m_slowFactor = 0;
    double m_lateCredit = 0;

    std::optional<MaxWeight> m_maxWeight;
    std::vector<std::unique_ptr<CachePolicy>> m_caches;
};

/// `max-weight` in `cell`, with attributes tuned for that scenario.
class CellMaxWeightScheduler : public MaxWeightScheduler
{
  public:
    static TypeId GetTypeId()
    {
        using Self = CellMaxWeightScheduler;
        static TypeId tid =
            AttributeBuilder<Self>(
                AddCredits(MakeTypeId<Self, CellScheduler>("CellMaxWeightScheduler"),
                           {{"UrllcAgeCredit", "8"},
                            {"ProgressCredit", "10"},
                            {"SlowFactor", "0"},
                            {"LateCredit", "0.4"}}))
                .AddDouble("IotCredit",
                           "Credit of an IoT pair's packet",
                           {1, 0, 1e6},
                           &Self::m_iotCredit)
                .AddDouble("BatteryWorth",
                           "Price in packets of a full battery's energy, when the battery is empty",
                           {25, 0, 1e9},
                           &Self::m_batteryWorth);
        return tid;
    }
};

const SchedulerName MAX_WEIGHT_NAME(SLICING, "max-weight", MaxWeightScheduler::GetTypeId());
const SchedulerName CELL_MAX_WEIGHT_NAME(CELL, "max-weight", CellMaxWeightScheduler::GetTypeId());

} // namespace

} // namespace ns3::cognitive
