// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-access-scenario.h"

#include "cognitive-access-results.h"
#include "cognitive-access-slot-level.h"

#include "ns3/cognitive-agent-codec.h"
#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-attribute-usage.h"
#include "ns3/cognitive-csv-separator.h"
#include "ns3/cognitive-occupancy-input.h"
#include "ns3/cognitive-scenario-registry.h"
#include "ns3/cognitive-text.h"
#include "ns3/cognitive-trace-activity.h"
#include "ns3/cognitive-traffic-source.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace ns3::cognitive
{

NS_OBJECT_ENSURE_REGISTERED(AccessScenario);

namespace
{

AgentSpaces
CreateAccessSpaces(const Observation& observation)
{
    const uint32_t channelCount = observation.Channels();
    AgentSpaces spaces{{{"last_channel", 1.0F / static_cast<float>(channelCount)},
                        {"sensed_idle"},
                        {"acknowledged"},
                        {"backlogged"}},
                       {{"channel", channelCount + 1}}};
    for (const char* trace : {"idle", "ack"})
    {
        for (uint32_t channel = 0; channel < channelCount; ++channel)
        {
            spaces.features.push_back({std::format("channel{}_{}_trace", channel, trace)});
        }
    }
    return spaces;
}

/// Parses "A:B+C:D" to {{A, B}, {C, D}}. A field that is not a number becomes NaN. The separators
/// are not commas, which separate the values of a sweep.
std::vector<std::vector<double>>
ParseNumberTuples(std::string_view text)
{
    std::vector<std::vector<double>> tuples;
    for (const auto tuple : std::views::split(text, '+'))
    {
        tuples.emplace_back();
        for (const auto field : std::views::split(tuple, ':'))
        {
            tuples.back().push_back(ParseNumber(std::string_view(field)).value_or(NAN));
        }
    }
    return tuples;
}

std::vector<ChannelChain>
ParseChannelChains(const std::string& text, uint32_t channelCount)
{
    std::vector<ChannelChain> chains;
    for (const std::vector<double>& tuple : ParseNumberTuples(text))
    {
        if (tuple.size() != 2 ||
            !std::ranges::all_of(tuple, [](double value) { return value >= 0 && value <= 1; }))
        {
            throw Error("--chains: entry {} of {} is not STAY_IDLE:BECOME_IDLE with probabilities "
                        "from 0 to 1, as in 0.9:0.1+0.6:0.4",
                        chains.size() + 1,
                        Quote(text));
        }
        chains.push_back({tuple[0], tuple[1]});
    }
    if (chains.size() > channelCount)
    {
        throw Error("--chains has {} entries, but --channels is {}", chains.size(), channelCount);
    }
    return chains;
}

std::vector<AccessSession>
ParseAccessSessions(const std::string& text, uint32_t pairCount)
{
    const auto isIndex = [](double value) {
        return value >= 0 && value <= 1e15 && value == std::floor(value);
    };
    std::vector<AccessSession> sessions;
    for (const std::vector<double>& tuple : ParseNumberTuples(text))
    {
        if (tuple.size() < 2 || tuple.size() > 3 || !std::ranges::all_of(tuple, isIndex) ||
            tuple[0] >= pairCount || (tuple.size() == 3 && tuple[2] <= tuple[1]))
        {
            throw Error("--sessions: entry {} of {} is not PAIR:JOIN or PAIR:JOIN:LEAVE with PAIR "
                        "from 0 to {} and slots JOIN < LEAVE",
                        sessions.size() + 1,
                        Quote(text),
                        pairCount - 1);
        }
        sessions.push_back({static_cast<uint32_t>(tuple[0]),
                            static_cast<uint64_t>(tuple[1]),
                            tuple.size() == 3 ? static_cast<uint64_t>(tuple[2]) : UINT64_MAX});
    }
    return sessions;
}

const ScenarioRegistration ACCESS_REGISTRATION(
    {.name = ACCESS,
     .description = "distributed spectrum access without a base station",
     .type = AccessScenario::GetTypeId(),
     .metrics = {{"success_rate", "success rate", 4},
                 {"collision_rate", "collision rate", 4},
                 {"pu_collision_rate", "PU collision rate", 4},
                 {"jain_index", "Jain index"},
                 {"normalized_throughput", "throughput", 4}},
     .references = {"random", "myopic", "whittle", "partition", "centralized"},
     .createCodec = DeclareAgentSpaces(CreateAccessSpaces),
     .options = "* AccessNetDevice::* TableInput::Separator TraceActivity::Split OccupancyInput::*",
     .isEpisodic = false,
     .resetsConcurrently = true});

} // namespace

TypeId
AccessScenario::GetTypeId()
{
    using Self = AccessScenario;
    static TypeId tid =
        AttributeBuilder<Self>(MakeTypeId<Self, Scenario>("AccessScenario"))
            .AddInteger("Users",
                        "Number of secondary pairs",
                        {4, 1, MAX_PAIRS},
                        [](Self& s) -> auto& { return s.m_values.pairCount; })
            .AddInteger("Channels",
                        "Number of channels",
                        {8, 1, MAX_CHANNELS},
                        [](Self& s) -> auto& { return s.m_values.channelCount; })
            .AddDouble("StayIdle",
                       "Probability per slot that an idle channel stays idle",
                       {0.8, 0, 1},
                       [](Self& s) -> auto& { return s.m_chain.stayIdle; })
            .AddDouble("BecomeIdle",
                       "Probability per slot that a busy channel becomes idle",
                       {0.2, 0, 1},
                       [](Self& s) -> auto& { return s.m_chain.becomeIdle; })
            .AddString(
                "Chains",
                "Unequal channels: STAY_IDLE:BECOME_IDLE per channel, separated by plus signs "
                "and repeated cyclically",
                &Self::m_chains)
            .AddString("Occupancy",
                       "A 0/1 table or a spectrum capture that replaces the Markov chains",
                       &Self::m_occupancyFile)
            .AddString("Sessions",
                       "Slots in which pairs are present: PAIR:JOIN or PAIR:JOIN:LEAVE, separated "
                       "by plus signs; other pairs are always present",
                       &Self::m_sessions)
            .AddDouble("SlotSeconds",
                       "Slot length in s",
                       {1e-3, 1e-5, 10},
                       [](Self& s) -> auto& { return s.m_values.slotS; })
            .AddDouble("Bandwidth",
                       "Channel bandwidth and detector sampling rate in Hz",
                       {6e6, 1e3, 1e9},
                       [](Self& s) -> auto& { return s.m_values.channelHz; })
            .Add("SensingTime",
                 "Energy detection time at the start of each slot; 0 for error-free sensing",
                 TimeValue(Time()),
                 MakeTimeAccessor(&Self::m_sensingTime),
                 MakeTimeChecker(Time(), Seconds(10)))
            .AddDouble("SensingSnrDb",
                       "SNR in dB of the PU's signal at each detector",
                       {-15, -30, 40},
                       &Self::m_sensingSnrDb)
            .AddDouble("DetectionProbability",
                       "Probability of detecting the PU, which sets the detector's threshold",
                       {0.9, 0.5, 0.999999},
                       [](Self& s) -> auto& { return s.m_values.sensor.detectionProbability; })
            .AddDouble("Radius",
                       "Radius in m of the circle of transmitters around the PU",
                       {100, 1, 1e5},
                       [](Self& s) -> auto& { return s.m_values.radiusM; })
            .AddDouble("LinkDistance",
                       "Distance in m from a transmitter to its receiver, toward the PU",
                       {98, 1, 1e5},
                       [](Self& s) -> auto& { return s.m_values.linkDistanceM; })
            .AddDouble("PacketsPerSecond",
                       "Poisson packet rate of each pair; 0 for saturated queues",
                       {0, 0, 1e6},
                       [](Self& s) -> auto& { return s.m_values.packetsPerSecond; })
            .AddInteger("PacketBytes",
                        "Packet size in bytes, including the IPv4 and UDP headers",
                        {1500, HEADER_BYTES, MAX_PACKET_BYTES},
                        [](Self& s) -> auto& { return s.m_values.packetBytes; });
    return tid;
}

void
AccessScenario::LoadActivity(AccessSetup& setup) const
{
    const auto input = CreateObject<OccupancyInput>();
    BooleanValue fitMarkov;
    input->GetAttribute("FitMarkov", fitMarkov);
    if (!m_occupancyFile.empty())
    {
        // OccupancyInput would fit one chain to all channels; here each gets its own.
        input->SetAttribute("FitMarkov", BooleanValue(false));
    }
    if (const auto result = input->Load(m_occupancyFile, setup.channelCount, setup.notes))
    {
        UintegerValue slotsPerRow;
        input->GetAttribute("SweepSlots", slotsPerRow);
        const auto trace = DynamicCast<TraceActivity>(result->activity);
        const uint64_t rowCount = trace->GetSplit().training.count;
        setup.channelCount = result->channels;
        setup.chains = FitChannelChains(trace->GetOccupancy(),
                                        rowCount,
                                        static_cast<uint32_t>(slotsPerRow.Get()));
        if (!fitMarkov.Get())
        {
            setup.activity = trace;
            return;
        }
        setup.notes.back() =
            std::format("Each channel follows a Markov chain fitted to its rows 1 to {}.",
                        rowCount);
    }
    else
    {
        setup.chains = m_chains.empty() ? std::vector{m_chain}
                                        : ParseChannelChains(m_chains, setup.channelCount);
    }
    if (std::ranges::contains(setup.chains, ChannelChain{1, 0}))
    {
        throw Error("{}: a chain that never changes state has no stationary distribution",
                    m_chains.empty() ? "--stayIdle=1 --becomeIdle=0" : "--chains has 1:0");
    }
    setup.activity = CreateObject<ChainActivity>(setup.chains);
}

AccessSetup
AccessScenario::CreateSetup() const
{
    AccessSetup setup = m_values;
    setup.stream = m_stream;
    setup.seed = m_seed;
    setup.sensor.seconds = ToSeconds(m_sensingTime.GetNanoSeconds());
    setup.sensor.snr = DbToLinear(m_sensingSnrDb);
    if (setup.sensor.seconds >= setup.slotS)
    {
        throw Error("--sensingTime ({:g} s) must be shorter than --slotSeconds ({:g})",
                    setup.sensor.seconds,
                    setup.slotS);
    }
    setup.sessions = ParseAccessSessions(m_sessions, setup.pairCount);
    LoadActivity(setup);
    return setup;
}

void
AccessScenario::Load()
{
    m_setup = CreateSetup();
    // Refuses an invalid sample count before any work is done.
    const ChannelSensor sensor(m_setup.sensor, m_setup.channelHz);
}

std::unique_ptr<Simulation>
AccessScenario::CreateSlotLevel(const RunConfig& config) const
{
    return std::make_unique<AccessSlotLevel>(m_setup, config.stepCount);
}

uint64_t
AccessScenario::GetSlotsPerStep() const
{
    return 1;
}

uint64_t
AccessScenario::GetDefaultSteps(Level level) const
{
    return level == Level::SLOT ? 500'000 : 100'000;
}

std::generator<EpisodePlan>
AccessScenario::PlanEpisodes(RunConfig config) const
{
    if (config.learner == nullptr)
    {
        co_yield {{}, config.stepCount, config.stepCount};
        co_return;
    }
    const uint64_t length =
        std::max<uint64_t>(1, config.learner->GetTrainingPlan(config.queues).episodeSlots);
    for (uint64_t step = config.firstStep; step < config.stepCount; step += length)
    {
        const uint64_t slotCount = std::min(length, config.stepCount - step);
        co_yield {Episode::Numbered(step / length, true), slotCount, step + slotCount};
    }
}

void
AccessScenario::DeclareUsage(AttributeUsage& usage, const RunConfig& config) const
{
    const bool hasOccupancy = !m_occupancyFile.empty();
    const bool isSlotLevel = config.level == Level::SLOT;
    const bool hasDetector = !m_sensingTime.IsZero();
    TableInput::DeclareUsage(usage, {m_occupancyFile});
    usage.Add(OccupancyInput::GetTypeId())
        .IgnoreIf(!hasOccupancy, {}, "there is no --occupancy file");
    usage.Add(TraceActivity::GetTypeId()).IgnoreIf(!hasOccupancy, {}, "there is no trace to split");
    usage.Add(AccessNetDevice::GetTypeId())
        .IgnoreIf(isSlotLevel, {}, "the slot level has no devices");
    usage.Add(GetInstanceTypeId())
        .OverrideIf(!m_chains.empty(),
                    {"StayIdle", "BecomeIdle"},
                    "--chains gives the probabilities")
        .OverrideIf(hasOccupancy,
                    {"StayIdle", "BecomeIdle", "Chains"},
                    m_occupancyFile + " gives the PU activity")
        .OverrideIf(m_setup.channelCount != m_values.channelCount,
                    {"Channels"},
                    std::format("{} has {} channels", m_occupancyFile, m_setup.channelCount))
        .IgnoreIf(!hasDetector,
                  {"DetectionProbability"},
                  "sensing is error-free with --sensingTime=0")
        .IgnoreIf(!hasDetector && isSlotLevel,
                  {"SensingSnrDb", "Bandwidth", "SlotSeconds"},
                  "the slot level needs it only with --sensingTime")
        .IgnoreIf(isSlotLevel,
                  {"Radius", "LinkDistance", "PacketsPerSecond", "PacketBytes"},
                  "the slot level has no positions and no packets");
}

std::unique_ptr<TrainingLog>
AccessScenario::CreateTrainingLog(uint64_t stepCount) const
{
    return CreateAccessTrainingLog(stepCount);
}

void
AccessScenario::Summarize(RunResults& results) const
{
    SummarizeAccess(m_setup, results);
}

void
AccessScenario::AddReportSections(const RunResults& results, HtmlReport& report) const
{
    AddAccessReportSections(results, report);
}

} // namespace ns3::cognitive
