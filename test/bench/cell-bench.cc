// SPDX-License-Identifier: GPL-2.0-only

// Times are per 1 ms slot. Packet-level runs have FlowMonitor on, and exclude the setup.

#include "bench.h"

#include "ns3/applications-module.h"
#include "ns3/cognitive-capture.h"
#include "ns3/cognitive-cell-scenario.h"
#include "ns3/cognitive-error.h"
#include "ns3/cognitive-poisson-application.h"
#include "ns3/cognitive-registry.h"
#include "ns3/cognitive-slicing-helper.h"
#include "ns3/cognitive-slicing-runs.h"
#include "ns3/cognitive-swipt-runs.h"
#include "ns3/cognitive-swipt-scenario.h"
#include "ns3/internet-module.h"
#include "ns3/lte-module.h"
#include "ns3/mobility-helper.h"
#include "ns3/point-to-point-helper.h"
#include "ns3/string.h"

namespace bench
{

using namespace ns3;
using namespace ns3::cognitive;
using Attributes = std::vector<std::pair<std::string, std::string>>;

SlicingSetup
CreateSetupWith(const Attributes& attributes)
{
    const auto scenario = CreateObject<SlicingScenario>();
    for (const auto& [name, value] : attributes)
    {
        scenario->SetAttribute(name, StringValue(value));
    }
    return scenario->CreateSetup();
}

/// Times the simulation after a warm-up in which LTE's users attach, and ends it.
void
TimeSimulation(benchmark::State& state, FlowCapture& flows)
{
    constexpr int SLOTS = 3000;
    Simulator::Stop(Seconds(0.5));
    Simulator::Run();
    Simulator::Stop(MilliSeconds(SLOTS));
    TimeEach(state, SLOTS, [] { Simulator::Run(); });
    uint64_t sent = 0;
    uint64_t received = 0;
    for (const auto& [id, flow] : flows.GetMonitor()->GetFlowStats())
    {
        sent += flow.txPackets;
        received += flow.rxPackets;
    }
    if (Share(received, sent) < 0.85)
    {
        throw Error("only {} of {} packets arrived, so the time is not comparable", received, sent);
    }
    Simulator::Destroy();
}

void
PacketLevel(benchmark::State& state, const Attributes& attributes)
{
    while (state.KeepRunning())
    {
        const SlicingHelper helper(CreateSetupWith(attributes));
        helper.InstallTraffic(
            helper.Install(helper.CreateNodes(), CreateScheduler("round-robin"), Seconds(10)));
        FlowCapture flows(NodeContainer::GetGlobal());
        TimeSimulation(state, flows);
    }
}

const Attributes LTE_TRAFFIC{{"PuPacketsPerSecond", "100"},
                             {"EmbbPacketsPerSecond", "100"},
                             {"UrllcPacketsPerSecond", "100"},
                             {"PuPacketBytes", "200"},
                             {"EmbbPacketBytes", "200"},
                             {"UrllcPacketBytes", "200"}};
const Attributes TENFOLD{{"Pus", "100"},
                         {"EmbbUsers", "100"},
                         {"UrllcUsers", "100"},
                         {"Channels", "200"}};

/// The same 2 stations, 30 users and traffic in ns-3's LTE module, with its EPC.
void
LteCell(benchmark::State& state)
{
    while (state.KeepRunning())
    {
        const Layout layout = CreateSetupWith({}).layout;
        const auto lte = CreateObject<LteHelper>();
        const auto epc = CreateObject<PointToPointEpcHelper>();
        lte->SetEpcHelper(epc);
        const NodeContainer server(1U);
        const NodeContainer stations(2U);
        const NodeContainer users(30U);
        InternetStackHelper().Install(NodeContainer(server, users));
        PointToPointHelper backhaul;
        backhaul.SetDeviceAttribute("DataRate", StringValue("10Gbps"));
        Ipv4AddressHelper("1.0.0.0", "255.0.0.0")
            .Assign(backhaul.Install(epc->GetPgwNode(), server.Get(0)));
        const auto routing = [](const Ptr<Node>& node) {
            return Ipv4StaticRoutingHelper().GetStaticRouting(node->GetObject<Ipv4>());
        };
        routing(server.Get(0))->AddNetworkRouteTo("7.0.0.0", "255.0.0.0", 1);

        const auto places = CreateObject<ListPositionAllocator>();
        places->Add(layout.pbs);
        places->Add(layout.cbs);
        for (const auto* group : {&layout.pus, &layout.sus})
        {
            for (const PlacedUser& user : *group)
            {
                places->Add(user.position);
            }
        }
        MobilityHelper mobility;
        mobility.SetPositionAllocator(places);
        mobility.Install(NodeContainer(stations, users));
        const NetDeviceContainer enbs = lte->InstallEnbDevice(stations);
        const NetDeviceContainer ues = lte->InstallUeDevice(users);
        const Ipv4InterfaceContainer addresses = epc->AssignUeIpv4Address(ues);
        lte->AttachToClosestEnb(ues, enbs);
        for (uint32_t user = 0; user < users.GetN(); ++user)
        {
            routing(users.Get(user))->SetDefaultRoute(epc->GetUeDefaultGatewayAddress(), 1);
            server.Get(0)->AddApplication(CreateObjectWithAttributes<PoissonApplication>(
                "Remote",
                AddressValue(InetSocketAddress(addresses.GetAddress(user), 9)),
                "PacketsPerSecond",
                DoubleValue(100),
                "Size",
                StringValue("ns3::ConstantRandomVariable[Constant=200]")));
        }
        PacketSinkHelper("ns3::UdpSocketFactory", InetSocketAddress(Ipv4Address::GetAny(), 9))
            .Install(users);
        FlowCapture flows(NodeContainer(server, users));
        TimeSimulation(state, flows);
    }
}

void
SlotLevel(benchmark::State& state, const Attributes& attributes)
{
    constexpr int SLOTS = 50000;
    const SlicingSetup setup = CreateSetupWith(attributes);
    while (state.KeepRunning())
    {
        TimeEach(state, SLOTS, [&] {
            RunSlots(setup, CreateScheduler("round-robin"), SLOTS, Scoring::FORMULAS);
        });
    }
}

/// All 20 users have data, which is the most work. With fading nothing can be cached.
void
SchedulerDecision(benchmark::State& state, const std::string& name, const Attributes& attributes)
{
    const SlicingSetup setup = CreateSetupWith(attributes);
    const Ptr<CellScheduler> scheduler = CreateScheduler(name);
    if (const auto learner = DynamicCast<LearningScheduler>(scheduler))
    {
        TrainOnSlots(setup, learner, 3000, Scoring::FORMULAS);
    }
    std::vector<Observation> slots;
    RunSlots(setup,
             scheduler,
             1000,
             Scoring::FORMULAS,
             [&](const Episode&, const Observation& observation, const Outcome&) {
                 slots.push_back(observation);
             });
    while (state.KeepRunning())
    {
        TimeEach(state, static_cast<double>(slots.size()), [&] {
            for (const Observation& observation : slots)
            {
                benchmark::DoNotOptimize(scheduler->Decide(observation));
            }
        });
    }
}

void
SwiptSlot(benchmark::State& state)
{
    constexpr int EPISODES = 10000;
    const SwiptSetup setup = CreateObject<SwiptScenario>()->CreateSetup();
    while (state.KeepRunning())
    {
        TimeEach(state, EPISODES * setup.node.episodeSlots, [&] {
            RunSwiptSlots(setup, CreateScheduler("random", SWIPT), EPISODES);
        });
    }
}

/// `cell` with this many cells under max-weight, setup included.
void
Cells(benchmark::State& state, Level level, uint32_t count)
{
    constexpr int SLOTS = 1000;
    const auto scenario = CreateObjectWithAttributes<CellScenario>("Cells", UintegerValue(count));
    scenario->Load();
    while (state.KeepRunning())
    {
        TimeEach(state, SLOTS, [&] {
            EvaluateScheduler(*scenario, {level, SLOTS}, CreateScheduler("max-weight", CELL));
        });
    }
}

BENCHMARK_CAPTURE(Cells, packet_1, Level::PACKET, 1)->Apply(LongRuns);
BENCHMARK_CAPTURE(Cells, packet_7, Level::PACKET, 7)->Apply(LongRuns);
BENCHMARK_CAPTURE(Cells, slot_1, Level::SLOT, 1)->Apply(LongRuns);
BENCHMARK_CAPTURE(Cells, slot_7, Level::SLOT, 7)->Apply(LongRuns);
BENCHMARK(SwiptSlot)->Apply(LongRuns);
BENCHMARK(LteCell)->Apply(LongRuns);
BENCHMARK_CAPTURE(PacketLevel, lte_traffic, LTE_TRAFFIC)->Apply(LongRuns);
BENCHMARK_CAPTURE(PacketLevel, default, {})->Apply(LongRuns);
BENCHMARK_CAPTURE(PacketLevel, tenfold, TENFOLD)->Apply(LongRuns);
BENCHMARK_CAPTURE(SlotLevel, default, {})->Apply(LongRuns);
BENCHMARK_CAPTURE(SlotLevel, tenfold, TENFOLD)->Apply(LongRuns);
BENCHMARK_CAPTURE(SchedulerDecision, learned, "learned", {})->Apply(LongRuns);
BENCHMARK_CAPTURE(SchedulerDecision, m_lwdf, "m-lwdf", {})->Apply(LongRuns);
BENCHMARK_CAPTURE(SchedulerDecision, solver_with_fading, "solver", {{"Fading", "true"}})
    ->Apply(LongRuns);

} // namespace bench
