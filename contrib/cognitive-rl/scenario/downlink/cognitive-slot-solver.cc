// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-slot-solver.h"

#include "ns3/cognitive-assignment.h"
#include "ns3/cognitive-transportation-solver.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <optional>
#include <ranges>
#include <utility>

namespace ns3::cognitive
{

namespace
{

/// Channels that have the same power cap, and the same SINR per W for every user.
using ChannelGroup = std::vector<int32_t>;

std::vector<ChannelGroup>
GroupIdenticalChannels(const Observation& observation)
{
    const bool isFlat = std::ranges::all_of(observation.sus, [](const SuObservation& su) {
        return su.gain.IsFlat() && su.primaryGain.IsFlat() && su.foreignW.IsFlat();
    });
    std::vector<ChannelGroup> groups;
    std::map<std::pair<uint8_t, double>, size_t> groupIndices;
    for (int32_t k = 0; std::cmp_less(k, observation.Channels()); ++k)
    {
        const std::pair key(observation.busy[k],
                            std::min(observation.capW[k], observation.cell.maxPowerW));
        const size_t index =
            isFlat ? groupIndices.try_emplace(key, groups.size()).first->second : groups.size();
        groups.resize(std::max(groups.size(), index + 1));
        groups[index].push_back(k);
    }
    return groups;
}

/// One slot's objective by the formulas, for allocations in which no channel is shared.
class SlotProblem
{
  public:
    /// One user on one channel; with DoubleLanes, two consecutive users.
    template <typename Real>
    struct PairTerms
    {
        Real floorW;     ///< The power that gives an SINR of 1.
        Real logFloor;   ///< Its natural logarithm.
        Real capW;       ///< Within C2 and C3.
        Real thresholdW; ///< The minimum power that satisfies the user; may exceed the cap.
        Real natsAtCap;
        Real natsAtThreshold;
    };

    using Pair = PairTerms<double>;

    /// The channel assignment and the set of satisfied users, which determine the optimal powers.
    struct Plan
    {
        std::vector<int32_t> channel;
        std::vector<uint8_t> satisfied;
    };

    /// The optimum of the Lagrangian relaxation of the power budget, at one price.
    struct PricedPlan
    {
        Plan plan;
        double powerW = 0;
        /// The dual function: an upper bound on every allocation within the budget.
        double bound = 0;
    };

    explicit SlotProblem(const Observation& observation)
        : m_users(observation.Users()),
          m_channels(observation.Channels()),
          m_budgetW(observation.cell.maxPowerW),
          // The floor keeps the water level defined at alpha = 0.
          m_valuePerNat(std::max(observation.cell.alpha, 1e-9) / (m_channels * std::numbers::ln2)),
          m_valuePerUser((1 - observation.cell.alpha) / m_users),
          m_groups(GroupIdenticalChannels(observation)),
          m_groupIndices(m_channels),
          m_stride(TransportationSolver::GetPaddedSize(m_users)),
          m_thresholdSinrs(m_stride, UNLIMITED),
          m_thresholdNats(m_stride),
          m_floorsW(m_groups.size() * m_stride, 1),
          m_logFloors(m_floorsW.size()),
          m_natsAtCap(m_floorsW.size())
    {
        constexpr double MAX_FLOOR_W = 1e30;
        for (uint32_t n = 0; n < m_users; ++n)
        {
            const double thresholdSinr =
                observation.cell.band.SinrFor(observation.sus[n].profile.GetThresholdBps());
            m_thresholdSinrs[n] = thresholdSinr > 0 ? thresholdSinr : UNLIMITED;
            m_thresholdNats[n] = std::log1p(thresholdSinr);
            m_constantValue += thresholdSinr == 0 ? m_valuePerUser : 0;
        }
        for (size_t group = 0; group < m_groups.size(); ++group)
        {
            for (const int32_t k : m_groups[group])
            {
                m_groupIndices[k] = group;
            }
            const int32_t k = m_groups[group][0];
            const double capW = m_capsW.emplace_back(std::min(observation.capW[k], m_budgetW));
            for (uint32_t n = 0; n < m_users; ++n)
            {
                const size_t i = group * m_stride + n;
                m_floorsW[i] = std::min(1 / observation.SinrPerWatt(n, k), MAX_FLOOR_W);
                m_logFloors[i] = std::log(m_floorsW[i]);
                m_natsAtCap[i] = std::log1p(capW / m_floorsW[i]);
            }
        }
    }

