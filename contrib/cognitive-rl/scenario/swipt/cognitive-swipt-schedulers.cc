// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-swipt-schedulers.h"

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-guard.h"
#include "ns3/cognitive-registry.h"

#include <algorithm>
#include <numeric>

namespace ns3::cognitive
{

namespace
{

/// `random`: uniform rho, power, cooperation flag and cache contents.
class SwiptRandomScheduler : public CellScheduler
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid = MakeTypeId<SwiptRandomScheduler, CellScheduler>("SwiptRandomScheduler");
        return tid;
    }

    Decision Decide(const Observation& observation) override
    {
        Decision decision(observation);
        for (size_t i = 0; i < decision.iot.size(); ++i)
        {
            const IotParameters& node = observation.iot[i].node;
            IotDecision& iot = decision.iot[i];
            iot.rho = DrawFrom(node.rho);
            iot.powerW = DrawFrom(node.powerW);
            iot.cooperate = GetRandom().UniformInteger(2) == 1;
            if (node.replaysRequests)
            {
                // Duplicates are negligible in a trace's large library.
                iot.cache.resize(node.cacheSize);
                std::ranges::generate(iot.cache,
                                      [&] { return GetRandom().UniformInteger(node.ownFiles); });
                continue;
            }
            const uint32_t files = iot.cooperate ? node.Files() : node.ownFiles;
            const uint32_t cachedCount = std::min(files, node.cacheSize);
            iot.cache.resize(files);
            std::ranges::iota(iot.cache, 0);
            GetRandom().Shuffle(std::span(iot.cache), cachedCount);
            iot.cache.resize(cachedCount);
        }
        return decision;
    }

  private:
    double DrawFrom(const Grid& grid)
    {
        // Half a step beyond each end makes all grid values equally likely after rounding.
        return std::max(
            0.0,
            grid.Round(GetRandom().Uniform() * (grid.GetMaxValue() + grid.step) - grid.step / 2));
    }
};

} // namespace

const SchedulerName SWIPT_RANDOM_NAME(SWIPT, "random", SwiptRandomScheduler::GetTypeId());
const SchedulerName SWIPT_GREEDY_NAME(SWIPT, "greedy", SwiptGreedyScheduler::GetTypeId());
const SchedulerName SWIPT_SOLVER_NAME(SWIPT, "solver", SwiptSolverScheduler::GetTypeId());

TypeId
SwiptGreedyScheduler::GetTypeId()
{
    static TypeId tid =
        AttributeBuilder<SwiptGreedyScheduler>(
            MakeTypeId<SwiptGreedyScheduler, InformedScheduler>("SwiptGreedyScheduler"))
            .AddDouble("FixedRho",
                       "Fixed harvesting fraction rho of the greedy and solver schedulers; -1 "
                       "optimizes rho",
                       {-1, -1, 1},
                       &SwiptGreedyScheduler::m_fixedRho);
    return tid;
}

void
SwiptGreedyScheduler::Inform(const SwiptSetup& setup)
{
    m_choices.emplace(setup, m_fixedRho);
}

void
SwiptGreedyScheduler::SetFileRanks(std::vector<FileId> ranks)
{
    m_ranks = std::move(ranks);
}

double
SwiptGreedyScheduler::EstimateFutureValue(double /*batteryJ*/, double /*rho*/, bool /*busy*/) const
{
    return 0;
}

Decision
SwiptGreedyScheduler::Decide(const Observation& observation)
{
    if (!m_choices || observation.iot.size() != 1)
    {
        throw Error("{} runs only in the SWIPT scenario", GetInstanceTypeId().GetName());
    }
    const IotObservation& iot = observation.iot[0];
    const bool busy = observation.busy[iot.channel] != 0;
    const auto& actions = m_choices->GetActions();
    m_choices->Evaluate(iot, busy, false, m_values);
    size_t best = 0;
    double bestValue = -UNLIMITED;
    for (size_t a = 0; a < actions.size(); ++a)
    {
        if (!CanAfford(iot.node, iot.batteryJ, actions[a].spentJ, busy))
        {
            continue;
        }
        // Ties go to the later action, which harvests more.
        const double value =
            m_values[a].reward + EstimateFutureValue(iot.batteryJ - actions[a].spentJ,
                                                     m_choices->GetRhos()[actions[a].rhoIndex],
                                                     busy);
        if (value >= bestValue)
        {
            bestValue = value;
            best = a;
        }
    }
    Decision decision(observation);
    decision.iot[0] = m_choices->ToDecision(actions[best], m_values[best].split);
    for (FileId& file : decision.iot[0].cache)
    {
        file = m_ranks[file];
    }
    return decision;
}

TypeId
SwiptSolverScheduler::GetTypeId()
{
    static TypeId tid =
        MakeTypeId<SwiptSolverScheduler, SwiptGreedyScheduler>("SwiptSolverScheduler");
    return tid;
}

void
SwiptSolverScheduler::Inform(const SwiptSetup& setup)
{
    SwiptGreedyScheduler::Inform(setup);
    m_setup = setup;
    m_future.emplace(setup, GetChoices());
}

void
SwiptSolverScheduler::StartEpisode()
{
    m_busyLeft = m_setup.busySlots;
    m_idleLeft = m_setup.node.episodeSlots - m_setup.busySlots;
}

Decision
SwiptSolverScheduler::Decide(const Observation& observation)
{
    uint32_t& left = observation.busy[0] != 0 ? m_busyLeft : m_idleLeft;
    left -= left > 0 ? 1 : 0;
    return SwiptGreedyScheduler::Decide(observation);
}

double
SwiptSolverScheduler::EstimateFutureValue(double batteryJ, double rho, bool busy) const
{
    return m_future->GetValueAfterHarvest(m_idleLeft, m_busyLeft, batteryJ, rho, busy);
}

double
SwiptSolverScheduler::GetValue() const
{
    return m_future.value().GetValue(m_setup.node.episodeSlots - m_setup.busySlots,
                                     m_setup.busySlots,
                                     m_setup.batteryStartJ);
}

bool
SwiptSolverScheduler::IsOptimal() const
{
    return !m_setup.HasTraces() && GetChoices().IsComplete() && GetChoices().GetRhos().size() > 1 &&
           m_setup.placement == CachePlacement::SCHEDULER &&
           m_setup.replacementsPerSlot >= m_setup.node.cacheSize && !m_setup.node.chargeForServing;
}

} // namespace ns3::cognitive
