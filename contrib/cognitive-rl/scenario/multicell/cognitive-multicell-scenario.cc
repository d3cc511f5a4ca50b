// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-multicell-scenario.h"

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-attribute-usage.h"
#include "ns3/cognitive-multicell-simulation.h"
#include "ns3/cognitive-scenario-registry.h"
#include "ns3/cognitive-traffic-source.h"

#include <algorithm>

namespace ns3::cognitive
{

NS_OBJECT_ENSURE_REGISTERED(MulticellScenario);

namespace
{

const ScenarioRegistration MULTICELL_REGISTRATION(
    {.name = MULTICELL,
     .description = "several cells with inter-cell interference",
     .type = MulticellScenario::GetTypeId(),
     .metrics = {{"spectral_efficiency", "bit/s/Hz per link"},
                 {"jain_index", "Jain index"},
                 {"transmit_ratio", "transmitting", 1, true},
                 {"delivery_ratio", "delivered", 1, true},
                 {"mean_delay_ms", "delay (ms)", 1},
                 {"pu_rate_loss", "PU rate loss", 1, true}},
     .references = {"solver", "fp", "wmmse", "fp-delayed", "full-power", "random"},
     .createCodec = DeclareAgentSpaces(LinkRow::CreateSpaces),
     .isEpisodic = false,
     .resetsConcurrently = true});

} // namespace

TypeId
MulticellScenario::GetTypeId()
{
    using Self = MulticellScenario;
    static TypeId tid =
        AttributeBuilder<Self>(MakeTypeId<Self, Scenario>("MulticellScenario"))
            .AddInteger("Cells",
                        "Number of hexagonal cells",
                        {5, 1, 200},
                        [](Self& s) -> auto& { return s.m_setup.cellCount; })
            .AddInteger("Links",
                        "Number of links; a multiple of Cells",
                        {20, 1, 2000},
                        [](Self& s) -> auto& { return s.m_setup.linkCount; })
            .AddInteger("Subbands",
                        "Number of subbands",
                        {4, 1, 64},
                        [](Self& s) -> auto& { return s.m_setup.subbandCount; })
            .AddInteger("Layouts",
                        "Number of evaluation layouts, each of --eval slots",
                        {200, 1, 100000},
                        [](Self& s) -> auto& { return s.m_setup.layoutCount; })
            .AddInteger("WarmUp",
                        "Slots of each layout that precede the measured ones",
                        {10, 0, 100000},
                        [](Self& s) -> auto& { return s.m_setup.warmUpSlots; })
            .AddInteger("Neighbors",
                        "Reports that a link gets per subband from interferers, and from victims",
                        {5, 0, LinkRow::MAX_NEIGHBOR_COUNT},
                        [](Self& s) -> auto& { return s.m_setup.neighborCount; })
            .AddDouble("Apothem",
                       "Distance in m from a station to its cell's edges",
                       {400, 10, 1e4},
                       [](Self& s) -> auto& { return s.m_setup.apothemM; })
            .AddDouble("MinDistance",
                       "Minimum distance in m from a receiver to its station",
                       {35, 1, 1e4},
                       [](Self& s) -> auto& { return s.m_setup.minDistanceM; })
            .AddDouble("ReferenceLossDb",
                       "Path loss in dB at 1 km",
                       {128.1, 60, 200},
                       [](Self& s) -> auto& { return s.m_setup.referenceLossDb; })
            .AddDouble("PathLossExponent",
                       "Path loss exponent",
                       {3.76, 2, 5},
                       [](Self& s) -> auto& { return s.m_setup.pathLossExponent; })
            .AddDouble("ShadowingDb",
                       "Standard deviation of the shadowing in dB",
                       {10, 0, 20},
                       [](Self& s) -> auto& { return s.m_setup.shadowingDb; })
            .AddDouble("DopplerHz",
                       "Maximum Doppler shift in Hz",
                       {10, 0, 1000},
                       [](Self& s) -> auto& { return s.m_setup.dopplerHz; })
            .AddDouble(
                "SlotMs",
                "Slot length in ms",
                {20, 0.1, 1000},
                [](Self& s) -> auto& { return s.m_setup.slotS; },
                1e-3)
            .AddDouble("MaxPowerDbm",
                       "Maximum transmit power of one link in dBm",
                       {38, -30, 60},
                       [](Self& s) -> auto& { return s.m_setup.maxPowerDbm; })
            .AddDouble("NoiseDbm",
                       "Noise power per subband in dBm",
                       {-114, -150, -30},
                       [](Self& s) -> auto& { return s.m_setup.noiseDbm; })
            .AddDouble("MaxSinrDb",
                       "SINR in dB above which the rate does not increase",
                       {30, 0, 60},
                       [](Self& s) -> auto& { return s.m_setup.maxSinrDb; })
            .AddInteger("Pus",
                        "Number of primary users; PU n owns the subbands k with k mod Pus = n",
                        {0, 0, 64},
                        [](Self& s) -> auto& { return s.m_setup.puCount; })
            .AddDouble("PuDistance",
                       "Distance in m between a PU's transmitter and its receiver",
                       {100, 1, 1e4},
                       [](Self& s) -> auto& { return s.m_setup.puDistanceM; })
            .AddDouble("PuPowerDbm",
                       "Transmit power of an active PU per subband in dBm",
                       {23, -30, 60},
                       [](Self& s) -> auto& { return s.m_setup.puPowerDbm; })
            .AddDouble("InrLimitDb",
                       "Maximum interference-to-noise ratio at an active PU in dB",
                       {5, -30, 100},
                       [](Self& s) -> auto& { return s.m_setup.inrLimitDb; })
            .AddDouble("SubbandHz",
                       "Bandwidth of one subband in Hz",
                       {180e3, 1e3, 1e9},
                       [](Self& s) -> auto& { return s.m_setup.subbandHz; })
            .AddDouble("PacketsPerSecond",
                       "Poisson arrival rate of each link's and each PU's packets",
                       {20, 0, 1e6},
                       [](Self& s) -> auto& { return s.m_setup.packetsPerSecond; })
            .AddInteger("PacketBytes",
                        "Packet size in bytes, with the IP and UDP headers",
                        {1000, HEADER_BYTES, 1500},
                        [](Self& s) -> auto& { return s.m_setup.packetBytes; })
            .AddInteger("QueuePackets",
                        "Queue capacity per link in packets",
                        {100, 1, 1000000},
                        [](Self& s) -> auto& { return s.m_setup.queuePackets; })
            .AddBool("MuteEmptyQueues",
                     "A link is silent in a slot that starts with its queue empty",
                     [](Self& s) -> auto& { return s.m_setup.mutesEmptyQueues; });
    return tid;
}

void
MulticellScenario::Load()
{
    constexpr uint64_t MAX_GAIN_COUNT = 2'000'000;
    if (m_setup.linkCount % m_setup.cellCount != 0)
    {
        throw Error("--links={} must be a multiple of --cells={}: each cell has equally many links",
                    m_setup.linkCount,
                    m_setup.cellCount);
    }
    if (const uint64_t gainCount =
            uint64_t{m_setup.cellCount} * m_setup.linkCount * m_setup.subbandCount;
        gainCount > MAX_GAIN_COUNT)
    {
        throw Error("the product of --cells, --links and --subbands is {}, but must be at most {}",
                    gainCount,
                    MAX_GAIN_COUNT);
    }
    if (m_setup.minDistanceM > m_setup.apothemM)
    {
        throw Error("--minDistance={:g} must be at most --apothem={:g}",
                    m_setup.minDistanceM,
                    m_setup.apothemM);
    }
    // SNRs are floats, and must leave headroom for shadowing, fading and sums.
    constexpr double MAX_SNR_DB = 140;
    if (const double snrDb = std::max(m_setup.maxPowerDbm, m_setup.puPowerDbm) - m_setup.noiseDbm -
                             m_setup.ComputePathLossDb(0);
        snrDb > MAX_SNR_DB)
    {
        throw Error("the powers, --noiseDbm and the path loss give an SNR of {:.0f} dB at "
                    "--minDistance, but it must be at most {} dB",
                    snrDb,
                    MAX_SNR_DB);
    }
    if (m_setup.puCount > m_setup.subbandCount)
    {
        throw Error("--pus={} must be at most --subbands={}: each PU owns a subband",
                    m_setup.puCount,
                    m_setup.subbandCount);
    }
    m_setup.stream = m_stream;
    m_setup.seed = m_seed;
    if (m_setup.puCount > 0)
    {
        m_setup.activity = CreateObject<MarkovActivity>();
    }
}

std::unique_ptr<Simulation>
MulticellScenario::CreateSlotLevel(const RunConfig& /*config*/) const
{
    return std::make_unique<MulticellSimulation>(m_setup);
}

uint64_t
MulticellScenario::GetSlotsPerStep() const
{
    return 1;
}

uint64_t
MulticellScenario::GetDefaultSteps(Level /*level*/) const
{
    return 50;
}

std::generator<EpisodePlan>
MulticellScenario::PlanEpisodes(RunConfig config) const
{
    if (config.learner == nullptr)
    {
        for (uint32_t layout = 0; layout < m_setup.layoutCount; ++layout)
        {
            co_yield {Episode::Numbered(layout, false), m_setup.warmUpSlots + config.stepCount};
        }
        co_return;
    }
    for (uint64_t step = config.firstStep; step < config.stepCount; step += TRAINING_EPISODE_SLOTS)
    {
        const uint64_t slotCount = std::min(TRAINING_EPISODE_SLOTS, config.stepCount - step);
        co_yield {Episode::Numbered(step / TRAINING_EPISODE_SLOTS, true),
                  slotCount,
                  step + slotCount};
    }
}

void
MulticellScenario::DeclareUsage(AttributeUsage& usage, const RunConfig& config) const
{
    const bool hasPus = m_setup.puCount > 0;
    usage.Add(MarkovActivity::GetTypeId()).IgnoreIf(!hasPus, {}, "there are no PUs; set --pus");
    usage.Add(GetInstanceTypeId())
        .IgnoreIf(!hasPus,
                  {"PuDistance", "PuPowerDbm", "InrLimitDb"},
                  "there are no PUs; set --pus")
        .IgnoreIf(
            config.level == Level::SLOT,
            {"SubbandHz", "PacketsPerSecond", "PacketBytes", "QueuePackets", "MuteEmptyQueues"},
            "the slot level has no packets");
}

std::unique_ptr<TrainingLog>
MulticellScenario::CreateTrainingLog(uint64_t stepCount) const
{
    std::unique_ptr<TrainingLog> log = Scenario::CreateTrainingLog(stepCount);
    log->header[0] = "step";
    return log;
}

double
MulticellScenario::EstimatePcapBytes() const
{
    return m_setup.packetsPerSecond * m_setup.slotS * m_setup.packetBytes * m_setup.linkCount *
           m_setup.layoutCount;
}

} // namespace ns3::cognitive