    uint32_t Users() const
    {
        return m_users;
    }

    uint32_t Channels() const
    {
        return m_channels;
    }

    double GetBudgetW() const
    {
        return m_budgetW;
    }

    Pair GetPair(uint32_t su, int32_t channel) const
    {
        return LoadTerms(su, m_groupIndices[channel], [](const double* value) { return *value; });
    }

    /// A copy of the problem without the QoE term of one user.
    SlotProblem ExcludeFromQoe(uint32_t su) const
    {
        SlotProblem changed = *this;
        changed.m_thresholdSinrs[su] = UNLIMITED;
        return changed;
    }

    /// An initial estimate of the price per W, from equal power allocation.
    double EstimatePrice() const
    {
        return (m_valuePerNat + m_valuePerUser) * std::min(m_users, m_channels) / m_budgetW;
    }

    /// A solver whose rows are the channel groups. None if the users are too few to fill them.
    std::optional<TransportationSolver> CreateGroupSolver() const
    {
        if (m_users < m_channels)
        {
            return std::nullopt;
        }
        std::vector<uint32_t> groupSizes;
        groupSizes.reserve(m_groups.size());
        for (const ChannelGroup& group : m_groups)
        {
            groupSizes.push_back(static_cast<uint32_t>(group.size()));
        }
        return TransportationSolver(groupSizes, m_users);
    }

    /// @param solver From CreateGroupSolver; it starts from its state at the previous price.
    PricedPlan SolveAtPrice(double price, std::optional<TransportationSolver>& solver) const
    {
        const Lagrangian lagrangian{m_valuePerNat, m_valuePerUser, price};
        PricedPlan priced{
            {solver ? AssignUsersToGroups(lagrangian, *solver) : AssignChannelsToUsers(lagrangian),
             std::vector<uint8_t>(m_users)},
            0,
            price * m_budgetW + m_constantValue};
        for (uint32_t n = 0; n < m_users; ++n)
        {
            if (const int32_t channel = priced.plan.channel[n]; channel != NO_CHANNEL)
            {
                const Pair pair = GetPair(n, channel);
                const auto [powerW, profit] = lagrangian.Maximize(pair);
                priced.plan.satisfied[n] = powerW >= pair.thresholdW ? 1 : 0;
                priced.powerW += powerW;
                priced.bound += profit;
            }
        }
        return priced;
    }

    /// Computes a plan's water-filling powers, and returns its objective, or -1 if it is
    /// infeasible.
    double Evaluate(const Plan& plan, std::vector<double>& powersW) const
    {
        powersW.assign(m_users, 0);
        m_breakpoints.clear();
        double remainingW = m_budgetW;
        for (uint32_t n = 0; n < m_users; ++n)
        {
            if (plan.channel[n] == NO_CHANNEL)
            {
                continue;
            }
            const Pair pair = GetPair(n, plan.channel[n]);
            powersW[n] = plan.satisfied[n] != 0 ? pair.thresholdW : 0;
            remainingW -= powersW[n];
            if (powersW[n] > pair.capW || remainingW < 0)
            {
                return -1;
            }
            m_breakpoints.emplace_back(pair.floorW + powersW[n], 1);
            m_breakpoints.emplace_back(pair.floorW + pair.capW, -1);
        }
        const double levelW = FindWaterLevel(remainingW);
        double objective = m_constantValue;
        for (uint32_t n = 0; n < m_users; ++n)
        {
            if (plan.channel[n] == NO_CHANNEL)
            {
                continue;
            }
            const Pair pair = GetPair(n, plan.channel[n]);
            powersW[n] = std::clamp(levelW - pair.floorW, powersW[n], pair.capW);
            objective += m_valuePerNat * std::log1p(powersW[n] / pair.floorW) +
                         (powersW[n] >= pair.thresholdW ? m_valuePerUser : 0);
        }
        return objective;
    }

  private:
    template <typename Real>
    struct Maximum
    {
        Real powerW;
        Real profit;
    };

    /// A pair's term of the Lagrangian at one price per W.
    struct Lagrangian
    {
        double valuePerNat;
        double valuePerUser;
        double price;
        double levelW = valuePerNat / price;
        double logLevel = std::log(levelW);

