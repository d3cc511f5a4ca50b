// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-swipt-scenario.h"

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-attribute-usage.h"
#include "ns3/cognitive-content-applications.h"
#include "ns3/cognitive-csv-separator.h"
#include "ns3/cognitive-occupancy-input.h"
#include "ns3/cognitive-registry.h"
#include "ns3/cognitive-scenario-registry.h"
#include "ns3/cognitive-trace-activity.h"
#include "ns3/integer.h"

#include <map>
#include <numeric>

namespace ns3::cognitive
{

NS_OBJECT_ENSURE_REGISTERED(SwiptScenario);

const ScenarioRegistration SWIPT_REGISTRATION(
    {.name = SWIPT,
     .description = "the energy-harvesting link with a cooperative cache",
     .type = SwiptScenario::GetTypeId(),
     .metrics = {{"reward", "reward", 1},
                 {"sum_rate", "sum rate", 1},
                 {"chr", "CHR"},
                 {"pcr", "PCR"},
                 {"delay_ms", "delay ms", 2},
                 {"energy_efficiency", "rate per J", 0},
                 {"refused", "refused", 2}},
     .references = {"random", "solver"},
     .createCodec = CreateSwiptCodec,
     .options = "Slots BusySlots Occupancy OccupancyChannel SlotSeconds CacheSize Requests ZipfOwn "
                "ZipfPrimary Shuffle ReshuffleAt Placement ReplacementCap HarvestMax HarvestRf "
                "Logistic BatteryMax BatteryStart InterferenceLimit OverlayDivisor Dss Dps Dsp "
                "TableInput::Separator TraceActivity::Split OccupancyInput::* IotTraceInput::* "
                "ContentServer::ContentBytes SwiptQLambdaScheduler::PcrFloor",
     .resetsConcurrently = true});

TypeId
SwiptScenario::GetTypeId()
{
    using Self = SwiptScenario;
    static TypeId tid =
        AttributeBuilder<Self>(MakeTypeId<Self, Scenario>("SwiptScenario"))
            .AddInteger("Slots",
                        "Slots per episode (T)",
                        {30, 1, 100000},
                        [](Self& s) -> auto& { return s.m_values.node.episodeSlots; })
            .AddInteger("BusySlots",
                        "Slots per episode in which the PU is active (L)",
                        {18, 0, 100000},
                        [](Self& s) -> auto& { return s.m_values.busySlots; })
            .AddString("Occupancy",
                       "PU activity: a table with a 0/1 column per channel (1 = busy), or an "
                       "rtl_power or hackrf_sweep capture",
                       &Self::m_occupancyFile)
            .AddInteger("OccupancyChannel",
                        "Index, from 0, of the link's channel in the occupancy table",
                        {0, 0, MAX_CHANNELS - 1},
                        &Self::m_occupancyChannel)
            .AddDouble("SlotSeconds",
                       "Slot length in s (tau)",
                       {1, 1e-6, 100},
                       [](Self& s) -> auto& { return s.m_values.cell.slotS; })
            .AddDouble("Noise",
                       "Noise power in W",
                       {1e-3, 1e-24, 1},
                       [](Self& s) -> auto& { return s.m_values.cell.band.noiseW; })
            .AddDouble("PrimaryPower",
                       "PU transmit power in W",
                       {0.2, 0, 1e4},
                       [](Self& s) -> auto& { return s.m_values.cell.primaryPowerW; })
            .AddDouble("InterferenceLimit",
                       "Maximum interference at the PU receiver in W (I_th)",
                       {0.01, 0, 1e4},
                       [](Self& s) -> auto& { return s.m_values.node.interferenceLimitW; })
            .AddDouble("OverlayDivisor",
                       "In overlay, the IoT link gets 1/OverlayDivisor of the band (k)",
                       {2, 1, 1000},
                       [](Self& s) -> auto& { return s.m_values.node.overlayDivisor; })
            .AddDouble("Dss",
                       "Distance in m from the IoT transmitter to its receiver",
                       {1.5, 0.01, 1e5},
                       [](Self& s) -> auto& { return s.m_values.ownDistanceM; })
            .AddDouble("Dps",
                       "Distance in m from the PU transmitter to the IoT receiver",
                       {1.8, 0.01, 1e5},
                       [](Self& s) -> auto& { return s.m_values.fromPrimaryDistanceM; })
            .AddDouble("Dsp",
                       "Distance in m from the IoT transmitter to the PU receiver",
                       {1.8, 0.01, 1e5},
                       [](Self& s) -> auto& { return s.m_values.toPrimaryDistanceM; })
            .AddDouble("LossExponent",
                       "Path-loss exponent",
                       {4, 0, 10},
                       [](Self& s) -> auto& { return s.m_values.lossExponent; })
            .AddDouble(
                "RhoStep",
                "Step size of rho, the fraction of a slot spent harvesting; 0 for continuous",
                {0.1, 0, 1},
                [](Self& s) -> auto& { return s.m_values.node.rho.step; })
            .AddDouble("PowerMax",
                       "Maximum IoT transmit power in W",
                       {0.1, 1e-12, 1e4},
                       [](Self& s) -> auto& { return s.m_values.node.powerW.maxValue; })
            .AddDouble("PowerStep",
                       "Step size of the IoT transmit power in W; 0 for continuous",
                       {0.01, 0, 1e4},
                       [](Self& s) -> auto& { return s.m_values.node.powerW.step; })
            .AddDouble("BatteryMax",
                       "Battery capacity in J",
                       {0.5, 1e-12, 1e6},
                       [](Self& s) -> auto& { return s.m_values.node.batteryMaxJ; })
            .AddDouble("BatteryStart",
                       "Initial battery level in J",
                       {0, 0, 1e6},
                       [](Self& s) -> auto& { return s.m_values.batteryStartJ; })
            .AddBool("ChargeForServing",
                     "Draw the energy for serving the PU from the battery too",
                     [](Self& s) -> auto& { return s.m_values.node.chargeForServing; })
            .AddDouble("HarvestMax",
                       "Upper bound in W of the uniformly distributed ambient power (Emax)",
                       {0.1, 0, 1e4},
                       [](Self& s) -> auto& { return s.m_values.ambientMaxW; })
            .AddBool("HarvestRf",
                     "Harvest the received RF power instead of ambient power",
                     [](Self& s) -> auto& { return s.m_values.harvestsRf; })
            .AddDouble("HarvestEfficiency",
                       "Efficiency of the linear harvester (mu)",
                       {0.9, 0, 1},
                       [](Self& s) -> auto& { return s.m_values.conversion.efficiency; })
            .AddBool("Logistic",
                     "Use the logistic (saturating) harvester instead of the linear one",
                     [](Self& s) -> auto& { return s.m_values.conversion.logistic; })
            .AddDouble("LogisticSaturation",
                       "Maximum output of the logistic harvester in W",
                       {0.024, 0, 1e4},
                       [](Self& s) -> auto& { return s.m_values.conversion.saturationW; })
            .AddDouble("LogisticSteepness",
                       "Steepness of the logistic harvester in 1/W",
                       {150, 1e-6, 1e12},
                       [](Self& s) -> auto& { return s.m_values.conversion.steepnessPerW; })
            .AddDouble("LogisticMidpoint",
                       "Input power in W at which the logistic harvester is steepest",
                       {0.014, 0, 1e4},
                       [](Self& s) -> auto& { return s.m_values.conversion.midpointW; })
            .AddInteger("OwnFiles",
                        "Number of files in the IoT library (N)",
                        {30, 1, 100000},
                        [](Self& s) -> auto& { return s.m_values.node.ownFiles; })
            .AddInteger("PrimaryFiles",
                        "Number of files in the PU's library (M)",
                        {30, 1, 100000},
                        [](Self& s) -> auto& { return s.m_values.node.primaryFiles; })
            .AddInteger("CacheSize",
                        "Cache capacity in files (Cs)",
                        {20, 0, 200000},
                        [](Self& s) -> auto& { return s.m_values.node.cacheSize; })
            .AddInteger("Requests",
                        "Requests per library and slot (lambda)",
                        {15, 1, 500},
                        [](Self& s) -> auto& { return s.m_values.node.requests; })
            .AddDouble("ZipfOwn",
                       "Zipf exponent of the IoT library",
                       {0.6, 0, 10},
                       [](Self& s) -> auto& { return s.m_values.ownSkew; })
            .AddDouble("ZipfPrimary",
                       "Zipf exponent of the PU's library",
                       {0.8, 0, 10},
                       [](Self& s) -> auto& { return s.m_values.primarySkew; })
            .AddBool("Shuffle",
                     "Assign popularity ranks to files at random",
                     [](Self& s) -> auto& { return s.m_values.shuffled; })
            .AddInteger("ReshuffleAt",
                        "Evaluation episode at which the popularity ranks change; 0 for never",
                        {0, 0, 1000000000},
                        [](Self& s) -> auto& { return s.m_values.reshuffleAt; })
            .AddString("Placement",
                       "Cache placement policy: scheduler, lru, lfu, most-popular, or on a request "
                       "trace learned",
                       &Self::m_placement,
                       "scheduler")
            .Add("ReplacementCap",
                 "Maximum number of files that enter a cache per slot; -1 for no limit",
                 IntegerValue(-1),
                 MakeIntegerAccessor(&Self::m_replacementsPerSlot),
                 MakeIntegerChecker<int64_t>(-1, 200000))
            .AddDouble("RateWeight",
                       "Weight of the sum rate in the reward (w1)",
                       {0.4, 0, 1e6},
                       [](Self& s) -> auto& { return s.m_values.weights.rate; })
            .AddDouble("HitWeight",
                       "Weight of the cache hit ratios in the reward (w2)",
                       {0.3, 0, 1e6},
                       [](Self& s) -> auto& { return s.m_values.weights.hits; })
            .AddDouble("DelayWeight",
                       "Weight of the delay reduction in the reward (w3)",
                       {0.3, 0, 1e6},
                       [](Self& s) -> auto& { return s.m_values.weights.delay; })
            .AddDouble("RefusalPenalty",
                       "Penalty for an action that violates a constraint (phi)",
                       {1, 0, 1e6},
                       [](Self& s) -> auto& { return s.m_values.weights.refusalPenalty; })
            .AddDouble("BackhaulRate",
                       "Backhaul rate in bit/s/Hz (R_BS)",
                       {1, 1e-3, 1e6},
                       [](Self& s) -> auto& { return s.m_values.weights.backhaulRate; })
            .AddDouble("BandwidthHz",
                       "Bandwidth in Hz, for packets and latencies",
                       {180e3, 1e3, 1e10},
                       [](Self& s) -> auto& { return s.m_values.cell.band.channelHz; })
            .AddDouble("BackhaulDelaySeconds",
                       "One-way backhaul delay in s",
                       {0.02, 0, 100},
                       [](Self& s) -> auto& { return s.m_values.backhaulDelayS; })
            .AddInteger("QueuePackets",
                        "Capacity of each link's queue in files",
                        {100, 1, 1000000},
                        [](Self& s) -> auto& { return s.m_values.queuePackets; });
    return tid;
}

void
SwiptScenario::LoadTraces(SwiptSetup& setup) const
{
    IotParameters& node = setup.node;
    if (const auto occupancy = CreateObject<OccupancyInput>()->LoadOneChannel(m_occupancyFile,
                                                                              m_occupancyChannel,
                                                                              node.episodeSlots,
                                                                              setup.notes))
    {
        setup.activity = occupancy->activity;
        setup.busySlots = std::lround(occupancy->busyRatio * node.episodeSlots);
    }
    setup.traces = CreateObject<IotTraceInput>()->Load(setup.notes);
    if (const auto& trace = setup.traces.requests)
    {
        if (setup.shuffled || setup.reshuffleAt > 0)
        {
            throw Error("--shuffle and --reshuffleAt contradict --requestTrace, which has no ranks "
                        "of popularity");
        }
        node.replaysRequests = true;
        node.ownFiles = static_cast<uint32_t>(trace->names.size());
        node.primaryFiles = 0;
    }
    if (const auto& trace = setup.traces.harvest)
    {
        if (setup.harvestsRf || setup.conversion.logistic)
        {
            throw Error("--harvestRf and --logistic contradict --harvestTrace, whose power is "
                        "already harvested");
        }
        const uint64_t rows = trace->split.training.count;
        setup.conversion.efficiency = 1;
        setup.ambientMaxW =
            2 * Share(std::accumulate(trace->watts.begin(),
                                      trace->watts.begin() + static_cast<ptrdiff_t>(rows),
                                      0.0),
                      rows);
    }
}

SwiptSetup
SwiptScenario::CreateSetup() const
{
    static const std::map<std::string, CachePlacement> PLACEMENTS{
        {"scheduler", CachePlacement::SCHEDULER},
        {"lru", CachePlacement::LRU},
        {"lfu", CachePlacement::LFU},
        {"most-popular", CachePlacement::MOST_POPULAR},
        {"learned", CachePlacement::LEARNED}};
    SwiptSetup setup = m_values;
    setup.cell.scenario = SWIPT;
    setup.stream = m_stream;
    setup.seed = m_seed;
    LoadTraces(setup);
    if (setup.busySlots > setup.node.episodeSlots)
    {
        throw Error("--busySlots={} exceeds --slots={}", setup.busySlots, setup.node.episodeSlots);
    }
    if (setup.batteryStartJ > setup.node.batteryMaxJ)
    {
        throw Error("--batteryStart={:g} exceeds --batteryMax={:g}",
                    setup.batteryStartJ,
                    setup.node.batteryMaxJ);
    }
    if (setup.node.powerW.step > setup.node.powerW.maxValue)
    {
        throw Error("SwiptScenario: PowerStep exceeds PowerMax");
    }
    if (!PLACEMENTS.contains(m_placement))
    {
        throw Error("--placement={}: expected scheduler, lru, lfu, most-popular or learned",
                    m_placement);
    }
    setup.placement = PLACEMENTS.at(m_placement);
    if (setup.placement == CachePlacement::LEARNED && !setup.node.replaysRequests)
    {
        throw Error("--placement=learned needs --requestTrace; without one, each episode starts "
                    "with an empty cache");
    }
    setup.replacementsPerSlot = static_cast<uint32_t>(m_replacementsPerSlot);
    return setup;
}

void
SwiptScenario::DeclareUsage(AttributeUsage& usage, const RunConfig& config) const
{
    const bool hasOccupancy = !m_occupancyFile.empty();
    CreateObject<IotTraceInput>()->DeclareUsage(usage);
    TableInput::DeclareUsage(usage, {m_occupancyFile});
    usage.Add(ContentServer::GetTypeId());
    usage.Add(OccupancyInput::GetTypeId())
        .IgnoreIf(!hasOccupancy, {}, "there is no --occupancy file");
    usage.Add(TraceActivity::GetTypeId())
        .IgnoreIf(!m_setup.HasTraces(), {}, "there is no trace to split");
    usage.Add(GetInstanceTypeId())
        .OverrideIf(!hasOccupancy, {"OccupancyChannel"}, "there is no --occupancy file")
        .OverrideIf(hasOccupancy, {"BusySlots"}, "--occupancy gives the PU activity")
        .OverrideIf(m_setup.node.replaysRequests,
                    {"OwnFiles", "PrimaryFiles", "ZipfOwn", "ZipfPrimary"},
                    "--requestTrace gives the requests")
        .OverrideIf(m_setup.traces.harvest != nullptr,
                    {"HarvestMax", "HarvestEfficiency"},
                    "--harvestTrace gives the harvested power")
        .IgnoreIf(m_setup.harvestsRf, {"HarvestMax"}, "--harvestRf replaces the ambient power")
        .IgnoreIf(m_setup.conversion.logistic,
                  {"HarvestEfficiency"},
                  "--logistic replaces the linear harvester")
        .IgnoreIf(!m_setup.conversion.logistic,
                  {"LogisticSaturation", "LogisticSteepness", "LogisticMidpoint"},
                  "the harvester is linear without --logistic")
        .IgnoreIf(config.level == Level::SLOT,
                  {"BackhaulDelaySeconds", "QueuePackets"},
                  "queues and the backhaul link exist only at the packet level");
}

} // namespace ns3::cognitive
