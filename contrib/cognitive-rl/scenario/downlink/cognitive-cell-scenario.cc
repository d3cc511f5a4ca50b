// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-cell-scenario.h"

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-attribute-usage.h"
#include "ns3/cognitive-lfu-placement.h"
#include "ns3/cognitive-registry.h"
#include "ns3/cognitive-scenario-registry.h"
#include "ns3/cognitive-slicing-results.h"
#include "ns3/cognitive-traffic-source.h"
#include "ns3/integer.h"

namespace ns3::cognitive
{

NS_OBJECT_ENSURE_REGISTERED(CellScenario);

/// A content packet has a 12-byte SeqTsHeader.
constexpr uint32_t MIN_CONTENT_BYTES = HEADER_BYTES + 12;

const ScenarioRegistration CellScenario::REGISTRATION(
    {.name = CELL,
     .description = "the cell with slices and energy-harvesting IoT pairs",
     .type = GetTypeId(),
     .metrics = {{"reward", "reward", 4},
                 {"urllc_qoe", "URLLC QoE"},
                 {"embb_qoe", "eMBB QoE"},
                 {"iot_served_share", "IoT served"},
                 {"backhaul_share", "backhaul"},
                 {"min_delivery_ratio", "min delivery", 1, true},
                 {"pu_rate_loss", "PU rate loss", 1, true}},
     .references = {"random", "heuristic", "max-weight"},
     .createCodec = CreateDownlinkCodec,
     .options = std::string(OPTIONS) + " IotPairs CacheSize ReplacementCap RequestsPerSecond "
                                       "ContentBytes FileSizeSigma PopularityLifetime "
                                       "BatteryMax NoiseFigureDb IotTraceInput::*",
     .isEpisodic = false,
     .resetsConcurrently = true});

TypeId
CellScenario::GetTypeId()
{
    using Self = CellScenario;
    static const Initials INITIALS{{"Side", "800"},
                                   {"Pus", "4"},
                                   {"Channels", "8"},
                                   {"LowestHz", "9e8"},
                                   {"Noise", "0"},
                                   {"CbsPowerDbm", "36"},
                                   {"PbsPowerDbm", "36"},
                                   {"LossAtOneMetreDb", "32"},
                                   {"LossExponent", "3.5"},
                                   {"ShadowingOnset", "20"},
                                   {"RateModel", "cqi"},
                                   {"SensingTime", "100us"},
                                   {"DropExpired", "true"},
                                   {"UrllcPacketsPerSecond", "100"},
                                   {"UrllcDeadlineMs", "5"},
                                   {"EmbbPacketsPerSecond", "22"},
                                   {"EmbbPacketBytes", "1000"},
                                   {"EmbbSigmaBytes", "100"},
                                   {"EmbbDeadlineMs", "200"},
                                   {"EmbbMinRateBps", "250000"}};
    static TypeId tid =
        AttributeBuilder<Self>(AddAttributes(MakeTypeId<Self, Scenario>("CellScenario"), INITIALS))
            .AddDouble("NoiseFigureDb",
                       "Receiver noise figure in dB, added to thermal noise at 290 K if Noise is 0",
                       {7, 0, 100},
                       &Self::m_noiseFigureDb)
            .AddDouble("BackhaulWeight",
                       "Reward penalty per backhaul byte per requested byte",
                       {0.1, 0, 1e6},
                       &Self::m_backhaulWeight)
            .AddInteger("IotPairs",
                        "Number of IoT transmitter-receiver pairs",
                        {6, 0, MAX_PAIRS},
                        &Self::m_pairCount)
            .AddDouble("HarvestMetres",
                       "Mean distance in m from an IoT transmitter to its base station",
                       {2.5, 0, 1e6},
                       &Self::m_harvestMetres)
            .AddDouble("LinkMetres",
                       "Mean distance in m from an IoT transmitter to its receiver",
                       {30, 0, 1e6},
                       &Self::m_linkMetres)
            .AddDouble("IotPowerDbm",
                       "Maximum IoT transmit power in dBm",
                       {0, -100, 100},
                       &Self::m_maxPowerDbm)
            .AddDouble("CircuitPower",
                       "Circuit power in W of an IoT transmitter while it transmits",
                       {50e-6, 0, 1e3},
                       [](Self& s) -> auto& { return s.m_pairs.node.circuitW; })
            .AddDouble("BatteryMax",
                       "Battery capacity in J",
                       {10e-6, 1e-12, 1e6},
                       [](Self& s) -> auto& { return s.m_pairs.node.batteryMaxJ; })
            .AddDouble("BatteryStartShare",
                       "Initial battery level as a fraction of the capacity",
                       {0.5, 0, 1},
                       [](Self& s) -> auto& { return s.m_pairs.batteryStartFraction; })
            .AddDouble("RhoStep",
                       "Step size of rho, the fraction of a slot spent harvesting",
                       {0.25, 0.01, 1},
                       [](Self& s) -> auto& { return s.m_pairs.node.rho.step; })
            .AddDouble("HarvestSensitivityDbm",
                       "Minimum received power in dBm for harvesting",
                       {-20, -200, 100},
                       &Self::m_sensitivityDbm)
            .AddDouble("HarvestEfficiency",
                       "Fraction of the received power above the sensitivity that is stored",
                       {0.5, 0, 1},
                       [](Self& s) -> auto& { return s.m_pairs.node.conversion.efficiency; })
            .AddDouble("OverlayDivisor",
                       "In overlay, a pair keeps 1/OverlayDivisor of the band and the power",
                       {2, 1.01, 1000},
                       [](Self& s) -> auto& { return s.m_pairs.node.overlayDivisor; })
            .AddDouble("OverlaySnrDb",
                       "Minimum SNR in dB that a pair must give its PU in overlay",
                       {0, -100, 100},
                       &Self::m_overlaySnrDb)
            .AddInteger("OwnFiles",
                        "Number of files in a pair's library",
                        {50, 1, 100000},
                        [](Self& s) -> auto& { return s.m_pairs.node.ownFiles; })
            .AddInteger("PrimaryFiles",
                        "Number of files in the library of a pair's PU",
                        {50, 1, 100000},
                        [](Self& s) -> auto& { return s.m_pairs.node.primaryFiles; })
            .AddInteger("CacheSize",
                        "Cache capacity in files of ContentBytes",
                        {20, 0, 200000},
                        [](Self& s) -> auto& { return s.m_pairs.node.cacheSize; })
            .Add("ReplacementCap",
                 "Maximum number of files that enter a cache per slot; -1 for no limit",
                 IntegerValue(-1),
                 MakeIntegerAccessor(&Self::m_replacementsPerSlot),
                 MakeIntegerChecker<int64_t>(-1, 200000))
            .AddDouble("ZipfOwn",
                       "Zipf exponent of a pair's library",
                       {1, 0, 10},
                       [](Self& s) -> auto& { return s.m_pairs.ownSkew; })
            .AddDouble("ZipfPrimary",
                       "Zipf exponent of a PU's library",
                       {1, 0, 10},
                       [](Self& s) -> auto& { return s.m_pairs.primarySkew; })
            .AddDouble("PopularityLifetime",
                       "Mean number of requests for a library until a file's popularity rank is "
                       "redrawn; 0 for never",
                       {0, 0, 1e12},
                       [](Self& s) -> auto& { return s.m_pairs.popularityLifetime; })
            .AddDouble(
                "FileSizeSigma",
                "Standard deviation of the natural logarithm of the file sizes; 0 for equal sizes",
                {0, 0, 3},
                &Self::m_fileSizeSigma)
            .AddInteger("ContentBytes",
                        "Mean file size in bytes, including IPv4 and UDP headers",
                        {200, MIN_CONTENT_BYTES, MAX_PACKET_BYTES},
                        [](Self& s) -> auto& { return s.m_pairs.node.contentBytes; })
            .AddDouble("RequestsPerSecond",
                       "Mean request rate of each IoT receiver",
                       {80, 0, 1e4},
                       [](Self& s) -> auto& { return s.m_pairs.node.requestsPerSecond; })
            .AddDouble("PrimaryRequestsPerSecond",
                       "Mean request rate of a pair's PU while it is active",
                       {20, 0, 1e4},
                       [](Self& s) -> auto& { return s.m_pairs.primaryRequestsPerSecond; })
            .AddDouble(
                "IotDeadlineMs",
                "Delivery deadline of a requested file in ms",
                {50, 1e-3, 1e7},
                [](Self& s) -> auto& { return s.m_pairs.node.deadlineS; },
                1e-3)
            .AddDouble("HistorySeconds",
                       "Length in s of the request history that a pair knows at the start",
                       {20, 0, 1000},
                       [](Self& s) -> auto& { return s.m_pairs.historyS; })
            .AddDouble("BackhaulBps",
                       "Rate of each backhaul link in bit/s",
                       {1e6, 1, 1e12},
                       [](Self& s) -> auto& { return s.m_pairs.backhaulBps; })
            .AddDouble("BackhaulDelaySeconds",
                       "One-way backhaul delay in s",
                       {0.02, 0, 100},
                       [](Self& s) -> auto& { return s.m_pairs.backhaulDelayS; });
    return tid;
}

Layout
CellScenario::GenerateLayout() const
{
    Layout layout = SlicingScenario::GenerateLayout();
    for (uint32_t i = 0; i < m_pairCount; ++i)
    {
        const Vector transmitter =
            (i % 3 == 2 ? layout.pbs : layout.cbs) + Vector(m_harvestMetres, 0, 0);
        layout.pairs.push_back({transmitter, transmitter + Vector(m_linkMetres, 0, 0)});
    }
    layout.ScatterPairs(GetPositionStream());
    return layout;
}

void
CellScenario::ConfigureContent(SlicingSetup& setup) const
{
    PairParameters& node = setup.pairs.node;
    node.popularityDrifts = m_pairs.popularityLifetime > 0 && !node.replaysRequests;
    // The drift's cost per request is proportional to the file count over the lifetime.
    if (const double minLifetime = std::max(node.ownFiles, node.primaryFiles) / 100.0;
        node.popularityDrifts && m_pairs.popularityLifetime < minLifetime)
    {
        throw Error("--popularityLifetime={:g}: expected 0, or at least {:g}, a hundredth of the "
                    "number of files",
                    m_pairs.popularityLifetime,
                    minLifetime);
    }
    if (m_fileSizeSigma > 0)
    {
        Random random = setup.GetRandom(Purpose::POPULARITY);
        std::vector<uint32_t> fileBytes(node.Files());
        std::ranges::generate(fileBytes, [&] {
            const double bytes =
                node.contentBytes *
                std::exp(m_fileSizeSigma * (random.Normal() - m_fileSizeSigma / 2));
            return static_cast<uint32_t>(
                std::clamp<double>(std::round(bytes), MIN_CONTENT_BYTES, MAX_PACKET_BYTES));
        });
        node.fileBytes = std::make_shared<const std::vector<uint32_t>>(std::move(fileBytes));
    }
}

SlicingSetup
CellScenario::CreateSetup() const
{
    constexpr double THERMAL_W_PER_HZ = BOLTZMANN * 290;
    SlicingSetup setup = SlicingScenario::CreateSetup();
    if (Band& band = setup.cell.band; m_noiseW == 0)
    {
        band.noiseW = THERMAL_W_PER_HZ * band.channelHz * DbToLinear(m_noiseFigureDb);
    }
    setup.cell.scenario = CELL;
    setup.cell.usesCellReward = true;
    setup.cell.backhaulWeight = m_backhaulWeight;
    // Training cells stay near this size, where the load is contested.
    setup.minSizeFactor = 0.7;
    setup.sizeFactorRange = 2;
    setup.pairs = m_pairs;
    setup.pairs.node.replacementsPerSlot = static_cast<uint32_t>(m_replacementsPerSlot);
    setup.pairs.traces = CreateObject<IotTraceInput>()->Load(setup.notes);
    if (const auto& trace = setup.pairs.traces.requests)
    {
        setup.pairs.node.replaysRequests = true;
        setup.pairs.node.ownFiles = static_cast<uint32_t>(trace->names.size());
        setup.pairs.node.primaryFiles = 0;
        setup.pairs.primaryRequestsPerSecond = 0;
    }
    ConfigureContent(setup);
    if (setup.pairs.traces.harvest)
    {
        setup.notes.emplace_back(
            "Each pair harvests the trace's power in addition to the RF power that it receives.");
    }
    setup.pairs.node.maxPowerW = DbmToWatts(m_maxPowerDbm);
    setup.pairs.node.overlaySnr = DbToLinear(m_overlaySnrDb);
    setup.pairs.node.conversion.sensitivityW = DbmToWatts(m_sensitivityDbm);
    if (const double steps = 1 / m_pairs.node.rho.step; std::abs(steps - std::round(steps)) > 1e-6)
    {
        throw Error("CellScenario: RhoStep must divide 1");
    }
    const auto pairs = static_cast<double>(setup.layout.pairs.size());
    if (pairs * setup.pairs.node.Files() > 1e7 ||
        pairs * m_pairs.historyS *
                (m_pairs.node.requestsPerSecond + m_pairs.primaryRequestsPerSecond) >
            1e8)
    {
        throw Error("CellScenario: all IoT pairs together may have 10 million files, and 100 "
                    "million requests within HistorySeconds");
    }
    if (pairs == 0 && (setup.pairs.traces.requests || setup.pairs.traces.harvest))
    {
        throw Error("--requestTrace and --harvestTrace need IoT pairs, and this cell has none");
    }
    if (pairs == 0 && m_pairCount > 0)
    {
        setup.notes.emplace_back(
            "The layout file has no iot-tx and iot-rx rows, so the cell has no IoT pairs.");
    }
    return setup;
}

void
CellScenario::DeclareUsage(AttributeUsage& usage, const RunConfig& config) const
{
    const SlicingSetup& setup = GetSetup();
    const size_t pairCount = setup.layout.pairs.size();
    // The attributes after IotPairs describe the pairs.
    std::vector<std::string> pairAttributes{"BackhaulWeight"};
    for (size_t i = GetTypeId().GetAttributeN() - 1; GetTypeId().GetAttribute(i).name != "IotPairs";
         --i)
    {
        pairAttributes.push_back(GetTypeId().GetAttribute(i).name);
    }
    CreateObject<IotTraceInput>()->DeclareUsage(usage);
    SlicingScenario::DeclareUsage(usage, config);
    usage.IgnoreIf(m_noiseW > 0, {"NoiseFigureDb"}, "--noise gives the noise power")
        .IgnoreIf(pairCount == 0, pairAttributes, "the cell has no IoT pairs")
        .IgnoreIf(config.level == Level::SLOT,
                  {"BackhaulBps", "BackhaulDelaySeconds"},
                  "the backhaul links exist only at the packet level")
        .OverrideIf(pairCount != m_pairCount,
                    {"IotPairs"},
                    std::format("{} has {} IoT pairs", m_layoutFile, pairCount))
        .OverrideIf(!m_layoutFile.empty(),
                    {"HarvestMetres", "LinkMetres"},
                    m_layoutFile + " gives the positions")
        .OverrideIf(setup.pairs.node.replaysRequests,
                    {"OwnFiles",
                     "PrimaryFiles",
                     "ZipfOwn",
                     "ZipfPrimary",
                     "PopularityLifetime",
                     "PrimaryRequestsPerSecond"},
                    "--requestTrace gives the requests");
}

void
CellScenario::Summarize(RunResults& results) const
{
    SlicingScenario::Summarize(results);
    const Evaluation& evaluation = results.evaluations[0];
    const SlicingMetrics& metrics = evaluation.GetDetails<DownlinkDetails>().metrics;
    CacheReferences references;
    for (const SlicingMetrics::Pair& pair : metrics.pairs)
    {
        references.AddLog(CreatePairCacheConfig(metrics.cell, GetSetup().pairs.node),
                          pair.requestLog);
    }
    for (const auto& [key, hitRatio] : references.GetHitRatios())
    {
        results.summary[key] = hitRatio;
    }
    if (const double hitRatio = metrics.GetHitRatio(); !std::isnan(hitRatio))
    {
        results.findings.push_back(references.Describe(hitRatio));
    }
}

} // namespace ns3::cognitive