        /// @return The better of the water-filling and the threshold power, and its profit.
        template <typename Real>
        [[gnu::always_inline]] Maximum<Real> Maximize(const PairTerms<Real>& pair) const
        {
            const Real zero{};
            const auto selectMax = [](Real a, Real b) { return a > b ? a : b; };
            const auto selectMin = [](Real a, Real b) { return a < b ? a : b; };
            const Real filledW = selectMin(selectMax(levelW - pair.floorW, zero), pair.capW);
            const Real nats = selectMin(selectMax(logLevel - pair.logFloor, zero), pair.natsAtCap);
            const Real filled = valuePerNat * nats - price * filledW +
                                (filledW >= pair.thresholdW ? zero + valuePerUser : zero);
            // Once the water level is above the threshold, `filled` is the maximum.
            const Real raised =
                pair.thresholdW <= pair.capW
                    ? valuePerNat * pair.natsAtThreshold + valuePerUser - price * pair.thresholdW
                    : zero - UNLIMITED;
            // The small bonus assigns users without power to the channels that could serve them.
            return {raised > filled ? selectMax(pair.thresholdW, filledW) : filledW,
                    selectMax(selectMax(raised, filled), zero) + 1e-12 * pair.natsAtCap};
        }
    };

    /// @param load Reads a double, or DoubleLanes, from an address.
    template <typename Load, typename Real = std::invoke_result_t<Load, const double*>>
    [[gnu::always_inline]] PairTerms<Real> LoadTerms(size_t su, size_t group, Load load) const
    {
        const size_t i = group * m_stride + su;
        const Real floorW = load(&m_floorsW[i]);
        return {floorW,
                load(&m_logFloors[i]),
                Real{} + m_capsW[group],
                load(&m_thresholdSinrs[su]) * floorW,
                load(&m_natsAtCap[i]),
                load(&m_thresholdNats[su])};
    }

    /// Writes each user's profit on a channel of `group`, and the padding up to m_stride.
    void ComputeProfits(Lagrangian lagrangian, size_t group, double* __restrict profits) const
    {
        const auto load = [](const double* values) { return LoadLanes(values); };
        for (size_t su = 0; su < m_stride; su += 2)
        {
            StoreLanes(profits + su, lagrangian.Maximize(LoadTerms(su, group, load)).profit);
        }
    }

    /// Both return each user's channel, or NO_CHANNEL.
    std::vector<int32_t> AssignUsersToGroups(const Lagrangian& lagrangian,
                                             TransportationSolver& solver) const
    {
        for (size_t group = 0; group < m_groups.size(); ++group)
        {
            ComputeProfits(lagrangian, group, solver.GetWeights(group).data());
        }
        std::vector<int32_t> channels = solver.Solve();
        std::vector<uint32_t> usedCounts(m_groups.size());
        for (int32_t& entry : channels)
        {
            entry = entry == TransportationSolver::NO_ROW ? NO_CHANNEL
                                                          : m_groups[entry][usedCounts[entry]++];
        }
        return channels;
    }

    std::vector<int32_t> AssignChannelsToUsers(const Lagrangian& lagrangian) const
    {
        std::vector<double> profits(m_stride);
        std::vector<double> weights(size_t{m_users} * m_channels);
        for (size_t group = 0; group < m_groups.size(); ++group)
        {
            ComputeProfits(lagrangian, group, profits.data());
            for (const int32_t k : m_groups[group])
            {
                for (size_t n = 0; n < m_users; ++n)
                {
                    weights[n * m_channels + k] = profits[n];
                }
            }
        }
        return SolveAssignment(weights, m_users, m_channels);
    }

    double FindWaterLevel(double remainingW) const
    {
        // The total power is piecewise linear in the level: scan its breakpoints in ascending
        // order.
        std::ranges::sort(m_breakpoints);
        double levelW = 0;
        double activeUsers = 0;
        for (const auto& [breakpointW, change] : m_breakpoints)
        {
            const double neededW = activeUsers * (breakpointW - levelW);
            if (neededW > remainingW)
            {
                return levelW + remainingW / activeUsers;
            }
            remainingW -= neededW;
            levelW = breakpointW;
            activeUsers += change;
        }
        return levelW;
    }

