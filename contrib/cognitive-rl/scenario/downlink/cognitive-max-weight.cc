// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-max-weight.h"

#include "ns3/cognitive-assignment.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

namespace ns3::cognitive
{

namespace
{

constexpr int SU_POWER_LEVELS = 20;
constexpr double POWER_LEVEL_RATIO = 0.7244; // -1.4 dB
/// Prevents a rate from rounding to just below its target.
constexpr double RATE_MARGIN = 1.001;

/// An SU's weight as a function of its rate.
struct SuWeightCurve
{
    double requiredBps = 0; ///< The minimum rate for full credit.
    double maxServedBps = UNLIMITED;
    double weightPerBps = 0; ///< At or above requiredBps.
    double slowWeightPerBps = 0;
    double thresholdWeight = 0; ///< For reaching requiredBps.

    double GetWeight(double rateBps) const
    {
        const double servedBps = std::min(rateBps, maxServedBps);
        return MeetsRate(rateBps, requiredBps) ? thresholdWeight + weightPerBps * servedBps
                                               : slowWeightPerBps * servedBps;
    }
};

SuWeightCurve
CreateWeightCurve(const Observation& observation,
                  const SuObservation& user,
                  const MaxWeight::Credits& credits,
                  const SuControl& control,
                  double roleWeight)
{
    const CellParameters& cell = observation.cell;
    const double efficiencyWeight =
        cell.usesCellReward
            ? 0
            : control.priority * cell.alpha / (observation.Channels() * cell.band.channelHz);
    if (!observation.hasQueues)
    {
        // QoE is the paper's rate threshold.
        return {user.profile.GetThresholdBps(),
                UNLIMITED,
                efficiencyWeight,
                efficiencyWeight,
                control.priority * roleWeight};
    }
    const QueueState& queue = user.queue;
    const double perBps = Share(control.priority * roleWeight, user.profile.GetOfferedBps());
    const double timeLeftS = GetHeadTimeLeftS(user.profile, queue);
    if (timeLeftS <= 0)
    {
        return {UNLIMITED,
                queue.bits / cell.slotS,
                0,
                efficiencyWeight + credits.lateCredit * perBps};
    }
    const double urgency =
        user.profile.role == Role::URLLC
            ? credits.urllcCredit + credits.urllcAgeCredit * queue.headAgeS / user.profile.deadlineS
            : 1;
    const double credit =
        urgency * (1 + credits.progressCredit * (1 - queue.headLeftBits / queue.headBits));
    return {queue.headLeftBits / timeLeftS,
            queue.bits / cell.slotS,
            efficiencyWeight + credit * perBps,
            efficiencyWeight +
                std::clamp(credits.slowFactor + control.slowOffset, 0.0, 1.0) * credit * perBps};
}

void
UpdateChannelPrices(const Observation& observation, double harmPrice, ChannelPrices& prices)
{
    prices.firstEquivalent.clear();
    prices.harmAtLimit.clear();
    for (uint32_t k = 0; k < observation.Channels(); ++k)
    {
        const double sinr = observation.busy[k] != 0 ? observation.GetPuSinr(k) : 0;
        uint32_t first = 0;
        while (first < k && (observation.capW[first] != observation.capW[k] ||
                             observation.busy[first] != observation.busy[k] ||
                             (sinr > 0 && observation.GetPuSinr(first) != sinr)))
        {
            ++first;
        }
        prices.firstEquivalent.push_back(first);
        prices.harmAtLimit.push_back(
            harmPrice > 0 && sinr > 0
                ? harmPrice * std::log2((1 + sinr) / (1 + sinr / (1 + observation.cell.inrLimit))) /
                      observation.Channels()
                : 0);
    }
}

/// On idle channels, extra power harms no PU, lowers the block error rate and charges the
/// harvesters.
void
AllocateUnusedPower(const Observation& observation, Decision& decision)
{
    std::vector<uint8_t> isExcluded = observation.busy;
    for (const IotDecision& iot : decision.iot)
    {
        if (iot.channel != NO_CHANNEL)
        {
            isExcluded[iot.channel] = 1;
        }
    }
    double unusedW = observation.cell.maxPowerW;
    std::vector<std::pair<double*, double>> idleGrants; // The power and its limit.
    const auto visit = [&](auto& grant) {
        if (grant.channel != NO_CHANNEL)
        {
            unusedW -= grant.powerW;
            if (isExcluded[grant.channel] == 0)
            {
                idleGrants.emplace_back(&grant.powerW, observation.capW[grant.channel]);
            }
        }
    };
    std::ranges::for_each(decision.sus, visit);
    std::ranges::for_each(decision.extra, visit);
    const auto channel = std::ranges::find(isExcluded, 0);
    const auto su = std::ranges::find(decision.sus, NO_CHANNEL, &SuDecision::channel);
    if (idleGrants.empty() && !observation.pairs.empty() && channel != isExcluded.end() &&
        su != decision.sus.end())
    {
        // No SU has data on an idle channel, so an empty grant charges the harvesters.
        su->channel = static_cast<int32_t>(channel - isExcluded.begin());
        visit(*su);
    }
    for (const auto& [powerW, limitW] : idleGrants)
    {
        *powerW = std::min(limitW, *powerW + Share(unusedW, idleGrants.size()));
    }
}

} // namespace

double
GetHeadTimeLeftS(const UserProfile& profile, const QueueState& queue)
{
    const double byMinRateS = profile.minRateBps > 0
                                  ? queue.headBits / profile.minRateBps - queue.headServiceS
                                  : UNLIMITED;
    return std::min(profile.deadlineS - queue.headAgeS, byMinRateS);
}

MaxWeight::MaxWeight(bool isCell)
    : m_credits(isCell ? Credits{0.3, 8, 10, 0, 0.4} : Credits{})
{
}

Decision
MaxWeight::Decide(const Observation& observation, std::span<const double> priorities)
{
    size_t index = 0;
    const auto setPriority = [&](auto& control) {
        control.priority = index < priorities.size() ? priorities[index++] : 1;
    };
    m_priorityControls.sus.resize(observation.Users());
    m_priorityControls.pairs.resize(observation.pairs.size());
    std::ranges::for_each(m_priorityControls.sus, setPriority);
    std::ranges::for_each(m_priorityControls.pairs, setPriority);
    return DecideWithControls(observation, m_priorityControls);
}

Decision
MaxWeight::DecideWithControls(const Observation& observation, const WeightControls& controls)
{
    for (const Role role : {Role::EMBB, Role::URLLC})
    {
        const auto count = std::ranges::count(observation.sus, role, [](const SuObservation& su) {
            return su.profile.role;
        });
        m_roleWeights.at(std::to_underlying(role)) =
            observation.cell.usesCellReward
                ? Share(1, count)
                : Share(1 - observation.cell.alpha, observation.Users());
    }
    UpdateChannelPrices(observation, controls.harmPrice, m_channels);
    m_suRowCount = 0;
    for (uint32_t su = 0; su < observation.Users(); ++su)
    {
        if (observation.IsBacklogged(su))
        {
            AddSuRows(observation, su, controls.sus[su]);
        }
    }
    const PairCandidates::Context context{observation,
                                          controls,
                                          m_channels,
                                          m_credits.iotCredit,
                                          m_credits.batteryWorth};
    m_pairs.Update(context);
    Decision decision = AssignWithinBudget(observation);
    if (controls.sharingTolerance > 0)
    {
        m_pairs.ShareChannels(context, decision);
    }
    AllocateUnusedPower(observation, decision);
    return decision;
}

void
MaxWeight::CollectLinks(const Observation& observation, const SuControl& control, SuRow& row) const
{
    row.links.clear();
    row.linkIndices.clear();
    for (uint32_t k = 0; k < observation.Channels(); ++k)
    {
        const double wattsPerSinr = observation.GetFloorW(row.su, k) /
                                    (control.sinrFactor * observation.sus[row.su].gain[k]);
        if (const uint32_t first = m_channels.firstEquivalent[k];
            first != k && row.links[row.linkIndices[first]].wattsPerSinr == wattsPerSinr)
        {
            row.linkIndices.push_back(row.linkIndices[first]);
            continue;
        }
        row.linkIndices.push_back(row.links.size());
        row.links.push_back({wattsPerSinr,
                             std::min(observation.cell.maxPowerW, observation.capW[k]),
                             Share(m_channels.harmAtLimit[k], observation.capW[k]),
                             observation.busy[k] != 0 ? control.busyFactor : 1,
                             0});
    }
}

void
MaxWeight::AddSuRows(const Observation& observation, uint32_t su, const SuControl& control)
{
    const Band& band = observation.cell.band;
    const SuObservation& user = observation.sus[su];
    SuWeightCurve curve =
        CreateWeightCurve(observation,
                          user,
                          m_credits,
                          control,
                          m_roleWeights.at(std::to_underlying(user.profile.role)));
    const auto getMaxSinr = [](const SuLink& link) { return link.maxPowerW / link.wattsPerSinr; };
    const uint32_t maxRowCount = std::min(observation.cell.channelsPerSu, observation.Channels());
    for (uint32_t held = 0; held < maxRowCount && curve.maxServedBps > 0; ++held)
    {
        m_suRows.resize(std::max(m_suRows.size(), m_suRowCount + 1));
        SuRow& row = m_suRows[m_suRowCount];
        row.su = su;
        CollectLinks(observation, control, row);
        const double bestSinr = std::ranges::max(row.links | std::views::transform(getMaxSinr));
        const double bestBps = band.RateBps(bestSinr);
        if (curve.GetWeight(bestBps) <= 0)
        {
            return;
        }
        const double topSinr =
            std::min(bestSinr,
                     band.SinrFor(std::min(RATE_MARGIN * curve.maxServedBps, 0.9999 * bestBps)));
        row.levels.clear();
        while (row.levels.size() < SU_POWER_LEVELS &&
               (row.levels.empty() || row.levels.back().weight > 0))
        {
            const double sinr =
                row.levels.empty() ? topSinr : row.levels.back().sinr * POWER_LEVEL_RATIO;
            row.levels.push_back({sinr, curve.GetWeight(band.RateBps(sinr))});
        }
        std::ranges::reverse(row.levels);
        if (const double requiredBps = RATE_MARGIN * curve.requiredBps; requiredBps < bestBps)
        {
            const double sinr = band.SinrFor(requiredBps);
            row.levels.insert(std::ranges::lower_bound(row.levels, sinr, {}, &PowerLevel::sinr),
                              {sinr, curve.GetWeight(requiredBps)});
        }
        for (SuLink& link : row.links)
        {
            link.weightAtMaxPower =
                getMaxSinr(link) < topSinr ? curve.GetWeight(band.RateBps(getMaxSinr(link))) : 0;
        }
        ++m_suRowCount;
        // Each further channel gets the bits that the earlier ones cannot carry.
        curve.maxServedBps -= bestBps;
    }
}

MaxWeight::Allocation
MaxWeight::SelectPower(const SuRow& row, const SuLink& link, double price)
{
    const double costPerSinr = (price + link.harmPerWatt) * link.wattsPerSinr / link.weightFactor;
    const double maxSinr = link.maxPowerW / link.wattsPerSinr;
    PowerLevel best{maxSinr, link.weightAtMaxPower};
    double bestValue = best.weight - costPerSinr * best.sinr;
    for (const PowerLevel& level : row.levels)
    {
        if (level.sinr > maxSinr)
        {
            break;
        }
        const double value = level.weight - costPerSinr * level.sinr;
        best = value > bestValue ? level : best;
        bestValue = std::max(value, bestValue);
    }
    const double powerW = std::min(link.maxPowerW, best.sinr * link.wattsPerSinr);
    return bestValue > 0
               ? Allocation{link.weightFactor * best.weight - link.harmPerWatt * powerW, powerW}
               : Allocation{};
}

/// @param price In weight per W.
/// @return The channel of each SU row and then of each pair row, or -1.
std::vector<int32_t>
MaxWeight::AssignChannels(uint32_t channelCount, double price)
{
    m_values.resize(m_suRowCount * channelCount);
    for (size_t index = 0; index < m_suRowCount; ++index)
    {
        const SuRow& row = m_suRows[index];
        double* values = &m_values[index * channelCount];
        for (uint32_t k = 0, nextLink = 0; k < channelCount; ++k)
        {
            if (row.linkIndices[k] != nextLink)
            {
                values[k] = values[m_channels.firstEquivalent[k]];
                continue;
            }
            const Allocation allocation = SelectPower(row, row.links[nextLink++], price);
            values[k] = std::max(0.0, allocation.weight - price * allocation.powerW);
        }
    }
    m_values.append_range(m_pairs.GetWeights());
    return SolveAssignment(m_values, m_values.size() / channelCount, channelCount);
}

MaxWeight::Allocation
MaxWeight::SumAllocations(const std::vector<int32_t>& assignment, double price) const
{
    Allocation total;
    for (size_t index = 0; index < assignment.size(); ++index)
    {
        const int32_t k = assignment[index];
        if (k >= 0 && index < m_suRowCount)
        {
            const SuRow& row = m_suRows[index];
            const Allocation allocation = SelectPower(row, row.links[row.linkIndices[k]], price);
            total = {total.weight + allocation.weight, total.powerW + allocation.powerW};
        }
        else if (k >= 0)
        {
            total.weight +=
                m_pairs.GetWeights()[(index - m_suRowCount) * m_channels.harmAtLimit.size() + k];
        }
    }
    return total;
}

Decision
MaxWeight::CreateDecision(const Observation& observation,
                          const std::vector<int32_t>& assignment,
                          double price) const
{
    Decision decision(observation);
    for (size_t index = 0; index < assignment.size(); ++index)
    {
        const int32_t k = assignment[index];
        if (k >= 0 && index < m_suRowCount)
        {
            const SuRow& row = m_suRows[index];
            if (const double powerW = SelectPower(row, row.links[row.linkIndices[k]], price).powerW;
                powerW > 0)
            {
                decision.Add(row.su, {k, powerW});
            }
        }
        else if (k >= 0)
        {
            m_pairs.Grant(index - m_suRowCount, k, decision);
        }
    }
    return decision;
}

/// Searches for the power price. Each assignment is made feasible by the lowest price at which its
/// own grants fit, and the search ends when the best one is close to the Lagrangian bound.
Decision
MaxWeight::AssignWithinBudget(const Observation& observation)
{
    constexpr int MAX_ASSIGNMENTS = 5;
    constexpr int BISECTION_STEPS = 7;
    constexpr double MAX_DUALITY_GAP = 0.01;
    const double budgetW = observation.cell.maxPowerW;
    // A grant's weight exceeds its cost, so at this price the total power is within the budget.
    double maxPrice = 0;
    for (const SuRow& row : m_suRows | std::views::take(m_suRowCount))
    {
        maxPrice += 1.01 * row.levels.back().weight *
                    std::ranges::max(row.links, {}, &SuLink::weightFactor).weightFactor / budgetW;
    }
    // The price is never 0, so that the lowest power wins among equal weights.
    const double minPrice = maxPrice * 1e-4;
    const auto findFeasiblePrice = [&](const std::vector<int32_t>& assignment) {
        double low = minPrice;
        double high = maxPrice;
        for (int step = 0; step < BISECTION_STEPS; ++step)
        {
            const double middle = std::sqrt(low * high);
            (SumAllocations(assignment, middle).powerW <= budgetW ? high : low) = middle;
        }
        return high;
    };

    std::vector<int32_t> best;
    double bestPrice = 0;
    double bestWeight = 0;
    double bound = UNLIMITED;
    double low = minPrice;
    double high = maxPrice;
    double price = minPrice;
    for (int step = 0; step < MAX_ASSIGNMENTS && bestWeight < (1 - MAX_DUALITY_GAP) * bound; ++step)
    {
        std::vector<int32_t> assignment = AssignChannels(observation.Channels(), price);
        const Allocation total = SumAllocations(assignment, price);
        if (step == 0 && total.powerW <= budgetW)
        {
            return CreateDecision(observation, assignment, price);
        }
        bound = std::min(bound, total.weight + price * (budgetW - total.powerW));
        (total.powerW <= budgetW ? high : low) = price;
        const double feasiblePrice = findFeasiblePrice(assignment);
        if (const double weight = SumAllocations(assignment, feasiblePrice).weight;
            weight > bestWeight)
        {
            best = std::move(assignment);
            bestPrice = feasiblePrice;
            bestWeight = weight;
        }
        const double next = step == 0 ? feasiblePrice : std::sqrt(price * feasiblePrice);
        price = next > low && next < high ? next : std::sqrt(low * high);
    }
    return CreateDecision(observation, best, bestPrice);
}

} // namespace ns3::cognitive
