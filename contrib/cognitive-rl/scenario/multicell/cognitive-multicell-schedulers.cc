// SPDX-License-Identifier: GPL-2.0-only

// The non-learning schedulers of `multicell`.

#include "ns3/cognitive-agent-policy.h"
#include "ns3/cognitive-multicell-allocation.h"
#include "ns3/cognitive-multicell-setup.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ns3::cognitive
{

namespace
{

/// A uniform subband, at full power or at a uniform power in W.
template <bool IS_FULL_POWER>
class RandomSubbandPolicy : public AgentPolicy
{
  public:
    void Act(std::span<const float> /*row*/, std::span<float> action, AgentContext& agent) override
    {
        action[0] = static_cast<float>(agent.random.UniformInteger(agent.channelCount));
        action[1] = IS_FULL_POWER ? 1 : static_cast<float>(agent.random.Uniform());
    }
};

/// @return Each present link at its power limit on the subband with its highest SINR. Links select
/// in turn, given the others' selections.
std::vector<LinkAction>
SelectSubbandsBySinr(const MulticellState& state, const AgentRows& rows)
{
    constexpr int PASS_COUNT = 3;
    MulticellAllocation allocation;
    allocation.Assign(state, std::vector<LinkAction>(state.linkCount));
    for (int pass = 0; pass < (state.subbandCount > 1 ? PASS_COUNT : 1); ++pass)
    {
        for (uint32_t link = 0; link < state.linkCount; ++link)
        {
            const uint32_t cell = state.GetCell(link);
            LinkAction best;
            double maxSinr = 0;
            for (uint32_t subband = 0; rows.IsPresent(link) && subband < state.subbandCount;
                 ++subband)
            {
                const float limit = state.GetPowerLimit(subband, cell);
                const double sinr = limit * state.GetSnrs(subband, cell)[link] /
                                    allocation.ComputeInterference(link, subband);
                if (sinr > maxSinr)
                {
                    maxSinr = sinr;
                    best = {subband, limit};
                }
            }
            allocation.Move(link, best);
        }
    }
    return allocation.GetActions();
}

/// Fixed-point power control among the links of one subband, for the sum rate without the SINR cap.
class SubbandPowerControl
{
  public:
    enum class Method
    {
        FP,    ///< Shen and Yu's closed-form fractional programming (2018).
        WMMSE, ///< Weighted minimum mean square error. With one antenna its iterates equal FP's.
    };

    /// @param actions Holds the power limits, from which the iteration starts.
    SubbandPowerControl(const MulticellState& state,
                        uint32_t subband,
                        std::span<const LinkAction> actions)
        : m_cellCount(state.cellCount),
          m_stationPowers(state.cellCount),
          m_prices(state.cellCount)
    {
        for (uint32_t link = 0; link < state.linkCount; ++link)
        {
            if (const auto [selected, limit] = actions[link]; selected == subband && limit > 0)
            {
                m_links.push_back(
                    {link, state.GetCell(link), state.GetFloor(subband, link), limit, limit});
                for (uint32_t cell = 0; cell < m_cellCount; ++cell)
                {
                    m_snrs.push_back(state.GetSnrs(subband, cell)[link]);
                }
            }
        }
    }

    /// Writes the powers of the subband's links to `actions`.
    void Solve(Method method, uint32_t iterationCount, std::span<LinkAction> actions)
    {
        for (uint32_t iteration = 0; iteration < iterationCount; ++iteration)
        {
            UpdateReceivers(method);
            UpdatePowers();
        }
        for (const Link& link : m_links)
        {
            actions[link.index].power = static_cast<float>(link.power);
        }
    }

  private:
    struct Link
    {
        uint32_t index;
        uint32_t cell;
        double floor;
        double limit;
        double power;
        double numerator = 0; ///< The next amplitude is this over the price of the cell.
    };

    void UpdateReceivers(Method method)
    {
        std::ranges::fill(m_stationPowers, 0);
        std::ranges::fill(m_prices, 0);
        for (const Link& link : m_links)
        {
            m_stationPowers[link.cell] += link.power;
        }
        const double* snrs = m_snrs.data();
        for (Link& link : m_links)
        {
            const double total =
                std::transform_reduce(snrs, snrs + m_cellCount, m_stationPowers.data(), link.floor);
            const double gain = snrs[link.cell];
            const double signal = gain * link.power;
            const double weight =
                total / std::max(total - signal, link.floor); // 1 + SINR = 1 / MSE
            double price = 0;
            if (method == Method::FP)
            {
                const double y = std::sqrt(weight * signal) / total;
                link.numerator = y * std::sqrt(weight * gain);
                price = y * y;
            }
            else
            {
                const double u = std::sqrt(signal) / total;
                link.numerator = weight * u * std::sqrt(gain);
                price = weight * u * u;
            }
            for (uint32_t cell = 0; cell < m_cellCount; ++cell)
            {
                m_prices[cell] += price * snrs[cell];
            }
            snrs += m_cellCount;
        }
    }

    void UpdatePowers()
    {
        // Powers decay geometrically. Below this fraction of its limit a link is switched off.
        constexpr double MIN_POWER = 1e-15;
        for (Link& link : m_links)
        {
            const double amplitude = Share(link.numerator, m_prices[link.cell]);
            const double power = std::min(amplitude * amplitude, link.limit);
            link.power = power < MIN_POWER * link.limit ? 0 : power;
        }
    }

    uint32_t m_cellCount;
    std::vector<Link> m_links;
    std::vector<double> m_snrs; ///< By entry of m_links and cell.
    std::vector<double> m_stationPowers;
    std::vector<double> m_prices; ///< By cell: the sum over receivers of y^2 times the SNR.
};

constexpr uint32_t DEFAULT_POWER_ITERATIONS = 100;

/// Replaces the power limits in `actions` with the powers that `method` finds on their subbands.
void
ControlPowers(const MulticellState& state,
              SubbandPowerControl::Method method,
              uint32_t iterationCount,
              std::span<LinkAction> actions)
{
    for (uint32_t subband = 0; subband < state.subbandCount; ++subband)
    {
        SubbandPowerControl(state, subband, actions).Solve(method, iterationCount, actions);
    }
}

/// The base of `fp`, `fp-delayed` and `wmmse`.
class PowerControlScheduler : public CellScheduler
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid =
            AttributeBuilder<PowerControlScheduler>(
                MakeTypeId<PowerControlScheduler, CellScheduler>("PowerControlScheduler"))
                .AddInteger("Iterations",
                            "Iterations of FP or WMMSE per slot",
                            {DEFAULT_POWER_ITERATIONS, 1, 100000},
                            &PowerControlScheduler::m_iterationCount);
        return tid;
    }

    Decision Decide(const Observation& observation) override
    {
        m_state.Read(observation);
        if (m_isDelayed)
        {
            // An episode's first slot has no earlier gains, so it uses the current ones.
            if (observation.slot == 0 || m_previousSnrs.size() != m_state.snrs.size())
            {
                m_previousSnrs = m_state.snrs;
            }
            std::swap(m_state.snrs, m_previousSnrs);
        }
        std::vector<LinkAction> actions = SelectSubbandsBySinr(m_state, AgentRows(observation));
        ControlPowers(m_state, m_method, m_iterationCount, actions);
        return CreateLinkDecision(observation, actions);
    }

  protected:
    PowerControlScheduler(SubbandPowerControl::Method method, bool isDelayed)
        : m_method(method),
          m_isDelayed(isDelayed)
    {
    }

  private:
    SubbandPowerControl::Method m_method;
    bool m_isDelayed;
    uint32_t m_iterationCount = 0;
    MulticellState m_state;
    std::vector<float> m_previousSnrs;
};