    uint32_t m_users;
    uint32_t m_channels;
    double m_budgetW;
    double m_valuePerNat;
    double m_valuePerUser;
    /// QoE of the users with a threshold of 0, which are always satisfied.
    double m_constantValue = 0;
    std::vector<ChannelGroup> m_groups;
    std::vector<size_t> m_groupIndices; ///< Per channel.
    std::vector<double> m_capsW;        ///< Per group.
    size_t m_stride;                    ///< The number of users, padded.
    std::vector<double> m_thresholdSinrs;
    std::vector<double> m_thresholdNats;
    /// Indexed by group * m_stride + user.
    std::vector<double> m_floorsW;
    std::vector<double> m_logFloors;
    std::vector<double> m_natsAtCap;

    /// Buffer for the water levels at which a user's power starts and stops rising.
    mutable std::vector<std::pair<double, double>> m_breakpoints;
};

/// The search stops at this ratio of the objective to the bound.
constexpr double TARGET_BOUND_RATIO = 0.997;

/// Improves a plan by local moves, cheapest first, until it reaches the target or a local optimum.
class LocalSearch
{
  public:
    LocalSearch(const SlotProblem& problem, SlotProblem::Plan plan, double bound)
        : m_problem(problem),
          m_plan(std::move(plan)),
          m_target(TARGET_BOUND_RATIO * bound),
          m_objective(problem.Evaluate(m_plan, m_powersW))
    {
    }

    /// @return The improved plan and its objective.
    std::pair<SlotProblem::Plan, double> Run()
    {
        while (m_objective < m_target && (FlipUsers() || SwapSatisfiedUsers() || MoveUsers()))
        {
        }
        return {m_plan, m_objective};
    }

  private:
    /// Keeps the trial plan if it is better.
    bool AcceptIfBetter()
    {
        if (m_objective >= m_target)
        {
            return false;
        }
        const double objective = m_problem.Evaluate(m_trial, m_powersW);
        if (objective <= m_objective + 1e-12)
        {
            return false;
        }
        m_objective = objective;
        m_plan = m_trial;
        return true;
    }

    bool FlipUsers()
    {
        bool improved = false;
        for (uint32_t n = 0; n < m_problem.Users(); ++n)
        {
            m_trial = m_plan;
            m_trial.satisfied[n] ^= 1;
            improved = AcceptIfBetter() || improved;
        }
        return improved;
    }

    bool SwapSatisfiedUsers()
    {
        bool improved = false;
        for (uint32_t removed = 0; removed < m_problem.Users(); ++removed)
        {
            for (uint32_t added = 0; added < m_problem.Users(); ++added)
            {
                if (m_plan.satisfied[removed] > m_plan.satisfied[added] &&
                    m_plan.channel[added] != NO_CHANNEL)
                {
                    m_trial = m_plan;
                    std::swap(m_trial.satisfied[removed], m_trial.satisfied[added]);
                    improved = AcceptIfBetter() || improved;
                }
            }
        }
        return improved;
    }

    bool MoveUsers()
    {
        bool improved = false;
        for (uint32_t n = 0; n < m_problem.Users(); ++n)
        {
            for (int32_t k = 0; std::cmp_less(k, m_problem.Channels()); ++k)
            {
                improved = MoveUser(n, k) || improved;
            }
        }
        return improved;
    }

    /// Swaps a user's channel for a better one, and tries each combination of satisfied users.
    bool MoveUser(uint32_t su, int32_t channel)
    {
        const int32_t own = m_plan.channel[su];
        if (own != NO_CHANNEL)
        {
            const SlotProblem::Pair from = m_problem.GetPair(su, own);
            const SlotProblem::Pair to = m_problem.GetPair(su, channel);
            if (to.floorW >= from.floorW && to.capW <= from.capW)
            {
                return false;
            }
        }
        const auto holder = static_cast<size_t>(std::ranges::find(m_plan.channel, channel) -
                                                m_plan.channel.begin());
        const bool held = holder < m_problem.Users();
        m_trial = m_plan;
        m_trial.channel[su] = channel;
        if (held)
        {
            m_trial.channel[holder] = own;
        }
        bool improved = false;
        for (int choice = 0; choice < (held && own != NO_CHANNEL ? 4 : 2); ++choice)
        {
            m_trial.satisfied[su] = choice & 1;
            if (held)
            {
                m_trial.satisfied[holder] = choice >> 1;
            }
            improved = AcceptIfBetter() || improved;
        }
        return improved;
    }

