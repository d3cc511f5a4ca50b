// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-slicing-scenario.h"

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-attribute-usage.h"
#include "ns3/cognitive-csv-reader.h"
#include "ns3/cognitive-csv-separator.h"
#include "ns3/cognitive-layout-file.h"
#include "ns3/cognitive-occupancy-input.h"
#include "ns3/cognitive-registry.h"
#include "ns3/cognitive-scenario-registry.h"
#include "ns3/cognitive-shadowing.h"
#include "ns3/cognitive-trace-activity.h"
#include "ns3/integer.h"

#include <algorithm>

namespace ns3::cognitive
{

NS_OBJECT_ENSURE_REGISTERED(SlicingScenario);

const ScenarioRegistration SlicingScenario::REGISTRATION(
    {.name = SLICING,
     .description = "the cell with eMBB and URLLC slices",
     .type = GetTypeId(),
     .metrics = {{"objective", "objective", 4},
                 {"spectral_efficiency", "bit/s/Hz"},
                 {"qoe", "QoE"},
                 {"urllc_miss_share", "URLLC missed", 2, true},
                 {"min_delivery_ratio", "min delivery", 1, true},
                 {"max_inr_db", "max INR dB", 1},
                 {"pu_rate_loss", "PU rate loss", 1, true}},
     .references = {"round-robin", "solver", "max-weight"},
     .createCodec = CreateDownlinkCodec,
     .options = OPTIONS,
     .isEpisodic = false,
     .resetsConcurrently = true});

TypeId
SlicingScenario::AddAttributes(TypeId type, const Initials& initials)
{
    using Self = SlicingScenario;
    const bool allowsThermal = initials.contains("Noise");
    AttributeBuilder<Self> builder(type, initials);
    builder
        .AddString(
            "Layout",
            "CSV file of node positions (role, x, y); without it, users are placed uniformly",
            &Self::m_layoutFile)
        .AddString("Occupancy",
                   "PU activity: a table with a 0/1 column per channel (1 = busy), or an rtl_power "
                   "or hackrf_sweep capture",
                   &Self::m_occupancyFile)
        .AddString("Mobility",
                   "ns-2 mobility trace whose nodes are the SUs and then the PUs",
                   &Self::m_mobilityFile)
        .Add("LayoutRun",
             "Run number for positions and shadowing; -1 uses RngRun",
             IntegerValue(-1),
             MakeIntegerAccessor(&Self::m_layoutRun),
             MakeIntegerChecker<int64_t>(-1))
        .AddDouble("Side", "Side of the square area in m", {100, 1, 1e6}, &Self::m_sideM)
        .AddInteger("Pus", "Number of primary users (PUs)", {10, 0, MAX_USERS}, &Self::m_pus)
        .AddInteger("EmbbUsers", "Number of eMBB users", {10, 0, MAX_USERS}, &Self::m_embbUsers)
        .AddInteger("UrllcUsers", "Number of URLLC users", {10, 0, MAX_USERS}, &Self::m_urllcUsers)
        .AddInteger("Channels",
                    "Number of OFDMA channels",
                    {20, 1, MAX_CHANNELS},
                    &Self::m_channels)
        .AddDouble("ChannelHz", "Channel bandwidth in Hz", {180e3, 1, 1e10}, &Self::m_channelHz)
        .AddDouble("LowestHz",
                   "Lower band edge in Hz, which matters to other PHYs on the channel",
                   {2e9, 0, 1e12},
                   [](Self& s) -> auto& { return s.m_values.cell.band.lowestHz; })
        .AddDouble("Noise",
                   allowsThermal ? "Noise power per channel in W; 0 for thermal noise"
                                 : "Noise power per channel in W",
                   {1e-10, allowsThermal ? 0 : 1e-24, 1},
                   &Self::m_noiseW)
        .Add("Slot",
             "Slot length",
             TimeValue(MilliSeconds(1)),
             MakeTimeAccessor(&Self::m_slot),
             MakeTimeChecker(MicroSeconds(1), Seconds(1)))
        .AddDouble("CbsPowerDbm",
                   "Power budget of the cognitive base station in dBm",
                   {46, -100, 100},
                   &Self::m_cbsPowerDbm)
        .AddDouble("PbsPowerDbm",
                   "Power of the primary base station over all channels in dBm",
                   {46, -100, 100},
                   &Self::m_pbsPowerDbm)
        .AddDouble("InrLimitDb",
                   "Maximum interference-to-noise ratio at a PU in dB",
                   {5, -100, 200},
                   &Self::m_inrLimitDb)
        .AddDouble("Alpha",
                   "Weight of spectral efficiency in the objective; QoE has 1 - alpha",
                   {0.5, 0, 1},
                   [](Self& s) -> auto& { return s.m_values.cell.alpha; })
        .AddDouble(
            "UrllcTarget",
            "URLLC miss ratio that weight-policy trains for and the report checks; 0 for none",
            {0, 0, 1},
            [](Self& s) -> auto& { return s.m_values.urllcTarget; })
        .AddDouble("Fairness",
                   "Alpha of the alpha-fair score that weight-policy trains for and the report "
                   "shows; 0 for the plain mean",
                   {0, 0, 10},
                   [](Self& s) -> auto& { return s.m_values.fairness; })
        .AddDouble("LossAtOneMetreDb",
                   "Path loss at 1 m and below in dB",
                   {37, 0, 200},
                   &Self::m_lossAtOneMetreDb)
        .AddDouble("LossExponent", "Path-loss exponent", {3, 0, 10}, &Self::m_lossExponent)
        .AddBool("Fading",
                 "Enable Rayleigh fading, independent per channel and slot",
                 &Self::m_fading)
        .Add("Activity",
             "The PrimaryActivity subclass that models the PUs",
             TypeIdValue(MarkovActivity::GetTypeId()),
             MakeTypeIdAccessor(&Self::m_activity),
             MakeTypeIdChecker())
        .AddInteger("QueuePackets",
                    "Capacity of a user's queue in packets, including the one in service",
                    {100, 1, 1000000},
                    [](Self& s) -> auto& { return s.m_values.queuePackets; })
        .AddBool("DropExpired", "Drop a packet when its deadline passes", &Self::m_dropExpired)
        .AddBool("AlignToSlots",
                 "Start and deliver packets on slot boundaries only",
                 [](Self& s) -> auto& { return s.m_values.alignToSlots; })
        .AddString("RateModel",
                   "Mapping from SINR to rate: shannon, finite-blocklength, cqi or a TypeId",
                   &Self::m_rateModel,
                   "shannon")
        .Add("SensingTime",
             "Energy detection time at the start of each slot; 0 for error-free sensing",
             TimeValue(Seconds(0)),
             MakeTimeAccessor(&Self::m_sensingTime),
             MakeTimeChecker(Seconds(0), Seconds(1)))
        .AddDouble(
            "FalseAlarm",
            "The detector's false-alarm probability, unless ViolationBound requires a higher one",
            {0.01, 1e-12, 0.999},
            [](Self& s) -> auto& { return s.m_values.sensing.falseAlarm; })
        .AddDouble("ViolationBound",
                   "Maximum probability per slot that missed detections put a PU over its "
                   "interference limit",
                   {1e-3, 1e-12, 0.999},
                   [](Self& s) -> auto& { return s.m_values.sensing.violationBound; })
        .AddInteger("CsiDelaySlots",
                    "Age in slots of the channel gains that the scheduler observes",
                    {0, 0, 1000},
                    [](Self& s) -> auto& { return s.m_values.knowledge.delaySlots; })
        .AddDouble("CsiErrorDb",
                   "Standard deviation in dB of the error in the observed channel gains",
                   {0, 0, 50},
                   [](Self& s) -> auto& { return s.m_values.knowledge.errorDb; })
        .AddInteger("ChannelsPerSu",
                    "Maximum number of channels per secondary user and slot",
                    {1, 1, MAX_CHANNELS},
                    [](Self& s) -> auto& { return s.m_values.cell.channelsPerSu; })
        .AddDouble(
            "ShadowingOnset",
            "Distance in m over which shadowing reaches its full deviation; 0 for all distances",
            {0, 0, 1e6},
            &Self::m_shadowingOnsetM)
        .AddInteger(
            "Cells",
            "Number of cognitive cells around the PBS, each with its own users and scheduler",
            {1, 1, MAX_CELLS},
            [](Self& s) -> auto& { return s.m_values.cellCount; })
        .AddInteger("Sensors",
                    "Number of sensing nodes: the CBS, and the SUs that receive the PBS best",
                    {1, 1, 100},
                    [](Self& s) -> auto& { return s.m_values.sensing.sensors; })
        .AddString("Fusion",
                   "Rule that combines the sensors' decisions: or, or majority",
                   &Self::m_fusion,
                   "or")
        .AddInteger("HoldOffSlots",
                    "Slots for which a foreign PU's channel stays busy after a detection",
                    {5, 0, 1000000},
                    [](Self& s) -> auto& { return s.m_values.sensing.holdOffSlots; })
        .AddString("LinkAdaptation",
                   "Adaptation of the rate choice to block errors: outer-loop or none",
                   &Self::m_linkAdaptation,
                   "outer-loop")
        .AddDouble("TargetBlockError",
                   "Block error rate that the outer loop holds at most",
                   {0.1, 1e-6, 0.5},
                   [](Self& s) -> auto& { return s.m_values.targetBlockError; })
        .AddString("TddPattern",
                   "Direction of each slot, D or U, repeated; by default DDDU with an uplink load, "
                   "and else D",
                   [](Self& s) -> auto& { return s.m_values.uplink.tddPattern; })
        .AddDouble("UplinkLoad",
                   "Uplink offered load over downlink offered load",
                   {0, 0, 1000},
                   [](Self& s) -> auto& { return s.m_values.uplink.load; })
        .AddDouble("TerminalPowerDbm",
                   "Maximum uplink power of a terminal in dBm",
                   {23, -100, 100},
                   &Self::m_terminalPowerDbm)
        .AddInteger("BufferReportSlots",
                    "Delay in slots until the CBS knows of a terminal's new packet",
                    {1, 0, 1000},
                    [](Self& s) -> auto& { return s.m_values.uplink.reportSlots; });
    for (const auto& [prefix, profile] : DEFAULT_PROFILES)
    {
        for (const ProfileColumn& column : PROFILE_COLUMNS)
        {
            const auto field = [role = profile.role, member = column.field](Self& s) -> double& {
                return s.m_profiles.try_emplace(role, UserProfile{role}).first->second.*member;
            };
            builder.AddDouble(std::string(prefix) + column.attribute,
                              std::format("Each {} user's {}", ToString(profile.role), column.help),
                              {profile.*column.field / column.unit, column.min, column.max},
                              field,
                              column.unit);
        }
    }
    return builder;
}

TypeId
SlicingScenario::GetTypeId()
{
    static TypeId tid = AddAttributes(MakeTypeId<SlicingScenario, Scenario>("SlicingScenario"), {});
    return tid;
}

Random
SlicingScenario::GetPositionStream() const
{
    Seed seed = m_seed.value_or(Seed::GetGlobal());
    seed.run = m_layoutRun < 0 ? seed.run : static_cast<uint64_t>(m_layoutRun);
    return seed.GetStream(DeriveStream(m_stream, Purpose::POSITIONS));
}

Layout
SlicingScenario::GenerateLayout() const
{
    const uint32_t sus = m_embbUsers + m_urllcUsers;
    if (sus > MAX_USERS)
    {
        throw Error("EmbbUsers and UrllcUsers (--embb, --urllc) must add up to at most {}",
                    MAX_USERS);
    }
    Layout layout{{m_sideM / 4, m_sideM / 2, 0}, {3 * m_sideM / 4, m_sideM / 2, 0}, {}, {}};
    layout.pus.assign(m_pus, {{}, m_profiles.at(Role::PU)});
    layout.sus.assign(m_embbUsers, {{}, m_profiles.at(Role::EMBB)});
    layout.sus.resize(sus, {{}, m_profiles.at(Role::URLLC)});
    layout.Scatter({}, {m_sideM, m_sideM, 0}, GetPositionStream());
    return layout;
}

Ptr<PropagationLossModel>
SlicingScenario::CreateLoss() const
{
    const auto loss = CreateObject<LogDistancePropagationLossModel>();
    loss->SetPathLossExponent(m_lossExponent);
    loss->SetReference(1, m_lossAtOneMetreDb);
    const auto shadowing = CreateObject<LogNormalShadowing>();
    if (m_shadowingOnsetM > 0)
    {
        shadowing->SetAttribute("Onset", DoubleValue(m_shadowingOnsetM));
    }
    if (m_layoutRun >= 0)
    {
        shadowing->SetAttribute("Run", IntegerValue(m_layoutRun));
    }
    shadowing->SetSeed(m_seed.value_or(Seed::GetGlobal()));
    loss->SetNext(shadowing);
    loss->AssignStreams(DeriveStream(m_stream, Purpose::SHADOWING));
    return loss;
}

void
SlicingScenario::ApplySharingAttributes(SlicingSetup& setup) const
{
    const size_t sus = setup.layout.sus.size();
    if (m_fusion != "or" && m_fusion != "majority")
    {
        throw Error("--fusion={}: expected or, or majority", m_fusion);
    }
    if (setup.sensing.sensors > sus + 1)
    {
        throw Error("--sensors={}: the cell has only the CBS and {} SUs",
                    setup.sensing.sensors,
                    sus);
    }
    setup.sensing.needsMajority = m_fusion == "majority";

    if (m_linkAdaptation != "outer-loop" && m_linkAdaptation != "none")
    {
        throw Error("--linkAdaptation={}: expected outer-loop or none", m_linkAdaptation);
    }
    setup.targetBlockError *= m_linkAdaptation == "none" ? 0 : 1;

    UplinkSetup& uplink = setup.uplink;
    if (uplink.tddPattern.empty())
    {
        uplink.tddPattern = uplink.load > 0 ? "DDDU" : "D";
    }
    if (uplink.tddPattern.find_first_not_of("DU") != std::string::npos)
    {
        throw Error("--tddPattern={}: expected the letters D and U, such as DDDU",
                    uplink.tddPattern);
    }
    if (uplink.load > 0 && !uplink.IsScheduled())
    {
        throw Error("--tddPattern={} has no U slot for --uplinkLoad={:g}",
                    uplink.tddPattern,
                    uplink.load);
    }
    uplink.terminalPowerW = DbmToWatts(m_terminalPowerDbm);

    if (setup.cellCount > 1 && !(m_layoutFile.empty() && m_mobilityFile.empty()))
    {
        throw Error("--cells={}: --layout and --mobility describe one cell; place several with "
                    "CognitiveRadioHelper",
                    setup.cellCount);
    }
    if (setup.cellCount * sus > MAX_USERS ||
        setup.cellCount * setup.layout.pairs.size() > MAX_PAIRS)
    {
        throw Error("--cells={}: all cells together may have {} SUs and {} IoT pairs",
                    setup.cellCount,
                    MAX_USERS,
                    MAX_PAIRS);
    }
    setup.layoutKey = GetPositionStream().For(UINT64_MAX).Bits();
}

SlicingSetup
SlicingScenario::CreateSetup() const
{
    SlicingSetup setup = m_values;
    if (m_layoutFile.empty())
    {
        setup.layout = GenerateLayout();
    }
    else
    {
        const LayoutFile file = ReadLayout(m_layoutFile, m_profiles);
        if (!file.layout.pairs.empty() && !AllowsPairs())
        {
            throw Error("{}: has IoT pairs, which only the scenario cell takes", m_layoutFile);
        }
        setup.layout = file.layout;
        NoteIgnoredColumns(m_layoutFile, file.ignoredColumns, setup.notes);
    }
    if (setup.layout.sus.empty() && setup.layout.pairs.empty())
    {
        throw Error("the cell has no secondary users: raise --embb or --urllc{}",
                    AllowsPairs() ? ", or --iotPairs" : "");
    }
    if (!m_mobilityFile.empty())
    {
        setup.SetMovement(std::make_shared<Movement>(m_mobilityFile, setup.layout));
        setup.movement->Describe(setup.layout, setup.notes);
    }
    const auto occupancy =
        CreateObject<OccupancyInput>()->Load(m_occupancyFile, m_channels, setup.notes);
    const uint32_t channels = occupancy ? occupancy->channels : m_channels;
    setup.activity = occupancy ? occupancy->activity : CreateSubclass<PrimaryActivity>(m_activity);
    setup.cell.band.channels = channels;
    setup.cell.band.channelHz = m_channelHz;
    setup.cell.band.noiseW = m_noiseW;
    setup.cell.slotS = ToSeconds(m_slot.GetNanoSeconds());
    setup.cell.maxPowerW = DbmToWatts(m_cbsPowerDbm);
    setup.cell.primaryPowerW = DbmToWatts(m_pbsPowerDbm) / channels;
    setup.cell.inrLimit = DbToLinear(m_inrLimitDb);
    setup.cell.scenario = SLICING;
    setup.cell.band.rateModel = CreateRateModel(m_rateModel);
    setup.SetSensingTime(ToSeconds(m_sensingTime.GetNanoSeconds()));
    ApplySharingAttributes(setup);
    setup.loss = CreateLoss();
    if (m_fading)
    {
        // Each link then has a gain per channel.
        constexpr size_t MAX_FADING_GAINS = 50'000'000;
        const Layout& layout = setup.layout;
        const size_t terminals = setup.uplink.IsScheduled() ? layout.sus.size() : 0;
        if ((1 + setup.cellCount * (1 + terminals + layout.pairs.size())) *
                (layout.pus.size() +
                 setup.cellCount * (layout.sus.size() + 2 * layout.pairs.size())) *
                channels >
            MAX_FADING_GAINS)
        {
            throw Error(
                "--fading: transmitters times receivers times channels exceed the limit of {}",
                MAX_FADING_GAINS);
        }
        setup.fading = CreateObject<RayleighBlockFading>();
    }
    setup.dropExpired = m_dropExpired;
    setup.stream = m_stream;
    setup.seed = m_seed;
    // Detects contradictions in the activity's attributes before any work is done.
    setup.StartActivity({});
    return setup;
}

void
SlicingScenario::DeclareUserUsage(AttributeUsage& usage, const RunConfig& config) const
{
    const std::map<Role, std::pair<std::string, uint32_t>> counts{
        {Role::PU, {"Pus", m_pus}},
        {Role::EMBB, {"EmbbUsers", m_embbUsers}},
        {Role::URLLC, {"UrllcUsers", m_urllcUsers}}};
    for (const auto& [prefix, profile] : DEFAULT_PROFILES)
    {
        const Role role = profile.role;
        std::vector<PlacedUser> users = role == Role::PU ? m_setup.layout.pus : m_setup.layout.sus;
        std::erase_if(users, [&](const PlacedUser& user) { return user.profile.role != role; });
        usage.OverrideIf(
            users.size() != counts.at(role).second,
            {counts.at(role).first},
            std::format("{} has {} {} users", m_layoutFile, users.size(), ToString(role)));
        for (const ProfileColumn& column : PROFILE_COLUMNS)
        {
            const std::string name = std::string(prefix) + column.attribute;
            const bool isApplied = std::ranges::contains(
                users,
                m_profiles.at(role).*column.field,
                [&](const PlacedUser& user) { return user.profile.*column.field; });
            usage
                .IgnoreIf(users.empty(),
                          {name},
                          std::format("the cell has no {} users", ToString(role)))
                .IgnoreIf(role == Role::PU && config.level == Level::SLOT,
                          {name},
                          "PUs have traffic only at the packet level")
                .OverrideIf(
                    !users.empty() && !isApplied,
                    {name},
                    std::format(
                        "{} sets {} for every {} user; empty those fields, or delete the column",
                        m_layoutFile,
                        column.name,
                        ToString(role)));
        }
    }
}

void
SlicingScenario::DeclareUsage(AttributeUsage& usage, const RunConfig& config) const
{
    // The classes that CreateSetup instantiates come first: subclasses add conditions to the last
    // type.
    const bool hasOccupancy = !m_occupancyFile.empty();
    const bool hasPus = !m_setup.layout.pus.empty();
    usage.Add(LogNormalShadowing::GetTypeId())
        .OverrideIf(m_shadowingOnsetM > 0, {"Onset"}, "the scenario's ShadowingOnset sets it")
        .OverrideIf(m_layoutRun >= 0, {"Run"}, "--layoutRun sets it");
    TableInput::DeclareUsage(usage, {m_layoutFile, m_occupancyFile});
    usage.Add(OccupancyInput::GetTypeId())
        .IgnoreIf(!hasOccupancy, {}, "there is no --occupancy file");
    usage.Add(TraceActivity::GetTypeId())
        .IgnoreIf(!hasOccupancy && !m_setup.HasTraces(), {}, "there is no trace to split");
    if (!hasOccupancy)
    {
        usage.Add(m_activity).IgnoreIf(!hasPus, {}, "the cell has no PUs");
    }
    if (m_setup.cell.band.rateModel)
    {
        usage.Add(m_setup.cell.band.rateModel->GetInstanceTypeId());
    }
    const uint32_t channels = m_setup.cell.band.channels;
    usage.Add(GetInstanceTypeId())
        .OverrideIf(!m_layoutFile.empty(), {"Side"}, m_layoutFile + " gives the positions")
        .OverrideIf(hasOccupancy, {"Activity"}, m_occupancyFile + " gives the PU activity")
        .OverrideIf(channels != m_channels,
                    {"Channels"},
                    std::format("{} has {} channels", m_occupancyFile, channels))
        .IgnoreIf(!hasPus, {"InrLimitDb", "Activity"}, "the cell has no PUs")
        .IgnoreIf(!HasQueues(config), {"UrllcTarget"}, "the slot level of slicing has no packets")
        .IgnoreIf(!std::ranges::contains(m_setup.layout.sus,
                                         Role::URLLC,
                                         [](const PlacedUser& user) { return user.profile.role; }),
                  {"UrllcTarget"},
                  "the cell has no urllc users")
        .IgnoreIf(m_sensingTime.IsZero(),
                  {"FalseAlarm", "ViolationBound", "Sensors", "Fusion"},
                  "sensing is error-free with --sensingTime=0")
        .IgnoreIf(m_setup.sensing.sensors == 1, {"Fusion"}, "there is one sensor")
        .IgnoreIf(true, {"HoldOffSlots"}, "only a script has foreign PUs")
        .IgnoreIf(!m_setup.cell.band.rateModel,
                  {"LinkAdaptation", "TargetBlockError"},
                  "--rateModel=shannon loses no blocks")
        .IgnoreIf(m_setup.targetBlockError == 0, {"TargetBlockError"}, "--linkAdaptation is none")
        .IgnoreIf(!m_setup.uplink.IsScheduled(),
                  {"TerminalPowerDbm", "BufferReportSlots"},
                  "there is no scheduled uplink")
        .IgnoreIf(true,
                  {"EmbbOnTimeShare", "PuOnTimeShare"},
                  "only URLLC users have a delay formula")
        .IgnoreIf(!HasQueues(config) && config.learner == nullptr,
                  {"QueuePackets",
                   "BufferReportSlots",
                   "DropExpired",
                   "AlignToSlots",
                   "EmbbSigmaBytes",
                   "UrllcSigmaBytes"},
                  "the slot level of slicing has no queues");
    DeclareUserUsage(usage, config);
}

} // namespace ns3::cognitive