template <SubbandPowerControl::Method METHOD, bool IS_DELAYED>
class NamedPowerControlScheduler : public PowerControlScheduler
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid = MakeTypeId<NamedPowerControlScheduler, PowerControlScheduler>(
            std::string(IS_DELAYED ? "Delayed" : "") +
            (METHOD == SubbandPowerControl::Method::FP ? "FpScheduler" : "WmmseScheduler"));
        return tid;
    }

    NamedPowerControlScheduler()
        : PowerControlScheduler(METHOD, IS_DELAYED)
    {
    }
};

/// Coordinate ascent on the sum rate, one link's subband and power level at a time. `fp-solver`
/// starts from the decision of `fp`. So does `solver` with one subband; with several it starts from
/// silence.
template <bool ALWAYS_STARTS_FROM_FP>
class MulticellSolverScheduler : public CellScheduler
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid = MakeTypeId<MulticellSolverScheduler, CellScheduler>(
            ALWAYS_STARTS_FROM_FP ? "MulticellFpSolverScheduler" : "MulticellSolverScheduler");
        return tid;
    }

    Decision Decide(const Observation& observation) override
    {
        m_state.Read(observation);
        const AgentRows rows(observation);
        const uint32_t linkCount = m_state.linkCount;
        m_gains.resize(m_state.subbandCount * MULTICELL_POWER_LEVELS.size());
        std::vector<LinkAction> start(linkCount);
        if (ALWAYS_STARTS_FROM_FP || m_state.subbandCount == 1)
        {
            start = SelectSubbandsBySinr(m_state, rows);
            ControlPowers(m_state,
                          SubbandPowerControl::Method::FP,
                          DEFAULT_POWER_ITERATIONS,
                          start);
        }
        m_allocation.Assign(m_state, start);
        m_moves.assign(linkCount, UNASSIGNED);
        // It ends when every link has had a turn since the last move.
        for (uint32_t link = 0, stableCount = 0; stableCount < linkCount;
             link = (link + 1) % linkCount)
        {
            stableCount = rows.IsPresent(link) && MoveToBest(link) ? 1 : stableCount + 1;
        }
        return CreateLinkDecision(observation, m_allocation.GetActions());
    }

  private:
    static constexpr ptrdiff_t SILENT = -1;
    static constexpr ptrdiff_t UNASSIGNED = -2;

    /// @return Whether the link moved.
    bool MoveToBest(uint32_t link)
    {
        // In bit/s/Hz. It exceeds EvaluateMoves' rounding error, so the search cannot cycle.
        constexpr float MIN_IMPROVEMENT = 1e-3F;
        m_allocation.EvaluateMoves(link, m_gains);
        const auto maximum = std::ranges::max_element(m_gains);
        const ptrdiff_t best = *maximum > 0 ? maximum - m_gains.begin() : SILENT;
        const auto getGain = [&](ptrdiff_t move) { return move == SILENT ? 0 : m_gains[move]; };
        if (m_moves[link] != UNASSIGNED && getGain(best) < getGain(m_moves[link]) + MIN_IMPROVEMENT)
        {
            return false;
        }
        m_moves[link] = best;
        LinkAction action;
        if (best != SILENT)
        {
            action.subband = static_cast<uint32_t>(best / std::ssize(MULTICELL_POWER_LEVELS));
            action.power = m_state.GetPowerLimit(action.subband, m_state.GetCell(link)) *
                           MULTICELL_POWER_LEVELS[best % std::ssize(MULTICELL_POWER_LEVELS)];
        }
        m_allocation.Move(link, action);
        return true;
    }

    MulticellState m_state;
    MulticellAllocation m_allocation;
    std::vector<float> m_gains;
    std::vector<ptrdiff_t> m_moves; ///< Per link, its action's index in m_gains.
};