    const SlotProblem& m_problem;
    SlotProblem::Plan m_plan;
    SlotProblem::Plan m_trial;
    std::vector<double> m_powersW;
    double m_target;
    double m_objective;
};

/// The plans on both sides of the price at which the budget is tight, and the lowest bound found.
struct Bracket
{
    SlotProblem::Plan feasible;
    std::optional<SlotProblem::Plan> infeasible;
    double bound = UNLIMITED;
};

Bracket
FindPrice(const SlotProblem& problem)
{
    constexpr double PRICE_STEP = 8;
    constexpr double PRECISION = 1.002;
    const double minPrice = 1e-12 * problem.EstimatePrice();
    Bracket bracket;
    std::optional<TransportationSolver> solver = problem.CreateGroupSolver();
    double lowPrice = 0;
    double highPrice = UNLIMITED;
    for (double price = problem.EstimatePrice();
         highPrice > lowPrice * PRECISION && price > minPrice;)
    {
        SlotProblem::PricedPlan priced = problem.SolveAtPrice(price, solver);
        bracket.bound = std::min(bracket.bound, priced.bound);
        if (priced.powerW > problem.GetBudgetW())
        {
            lowPrice = price;
            bracket.infeasible = std::move(priced.plan);
        }
        else
        {
            highPrice = price;
            bracket.feasible = std::move(priced.plan);
            // The duality gap of this plan is the price of its unused power.
            if (price * (problem.GetBudgetW() - priced.powerW) < 1e-4 * priced.bound)
            {
                break;
            }
        }
        if (highPrice == UNLIMITED)
        {
            price *= PRICE_STEP;
        }
        else
        {
            price = lowPrice == 0 ? price / PRICE_STEP : std::sqrt(lowPrice * highPrice);
        }
    }
    return bracket;
}

/// The users with the highest threshold powers among those that a plan satisfies.
std::vector<uint32_t>
FindCostliestUsers(const SlotProblem& problem, const SlotProblem::Plan& plan)
{
    constexpr size_t MAX_CANDIDATES = 3;
    std::vector<uint32_t> users;
    for (uint32_t n = 0; n < problem.Users(); ++n)
    {
        if (plan.satisfied[n] != 0)
        {
            users.push_back(n);
        }
    }
    const auto costW = [&](uint32_t n) { return problem.GetPair(n, plan.channel[n]).thresholdW; };
    std::ranges::stable_sort(users, std::greater(), costW);
    return users | std::views::take(MAX_CANDIDATES) | std::ranges::to<std::vector>();
}

} // namespace

SlotSolution
SolveSlot(const Observation& observation)
{
    const SlotProblem problem(observation);
    const Bracket bracket = FindPrice(problem);
    SlotProblem::Plan best;
    double bestObjective = -1;
    std::vector<double> powersW;
    const auto searchFromPlan = [&](SlotProblem::Plan start) {
        if (!best.channel.empty() && bestObjective >= TARGET_BOUND_RATIO * bracket.bound)
        {
            return;
        }
        if (problem.Evaluate(start, powersW) < 0)
        {
            start.satisfied.assign(problem.Users(), 0);
        }
        auto [plan, objective] = LocalSearch(problem, std::move(start), bracket.bound).Run();
        if (objective > bestObjective)
        {
            bestObjective = objective;
            best = std::move(plan);
        }
    };
    const auto searchFromBracket = [&](const Bracket& starts) {
        searchFromPlan(starts.feasible);
        if (starts.infeasible)
        {
            searchFromPlan(*starts.infeasible);
        }
    };
    searchFromBracket(bracket);
    // A large gap indicates a few users with high threshold powers. Excluding one changes the
    // assignment.
    for (const uint32_t su :
         FindCostliestUsers(problem, bracket.infeasible.value_or(bracket.feasible)))
    {
        if (bestObjective < 0.985 * bracket.bound)
        {
            searchFromBracket(FindPrice(problem.ExcludeFromQoe(su)));
        }
    }
    SlotSolution solution{Decision(observation), problem.Evaluate(best, powersW), bracket.bound};
    for (uint32_t n = 0; n < problem.Users(); ++n)
    {
        if (powersW[n] > 0)
        {
            solution.decision.sus[n] = {best.channel[n], powersW[n]};
        }
    }
    return solution;
}

} // namespace ns3::cognitive