const AgentPolicyName<RandomSubbandPolicy<false>> MULTICELL_RANDOM_NAME(MULTICELL, "random");
const AgentPolicyName<RandomSubbandPolicy<true>> MULTICELL_FULL_POWER_NAME(MULTICELL, "full-power");
const SchedulerName MULTICELL_FP_NAME(
    MULTICELL,
    "fp",
    NamedPowerControlScheduler<SubbandPowerControl::Method::FP, false>::GetTypeId());
const SchedulerName MULTICELL_DELAYED_FP_NAME(
    MULTICELL,
    "fp-delayed",
    NamedPowerControlScheduler<SubbandPowerControl::Method::FP, true>::GetTypeId());
const SchedulerName MULTICELL_WMMSE_NAME(
    MULTICELL,
    "wmmse",
    NamedPowerControlScheduler<SubbandPowerControl::Method::WMMSE, false>::GetTypeId());
const SchedulerName MULTICELL_SOLVER_NAME(MULTICELL,
                                          "solver",
                                          MulticellSolverScheduler<false>::GetTypeId());
const SchedulerName MULTICELL_FP_SOLVER_NAME(MULTICELL,
                                             "fp-solver",
                                             MulticellSolverScheduler<true>::GetTypeId());

} // namespace

} // namespace ns3::cognitive
